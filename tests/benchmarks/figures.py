"""What a benchmark reports."""

from typing import NamedTuple


class Figure(NamedTuple):
    """Our measurement beside the one that it is held against, both from the same run."""

    work: str
    ours: float
    against: str
    theirs: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def ratio(self):
        return self.ours / self.theirs

    @property
    def met(self):
        """None for a figure without a target."""
        if self.at_most is not None:
            return self.ratio <= self.at_most
        return None if self.at_least is None else self.ratio >= self.at_least


class Skipped(NamedTuple):
    work: str
    reason: str
