"""`speedbonbon verify`: the verdict on replay files, without a server."""

import json
from pathlib import Path

import click

from speedbonbon.replays.files import read_replays, verdict_record
from speedbonbon.replays.rulesets import load_rulesets
from speedbonbon.replays.text import printable
from speedbonbon.replays.verdict import Rejection
from speedbonbon.service.cli.drawing import describe_verdict, say
from speedbonbon.service.cli.reading import INPUT_FILE, Errors, ruleset_option


@click.command("verify")
@click.argument("files", metavar="FILE...", type=INPUT_FILE, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each replay.")
@ruleset_option
def command(files: tuple[Path, ...], as_json: bool, ruleset_files: tuple[Path, ...]) -> None:
    """Verify the replays in files, without a server.

    A file holds one replay as JSON, an array of them, or one a line; - is standard input.
    Exits with 0 if all are valid, 1 if any is rejected, and 2 if any is unreadable.
    """
    rulesets = load_rulesets(ruleset_files)
    errors = Errors()
    valid = rejected = 0
    for path in files:
        for place, replay in errors.skip(read_replays(path, rulesets)):
            verdict = replay.verify()
            if isinstance(verdict, Rejection):
                rejected += 1
            else:
                valid += 1
            if as_json:
                say(json.dumps({"id": replay.id, **verdict_record(verdict)}))
            else:
                label = place if replay.id is None else printable(str(replay.id))
                say(f"{label}: {describe_verdict(verdict)}")
    if not as_json and valid + rejected + errors.count > 1:
        say(f"{valid} valid, {rejected} rejected, {errors.count} unreadable")
    errors.exit_if_any()
    if rejected:
        raise click.exceptions.Exit(1)
