#include "search.h"

INLINE uint64_t play_each(Board *start, const ChainRules *rules, const Move *moves,
                          size_t move_count, uint8_t *restrict steps) {
    Board board = *start;
    uint64_t points = 0;
    for (size_t index = 0; index < move_count; index++) {
        drop_pair(&board, moves[index].pair, moves[index].placement);
        ripen(&board);
        Chain chain = resolve(&board, rules);
        steps[index] = (uint8_t)chain.steps;
        points += chain.points;
    }
    *start = board;
    return points;
}

FOR_AVX2 static uint64_t play_each_avx2(Board *board, const ChainRules *rules, const Move *moves,
                                        size_t move_count, uint8_t *steps) {
    return play_each(board, rules, moves, move_count, steps);
}

uint64_t play_moves(Path path, Board *board, const ChainRules *rules, const Move *moves,
                    size_t move_count, uint8_t *steps) {
    if (path == PATH_AVX2) return play_each_avx2(board, rules, moves, move_count, steps);
    return play_each(board, rules, moves, move_count, steps);
}
