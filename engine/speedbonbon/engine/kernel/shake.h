// SHAKE128 (FIPS 202), read a byte at a time. Unlike hashlib's, it can go on where it stopped.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "paths.h"

enum { SHAKE_LANES = 25, SHAKE_RATE = 168 };

typedef struct {
    uint64_t lanes[SHAKE_LANES];
    size_t used;
} Shake;

// The message must be shorter than SHAKE_RATE.
void shake_start(Shake *shake, const uint8_t *message, size_t size);

void shake_permute(uint64_t lanes[SHAKE_LANES]);

INLINE uint8_t shake_next(Shake *shake) {
    if (shake->used == SHAKE_RATE) {
        shake_permute(shake->lanes);
        shake->used = 0;
    }
    return ((const uint8_t *)shake->lanes)[shake->used++];
}
