"""Every command that reads a file refuses one past the limits, with exit code 2."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from speedbonbon.service.base.errors import StartupError
from tests.replays.helpers import CASES
from tests.service.harness import command

VALID = json.dumps(CASES["all-clear-at-10"])
ENDLESS = Path("/dev/zero")
SPEEDBONBON = [sys.executable, "-m", "speedbonbon.service"]


@pytest.mark.parametrize(
    "words",
    [
        ["verify", ENDLESS],
        ["show", ENDLESS],
        ["chain", ENDLESS],
        ["verify", "-", "--ruleset", ENDLESS],
        ["token", "--player", "p", "--config", ENDLESS],
        ["review", "queue", "--server", "127.0.0.1:0", "--token", "t", "--cacert", ENDLESS],
    ],
    ids=lambda words: f"{words[0]} {words[-2]}",
)
def test_a_file_without_an_end_is_refused(words):
    [error] = command(*words, code=2).stderr.splitlines()
    assert error.startswith(f"Error: {ENDLESS}")
    assert "more than" in error


def test_so_is_a_query(tmp_path):
    with ENDLESS.open("rb") as zeros:
        error = command("sql", "-", "--data", tmp_path, input=zeros, code=2).stderr
    assert "standard input: it has more than 16,777,216 characters" in error


def test_so_is_a_key_set(make_server):
    with pytest.raises(
        StartupError, match=r"Cannot use the keys .* more than 1,048,576 characters"
    ):
        make_server(jwks_file=str(ENDLESS))


@pytest.mark.parametrize("opening", ['{"a":', '{"id":', '{"board":['])
@pytest.mark.parametrize("name", ["verify", "show", "chain"])
def test_deep_nesting_is_one_error(name, opening):
    text = opening * 40_000 + "1" + "}" * 40_000
    [error] = command(name, "-", input=text, code=2).stderr.splitlines()
    assert error.endswith("line 1: the JSON is nested too deeply, more than 100 levels")


@pytest.mark.parametrize(
    "text",
    [
        "a" + ".a" * 100_000 + " = 1",
        "[a" + ' . "a"' * 2000 + "]",
        "a = " + "[" * 40_000 + "]" * 40_000,
        "a = " + "{a.a.a.a.a.a.a.a.a.a.a.a = " * 90 + "1" + "}" * 90,
    ],
    ids=range(4),
)
def test_deep_settings_are_refused(text):
    error = command("token", "--player", "p", "--config", "-", input=text, code=2).stderr
    assert "nested too deeply, more than 100 levels" in error


def test_a_verdict_that_cannot_be_written_is_no_rejection():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*SPEEDBONBON, "verify", "-"], input=VALID.encode(), stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 2
    assert done.stderr == b"Error: Cannot write standard output: No space left on device.\n"


def test_nor_is_one_that_nobody_waits_for():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*SPEEDBONBON, "verify", "-"], **pipes) as process:
        process.stdout.close()
        assert (process.communicate(VALID.encode())[1], process.returncode) == (b"", 2)
