# cython: boundscheck=False, wraparound=False, cdivision=True
"""The arithmetic of `inhuman_speed` and `machine_rhythm`, which every submit pays for."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY, fabs, log1p, sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from speedbonbon.replays.fairplay.signals import machine_rhythm as rhythm
from speedbonbon.replays.trace_record import RECORD_BYTES, TimedBy


cdef struct Record:
    uint64_t board_hash
    uint32_t appears_ms, lock_ms, paused_ms, points
    uint8_t keys, timed_by, placement, steps, popped, colours, melted, candy_dropped


cdef struct Telling:
    int index
    bint assisted
    double changes[3]


if sizeof(Record) != RECORD_BYTES:
    raise ImportError("the kernel was built for another trace")

cdef int FEWEST_PAIRS = rhythm.FEWEST_PAIRS
cdef int STRETCH_PAIRS = rhythm.STRETCH_PAIRS
cdef int LATE_FOR_THE_BEAT = rhythm.LATE_FOR_THE_BEAT
cdef int UNSTEERED = rhythm.UNSTEERED
cdef int BY_TIMER = TimedBy.TIMER
cdef double LARGEST_CHANGE = rhythm.LARGEST_CHANGE
cdef double[3] WEIGHTS = [beat.weight for beat in rhythm.BEATS]
cdef uint8_t[24] FEWEST_KEYS = rhythm.FEWEST_KEYS.tolist()


cdef inline Record turn_at(const uint8_t[::1] trace, Py_ssize_t index) noexcept:
    cdef Record turn
    memcpy(&turn, &trace[index * sizeof(Record)], sizeof(Record))
    return turn


cdef inline int64_t in_play_ms(Record turn) noexcept:
    return <uint32_t>(turn.lock_ms - turn.appears_ms)


def fastest_stretch(const uint8_t[::1] trace, int length):
    cdef Py_ssize_t index, first = 0, count = trace.shape[0] // sizeof(Record)
    cdef int64_t total = 0, least = -1
    if length < 1:
        raise ValueError("a stretch has at least one pair")
    for index in range(count):
        total += in_play_ms(turn_at(trace, index))
        if index >= length:
            total -= in_play_ms(turn_at(trace, index - length))
        if index >= length - 1 and (least < 0 or total < least):
            least, first = total, index + 1 - length
    return None if least < 0 else (first, least)


def steadiest_stretch(const uint8_t[::1] trace):
    cdef Py_ssize_t count = trace.shape[0] // sizeof(Record)
    if count <= FEWEST_PAIRS:
        return None
    cdef Telling *telling = <Telling *>PyMem_Malloc(count * sizeof(Telling))
    if telling == NULL:
        raise MemoryError
    try:
        count = find_telling(trace, count, telling)
        return steadiest_of(telling, count) if count >= FEWEST_PAIRS else None
    finally:
        PyMem_Free(telling)


cdef Py_ssize_t find_telling(const uint8_t[::1] trace, Py_ssize_t count, Telling *found) noexcept:
    cdef Py_ssize_t index, size = 0
    cdef int64_t delay_ms, least_delay_ms = 1LL << 40
    cdef bint has_keys = False
    cdef Record turn
    for index in range(1, count):
        turn = turn_at(trace, index)
        least_delay_ms = min(least_delay_ms, <int64_t>turn.appears_ms - turn_at(trace, index - 1).lock_ms)
        has_keys |= turn.keys != 0

    cdef double time, interval, last_time = 0, last_interval = 0
    cdef double[256] last_by_keys
    cdef uint8_t keys
    for index in range(256):
        last_by_keys[index] = -1
    cdef int[256] first_by_keys
    for index in range(1, count):
        turn = turn_at(trace, index)
        delay_ms = <int64_t>turn.appears_ms - turn_at(trace, index - 1).lock_ms
        if turn.timed_by == BY_TIMER or turn.placement == UNSTEERED:
            continue
        if in_play_ms(turn) * LATE_FOR_THE_BEAT < delay_ms - least_delay_ms:
            continue
        time, interval = log1p(in_play_ms(turn)), log1p(in_play_ms(turn) + delay_ms)
        keys = turn.keys if has_keys else FEWEST_KEYS[turn.placement % 24]
        found[size].index, found[size].assisted = index, turn.timed_by != 0
        found[size].changes[0] = fabs(time - last_time) if size else 0
        found[size].changes[1] = fabs(interval - last_interval) if size else 0
        if last_by_keys[keys] < 0:
            first_by_keys[keys], found[size].changes[2] = size, time
        else:
            found[size].changes[2] = fabs(time - last_by_keys[keys])
        last_time, last_interval, last_by_keys[keys] = time, interval, time
        size += 1

    # The first pair with a number of keys is compared with the last that had fewer.
    last_time = -1
    for index in range(256):
        if last_by_keys[index] >= 0:
            time = found[first_by_keys[index]].changes[2]
            found[first_by_keys[index]].changes[2] = fabs(time - last_time) if last_time >= 0 else 0
            last_time = last_by_keys[index]
    return size


cdef steadiest_of(const Telling *telling, Py_ssize_t count):
    cdef Py_ssize_t index, first = 0, length = min(STRETCH_PAIRS, count - 1)
    cdef int beat, steadiest = 0, assisted = 0
    cdef double total, least = INFINITY, squares = 0
    for beat in range(3):
        total = 0
        for index in range(1, count):
            total += min(telling[index].changes[beat], LARGEST_CHANGE)
            if index > length:
                total -= min(telling[index - length].changes[beat], LARGEST_CHANGE)
            if index >= length and total * WEIGHTS[beat] < least:
                least, steadiest, first = total * WEIGHTS[beat], beat, index - length
    for index in range(first, first + length + 1):
        assisted += telling[index].assisted
    for index in range(count):
        squares += (telling[index].changes[steadiest] * WEIGHTS[steadiest]) ** 2
    return (
        max(0.0, least / length),
        steadiest,
        telling[first].index + 1,
        telling[first + length].index + 1,
        sqrt(squares / count) if 2 * assisted > length else None,
    )
