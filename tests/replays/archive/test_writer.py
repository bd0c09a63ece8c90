import contextlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import polars as pl
import pytest

from speedbonbon.replays.analysis.snapshot import snapshot
from speedbonbon.replays.archive import writer as writer_module
from speedbonbon.replays.archive.layout import Table
from speedbonbon.replays.archive.writer import ArchiveWriter
from tests.replays.archive.rows import archived, game, put


def by_duckdb(folder, table):
    with duckdb.connect() as db:
        rows = db.execute(f"SELECT verdict_seq FROM '{folder}/{table}/*/*.parquet'").fetchall()
    return [seq for (seq,) in rows]


def by_pandas(folder, table):
    return list(pd.read_parquet(folder / table)["verdict_seq"])


def by_polars(folder, table):
    return list(pl.read_parquet(f"{folder}/{table}/*/*.parquet")["verdict_seq"])


def by_polars_held_open(folder, table):
    with contextlib.ExitStack() as held:
        files = [held.enter_context(file.open("rb")) for file in folder.glob(f"{table}/*/*")]
        return list(pl.read_parquet(files)["verdict_seq"])


def by_snapshot(folder, table):
    with snapshot(folder) as db:
        return [seq for (seq,) in db.execute(f"SELECT verdict_seq FROM {table}").fetchall()]


READERS = pytest.mark.parametrize(
    "read", [by_duckdb, by_pandas, by_polars, by_polars_held_open, by_snapshot]
)

# Given paths, Polars opens a file more than once, and may find another the second time.
MAY_FAIL_WITH = {by_polars: (pl.exceptions.ComputeError, pl.exceptions.PanicException)}


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(writer_module, "PART_RUNS", 5)


@READERS
def test_any_tool_reads_an_archive_from_its_first_moment(folder, writer, read):
    assert read(folder, "runs") == read(folder, "chains") == []
    put(writer, [archived(1), archived(2, seed=None)])
    assert read(folder, "runs") == [1, 2]
    assert Counter(read(folder, "chains")) == dict.fromkeys([1, 2], sum(game()[1].chains))


def test_runs_join_the_last_file_until_it_is_full_and_never_move(folder, writer):
    for seq in range(1, 13):
        put(writer, [archived(seq)])
    put(writer, [archived(seq, standing="withdrawn") for seq in (2, 6, 12, 13)])
    with duckdb.connect() as db:
        files = db.execute(
            f"""
            SELECT parse_filename(filename, true)::INTEGER, list(verdict_seq ORDER BY verdict_seq),
                count_if(standing = 'withdrawn')
            FROM '{folder}/runs/*/*.parquet' GROUP BY 1 ORDER BY 1
            """
        ).fetchall()
    assert files == [(1, [1, 2, 3, 4, 5], 1), (6, [6, 7, 8, 9, 10], 1), (11, [11, 12, 13], 2)]


def test_a_file_of_long_logs_is_full_sooner(folder, writer, monkeypatch):
    monkeypatch.setattr(writer_module, "PART_BYTES", 100)
    put(writer, [archived(1)])
    put(writer, [archived(1), archived(2)])
    assert [int(file.stem) for file in Table.RUNS.files(folder)] == [1, 2, 0]


@READERS
def test_a_reader_never_sees_a_gap_or_a_duplicate(folder, writer, read):
    def write():
        for seq in range(1, 16):
            put(writer, [archived(seq // 2 + 1, standing="held"), archived(seq)][seq < 3 :])
            written.append(seq)

    written, reads = [0], 0
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        while not (writing.done() and reads):
            at_least = written[-1]
            with contextlib.suppress(*MAY_FAIL_WITH.get(read, ())):
                seen = read(folder, "runs")
                reads += 1
                assert len(seen) == len(set(seen))
                assert set(seen) >= set(range(1, at_least + 1))
        writing.result()


def test_a_snapshot_outlasts_any_change(folder, writer):
    put(writer, [archived(1), archived(2)])
    with snapshot(folder) as db:
        put(writer, [archived(2, standing="withdrawn"), archived(3)])
        writer.clear()
        assert db.execute("SELECT verdict_seq, standing FROM runs").fetchall() == [
            (1, "ranked"),
            (2, "ranked"),
        ]


def test_a_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "it's [an] archive*" / "day=1"
    with contextlib.closing(ArchiveWriter(folder)) as writer:
        writer.clear()
        for seq in (1, 2, 3):
            put(writer, [archived(seq)])
        for file in writer.files_with(["run-2"]):
            writer.remove(file, ["run-2"])
    assert by_snapshot(folder, "runs") == [1, 3]
