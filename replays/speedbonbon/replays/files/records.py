"""JSON objects in a text: one, an array, one a line, or pretty-printed one after another.

A damaged object costs only itself. Reading goes on where the next one seems to begin.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from speedbonbon.replays.files.text import UNDECODABLE, InputError

Record = dict[str, Any]
_T = TypeVar("_T")

_BETWEEN_RECORDS = re.compile(r"[\s\ufeff,\[\]]*")
_INDENT = re.compile(r"[ \t]*")
_LANDMARK = re.compile(
    r"""
      ^(?P<indent>[ \t]*) (?=[^\s"}\]])  # a line that does not look like the inside of an object
    | \{ \s* "(?P<key>\w+)"              # an opening brace and its first key
    """,
    re.MULTILINE | re.VERBOSE,
)
_FIRST_KEY = re.compile(r'\{\s*"(\w+)"')


def parse_records(
    text: str, name: str, keys: Collection[str], convert: Callable[[Record], _T]
) -> Iterator[tuple[str, _T] | InputError]:
    """Yield each object's place and what `convert` makes of it, or else an error.

    `convert` raises `ValueError` to refuse an object. `keys` are those that an object is likely to
    begin with, and help to find the next one after damage.
    """
    found = False
    for line, record in _scan(text, keys):
        found = True
        place = f"{name}, line {line}"
        try:
            if isinstance(record, ValueError):
                raise record
            yield place, convert(record)
        except ValueError as error:
            yield InputError(f"{place}: {error}")
    if not found:
        yield InputError(f"{name}: there is nothing in it")


def _scan(text: str, keys: Collection[str]) -> Iterator[tuple[int, Record | ValueError]]:
    # Not strict, so that a string may be wrapped over several lines.
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)
    line, start, end, open_arrays = 1, 0, 0, 0
    while True:
        previous_start, start = start, _skip(_BETWEEN_RECORDS, text, end)
        line += text.count("\n", previous_start, start)
        open_arrays += text.count("[", end, start) - text.count("]", end, start)
        if start == len(text):
            break
        record: Record | ValueError
        try:
            if text[start] != "{":
                found = text[start : start + 20].partition("\n")[0]
                raise ValueError(f"expected a JSON object, but found {found!r}")
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            end = _next_record(text, start, keys)
            open_arrays = 0  # The damage may have taken a closing bracket with it.
            record = _explained(error, end)
        if UNDECODABLE in text[start:end]:
            record = ValueError("some bytes are not text; save the file as UTF-8")
        yield line, record
    if open_arrays > 0:
        yield line, ValueError("the array is not closed, so the file may be cut short")


def _next_record(text: str, damaged: int, keys: Collection[str]) -> int:
    """Where to go on: at a line that is indented no deeper, or at a brace with a telling key."""
    line_start = text.rfind("\n", 0, damaged) + 1
    indent = _skip(_INDENT, text, line_start) - line_start
    own_key = _FIRST_KEY.match(text, damaged)
    first_keys = {*keys, own_key[1]} if own_key else keys
    for landmark in _LANDMARK.finditer(text, damaged + 1):
        key = landmark["key"]
        if key in first_keys if key else len(landmark["indent"]) <= indent:
            return landmark.start()
    return len(text)


def _explained(error: ValueError | RecursionError, record_end: int) -> ValueError:
    match error:
        case RecursionError():
            return ValueError("the JSON is nested too deeply")
        case json.JSONDecodeError() if error.pos >= record_end:
            return ValueError("not valid JSON: the object is cut short")
        case json.JSONDecodeError():
            return ValueError(
                f"not valid JSON: {error.msg}: line {error.lineno} column {error.colno}"
            )
        case _:
            return error


def _without_conflicts(items: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in items:
        if key in record and record[key] != value:
            raise ValueError(f"the key {key!r} has two different values")
        record[key] = value
    return record


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
