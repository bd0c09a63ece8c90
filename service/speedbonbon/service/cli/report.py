"""`speedbonbon report`: the archive at a glance."""

from pathlib import Path

import click

from speedbonbon.replays.analysis.snapshot import snapshot
from speedbonbon.replays.files.text import name_of
from speedbonbon.service.base.config import Settings
from speedbonbon.service.cli.analysis import with_archive
from speedbonbon.service.cli.writing import OUTPUT_FILE, STDOUT, write_lines


@click.command("report")
@click.option("-o", "--output", type=OUTPUT_FILE, default="report.html", show_default=True)
@with_archive
def command(settings: Settings, output: Path) -> None:
    """Write one HTML page with plots of the archive.

    The signals are shown against the thresholds of the settings' policy.
    """
    # Not at the top: `speedbonbon --help` should not wait for Matplotlib to load.
    from speedbonbon.replays.analysis.report import report

    with snapshot(settings.archive_folder) as db:
        write_lines(output, [report(db, settings.policy)])
    if output != STDOUT:
        click.echo(f"Wrote {name_of(output)}.", err=True)
