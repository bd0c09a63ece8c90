// What a computer player's search calls. An evaluation function belongs beside `play_moves`.
#pragma once

#include <stddef.h>

#include "chain.h"

typedef struct {
    Pair pair;
    Placement placement;
} Move;

// Place, ripen and resolve for each move in turn. Writes each move's steps, and gives the points
// of all. The colours must be below COLOURS, and the placements on the board.
uint64_t play_moves(Path path, Board *board, const ChainRules *rules, const Move *moves,
                    size_t move_count, uint8_t *steps);
