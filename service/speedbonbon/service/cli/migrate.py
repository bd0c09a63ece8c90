"""`speedbonbon migrate`."""

import asyncio

import click

from speedbonbon.service.base.config import Settings
from speedbonbon.service.cli.options import with_settings
from speedbonbon.service.server.ledgers import move_into_postgres


@click.command("migrate")
@click.option("--ledger", metavar="URL", help="An empty PostgreSQL database.")
@with_settings
def command(settings: Settings) -> None:
    """Move a stopped server's ledger into PostgreSQL. Feed cursors stay valid."""
    if settings.ledger is None:
        raise click.UsageError("Give --ledger postgresql://...")
    count = asyncio.run(move_into_postgres(settings, settings.ledger))
    click.echo(f"PostgreSQL holds all {count} facts. {settings.data} now belongs to a replica.")
