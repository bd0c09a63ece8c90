#include "lookahead.h"

#define TOPPING_OUT (INT64_C(1) << 40)

// The turns that have been played so far in the search.
typedef struct {
    Board board;
    int fallen_rows;
    int64_t rating;
} Line;

INLINE int64_t reward(const Search *search, Chain chain, bool is_all_clear, int turn) {
    const Style *style = &search->style;
    if (search->upcoming[search->pairs_seen - 1].is_last) {
        return (int64_t)chain.points + search->all_clear_points * is_all_clear;
    }
    if (chain.steps < style->fires_from_steps && !is_all_clear) {
        return -(int64_t)style->wasted_bonbon * chain.popped;
    }
    return (int64_t)style->fired_step * chain.steps + style->all_clear * is_all_clear -
           turn * style->fired_step / 2;
}

INLINE Line extended(const Search *search, Line line, Placement placement, int turn) {
    Upcoming upcoming = search->upcoming[turn];
    drop_pair(&line.board, upcoming.pair, placement);
    ripen(&line.board);
    Chain chain = resolve(&line.board, &search->rules);
    if (!line.fallen_rows) line.rating += reward(search, chain, !any(occupied(&line.board)), turn);
    if (upcoming.is_last) return line;
    if (entry_is_occupied(&line.board)) {
        line.rating -= TOPPING_OUT * ROWS * (search->pairs_seen - turn);
        return line;
    }

    if (!chain.steps) line.fallen_rows = upcoming.candy_rows;
    int overflow = positive_part(height(&line.board, ENTRY_COLUMN) + line.fallen_rows - ENTRY_ROW);
    line.rating -= TOPPING_OUT * overflow;
    if (turn + 1 == search->pairs_seen) {
        line.rating += prospects(&line.board, upcoming.candy_rows, &search->style, &search->rules);
    }
    return line;
}

INLINE int64_t with_best_next_pair(const Search *search, Line line) {
    if (entry_is_occupied(&line.board)) return line.rating;
    Pair pair = search->upcoming[1].pair;
    int64_t best = UNRATED;
    for (Placement placement = 0; placement < PLACEMENTS; placement++) {
        // A pair of one colour gives the same boards again in the other two rotations.
        if (pair.pivot == pair.partner && rotation_of(placement) >= BELOW) continue;
        if (!can_reach(&line.board, placement)) continue;
        int64_t rating = extended(search, line, placement, 1).rating;
        if (rating > best) best = rating;
    }
    return best;
}

INLINE void rate_each(Search *search) {
    for (Placement placement = 0; placement < PLACEMENTS; placement++) {
        int64_t rating = UNRATED;
        if (can_reach(&search->board, placement)) {
            Line line = extended(search, (Line){.board = search->board}, placement, 0);
            rating = search->pairs_seen == 1 ? line.rating : with_best_next_pair(search, line);
        }
        search->ratings[placement] = rating;
    }
}

FOR_AVX2 static void rate_each_avx2(Search *search) { rate_each(search); }

void rate_placements(Path path, Search *search) {
    if (path == PATH_AVX2) {
        rate_each_avx2(search);
    } else {
        rate_each(search);
    }
}
