// A record for each legal lock, laid out as in `trace_record.py`.
#pragma once

#include "engine/kernel/game.h"
#include "engine/kernel/planes.h"

typedef struct {
    uint64_t board_hash;
    uint32_t appears_ms, lock_ms, paused_ms, points;
    uint16_t keys;
    uint8_t placement, steps, popped, colours, melted, candy_dropped;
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
    Placement placement;
} Approach;

INLINE void append_record(Trace *trace, Approach approach, Turn turn, const Game *after) {
    trace->records[trace->count++] = (TraceRecord){
        .board_hash = board_hash(&after->board),
        // The ruleset's bounds keep the times of a legal lock within 32 bits.
        .appears_ms = (uint32_t)approach.appears_ms,
        .lock_ms = (uint32_t)after->last_lock_ms,
        .paused_ms = approach.paused_ms < UINT32_MAX ? (uint32_t)approach.paused_ms : UINT32_MAX,
        .points = turn.points,
        .keys = approach.keys < UINT16_MAX ? (uint16_t)approach.keys : UINT16_MAX,
        .placement = approach.placement,
        .steps = (uint8_t)turn.chain.steps,
        .popped = (uint8_t)turn.chain.popped,
        .colours = (uint8_t)__builtin_popcount(turn.chain.kinds),
        .melted = (uint8_t)turn.chain.melted,
        .candy_dropped = (uint8_t)turn.candy_dropped,
    };
}
