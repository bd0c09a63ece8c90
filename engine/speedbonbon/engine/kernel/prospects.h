// How promising a still board is. `computer/prospects.py` is the same in Python.
#pragma once

#include "chain.h"

// `computer/levels.py` explains these.
typedef struct {
    int32_t fires_from_steps, fired_step, all_clear, wasted_bonbon;
    int32_t waiting_step, link, height, unevenness, middle;
} Style;

INLINE int64_t squared(int number) { return number * number; }

INLINE int positive_part(int number) { return number > 0 ? number : 0; }

INLINE Plane bonbons_of(const Board *board, unsigned colour) {
    Plane cells = ~counting_down(board);
    FOR_BITS(bit, KIND_BITS) {
        cells &= bonbon(colour) >> bit & 1 ? board->planes[bit] : ~board->planes[bit];
    }
    return cells;
}

// The steps of the longest chain that one more bonbon would set off.
INLINE int waiting_steps(const Board *board, const ChainRules *rules) {
    Plane landing = {0};
    for (int column = 0; column < COLUMNS; column++) {
        bool is_open = can_reach(board, placement_of(column, ABOVE));
        landing |= only_if(is_open, landing_cell(occupied(board), column));
    }
    int longest = 0;
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        for (Plane untried = landing & neighbours(bonbons_of(board, colour)); any(untried);) {
            Plane cell = first_cell(untried);
            untried &= ~cell;
            Board tried = *board;
            put_bonbon(&tried, cell, colour);
            int steps = resolve(&tried, rules).steps;
            if (steps > longest) longest = steps;
        }
    }
    return longest;
}

INLINE int64_t prospects(const Board *board, int candy_rows, const Style *style,
                         const ChainRules *rules) {
    Links links = links_of(board);
    int64_t worth = (int64_t)style->link * (count(links.up) + count(links.right));
    if (style->waiting_step) worth += (int64_t)style->waiting_step * waiting_steps(board, rules);
    for (int column = 0; column < COLUMNS; column++) {
        int own = height(board, column);
        worth -= style->height * squared(own);
        if (column) worth -= style->unevenness * squared(own - height(board, column - 1));
        if (column == ENTRY_COLUMN || column == ENTRY_COLUMN + 1) {
            worth -= style->middle * squared(positive_part(own + candy_rows - ROWS / 2));
        }
    }
    return worth;
}
