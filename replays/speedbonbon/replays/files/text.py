"""Text from outside: files as people save them, and strings that are safe to print."""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any, Final

STDIN: Final = Path("-")

UNDECODABLE: Final = "\udcff"
"""Stands for bytes that are not text. It is half a surrogate pair, so no valid text holds it."""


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


def read_text(path: Path, *, mark_damage: bool = False) -> str:
    """Read UTF-8, UTF-16 or UTF-32, and end every line with a line feed. `-` is standard input.

    Bytes that are not text are an error, or with `mark_damage` become `UNDECODABLE`.
    """
    try:
        data = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
    except OSError as error:
        raise InputError(f"{name_of(path)}: {error.strerror}") from error
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if not mark_damage:
            line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
            raise InputError(
                f"{name_of(path)}, line {line}: not valid {error.encoding.upper()} text; "
                "save the file as UTF-8"
            ) from error
        text = data.decode(encoding, "replace").replace("\ufffd", UNDECODABLE)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined end to end have a byte-order mark where each of them began.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name_of(path)}: not valid TOML: {printable(str(error))}") from error
