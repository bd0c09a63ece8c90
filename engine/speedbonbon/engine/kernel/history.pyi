from collections.abc import Iterable

from speedbonbon.engine.ruleset import Mode, Ruleset

def positions_after(
    ruleset: Ruleset, mode: Mode, seed: bytes, placements: bytes, pair_counts: Iterable[int]
) -> list[tuple[bytes, int]]:
    """`speedbonbon.engine.history.python_positions_after` on the kernel."""
