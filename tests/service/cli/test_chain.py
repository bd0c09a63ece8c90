import json

import pytest
from click.testing import CliRunner

from speedbonbon.service.cli.main import main
from tests.replays.helpers import records_in

ROWS = ["B.....", "A.....", "AB#...", "AABBC."]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["chain", *map(str, arguments)], input=stdin)


def test_every_board_resolves_as_in_other_engines(shared_data):
    path = shared_data / "chains.jsonl"
    expected = [{"steps": case["steps"], "final": case["final"]} for case in records_in(path)]
    assert list(map(json.loads, run("--json", path).stdout.splitlines())) == expected


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(ROWS),
        "\r\n".join(f"| {' '.join(row)} |" for row in ROWS).encode("utf-16"),
        json.dumps({"board": ROWS}),
        json.dumps([{"board": "\n".join(ROWS)}], indent=2),
    ],
    ids=["drawn", "spaced", "rows", "string"],
)
def test_a_board_may_be_drawn_or_json(content):
    assert json.loads(run("--json", "-", stdin=content).stdout) == {
        "steps": [
            {"groups": [["A", 4]], "melted": 0, "points": 40},
            {"groups": [["B", 4]], "melted": 1, "points": 240},
        ],
        "final": ["......"] * 11 + ["....C."],
    }


def test_the_steps_are_drawn_with_the_working():
    assert run("-", stdin="\n".join(ROWS)).stdout.splitlines()[-9:-1] == [
        "| B . . . . . |   | . . . . . . |   | . . . . . . |",
        "| A*. . . . . |   | . . . . . . |   | . . . . . . |",
        "| A*B # . . . |   | . . #*. . . |   | . . . . . . |",
        "| A*A*B B C . |   | B*B*B*B*C . |   | . . . . C . |",
        "+-------------+   +-------------+   +-------------+",
        "  0 1 2 3 4 5       0 1 2 3 4 5       0 1 2 3 4 5",
        "     4×10×1            4×10×6            after",
        "2 steps: 4×10×1 + 4×10×6 = 280",
    ]


def test_another_ruleset_scores_otherwise(tmp_path):
    ruleset = tmp_path / "generous.toml"
    ruleset.write_text('id = "generous"\nbonbon_points = 25')
    assert "4×25×1 = 100" in run("--ruleset", ruleset, "-", stdin="AAAA..").stdout


def test_a_bad_board_does_not_hide_the_next():
    outcome = run("--json", "-", stdin='{"board": ["AAAA"]}\n{"board": ["AAAA.."]}')
    assert outcome.stderr == "Error: standard input, line 1: the row 'AAAA' has 4 cells, not 6\n"
    assert (outcome.exit_code, len(json.loads(outcome.stdout)["steps"])) == (2, 1)
