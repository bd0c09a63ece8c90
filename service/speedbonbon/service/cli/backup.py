"""`speedbonbon backup`."""

import click

from speedbonbon.service.cli.remote import with_operator
from speedbonbon.service.client.operator import Operator


@click.command("backup")
@click.option("--keep", type=click.IntRange(1), help="Then delete all but the newest N backups.")
@with_operator
def command(operator: Operator, keep: int | None) -> None:
    """Have the running server write a backup, and print its folder."""
    click.echo(operator.create_backup(keep=keep or 0))
