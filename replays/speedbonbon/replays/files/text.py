"""Text from outside: files as people save them, and strings that are safe to print."""

import codecs
import contextlib
import io
import json
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

from speedbonbon.replays.files.limits import MAX_DEPTH, MAX_TEXT_CHARS, TOO_DEEP, is_too_deep

STDIN: Final = Path("-")

UNDECODABLE: Final = "\udcff"
"""Stands for bytes that are not text. It is half a surrogate pair, so no valid text holds it."""
NOT_TEXT: Final = "some bytes are not text; save the file as UTF-8"

_CHUNK_BYTES = 2**20
_MARK_DAMAGE = "speedbonbon.mark"
# The parser's time and memory grow with the square of a key's parts.
_DEEP_TOML_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}"""
)

codecs.register_error(_MARK_DAMAGE, lambda error: (UNDECODABLE, error.end))


class InputError(Exception):
    """Input that cannot be used. The message names the place and the cause."""


def printable(text: str) -> str:
    """Escape what could move the cursor, change colours or reorder a line in a terminal."""
    return "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode()
        for character in text
    )


def name_of(path: Path) -> str:
    """What a message calls this file."""
    return "standard input" if path == STDIN else printable(str(path))


def read_chunks(path: Path) -> Iterator[str]:
    """Read UTF-8, UTF-16 or UTF-32, and end every line with a line feed. `-` is standard input.

    Bytes that are not text become `UNDECODABLE`.
    """
    if path == STDIN and sys.stdin is None:
        raise InputError("standard input: it is closed")
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            data = file.read(_CHUNK_BYTES)
            decoder = io.IncrementalNewlineDecoder(
                codecs.getincrementaldecoder(json.detect_encoding(data))(_MARK_DAMAGE), True
            )
            while len(data) == _CHUNK_BYTES:
                yield decoder.decode(data)
                data = file.read(_CHUNK_BYTES)
            yield decoder.decode(data, final=True)
    except OSError as error:
        raise InputError(f"{name_of(path)}: {error.strerror}") from error


def read_text(path: Path, limit: int = MAX_TEXT_CHARS) -> str:
    return whole_text(read_chunks(path), name_of(path), limit)


def whole_text(chunks: Iterable[str], name: str, limit: int = MAX_TEXT_CHARS) -> str:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > limit:
            raise InputError(f"{name}: it has more than {limit:,} characters, which is the limit")
    if (damage := text.find(UNDECODABLE)) >= 0:
        line = text.count("\n", 0, damage) + 1
        raise InputError(f"{name}, line {line}: {NOT_TEXT}")
    # Files that were joined end to end have a byte-order mark where each of them began.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        with contextlib.suppress(RecursionError):
            if not _DEEP_TOML_KEY.search(text) and not is_too_deep(table := tomllib.loads(text)):
                return table
    except ValueError as error:
        raise InputError(f"{name_of(path)}: not valid TOML: {printable(str(error))}") from error
    raise InputError(f"{name_of(path)}: the TOML is {TOO_DEEP}")
