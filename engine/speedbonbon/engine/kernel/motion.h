// A pair on its way down: the keys, the timer and the deadline.
#pragma once

#include "board.h"
#include "ruleset.h"

typedef enum { KEY_LEFT, KEY_RIGHT, KEY_TURN_RIGHT, KEY_TURN_LEFT, KEY_DOWN, KEY_DROP } Key;

// A position that is tried lies at most one column beyond a wall, and its partner one more.
enum { WALL_COLUMNS = 2, WALL_HEIGHT = 100 };

typedef struct {
    int column, row, rotation;
    int resting_row;  // The lowest row at which the pivot fits in this column and rotation.
} Position;

typedef struct {
    int8_t heights[WALL_COLUMNS + COLUMNS + WALL_COLUMNS];
    bool is_locked;
    Position position;
    uint32_t fall_ms, rest_ms, restarts_left;
    int64_t appears_at_ms, deadline_ms, timer_ends_ms, locked_at_ms;
} FallingPair;

INLINE int64_t time_allowed_ms(const Rules *rules, uint32_t fall_ms) {
    return ROWS * fall_ms + (rules->rest_restarts + 1) * rules->rest_ms;
}

INLINE Position position_at(const FallingPair *pair, int column, int row, int rotation) {
    const int8_t *below_pivot = &pair->heights[WALL_COLUMNS + column];
    int for_pivot = *below_pivot;
    int for_partner = below_pivot[partner_columns(rotation)] - partner_rows(rotation);
    return (Position){column, row, rotation, for_pivot > for_partner ? for_pivot : for_partner};
}

INLINE bool fits(Position position) {
    int lower_row = position.row - (position.rotation == BELOW);
    return position.row >= position.resting_row && lower_row < ROWS;
}

INLINE bool rests(const FallingPair *pair) {
    return pair->position.row == pair->position.resting_row;
}

INLINE Position turned(const FallingPair *pair, int quarters) {
    Position from = pair->position;
    int rotation = (from.rotation + quarters) % ROTATIONS;
    Position staying = position_at(pair, from.column, from.row, rotation);
    if (fits(staying)) return staying;
    Position giving_way = position_at(pair, from.column - partner_columns(rotation),
                                      from.row - partner_rows(rotation), rotation);
    if (fits(giving_way)) return giving_way;
    // The halves swap cells. That always fits, because they fill the same two.
    return position_at(pair, from.column + partner_columns(from.rotation),
                       from.row + partner_rows(from.rotation), (from.rotation + 2) % ROTATIONS);
}

INLINE void set_timer(FallingPair *pair, int64_t now_ms) {
    uint32_t resting_ms = pair->restarts_left ? pair->rest_ms : 0;
    pair->timer_ends_ms = now_ms + (rests(pair) ? resting_ms : pair->fall_ms);
}

INLINE void go_down(FallingPair *pair, int64_t now_ms) {
    pair->position.row--;
    set_timer(pair, now_ms);
}

INLINE void lock_at(FallingPair *pair, int64_t now_ms) {
    pair->is_locked = true;
    pair->locked_at_ms = now_ms;
}

// The entry must be free.
INLINE void start_falling(FallingPair *pair, const Board *board, int64_t appears_at_ms,
                          uint32_t fall_ms, const Rules *rules) {
    for (int column = -WALL_COLUMNS; column < COLUMNS + WALL_COLUMNS; column++) {
        bool is_wall = column < 0 || column >= COLUMNS;
        pair->heights[WALL_COLUMNS + column] = is_wall ? WALL_HEIGHT : height(board, column);
    }
    pair->is_locked = false;
    pair->position = position_at(pair, ENTRY_COLUMN, ENTRY_ROW, ABOVE);
    pair->fall_ms = fall_ms;
    pair->rest_ms = rules->rest_ms;
    pair->restarts_left = rules->rest_restarts;
    pair->appears_at_ms = appears_at_ms;
    pair->deadline_ms = appears_at_ms + time_allowed_ms(rules, fall_ms);
    set_timer(pair, appears_at_ms);
}

// Let the timer and the deadline act, up to and including this millisecond.
INLINE void advance(FallingPair *pair, int64_t now_ms) {
    // Each pass locks the pair or lowers it, so the board's height bounds this loop.
    while (!pair->is_locked) {
        bool is_deadline = pair->deadline_ms <= pair->timer_ends_ms;
        int64_t due_ms = is_deadline ? pair->deadline_ms : pair->timer_ends_ms;
        if (due_ms > now_ms) return;
        if (is_deadline || rests(pair)) {
            lock_at(pair, due_ms);
        } else {
            go_down(pair, due_ms);
        }
    }
}

INLINE void steer(FallingPair *pair, Key key, int64_t now_ms) {
    Position from = pair->position;
    if (key == KEY_LEFT || key == KEY_RIGHT) {
        int column = from.column + (key == KEY_LEFT ? -1 : 1);
        Position shifted = position_at(pair, column, from.row, from.rotation);
        if (!fits(shifted)) return;
        pair->position = shifted;
    } else {
        pair->position = turned(pair, key == KEY_TURN_RIGHT ? 1 : ROTATIONS - 1);
    }
    if (!rests(pair)) {
        int64_t latest_ms = now_ms + pair->fall_ms;
        if (latest_ms < pair->timer_ends_ms) pair->timer_ends_ms = latest_ms;
    } else if (pair->restarts_left) {
        pair->restarts_left--;
        pair->timer_ends_ms = now_ms + pair->rest_ms;
    }
}

// Apply an input, after the timer. It does nothing unless the pair is in play.
INLINE void press(FallingPair *pair, Key key, int64_t now_ms) {
    advance(pair, now_ms);
    if (now_ms < pair->appears_at_ms || pair->is_locked) return;
    if (key == KEY_DROP) {
        lock_at(pair, now_ms);
    } else if (key != KEY_DOWN) {
        steer(pair, key, now_ms);
    } else if (!rests(pair)) {
        go_down(pair, now_ms);
        advance(pair, now_ms);  // The timer may have been set to 0.
    }
}
