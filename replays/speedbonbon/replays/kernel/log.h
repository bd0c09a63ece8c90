// Reads the move log, format 1. Every byte that the kernel takes from a log passes `read_byte`.
#pragma once

#include <string.h>

#include "engine/kernel/pieces.h"

enum { HEADER_BYTES = 4, MAX_NUMBER_BYTES = 4, MAX_EVENT_BYTES = 2 * MAX_NUMBER_BYTES };
enum { PAUSE_CODE = 6, LOCK_CODE = 7, CODES = 8 };

typedef enum { PLACEMENT_LOG, INPUT_LOG, UNKNOWN_LOG } LogKind;

// The first two only mean that the bytes ran out, and more of them may mend that.
typedef enum {
    INTACT,
    SHORT_HEADER,
    SHORT_EVENT,
    WRONG_HEADER,
    PADDED_NUMBER,
    LONG_NUMBER,
    KEY_IN_PLACEMENT_LOG,
    NO_SUCH_COLUMN,
} Damage;

INLINE bool is_beyond_repair(Damage damage) { return damage > SHORT_EVENT; }

typedef struct {
    const uint8_t *next, *end;
} Cursor;

typedef struct {
    uint32_t dt_ms, code, pause_ms;
    Placement placement;
} Event;

INLINE bool read_byte(Cursor *cursor, uint8_t *byte) {
    if (cursor->next == cursor->end) return false;
    *byte = *cursor->next++;
    return true;
}

INLINE Damage read_header(Cursor *cursor, LogKind *kind) {
    uint8_t header[HEADER_BYTES];
    for (int index = 0; index < HEADER_BYTES; index++) {
        if (!read_byte(cursor, &header[index])) return SHORT_HEADER;
    }
    uint8_t flags = header[HEADER_BYTES - 1];
    if (memcmp(header, "SB\x01", HEADER_BYTES - 1) != 0 || flags > INPUT_LOG) return WRONG_HEADER;
    *kind = (LogKind)flags;
    return INTACT;
}

INLINE Damage read_number(Cursor *cursor, uint32_t *number) {
    *number = 0;
#pragma GCC unroll 4
    for (int index = 0; index < MAX_NUMBER_BYTES; index++) {
        uint8_t byte;
        if (!read_byte(cursor, &byte)) return SHORT_EVENT;
        if (byte == 0 && index > 0) return PADDED_NUMBER;
        *number |= (uint32_t)(byte & 0x7F) << 7 * index;
        if (byte < 0x80) return INTACT;
    }
    return LONG_NUMBER;
}

INLINE Damage read_event(Cursor *cursor, LogKind kind, Event *event) {
    uint32_t number;
    Damage damage = read_number(cursor, &number);
    if (damage) return damage;
    *event = (Event){.dt_ms = number / CODES, .code = number % CODES};
    if (event->code < PAUSE_CODE) return kind == INPUT_LOG ? INTACT : KEY_IN_PLACEMENT_LOG;
    if (event->code == PAUSE_CODE) return read_number(cursor, &event->pause_ms);
    if (!read_byte(cursor, &event->placement)) return SHORT_EVENT;
    return event->placement < PLACEMENTS ? INTACT : NO_SUCH_COLUMN;
}
