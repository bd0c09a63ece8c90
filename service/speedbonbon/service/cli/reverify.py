"""`speedbonbon reverify`: what today's engine or a trial policy would change."""

import json
from collections.abc import Sequence
from typing import Any

import click
from rich.console import Console
from rich.progress import track

from speedbonbon.replays.analysis.rejudge import Outcome
from speedbonbon.replays.analysis.reverify import Change, reverify
from speedbonbon.replays.analysis.snapshot import run_files
from speedbonbon.replays.files.text import printable
from speedbonbon.service.base.config import Settings
from speedbonbon.service.cli.analysis import with_archive
from speedbonbon.service.cli.drawing import counted
from speedbonbon.service.cli.remote import with_moderator
from speedbonbon.service.client import Moderator


@click.command("reverify")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each change.")
@click.option("--jobs", type=click.IntRange(1), help="Processes.  [default: one for each core]")
@click.option("--apply", is_flag=True, help="Have the server judge the listed runs again.")
@click.option("--note", default="reverify", help="Why, for the audit log.")
@with_archive
def command(
    settings: Settings, as_json: bool, jobs: int | None, apply: bool, note: str, **_: Any
) -> None:
    """Judge the archive's solo runs again, and list what would change.

    Try a policy with --config, or with --set policy.SIGNAL.threshold=VALUE. With --apply the
    server judges by its own engine and policy, so give it the new policy first.
    """
    folder, terminal = settings.archive_folder, Console(stderr=True)
    files = run_files(folder)
    findings = list(
        track(
            reverify(folder, files, settings.policy, jobs),
            "Judging",
            total=len(files),
            console=terminal,
            transient=True,
            disable=not terminal.is_terminal,
        )
    )
    changes = [change for found in findings for change in found.changes]
    for change in changes:
        click.echo(_as_json(change) if as_json else _describe(change))
    click.echo(
        f"Judged {counted(sum(found.judged for found in findings), 'run')} under policy "
        f"{settings.policy.fingerprint()}: {len(changes)} would change. "
        f"Skipped {sum(found.without_log for found in findings)} without a log.",
        err=True,
    )
    if apply and changes:
        context = click.get_current_context()
        flags = {name: value for name, value in context.params.items() if name in _SERVER_FLAGS}
        context.invoke(_apply, **flags, run_ids=[change.run_id for change in changes], note=note)


@click.command()
@with_moderator
def _apply(moderator: Moderator, run_ids: Sequence[str], note: str) -> None:
    changed = {verdict.run_id for verdict in moderator.rejudge(run_ids, note)}
    unchanged = [run_id for run_id in run_ids if run_id not in changed]
    click.echo(f"The server changed {counted(len(changed), 'run')}.", err=True)
    for run_id in unchanged:
        click.echo(f"Not changed: {run_id}", err=True)
    if unchanged:
        raise click.ClickException(
            f"The server left {counted(len(unchanged), 'run')} unchanged. It has another engine or "
            "policy than this command, or has changed them already."
        )


# `_apply` is a command of its own, so that only --apply needs a server and a token.
_SERVER_FLAGS = {flag.name: flag for flag in _apply.params}
command.params = list(({flag.name: flag for flag in command.params} | _SERVER_FLAGS).values())


def _describe(change: Change) -> str:
    signals = f" ({', '.join(change.signals)})" if change.signals else ""
    outcomes = f"{_words(change.before)} -> {_words(change.after)}{signals}"
    return printable(f"{change.run_id}  {change.player_id}  {outcomes}")


def _words(outcome: Outcome) -> str:
    if outcome.reason:
        return f"{outcome.status}, {outcome.reason}"
    return f"{outcome.status}, score {outcome.score}"


def _as_json(change: Change) -> str:
    outcomes = {"before": change.before._asdict(), "after": change.after._asdict()}
    return json.dumps(change._asdict() | outcomes)
