"""Judges a whole archive again, a file at a time on every core."""

import functools
import json
import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.analysis.answers import rows_of
from speedbonbon.replays.analysis.rejudge import (
    MODES,
    Outcome,
    Rejudge,
    Stored,
    figures_of,
    signals_change_nothing_sql,
)
from speedbonbon.replays.analysis.snapshot import reading, rulesets_in
from speedbonbon.replays.archive.layout import RULESETS_FILE
from speedbonbon.replays.fairplay.policy import Policy
from speedbonbon.replays.verdict import Result
from speedbonbon.replays.verifier import verify

# Below this, starting the processes takes longer than they save.
_LEAST_FILES_FOR_PROCESSES = 6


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
        jobs = _usable_cores() if len(files) >= _LEAST_FILES_FOR_PROCESSES else 1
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
    with reading(runs=[file], rulesets=[folder / RULESETS_FILE]) as db:
        db.execute("SET threads = 1")
        rulesets = rulesets_in(db)
        judged, doubtful = _sift(db, rulesets, policy)
        changes = list(_changes(db, Rejudge(rulesets, policy), doubtful)) if doubtful else []
        [(runs,)] = db.execute("SELECT count() FROM runs").fetchall()
    return Findings(judged, runs - judged, changes)


def _sift(
    db: DuckDBPyConnection, rulesets: Mapping[str, Ruleset], policy: Policy
) -> tuple[int, list[int]]:
    """Replay every log. Return how many there are, and the verdicts that need a closer look.

    Fetching all that judging needs would take as long as the replay, and few runs change.
    """
    db.execute(
        f"""
        SELECT verdict_seq, {signals_change_nothing_sql(policy)},
            ruleset, mode, unhex(seed), log, claimed_score, score, pairs, longest_chain, play_ms
        FROM runs WHERE log IS NOT NULL
        """
    )
    judged, doubtful = 0, []
    for row in rows_of(db):
        seq, signals_change_nothing, ruleset, mode, seed, log, claim = row[:7]
        judged += 1
        if signals_change_nothing:
            result = verify(rulesets[ruleset], MODES[mode], seed, log, claim)
            if isinstance(result, Result) and figures_of(result) == row[7:]:
                continue
        doubtful.append(seq)
    return judged, doubtful


def _changes(db: DuckDBPyConnection, rejudge: Rejudge, seqs: list[int]) -> Iterator[Change]:
    db.execute(
        f"""
        SELECT {", ".join(Outcome._fields + Stored._fields)}
        FROM (SELECT *, [flag.signal FOR flag IN flags] AS signals_flagged FROM runs)
        WHERE verdict_seq IN (SELECT unnest(?::JSON::BIGINT[])) ORDER BY verdict_seq
        """,
        [json.dumps(seqs)],
    )
    split = len(Outcome._fields)
    for row in rows_of(db):
        before, run = Outcome._make(row[:split]), Stored._make(row[split:])
        after, signals = rejudge(run, before)
        if after != before:
            yield Change(run.run_id, run.player_id, run.standing, before, after, signals)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
