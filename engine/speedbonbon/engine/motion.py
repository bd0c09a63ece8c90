"""A pair on its way down: the keys, the timer and the deadline."""

from enum import IntEnum
from typing import Final, NamedTuple

from speedbonbon.engine.board import COLUMNS, ENTRY_COLUMN, ENTRY_ROW, ROWS, Board
from speedbonbon.engine.pieces import Placement, Rotation
from speedbonbon.engine.ruleset import Ruleset


class Key(IntEnum):
    """The inputs, numbered as in the move log."""

    LEFT = 0
    RIGHT = 1
    TURN_RIGHT = 2
    TURN_LEFT = 3
    DOWN = 4
    DROP = 5


class Position(NamedTuple):
    """The pivot's cell, and the rotation."""

    column: int
    row: int
    rotation: Rotation

    @property
    def placement(self) -> Placement:
        return Placement(self.column, self.rotation)

    def moved(self, columns: int, rows: int) -> "Position":
        return Position(self.column + columns, self.row + rows, self.rotation)

    def fits(self, board: Board) -> bool:
        columns, rows = self.rotation.offset
        return (
            _is_free(board, self.column, self.row)
            and _is_free(board, self.column + columns, self.row + rows)
            and min(self.row, self.row + rows) < ROWS
        )

    def rests(self, board: Board) -> bool:
        return not self.moved(0, -1).fits(board)

    def steered(self, key: Key, board: Board) -> "Position":
        """Where a shift or a turn leads. A shift that does not fit leads nowhere new."""
        match key:
            case Key.LEFT | Key.RIGHT:
                shifted = self.moved(-1 if key == Key.LEFT else 1, 0)
                return shifted if shifted.fits(board) else self
            case Key.TURN_RIGHT | Key.TURN_LEFT:
                return self._turned(1 if key == Key.TURN_RIGHT else -1, board)
            case _:
                raise ValueError(f"{key!r} is neither a shift nor a turn")

    def _turned(self, quarters: int, board: Board) -> "Position":
        staying = Position(self.column, self.row, self.rotation.turned(quarters))
        if staying.fits(board):
            return staying
        columns, rows = staying.rotation.offset
        giving_way = staying.moved(-columns, -rows)
        if giving_way.fits(board):
            return giving_way
        # The halves swap cells. That always fits, because they fill the same two.
        return Position(self.column, self.row, self.rotation.turned(2)).moved(*self.rotation.offset)


ENTRY: Final = Position(ENTRY_COLUMN, ENTRY_ROW, Rotation.ABOVE)
STEERING_KEYS: Final = (Key.LEFT, Key.RIGHT, Key.TURN_RIGHT, Key.TURN_LEFT)


def time_allowed_ms(ruleset: Ruleset, fall_ms: int) -> int:
    """From a pair's appearing to its deadline: a fall through every row, and every rest."""
    return ROWS * fall_ms + (ruleset.rest_restarts + 1) * ruleset.rest_ms


class FallingPair:
    """One pair, from before it appears until it has locked. Time must never go backward.

    Every attribute is an immutable value, so `copy.copy` makes an independent pair.
    """

    def __init__(self, ruleset: Ruleset, board: Board, *, appears_at_ms: int, fall_ms: int) -> None:
        self.position = ENTRY
        self.locked_at_ms: int | None = None
        self._board = board
        self._fall_ms = fall_ms
        self._rest_ms = ruleset.rest_ms
        self._restarts_left = ruleset.rest_restarts
        self._appears_at_ms = appears_at_ms
        self._deadline_ms = appears_at_ms + time_allowed_ms(ruleset, fall_ms)
        self._set_timer(appears_at_ms)

    def advance(self, now_ms: int) -> None:
        """Let the timer and the deadline act, up to and including this millisecond."""
        # Each pass locks the pair or lowers it, so the board's height bounds this loop.
        while self.locked_at_ms is None:
            due_ms = min(self._timer_ends_ms, self._deadline_ms)
            if due_ms > now_ms:
                return
            if due_ms == self._deadline_ms or self._rests():
                self.locked_at_ms = due_ms
            else:
                self._go_down(due_ms)

    def press(self, key: Key, now_ms: int) -> None:
        """Apply an input, after the timer. It does nothing unless the pair is in play."""
        self.advance(now_ms)
        if now_ms < self._appears_at_ms or self.locked_at_ms is not None:
            return
        if key == Key.DROP:
            self.locked_at_ms = now_ms
        elif key == Key.DOWN:
            if not self._rests():
                self._go_down(now_ms)
                self.advance(now_ms)  # The timer may have been set to 0.
        else:
            self._steer(key, now_ms)

    def _rests(self) -> bool:
        return self.position.rests(self._board)

    def _go_down(self, now_ms: int) -> None:
        self.position = self.position.moved(0, -1)
        self._set_timer(now_ms)

    def _set_timer(self, now_ms: int) -> None:
        if not self._rests():
            self._timer_ends_ms = now_ms + self._fall_ms
        elif self._restarts_left:
            self._timer_ends_ms = now_ms + self._rest_ms
        else:
            self._timer_ends_ms = now_ms

    def _steer(self, key: Key, now_ms: int) -> None:
        position = self.position.steered(key, self._board)
        if position == self.position:
            return
        self.position = position
        if not self._rests():
            self._timer_ends_ms = min(self._timer_ends_ms, now_ms + self._fall_ms)
        elif self._restarts_left:
            self._restarts_left -= 1
            self._timer_ends_ms = now_ms + self._rest_ms


def _is_free(board: Board, column: int, row: int) -> bool:
    return 0 <= column < COLUMNS and row >= board.height(column)
