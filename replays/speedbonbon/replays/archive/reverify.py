"""Judges a whole archive again, a file at a time on every core."""

import functools
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from speedbonbon.replays.archive.answers import rows_of
from speedbonbon.replays.archive.layout import RULESETS_FILE
from speedbonbon.replays.archive.rejudge import Outcome, Rejudge, Stored
from speedbonbon.replays.archive.snapshot import reading, rulesets_in
from speedbonbon.replays.fairplay.policy import Policy

_QUERY = f"""
    SELECT {", ".join(Outcome._fields + Stored._fields)}
    FROM (SELECT *, [flag.signal FOR flag IN flags] AS signals_flagged FROM runs)
"""
_OUTCOME_CELLS = len(Outcome._fields)
_LOG_CELL = _OUTCOME_CELLS + Stored._fields.index("log")

# Below this, starting the processes takes longer than they save.
_LEAST_BYTES_FOR_PROCESSES = 16 * 2**20


class Change(NamedTuple):
    run_id: str
    player_id: str
    standing: str
    before: Outcome
    after: Outcome
    signals: list[str]
    """Those that now hold or reject it."""


class Findings(NamedTuple):
    """Of one file."""

    judged: int
    without_log: int
    changes: list[Change]


def reverify(
    folder: Path, files: Sequence[Path], policy: Policy, jobs: int | None = None
) -> Iterator[Findings]:
    """The findings of each of these files of `runs`, in order."""
    judge_file = functools.partial(_judge_file, folder, policy)
    if jobs is None:
        is_small = sum(file.stat().st_size for file in files) < _LEAST_BYTES_FOR_PROCESSES
        jobs = 1 if is_small else _usable_cores()
    if jobs == 1:
        yield from map(judge_file, files)
        return
    # Spawned, because a fork would copy locks that DuckDB's and gRPC's threads hold.
    # Ctrl-C is for the parent, which cancels the files that have not begun.
    with ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        yield from pool.map(judge_file, files)


def _judge_file(folder: Path, policy: Policy, file: Path) -> Findings:
    judged = without_log = 0
    changes = []
    with reading(runs=[file], rulesets=[folder / RULESETS_FILE]) as db:
        db.execute("SET threads = 1")
        rejudge = Rejudge(rulesets_in(db), policy)
        for row in rows_of(db.execute(_QUERY)):
            before, run = Outcome._make(row[:_OUTCOME_CELLS]), Stored._make(row[_OUTCOME_CELLS:])
            if row[_LOG_CELL] is None:
                without_log += 1
                continue
            judged += 1
            after, signals = rejudge(run, before)
            if after != before:
                changes.append(
                    Change(run.run_id, run.player_id, run.standing, before, after, signals)
                )
    return Findings(judged, without_log, changes)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
