// The frozen hash of a board.
#pragma once

#include "board.h"

// SplitMix64's step and finaliser.
#define GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

INLINE uint64_t mixed(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

INLINE uint64_t board_hash(const Board *board) {
    uint64_t hash = 0, salt = 0;
    FOR_BITS(bit, PIECE_BITS) {
        Words words = (Words)board->planes[bit];
        hash += mixed(words[0] + (salt += GOLDEN_GAMMA));
        hash += mixed(words[1] + (salt += GOLDEN_GAMMA));
    }
    return hash;
}
