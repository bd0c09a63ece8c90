import base64
import itertools
import json
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.engine import CLASSIC_1, Mode
from speedbonbon.replays.files.records import parse_records
from speedbonbon.replays.files.replays import Replay, read_replays, replay_line, replay_record
from speedbonbon.replays.files.text import InputError
from speedbonbon.replays.log import MAX_LOG_BYTES
from speedbonbon.service.cli.writing import write_lines

REPLAY = Replay(CLASSIC_1, Mode.DAILY, b"\xab" * 16, b"\xfb\xff\xfe" * 40 + b"!", 280, "a")
RECORD = replay_record(REPLAY)
THREE = [RECORD | {"id": name, "expect": {"steps": [{"x": 1}, {"x": 2}]}} for name in "abc"]
LAYOUTS = {
    "lines": "\n".join(map(json.dumps, THREE)),
    "blank lines": "\r\n\r\n".join(map(json.dumps, THREE)),
    "array": json.dumps(THREE),
    "pretty array": json.dumps(THREE, indent=2),
    "pretty objects": "\n".join(json.dumps(record, indent="\t") for record in THREE),
    "joined files": "".join("\ufeff" + json.dumps(record) for record in THREE),
}


@pytest.fixture
def read(tmp_path):
    """What a file with this content gives: a replay or an error's message for each record."""

    def read(content):
        path = tmp_path / "saved"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            str(entry).removeprefix(str(path)) if isinstance(entry, InputError) else entry[1]
            for entry in read_replays(path, {"classic-1": CLASSIC_1})
        ]

    return read


def test_written_replays_read_back(tmp_path, read):
    replays = [REPLAY, replace(REPLAY, id=None, claimed_score=None), replace(REPLAY, id=0)]
    write_lines(tmp_path / "written", map(replay_line, replays))
    assert read((tmp_path / "written").read_bytes()) == replays


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_alike(read, layout):
    assert read(LAYOUTS[layout]) == [replace(REPLAY, id=name) for name in "abc"]


@pytest.mark.parametrize("damage", ['"b', '"b" oops', '{"b"', '["b"', '"b",,', '"\udcff"'])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_damaged_record_does_not_hide_the_others(read, layout, damage):
    text = LAYOUTS[layout]
    line = text[: text.rindex("{", 0, text.index('"b"'))].count("\n") + 1
    first, error, last = read(text.replace('"b"', damage).encode(errors="surrogateescape"))
    assert (first.id, last.id) == ("a", "c")
    assert error.startswith(f", line {line}: ")


def test_a_line_cut_anywhere_costs_only_itself(read):
    line = json.dumps(THREE[0])
    cut_lines = [line[:length] for length in range(1, len(line))]
    entries = read("".join(f"{cut}\n{line}\n" for cut in cut_lines))
    assert entries[1::2] == [REPLAY] * len(cut_lines)
    assert all("not valid JSON" in error for error in entries[::2])


@pytest.mark.parametrize(
    "spelling",
    [
        {"seed": RECORD["seed"].upper()},
        {"mode": "DAILY"},
        {"mode": "MODE_DAILY"},
        {"log": base64.urlsafe_b64encode(REPLAY.log).decode()},
        {"log": RECORD["log"].rstrip("=")},
        {"log": "\r\n".join(textwrap.wrap(RECORD["log"], 76))},
        {"claimed_score": "280"},
        {"claimed_score": 280.0},
    ],
    ids=lambda spelling: next(iter(spelling)),
)
def test_other_spellings_mean_the_same(read, spelling):
    assert read(json.dumps(RECORD | spelling)) == [REPLAY]


def test_base64_may_be_wrapped_by_an_editor(read):
    assert read(json.dumps(RECORD).replace("+//++//+", "+//+\n  +//+")) == [REPLAY]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"ruleset": "house"}, "unknown ruleset 'house'"),
        ({"mode": "versus"}, "mode must be one of endless, daily, practice, duel, not 'versus'"),
        ({"seed": "abc"}, "seed must be 32 hex digits"),
        ({"seed": 7}, "seed must be a string"),
        ({"log": "U0I*"}, "log is not valid base64"),
        ({"log": "A" * (MAX_LOG_BYTES // 3 * 4 + 4)}, "the limit is 2097152"),
        ({"claimed_score": True}, "claimed_score must be a whole number"),
        ({"claimed_score": 1.5}, "claimed_score must be a whole number"),
    ],
)
def test_a_wrong_value_is_named(read, mistake, cause):
    [error] = read(json.dumps(RECORD | mistake))
    assert cause in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "there is nothing in it"),
        ("{}", "the key 'ruleset' is missing"),
        ("42", "expected a JSON object, but found '42'"),
        ('{"log": "a", "log": "b"}', "the key 'log' has two different values"),
        ('{"a":' + "[" * 100_000, "nested too deeply"),
        (f"[{json.dumps(RECORD)},", "the array is not closed"),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_named(read, text, cause):
    assert cause in read(text)[-1]


@given(st.lists(st.sampled_from([*'{}[]",: \n\\1', '"id"', '{"id":1}'])).map("".join))
def test_no_text_hides_the_line_after_it(text):
    entries = parse_records(text + '\n{"id": "last"}', "saved", ["id"], dict)
    assert {"id": "last"} in [entry[1] for entry in entries if isinstance(entry, tuple)]


def ids_and_errors(chunks):
    entries = parse_records(chunks, "saved", ["id"], lambda record: record["id"])
    return (str(entry) if isinstance(entry, InputError) else entry[1] for entry in entries)


def test_a_text_may_be_endless():
    line = json.dumps({"id": "a", "more": "x" * 2**20}) + "\n"
    assert set(itertools.islice(ids_and_errors(itertools.repeat(line)), 100)) == {"a"}


@pytest.mark.parametrize("layout", ["lines", "array", "pretty array"])
def test_a_long_file_reads_as_a_short_one(read, monkeypatch, layout):
    """The places at which the reader takes more text leave no trace."""
    damaged = LAYOUTS[layout].replace('"b"', '"🍬" oops')
    text = "\r\n".join([LAYOUTS[layout], damaged] * 20).encode("utf-16")
    at_once = read(text)
    assert len(at_once) == 120
    monkeypatch.setattr("speedbonbon.replays.files.text._CHUNK_BYTES", 7)
    for first in range(1, 600, 13):
        monkeypatch.setattr("speedbonbon.replays.files.records._FIRST_TRY_CHARS", first)
        assert read(text) == at_once


def test_an_error_is_placed_in_the_file():
    text = '\n{"id": 1}  {"id": 2 x}\n{\n  "id" 3}'
    _, second, third = ids_and_errors([text])
    assert (second[-16:], third[-15:]) == ("line 2 column 21", "line 4 column 8")


@pytest.mark.parametrize(("start", "filler"), [("", " "), ("", "x"), ('{"id": "', "x")])
def test_reading_ends_where_no_object_does(start, filler):
    chunks = itertools.chain(['{"id": 1}\n', start], itertools.repeat(filler * 2**20))
    first, error = ids_and_errors(chunks)
    assert first == 1
    assert "more than 16,777,216 characters" in error


def test_reading_ends_after_100_broken_places_in_a_row():
    *errors, last = ids_and_errors(itertools.repeat("{oops\n" * 2**16))
    assert (len(errors), "the rest is not read" in last) == (100, True)
    scattered = ("{oops\n" * 100 + '{"id": 1}\n') * 5
    assert list(ids_and_errors([scattered])).count(1) == 5


@pytest.mark.parametrize("depth", [100, 101, 40_000])
def test_nesting_has_a_limit_and_costs_only_its_line(depth):
    deep = '{"id": 1, "a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    first, second = ids_and_errors([deep + '\n{"id": 2}'])
    assert (first == 1, second) == (depth <= 100, 2)
