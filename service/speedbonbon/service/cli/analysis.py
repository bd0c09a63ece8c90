"""What the commands that read the archive have in common."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from speedbonbon.replays.text import STDIN, InputError, name_of
from speedbonbon.service.cli.options import with_settings

OUTPUT_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
STDOUT = STDIN


def with_archive(command: Callable[..., None]) -> Callable[..., None]:
    """Pass `settings`, whose `archive_folder` the flags have chosen."""
    archive_option = click.option(
        "--archive", metavar="DIR", help="The archive.  [default: that of --data or --config]"
    )
    return archive_option(with_settings(command))


def write_lines(output: Path, lines: Iterable[str]) -> None:
    with explaining_failure(output), click.open_file(output, "w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)


@contextlib.contextmanager
def explaining_failure(output: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Click ends quietly.
    except OSError as error:
        raise InputError(f"Cannot write {name_of(output)}: {error.strerror}.") from error
