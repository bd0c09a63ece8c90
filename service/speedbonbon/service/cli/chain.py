"""`speedbonbon chain`: what happens on a board, and what it scores."""

import json
from pathlib import Path

import click

from speedbonbon.engine.chain import Chain, resolve
from speedbonbon.engine.ruleset import CLASSIC_1
from speedbonbon.replays.files.boards import read_boards
from speedbonbon.replays.files.rulesets import read_ruleset
from speedbonbon.service.cli.drawing import describe_chain, draw_chain, say
from speedbonbon.service.cli.reading import INPUT_FILE, Errors


@click.command("chain")
@click.argument("file", type=INPUT_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each board.")
@click.option(
    "--ruleset",
    "ruleset_file",
    type=INPUT_FILE,
    metavar="FILE",
    help="Score by the ruleset in this TOML file instead of classic-1.",
)
def command(file: Path, as_json: bool, ruleset_file: Path | None) -> None:
    """Resolve the chain on a board and explain its score.

    FILE holds JSON objects with a "board", or one board drawn as text: up to 12 rows of 6 cells,
    with . for empty, A-E for bonbons, and a-e or # for candy. - is standard input.
    """
    ruleset = read_ruleset(ruleset_file) if ruleset_file else CLASSIC_1
    errors = Errors()
    for place, board in errors.skip(read_boards(file)):
        chain = resolve(board, ruleset)
        if as_json:
            say(json.dumps(_chain_record(chain)))
        else:
            say(place, *draw_chain(chain, chain.board), describe_chain(chain), "")
    errors.exit_if_any()


def _chain_record(chain: Chain) -> dict[str, object]:
    steps = [
        {
            "groups": [(group.colour.name, group.size) for group in step.groups],
            "melted": len(step.melted),
            "points": step.points,
        }
        for step in chain.steps
    ]
    return {"steps": steps, "final": chain.board.rows()}
