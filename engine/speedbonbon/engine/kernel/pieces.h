// What lies on the board, and how a pair is put there.
#pragma once

#include "plane.h"

// A piece is six bits, as `planes.py` defines them: its kind, and above that a candy's countdown.
typedef unsigned Piece;
enum { KIND_BITS = 3, PIECE_BITS = 6, LASTING_CANDY = 7 };

INLINE Piece bonbon(unsigned colour) { return colour + 1; }

INLINE Piece ripening_candy(unsigned colour, unsigned countdown) {
    return bonbon(colour) | countdown << KIND_BITS;
}

enum { COLOURS = 5 };

typedef struct {
    uint8_t pivot, partner;
} Pair;

enum { ABOVE, RIGHT, BELOW, LEFT, ROTATIONS };

INLINE int partner_columns(int rotation) {
    static const int8_t columns[ROTATIONS] = {[RIGHT] = 1, [LEFT] = -1};
    return columns[rotation];
}

INLINE int partner_rows(int rotation) {
    static const int8_t rows[ROTATIONS] = {[ABOVE] = 1, [BELOW] = -1};
    return rows[rotation];
}

// The pivot's column times four, plus the rotation, as in the move log.
typedef uint8_t Placement;
enum { PLACEMENTS = COLUMNS * ROTATIONS };

INLINE Placement placement_of(int column, int rotation) {
    return (Placement)(column * ROTATIONS + rotation);
}

INLINE int pivot_column(Placement placement) { return placement / ROTATIONS; }

INLINE int rotation_of(Placement placement) { return placement % ROTATIONS; }

INLINE int partner_column(Placement placement) {
    return pivot_column(placement) + partner_columns(rotation_of(placement));
}

INLINE bool is_on_board(Placement placement) {
    return placement < PLACEMENTS && placement != placement_of(0, LEFT) &&
           placement != placement_of(COLUMNS - 1, RIGHT);
}
