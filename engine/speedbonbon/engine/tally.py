"""The statistics of a run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from speedbonbon.engine.chain import Chain


@dataclass(frozen=True, slots=True)
class Tally:
    """Totals so far. Entry `i` of `chains` counts the turns with `i + 1` steps."""

    chains: tuple[int, ...] = ()
    popped: int = 0
    melted: int = 0
    ripened: int = 0
    all_clears: int = 0

    def after(self, chain: Chain, ripened: int) -> "Tally":
        chains = list(self.chains)
        if length := len(chain.steps):
            chains += [0] * (length - len(chains))
            chains[length - 1] += 1
        return Tally(
            chains=tuple(chains),
            popped=self.popped + chain.popped,
            melted=self.melted + chain.melted,
            ripened=self.ripened + ripened,
            all_clears=self.all_clears + chain.is_all_clear,
        )


def added_chains(all_counts: Iterable[Sequence[int]]) -> tuple[int, ...]:
    return tuple(map(sum, zip_longest(*all_counts, fillvalue=0)))
