"""`SearchBoard` on the kernel. `speedbonbon.engine.search` describes the interface."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.tuple cimport PyTuple_GetItem
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from speedbonbon.engine.kernel.paths cimport Path, runnable_paths
from speedbonbon.engine.kernel.ruleset cimport ChainRules

from speedbonbon.engine.board import PLACEMENTS
from speedbonbon.engine.kernel import structs
from speedbonbon.engine.planes import from_planes, to_planes


cdef extern from "engine/kernel/planes.h":
    enum: COLOURS, COLUMNS, ROTATIONS

    ctypedef struct Board:
        pass

    bint is_on_board(uint8_t placement)
    bint can_reach(const Board *board, uint8_t placement)
    int height(const Board *board, int column)
    uint64_t board_hash(const Board *board)


cdef extern from "engine/kernel/search.h":
    ctypedef struct Pair:
        uint8_t pivot, partner

    ctypedef struct Move:
        Pair pair
        uint8_t placement

    uint64_t play_moves(Path, Board *, const ChainRules *, const Move *, size_t, uint8_t *steps)


cdef dict _PATHS = runnable_paths()
cdef tuple _PLACEMENTS = PLACEMENTS
cdef str _BAD_MOVE = "a move needs two colours and a placement on the board"

PATHS = tuple(_PATHS)


cdef inline int _field(record, Py_ssize_t index, int limit) except -1:
    """A named tuple's number. Cython's own unpacking is quick for plain tuples only."""
    cdef long number = <object>PyTuple_GetItem(record, index)
    if not 0 <= number < limit:
        raise ValueError(_BAD_MOVE)
    return number


cdef inline int _check(Move move) except -1:
    if max(move.pair.pivot, move.pair.partner) >= COLOURS or not is_on_board(move.placement):
        raise ValueError(_BAD_MOVE)
    return 0


@cython.final
@cython.freelist(64)
cdef class KernelBoard:
    cdef Board _board
    cdef ChainRules _rules
    cdef Path _path

    def __init__(self):
        raise TypeError("use KernelBoard.from_board")

    @staticmethod
    def from_board(board, ruleset, path=PATHS[-1]):
        cdef bytes planes = to_planes(board)
        cdef KernelBoard made = KernelBoard.__new__(KernelBoard)
        memcpy(&made._board, <const char *>planes, sizeof(Board))
        made._rules = structs.chain_rules(ruleset)
        made._path = _PATHS[path]
        return made

    def to_board(self):
        return from_planes((<const char *>&self._board)[:sizeof(Board)])

    @property
    def heights(self):
        return tuple([height(&self._board, column) for column in range(COLUMNS)])

    def reachable_placements(self):
        cdef uint8_t number
        return [
            _PLACEMENTS[number]
            for number in range(COLUMNS * ROTATIONS)
            if can_reach(&self._board, number)
        ]

    def play(self, pair, placement):
        cdef Move move
        cdef uint8_t steps
        move.pair.pivot = _field(pair, 0, COLOURS)
        move.pair.partner = _field(pair, 1, COLOURS)
        move.placement = _field(placement, 0, COLUMNS) * ROTATIONS + _field(placement, 1, ROTATIONS)
        _check(move)
        cdef KernelBoard after = self._twin()
        points = play_moves(self._path, &after._board, &self._rules, &move, 1, &steps)
        return after, steps, points

    def play_line(self, bytes line not None):
        cdef const Move *moves = <const Move *>PyBytes_AS_STRING(line)
        cdef size_t index, move_count = <size_t>len(line) // sizeof(Move)
        if <size_t>len(line) % sizeof(Move):
            raise ValueError(_BAD_MOVE)
        for index in range(move_count):
            _check(moves[index])
        cdef KernelBoard after = self._twin()
        steps = PyBytes_FromStringAndSize(NULL, move_count)
        cdef uint8_t *written = <uint8_t *>PyBytes_AS_STRING(steps)
        points = play_moves(self._path, &after._board, &self._rules, moves, move_count, written)
        return after, steps, points

    def __eq__(self, other):
        if not isinstance(other, KernelBoard):
            return NotImplemented
        return memcmp(&self._board, &(<KernelBoard>other)._board, sizeof(Board)) == 0

    def __hash__(self):
        return <Py_hash_t>(board_hash(&self._board) >> 1)

    cdef KernelBoard _twin(self):
        cdef KernelBoard twin = KernelBoard.__new__(KernelBoard)
        twin._board = self._board
        twin._rules = self._rules
        twin._path = self._path
        return twin
