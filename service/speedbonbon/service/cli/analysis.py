"""What the commands that read the archive have in common."""

from collections.abc import Callable

import click

from speedbonbon.service.cli.options import with_settings


def with_archive(command: Callable[..., None]) -> Callable[..., None]:
    """Pass `settings`, whose `archive_folder` the flags have chosen."""
    archive_option = click.option(
        "--archive", metavar="DIR", help="The archive.  [default: that of --data or --config]"
    )
    return archive_option(with_settings(command))
