"""What one more ranked run does to its player's entry on a board."""

from collections.abc import Callable

from speedbonbon.service.boards.index import Entry, Measure

Tally = Callable[[Entry, Entry, Measure], Entry]


def best(earlier: Entry, run: Entry, measure: Measure) -> Entry:
    """Of two equal runs, the one that was judged later loses."""
    is_better = (run.value(measure), -run.verdict_seq) > (
        earlier.value(measure),
        -earlier.verdict_seq,
    )
    return run if is_better else earlier


def added_up(earlier: Entry, run: Entry, _: Measure) -> Entry:
    """A run without points keeps the player's place in a tie."""
    return (run if run.score else earlier)._replace(
        score=earlier.score + run.score,
        longest_chain=max(earlier.longest_chain, run.longest_chain),
        pairs=earlier.pairs + run.pairs,
    )
