// A set of cells as one 128-bit vector: a 16-bit lane for each column, a bit for each row.
#pragma once

#include <stdint.h>

#include "paths.h"

enum { COLUMNS = 6, ROWS = 12, ENTRY_COLUMN = 2, ENTRY_ROW = ROWS - 1 };

// Planes live inside Python objects, and some allocators align those to 8 bytes only.
typedef uint16_t Plane __attribute__((vector_size(16), aligned(8)));
typedef uint64_t Words __attribute__((vector_size(16), aligned(8)));

#ifdef __clang__
#define PICK_LANES(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
#else
#define PICK_LANES(first, second, ...) __builtin_shuffle(first, second, (Plane){__VA_ARGS__})
#endif

INLINE Plane moved_up(Plane cells) { return cells << 1; }

INLINE Plane moved_down(Plane cells) { return cells >> 1; }

INLINE Plane moved_left(Plane cells) {
    return PICK_LANES(cells, (Plane){0}, 1, 2, 3, 4, 5, 6, 7, 8);
}

INLINE Plane moved_right(Plane cells) {
    return PICK_LANES((Plane){0}, cells, 7, 8, 9, 10, 11, 12, 13, 14);
}

// The cells that touch these. They may be off the board.
INLINE Plane neighbours(Plane cells) {
    return moved_up(cells) | moved_down(cells) | moved_left(cells) | moved_right(cells);
}

INLINE bool any(Plane cells) {
    Words words = (Words)cells;
    return (words[0] | words[1]) != 0;
}

INLINE int count(Plane cells) {
    Words words = (Words)cells;
    return __builtin_popcountll(words[0]) + __builtin_popcountll(words[1]);
}

// The lowest cell of the leftmost column that has one.
INLINE Plane first_cell(Plane cells) {
    Words words = (Words)cells;
    uint64_t left = words[0], right = left ? 0 : words[1];
    return (Plane)(Words){left & -left, right & -right};
}

INLINE Plane whole_column(int column) {
    enum { ALL = (1 << ROWS) - 1 };
    static const Plane columns[COLUMNS] = {
        {ALL}, {0, ALL}, {0, 0, ALL}, {0, 0, 0, ALL}, {0, 0, 0, 0, ALL}, {0, 0, 0, 0, 0, ALL},
    };
    return columns[column];
}

INLINE Plane only_if(bool condition, Plane cells) {
    static const Words none_or_all[2] = {{0, 0}, {UINT64_MAX, UINT64_MAX}};
    return cells & (Plane)none_or_all[condition];
}
