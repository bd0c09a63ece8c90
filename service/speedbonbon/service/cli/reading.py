"""What the commands that read replay and board files have in common."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from speedbonbon.replays.files.text import InputError

_T = TypeVar("_T")

# Whether a file can be read is found out by reading it, so that one does not hide the others.
INPUT_FILE = click.Path(path_type=Path, allow_dash=True, readable=False)

ruleset_option = click.option(
    "--ruleset",
    "ruleset_files",
    type=INPUT_FILE,
    multiple=True,
    metavar="FILE",
    help="Add the ruleset in this TOML file. May be repeated.",
)


class Errors:
    """Reports unreadable input as it turns up, and lets the command go on with the rest."""

    def __init__(self) -> None:
        self.count = 0

    def skip(self, entries: Iterable[_T | InputError]) -> Iterator[_T]:
        for entry in entries:
            if isinstance(entry, InputError):
                self.count += 1
                click.echo(f"Error: {entry}", err=True)
            else:
                yield entry

    def exit_if_any(self) -> None:
        if self.count:
            raise click.exceptions.Exit(2)
