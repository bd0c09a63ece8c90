"""Board files: JSON objects with a `board`, or one board drawn as text."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from speedbonbon.engine.board import Board
from speedbonbon.replays.files.records import Record, parse_records
from speedbonbon.replays.files.text import InputError, name_of, read_chunks, whole_text


def read_boards(path: Path) -> Iterator[tuple[str, Board] | InputError]:
    """Yield each board with its place in the file, and an error for each that is unreadable."""
    name = name_of(path)
    try:
        rest = read_chunks(path)
        beginning = next(rest)
        chunks = itertools.chain([beginning], rest)
        if _is_json(beginning):
            yield from parse_records(chunks, name, ["board"], _board)
        else:
            yield name, _drawn(whole_text(chunks, name).split("\n"))
    except InputError as error:
        yield error
    except ValueError as error:
        yield InputError(f"{name}: {error}")


def _is_json(text: str) -> bool:
    return "{" in text or text.lstrip().startswith("[")


def _board(record: Record) -> Board:
    match record:
        case {"board": str(picture)}:
            return _drawn(picture.splitlines())
        case {"board": list(rows)} if all(isinstance(row, str) for row in rows):
            return _drawn(rows)
        case {"board": _}:
            raise ValueError("board must be a list of strings, top row first")
    raise ValueError("the key 'board' is missing")


def _drawn(rows: list[str]) -> Board:
    """People space the cells out, and draw walls beside them."""
    picture = "\n".join("".join(row.split()).strip("|") for row in rows)
    if not picture.strip():
        raise ValueError("the board has no rows")
    return Board.parse(picture)
