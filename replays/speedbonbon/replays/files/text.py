"""Text from outside: files as people save them, and strings that are safe to print."""

import codecs
import sys
import tomllib
from pathlib import Path
from typing import Any, Final

STDIN: Final = Path("-")

UNDECODABLE: Final = "\udcff"
"""Stands for bytes that are not text. It is half a surrogate pair, so no valid text holds it."""

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_ENCODING_BY_MARK = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
}
# Our formats begin with an ASCII character, so its zero bytes show the encoding without a mark.
_ENCODING_BY_ZEROS = {
    (False, True, True, True): "UTF-32-LE",
    (True, True, True, False): "UTF-32-BE",
    (False, True): "UTF-16-LE",
    (True, False): "UTF-16-BE",
}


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
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if not mark_damage:
            line = data[: error.start].decode(encoding).count("\n") + 1
            raise InputError(
                f"{name_of(path)}, line {line}: not valid {encoding} text; save the file as UTF-8"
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


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _ENCODING_BY_MARK.items():
        if data.startswith(mark):
            return encoding
    zeros = tuple(byte == 0 for byte in data[:4])
    return _ENCODING_BY_ZEROS.get(zeros) or _ENCODING_BY_ZEROS.get(zeros[:2]) or "UTF-8"
