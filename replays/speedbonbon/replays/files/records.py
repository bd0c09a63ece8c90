"""JSON objects in a text: one, an array, one a line, or pretty-printed one after another.

A damaged object costs only itself. Reading goes on where the next one seems to begin.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from speedbonbon.replays.files.cursor import Cursor
from speedbonbon.replays.files.limits import (
    MAX_BROKEN_IN_A_ROW,
    MAX_RECORD_CHARS,
    TOO_DEEP,
    is_too_deep,
)
from speedbonbon.replays.files.text import NOT_TEXT, UNDECODABLE, InputError

Record = dict[str, Any]
_T = TypeVar("_T")

_START_OF_RECORD = re.compile(r"[^\s\ufeff,\[\]]")
_LANDMARK = re.compile(
    r"""
      ^(?P<indent>[ \t]*) (?=[^\s"}\]])  # a line that does not look like the inside of an object
    | \{ \s* "(?P<key>\w+)"              # an opening brace and its first key
    """,
    re.MULTILINE | re.VERBOSE,
)
_FIRST_KEY = re.compile(r'\{\s*"(\w+)"')
_FIRST_TRY_CHARS = 2**12
_LONGEST_TOKEN = len(r"\ud83c\udf6c")


class _TooLong(Exception):
    """An object, or the way to the next one."""


def parse_records(
    chunks: Iterable[str], name: str, keys: Collection[str], convert: Callable[[Record], _T]
) -> Iterator[tuple[str, _T] | InputError]:
    """Yield each object's place and what `convert` makes of it, or else an error.

    `convert` raises `ValueError` to refuse an object. `keys` are those that an object is likely to
    begin with, and help to find the next one after damage.
    """
    found = False
    try:
        for line, record in _within_limits(Cursor(chunks), keys):
            found = True
            place = f"{name}, line {line}"
            try:
                if isinstance(record, ValueError):
                    raise record
                yield place, convert(record)
            except ValueError as error:
                yield InputError(f"{place}: {error}")
    except InputError as error:
        yield error
    else:
        if not found:
            yield InputError(f"{name}: there is nothing in it")


def _within_limits(
    cursor: Cursor, keys: Collection[str]
) -> Iterator[tuple[int, Record | ValueError]]:
    broken = 0
    try:
        for line, record in _scan(cursor, keys):
            broken = broken + 1 if isinstance(record, ValueError) else 0
            if broken > MAX_BROKEN_IN_A_ROW:
                cause = f"more than {MAX_BROKEN_IN_A_ROW} places in a row are not JSON objects"
                break
            yield line, record
        else:
            return
    except _TooLong:
        line = cursor.line
        cause = f"more than {MAX_RECORD_CHARS:,} characters without a whole JSON object"
    yield line, ValueError(f"{cause}, so the rest is not read")


def _scan(cursor: Cursor, keys: Collection[str]) -> Iterator[tuple[int, Record | ValueError]]:
    open_arrays = 0
    while True:
        between = cursor.take(_distance(cursor, _START_OF_RECORD.search))
        open_arrays += between.count("[") - between.count("]")
        if not cursor.peek(1):
            break
        line = cursor.line
        record: Record | ValueError
        try:
            record, length = _decode(cursor)
        except (ValueError, RecursionError) as error:
            # Every level of a deep object may look like the start of the next one.
            telling = None if isinstance(error, RecursionError) else keys
            length = _distance(cursor, partial(_next_record, indent=cursor.indent, keys=telling))
            open_arrays = 0  # The damage may have taken a closing bracket with it.
            record = _explained(error, cursor, length)
        if UNDECODABLE in cursor.take(length):
            record = ValueError(NOT_TEXT)
        yield line, record
    if open_arrays > 0:
        yield cursor.line, ValueError("the array is not closed, so the file may be cut short")


def _looks_ahead(cursor: Cursor) -> Iterator[tuple[str, bool]]:
    """Ever more of what comes next, and whether that is all. So a short object costs little."""
    size = _FIRST_TRY_CHARS
    while True:
        ahead = cursor.peek(size + 1)
        yield ahead[:size], len(ahead) <= size
        if size >= MAX_RECORD_CHARS:
            raise _TooLong
        size *= 4


def _distance(cursor: Cursor, find: Callable[[str], re.Match[str] | None]) -> int:
    """To what `find` looks for, or to the end."""
    return next(
        found.start() if found else len(ahead)
        for ahead, is_all in _looks_ahead(cursor)
        if (found := find(ahead)) or is_all
    )


def _decode(cursor: Cursor) -> tuple[Record | ValueError, int]:
    """The object at the cursor, and its length."""
    if cursor.peek(1) != "{":
        found = cursor.peek(20).partition("\n")[0]
        raise ValueError(f"expected a JSON object, but found {found!r}")
    looks = _looks_ahead(cursor)
    while True:
        ahead, is_all = next(looks)
        try:
            record, length = _DECODER.raw_decode(ahead)
        except json.JSONDecodeError as error:
            is_at_end = error.pos >= len(ahead) - _LONGEST_TOKEN
            if is_all or not (is_at_end or error.msg.startswith("Unterminated string")):
                raise
        else:
            return _too_deep() if is_too_deep(record) else record, length


def _next_record(damaged: str, indent: int, keys: Collection[str] | None) -> re.Match[str] | None:
    """Where to go on: at a line that is indented no deeper, or at a brace with a telling key."""
    own_key = _FIRST_KEY.match(damaged)
    first_keys = () if keys is None else {*keys, *(own_key.groups() if own_key else ())}
    for landmark in _LANDMARK.finditer(damaged, 1):
        key = landmark["key"]
        if key in first_keys if key else len(landmark["indent"]) <= indent:
            return landmark
    return None


def _explained(error: ValueError | RecursionError, cursor: Cursor, length: int) -> ValueError:
    match error:
        case RecursionError():
            return _too_deep()
        case json.JSONDecodeError() if error.pos >= length:
            return ValueError("not valid JSON: the object is cut short")
        case json.JSONDecodeError():
            line = cursor.line + error.lineno - 1
            column = error.colno + (cursor.column if error.lineno == 1 else 0)
            return ValueError(f"not valid JSON: {error.msg}: line {line} column {column}")
        case _:
            return error


def _too_deep() -> ValueError:
    return ValueError(f"the JSON is {TOO_DEEP}")


def _without_conflicts(items: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in items:
        if key in record and record[key] != value:
            raise ValueError(f"the key {key!r} has two different values")
        record[key] = value
    return record


# Not strict, so that a string may be wrapped over several lines.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)
