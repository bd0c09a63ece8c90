from typing import Final, Self, final

from speedbonbon.engine.board import Board
from speedbonbon.engine.pieces import Pair, Placement
from speedbonbon.engine.ruleset import Ruleset

PATHS: Final[tuple[str, ...]]
"""The code paths that this processor can run. The last is the fastest, and the default."""

@final
class KernelBoard:
    """`speedbonbon.engine.search.SearchBoard` on the kernel."""

    @staticmethod
    def from_board(board: Board, ruleset: Ruleset, path: str = ...) -> KernelBoard: ...
    @property
    def heights(self) -> tuple[int, ...]: ...
    def to_board(self) -> Board: ...
    def reachable_placements(self) -> list[Placement]: ...
    def play(self, pair: Pair, placement: Placement) -> tuple[Self, int, int]: ...
    def play_line(self, line: bytes) -> tuple[Self, bytes, int]: ...
