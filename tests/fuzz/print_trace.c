// Reads replays from standard input and writes their traces: the kernel without Python, for
// processors that are only emulated. A replay is a setup's number, a seed, a size and a log.

#include <stdio.h>

#include "replays/kernel/replay.h"

static const Rules SETUPS[] = {
#include "setups.inc"
};

int main(void) {
    static uint8_t log[UINT16_MAX];
    static TraceRecord records[UINT16_MAX];
    struct __attribute__((packed)) {
        uint8_t setup, seed[SEED_BYTES];
        uint16_t size;
    } head;
    while (fread(&head, sizeof head, 1, stdin) && fread(log, 1, head.size, stdin) == head.size) {
        const Rules *rules = &SETUPS[head.setup];
        Replay replay;
        Trace trace = {.records = records};
        start_replay(&replay, rules, head.seed);
        feed_replay(PATH_PORTABLE, &replay, rules, log, head.size, &trace);
        fwrite(records, sizeof *records, trace.count, stdout);
    }
    return 0;
}
