"""The computer players' search on the kernel. `computer.pyi` describes the interface."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from speedbonbon.engine.kernel.paths cimport Path, runnable_paths
from speedbonbon.engine.kernel.ruleset cimport ChainRules

from speedbonbon.engine import board
from speedbonbon.engine.kernel import structs


cdef extern from "engine/kernel/lookahead.h" nogil:
    enum: COLOURS, PLACEMENTS, MAX_PAIRS_SEEN
    const int64_t UNRATED

    ctypedef struct Board:
        pass

    ctypedef struct Pair:
        uint8_t pivot, partner

    ctypedef struct Upcoming:
        Pair pair
        uint8_t candy_rows
        bint is_last

    ctypedef struct Style:
        int32_t fires_from_steps, fired_step, all_clear, wasted_bonbon
        int32_t waiting_step, link, height, unevenness, middle

    ctypedef struct Search:
        Board board
        Upcoming upcoming[MAX_PAIRS_SEEN]
        int pairs_seen
        Style style
        ChainRules rules
        uint32_t all_clear_points
        int64_t ratings[PLACEMENTS]

    void rate_placements(Path, Search *)


cdef dict _PATHS = runnable_paths()
cdef tuple _PLACEMENTS = board.PLACEMENTS

PATHS = tuple(_PATHS)


def rate(views, style, ruleset, path=PATHS[-1]):
    cdef tuple all_views = tuple(views)
    cdef Path chosen_path = _PATHS[path]
    cdef Py_ssize_t index, count = len(all_views)
    cdef Search blank
    blank.style = style._asdict()
    blank.rules = structs.chain_rules(ruleset)
    blank.all_clear_points = ruleset.all_clear_points

    cdef Search *searches = <Search *>PyMem_Malloc(count * sizeof(Search))
    if searches is NULL:
        raise MemoryError
    try:
        for index, view in enumerate(all_views):
            searches[index] = blank
            _set_view(&searches[index], view.planes, view.upcoming[: style.pairs_seen])
        with nogil:
            for index in range(count):
                rate_placements(chosen_path, &searches[index])
        return [_ratings(&searches[index]) for index in range(count)]
    finally:
        PyMem_Free(searches)


cdef int _set_view(Search *search, bytes planes, tuple upcoming) except -1:
    if len(planes) != sizeof(Board) or not 1 <= len(upcoming) <= MAX_PAIRS_SEEN:
        raise ValueError("a view needs the planes of a board, and one or two pairs")
    memcpy(&search.board, <const char *>planes, sizeof(Board))
    search.pairs_seen = len(upcoming)
    cdef uint8_t pivot, partner
    for turn, ((pivot, partner), candy_rows, is_last) in enumerate(upcoming):
        if max(pivot, partner) >= COLOURS:
            raise ValueError("a pair needs two colours")
        search.upcoming[turn] = Upcoming(Pair(pivot, partner), candy_rows, is_last)
    return 0


cdef dict _ratings(const Search *search):
    cdef int number
    return {
        _PLACEMENTS[number]: search.ratings[number]
        for number in range(PLACEMENTS)
        if search.ratings[number] != UNRATED
    }
