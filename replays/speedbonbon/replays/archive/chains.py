"""The rows of `chains`, from the traces of many runs at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from speedbonbon.replays.archive.columns import ArchivedRun
from speedbonbon.replays.trace import read_trace
from speedbonbon.replays.trace_record import RECORD_BYTES


def chains_of(runs: Sequence[ArchivedRun]) -> dict[str, NDArray[np.int64]]:
    """A row for each turn that popped something, column by column."""
    turns = read_trace(b"".join(run.trace for run in runs))
    turn_counts = np.array([len(run.trace) // RECORD_BYTES for run in runs], np.int64)
    first_turns = turn_counts.cumsum() - turn_counts
    popping = turns["steps"].nonzero()[0]
    owners = first_turns.searchsorted(popping, side="right") - 1
    columns = {
        "verdict_seq": np.array([run.row.verdict_seq for run in runs])[owners],
        "pair": popping - first_turns[owners] + 1,
        "steps": turns["steps"][popping],
        "points": turns["points"][popping],
        "bonbons": turns["popped"][popping],
        "colours": turns["colours"][popping],
        "melted": turns["melted"][popping],
    }
    return {name: values.astype(np.int64) for name, values in columns.items()}
