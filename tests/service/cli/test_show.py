import json
import re

import pytest
from click.testing import CliRunner

from speedbonbon.service.cli.main import main
from tests.replays.helpers import CASES

NAMES = "all-clear-at-10", "wall-1-then-0", "early-then-malformed"
FILE = "\n".join(json.dumps(CASES[name]) for name in NAMES)


def run(*arguments, stdin=FILE, **options):
    return CliRunner().invoke(main, ["show", "-", *arguments], input=stdin, **options)


def pairs_drawn(outcome):
    return [int(number) for number in re.findall(r"^Pair (\d+)", outcome.stdout, re.MULTILINE)]


def test_the_first_replay_is_drawn_pair_by_pair():
    outcome = run()
    assert (outcome.exit_code, pairs_drawn(outcome)) == (0, list(range(1, 14)))
    assert "first of 3" in outcome.stderr


def test_one_pair_can_be_picked():
    outcome = run("--pair", "10")
    assert pairs_drawn(outcome) == [10]
    assert "2 steps: 4×10×1 + 4×10×6 = 280; all clear: 2000 points; score 2400" in outcome.stdout


@pytest.mark.parametrize("choice", [("--id", "wall-1-then-0"), ("--replay", "2")])
def test_a_rejected_replay_ends_with_the_board_at_the_pair_that_failed(choice):
    _, ending = run(*choice).stdout.split("Pair 7 (pivot B, partner D) failed on this board\n")
    assert ending.startswith("| . A . . . . |\n| . C . . . . |\n")
    assert "rejected, UNREACHABLE. Pair 7 cannot get to column 0" in ending


def test_a_damaged_log_is_drawn_as_far_as_it_is_legal():
    outcome = run("--id", "early-then-malformed")
    assert pairs_drawn(outcome) == [1]
    assert "MALFORMED_LOG" in outcome.stdout


def test_colour_is_for_terminals_that_want_it():
    assert "\x1b[" in run(color=True, env={"NO_COLOR": None}).stdout
    assert "\x1b[" not in run(color=True, env={"NO_COLOR": "1"}).stdout
    assert "\x1b[" not in run().stdout


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (("--id", "nobody"), "no replay has the id 'nobody'"),
        (("--replay", "4"), "there is no replay 4, only 3"),
        (("--pair", "14"), "there is no pair 14: the replay stops after 13"),
    ],
)
def test_a_choice_that_does_not_exist_is_an_error(choice, cause):
    outcome = run(*choice)
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_an_id_cannot_steer_the_terminal():
    replay = json.dumps(CASES["no-moves"] | {"id": "\x1b]0;title\x07"})
    assert run(stdin=replay).stdout.startswith(r"\x1b]0;title\x07: ")
