import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel import Heat, HouseRules
from speedbonbon.replays.duels import Contestant, verify_duel
from speedbonbon.replays.files.replays import read_replays, replay_record
from speedbonbon.replays.files.rulesets import load_rulesets
from speedbonbon.service.cli.main import main
from tests.replays.duels.matches import match

REPLAY = match("a", Level.EASY, sets_to_win=2)
RECORD, RESULT = replay_record(REPLAY), verify_duel(REPLAY)


def run(command, record, *options):
    return CliRunner().invoke(main, [command, "-", *options], input=json.dumps(record))


def test_simulate_writes_valid_matches_as_asked(tmp_path):
    options = "--level normal --against easy --sets-to-win 2 --ripening never --colours 5"
    command = f"simulate --mode duel --count 2 {options} --heat hot --stake 7 -o {tmp_path}/d"
    assert CliRunner().invoke(main, command).exit_code == 0
    first, second = (replay for _, replay in read_replays(tmp_path / "d", load_rulesets([])))
    assert first.house_rules == HouseRules(
        sets_to_win=2, ripening_pairs=0, colours=5, heat=Heat.HOT, stake=7
    )
    assert first.seats == (Contestant("simulated-normal"), Contestant(computer=Level.EASY))
    assert len({seed for replay in (first, second) for seed, _ in replay.sets}) >= 4
    assert CliRunner().invoke(main, f"verify {tmp_path}/d").exit_code == 0


@pytest.mark.parametrize("options", ["--mode duel --pairs 5", "--mode daily --sets-to-win 2"])
def test_simulate_refuses_an_option_of_another_mode(options):
    refusal = CliRunner().invoke(main, f"simulate {options}")
    assert refusal.exit_code == 2
    assert f"{options.split()[2]} does not go with --mode" in refusal.stderr


def test_verify_shows_the_sets_and_the_working_or_the_place_of_the_fault():
    lines = run("verify", RECORD).stdout.splitlines()
    assert len(lines) == 1 + len(RESULT.sets) + 2
    assert lines[-2].endswith(f"ladder {RESULT.seats[0].ladder_points.working}")
    assert json.loads(run("verify", RECORD, "--json").stdout)["result"]["winner"] == RESULT.winner

    loser = 1 - RESULT.winner
    rejected = run("verify", RECORD | {"claimed_winner": loser}, "--json")
    assert (rejected.exit_code, json.loads(rejected.stdout)) == (
        1,
        {
            "id": None,
            "valid": False,
            "reason": "WINNER_MISMATCH",
            "set": len(RESULT.sets),
            "seat": loser,
            "pair": RESULT.sets[-1].seats[loser].pairs,
            "flags": [],
        },
    )


def test_the_manuals_duel_is_valid():
    manual = (Path(__file__).parents[3] / "docs" / "duels.md").read_text()
    record = json.loads(manual.split("```json")[1].split("```")[0])
    assert run("verify", record).stdout.startswith("final: valid, seat 1 wins 1:0")


def test_show_ends_a_set_with_the_two_final_boards_side_by_side():
    rows = [line for line in run("show", RECORD, "--set=1").stdout.splitlines() if "|" in line]
    drawn = [row.replace(" ", "").strip("|").split("||") for row in rows[-12:]]
    assert list(zip(*drawn, strict=True)) == [side.board for side in RESULT.sets[0].seats]
    assert "no pair 999 in set 1" in run("show", RECORD, "--set=1", "--pair=999").stderr


def test_show_draws_a_fault_in_the_first_pair_of_a_set():
    sets = [RECORD["sets"][0], RECORD["sets"][1] | {"logs": ["U0IBAAcD", "U0IBAA=="]}]
    shown = run("show", RECORD | {"sets": sets}, "--set=2").stdout
    assert "Set 2, seat 0: pair 1 failed on these boards\n| . . . . . . |   | . . ." in shown


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"house_rules": {"colors": 5}}, "no house rule 'colors'"),
        ({"house_rules": {"heat": "warm"}}, "heat must be one of gentle, normal, hot"),
        ({"house_rules": {"ripening_pairs": 5}}, "ripening_pairs must be 2, 3, 4 or 0"),
        ({"house_rules": [2]}, "house_rules must be an object"),
        ({"seats": [{}]}, "a duel has 2 seats, not 1"),
        ({"seats": [{}, {"computer": "hard"}]}, "seat 1: computer must be one of"),
        ({"sets": []}, "1 to 100 sets, not 0"),
        ({"sets": [{"seed": "00" * 16, "logs": [""]}]}, "set 1: a set has 2 logs, not 1"),
        ({"sets": [{"logs": ["", ""]}]}, "set 1: the key 'seed' is missing"),
        ({"claimed_winner": 2}, "claimed_winner must be seat 0 or 1"),
    ],
)
def test_a_mistake_in_a_duels_file_is_no_verdict(mistake, cause):
    outcome = run("verify", RECORD | mistake)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr
