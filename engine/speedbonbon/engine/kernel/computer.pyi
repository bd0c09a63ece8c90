from collections.abc import Sequence
from typing import Final

from speedbonbon.engine.computer.levels import Style
from speedbonbon.engine.computer.view import View
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.ruleset import Ruleset

PATHS: Final[tuple[str, ...]]
"""The code paths that this processor can run. The last is the fastest, and the default."""

def rate(
    views: Sequence[View], style: Style, ruleset: Ruleset, path: str = ...
) -> list[dict[Placement, int]]:
    """`speedbonbon.engine.computer.lookahead.rate`. It lets go of the GIL once for all views."""
