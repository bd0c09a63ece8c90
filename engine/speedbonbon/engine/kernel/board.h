// The board as six planes: plane `n` holds bit `n` of every piece.
#pragma once

#include "pieces.h"

typedef struct {
    Plane planes[PIECE_BITS];
} Board;

// With every index a constant, the compiler can keep a whole board in registers.
#define FOR_BITS(bit, bits) _Pragma("GCC unroll 6") for (int bit = 0; bit < (bits); bit++)

INLINE Plane occupied(const Board *board) {
    return board->planes[0] | board->planes[1] | board->planes[2];
}

INLINE Plane counting_down(const Board *board) {
    return board->planes[3] | board->planes[4] | board->planes[5];
}

INLINE Plane candy(const Board *board) {
    // No colour's kind has both upper bits.
    return counting_down(board) | (board->planes[1] & board->planes[2]);
}

INLINE int height(const Board *board, int column) {
    return __builtin_ctz(occupied(board)[column] + 1u);
}

INLINE Piece piece_at(const Board *board, int column, int row) {
    Piece piece = 0;
    FOR_BITS(bit, PIECE_BITS) piece |= (board->planes[bit][column] >> row & 1u) << bit;
    return piece;
}

INLINE bool entry_is_occupied(const Board *board) {
    return occupied(board)[ENTRY_COLUMN] >> ENTRY_ROW;
}

INLINE bool can_reach(const Board *board, Placement placement) {
    enum { TOP = 1 << (ROWS - 1) };
    static const Plane way_from_entry[COLUMNS] = {
        {TOP, TOP, TOP}, {0, TOP, TOP},         {0, 0, TOP},
        {0, 0, TOP, TOP}, {0, 0, TOP, TOP, TOP}, {0, 0, TOP, TOP, TOP, TOP},
    };
    if (!is_on_board(placement)) return false;
    Plane way = way_from_entry[pivot_column(placement)] | way_from_entry[partner_column(placement)];
    return !any(way & occupied(board));
}

// Where a piece would land in a column. Nothing floats, so adding 1 carries to the first free row.
// In a full column that is off the board, and the piece is lost.
INLINE Plane landing_cell(Plane taken, int column) { return (taken + 1) & whole_column(column); }

INLINE void drop_piece(Board *board, int column, Piece piece) {
    Plane cell = landing_cell(occupied(board), column);
    FOR_BITS(bit, PIECE_BITS) board->planes[bit] |= only_if(piece >> bit & 1, cell);
}

INLINE void put_bonbon(Board *board, Plane cell, unsigned colour) {
#define ALL {UINT64_MAX, UINT64_MAX}
    // The bits of `bonbon(colour)`, each spread over a plane.
    static const Words bits_of_kind[COLOURS][KIND_BITS] = {
        {ALL, {0}, {0}}, {{0}, ALL, {0}}, {ALL, ALL, {0}}, {{0}, {0}, ALL}, {ALL, {0}, ALL},
    };
#undef ALL
    FOR_BITS(bit, KIND_BITS) board->planes[bit] |= cell & (Plane)bits_of_kind[colour][bit];
}

// The placement must be on the board.
INLINE void drop_pair(Board *board, Pair pair, Placement placement) {
    // Without a branch, because no processor can predict a player's rotation.
    unsigned swap = (pair.pivot ^ pair.partner) * (rotation_of(placement) == BELOW);
    Plane taken = occupied(board);
    Plane first = landing_cell(taken, pivot_column(placement));
    Plane second = landing_cell(taken | first, partner_column(placement));
    put_bonbon(board, first, pair.pivot ^ swap);
    put_bonbon(board, second, pair.partner ^ swap);
}

// Count every candy down by one, as a subtraction in all cells at once. Gives those that ripened.
INLINE Plane ripen(Board *board) {
    Plane before = counting_down(board), borrow = before;
    FOR_BITS(bit, PIECE_BITS - KIND_BITS) {
        Plane *digit = &board->planes[KIND_BITS + bit];
        *digit ^= borrow;
        borrow &= *digit;
    }
    return before & ~counting_down(board);
}

// Take pieces out and let the rest fall. Each pass closes the lowest gap of every column.
INLINE void remove_cells(Board *board, Plane gaps) {
    do {
        Plane staying = (gaps - 1) & ~gaps;
        FOR_BITS(bit, PIECE_BITS) {
            Plane plane = board->planes[bit];
            board->planes[bit] = (plane & staying) | (moved_down(plane) & ~staying);
        }
        gaps = moved_down(gaps & (gaps - 1));
    } while (any(gaps));
}
