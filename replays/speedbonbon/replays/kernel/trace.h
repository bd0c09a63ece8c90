// A record for each legal lock, laid out as in `trace_record.py`.
#pragma once

#include "engine/kernel/game.h"
#include "engine/kernel/planes.h"

typedef enum { BY_PLAYER, BY_EITHER, BY_TIMER } TimedBy;

typedef struct {
    uint64_t board_hash;
    uint32_t appears_ms, lock_ms, paused_ms, points;
    uint8_t keys, timed_by, placement, steps, popped, colours, melted, candy_dropped;
} TraceRecord;

_Static_assert(sizeof(TraceRecord) == 32, "a record has no padding");

typedef struct {
    TraceRecord *records;  // NULL if no trace is wanted.
    size_t count;
} Trace;

// What led up to a lock.
typedef struct {
    int64_t appears_ms;
    uint64_t paused_ms, keys;
    TimedBy timed_by;
    Placement placement;
} Approach;

// `pressed` has a bit for each key.
INLINE TimedBy timed_by_keys(unsigned pressed) {
    if (!(pressed >> KEY_DROP & 1)) return BY_TIMER;
    return pressed >> KEY_DOWN & 1 ? BY_EITHER : BY_PLAYER;
}

INLINE TimedBy timed_by_clock(const Game *before, Placement placement, int64_t at_ms,
                              const Rules *rules) {
    int64_t fallen_ms = at_ms - before->appears_at_ms - rules->rest_ms;
    if (fallen_ms < 0) return BY_PLAYER;
    int below_pivot = height(&before->board, pivot_column(placement));
    int below_partner = height(&before->board, partner_column(placement));
    int64_t landing_row = 1 + (below_pivot > below_partner ? below_pivot : below_partner);
    return fallen_ms < (ENTRY_ROW - landing_row) * before->fall_ms ? BY_EITHER : BY_TIMER;
}

INLINE void append_record(Trace *trace, Approach approach, Turn turn, const Game *after) {
    trace->records[trace->count++] = (TraceRecord){
        .board_hash = board_hash(&after->board),
        // The ruleset's bounds keep the times of a legal lock within 32 bits.
        .appears_ms = (uint32_t)approach.appears_ms,
        .lock_ms = (uint32_t)after->last_lock_ms,
        .paused_ms = approach.paused_ms < UINT32_MAX ? (uint32_t)approach.paused_ms : UINT32_MAX,
        .points = turn.points,
        .keys = approach.keys < UINT8_MAX ? (uint8_t)approach.keys : UINT8_MAX,
        .timed_by = (uint8_t)approach.timed_by,
        .placement = approach.placement,
        .steps = (uint8_t)turn.chain.steps,
        .popped = (uint8_t)turn.chain.popped,
        .colours = (uint8_t)__builtin_popcount(turn.chain.kinds),
        .melted = (uint8_t)turn.chain.melted,
        .candy_dropped = (uint8_t)turn.candy_dropped,
    };
}
