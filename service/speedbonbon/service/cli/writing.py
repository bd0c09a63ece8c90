"""A command's output, to a file or to standard output."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from speedbonbon.replays.files.text import STDIN, InputError, name_of

OUTPUT_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
STDOUT = STDIN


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
        name = "standard output" if output == STDOUT else name_of(output)
        raise InputError(f"Cannot write {name}: {error.strerror}.") from error
