#include "shake.h"

#include <string.h>

enum { ROUNDS = 24, SIDE = 5 };

static const uint64_t ROUND_CONSTANTS[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t ROTATION_OFFSETS[SHAKE_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

#define FOR_SIDE(index) _Pragma("GCC unroll 5") for (int index = 0; index < SIDE; index++)

INLINE uint64_t rotated(uint64_t lane, unsigned bits) {
    return lane << bits | lane >> (-bits & 63);
}

// The standard's five steps: theta, then rho, pi and chi row by row, then iota.
INLINE void keccak_round(const uint64_t *restrict from, uint64_t *restrict to, int round) {
    uint64_t parity[SIDE] = {0}, theta[SIDE];
    FOR_SIDE(x) FOR_SIDE(y) parity[x] ^= from[x + SIDE * y];
    FOR_SIDE(x) theta[x] = parity[(x + 4) % SIDE] ^ rotated(parity[(x + 1) % SIDE], 1);
    FOR_SIDE(y) {
        uint64_t row[SIDE];
        FOR_SIDE(x) {
            int source = (x + 3 * y) % SIDE + SIDE * x;
            row[x] = rotated(from[source] ^ theta[source % SIDE], ROTATION_OFFSETS[source]);
        }
        FOR_SIDE(x) to[x + SIDE * y] = row[x] ^ (~row[(x + 1) % SIDE] & row[(x + 2) % SIDE]);
    }
    to[0] ^= ROUND_CONSTANTS[round];
}

void shake_permute(uint64_t lanes[SHAKE_LANES]) {
    uint64_t between[SHAKE_LANES];
    for (int round = 0; round < ROUNDS; round += 2) {
        keccak_round(lanes, between, round);
        keccak_round(between, lanes, round + 1);
    }
}

void shake_start(Shake *shake, const uint8_t *message, size_t size) {
    // The first read permutes, so a stream that is never read costs nothing.
    *shake = (Shake){.used = SHAKE_RATE};
    uint8_t *bytes = (uint8_t *)shake->lanes;
    memcpy(bytes, message, size);
    bytes[size] ^= 0x1F;
    bytes[SHAKE_RATE - 1] ^= 0x80;
}
