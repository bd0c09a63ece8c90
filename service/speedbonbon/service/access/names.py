"""What a player may be called.

The properties come from `regex`: the interpreter's tables are as old as its version.
"""

import unicodedata

import regex

from speedbonbon.service.base.errors import InvalidArgument

MAX_NAME_CHARS = 20
MAX_NAME_BYTES = 105
"""What a guest's id has room for."""

_FORBIDDEN = regex.compile(
    r"[\p{Control}\p{Surrogate}\p{Private_Use}\p{Line_Separator}\p{Paragraph_Separator}]"
    r"|[\u202a-\u202e\u2066-\u2069]"  # They would reorder the text after the name.
    r"|(?!\p{Extended_Pictographic})\p{Unassigned}"  # Phones get new emoji before we do.
)
_UNSEEN = regex.compile(
    r"[\p{White_Space}\p{Format}\p{Default_Ignorable_Code_Point}"
    # Blank, though no property says so.
    r"\u2800\ufffc\U00013441\U00013442\U00016fe4\U0001d159]+"
)


def check_name(text: str) -> str:
    """The name as it is kept. How much room it takes is left to whoever shows it."""
    name = text.strip()
    if forbidden := _FORBIDDEN.search(name, endpos=2 * MAX_NAME_BYTES):
        raise _bad(f"A name cannot hold the character U+{ord(forbidden[0]):04X}.")
    # Composing a long run of accents takes quadratic time, and cannot make a longer text fit.
    if len(name) <= 2 * MAX_NAME_BYTES:
        name = unicodedata.normalize("NFC", name)
    if len(name) > MAX_NAME_BYTES or len(name.encode()) > MAX_NAME_BYTES:
        raise _bad(f"A name has at most {MAX_NAME_BYTES} bytes of UTF-8.", MAX_NAME_BYTES)
    if len(regex.findall(r"\X", name)) > MAX_NAME_CHARS:
        raise _bad(f"A name has at most {MAX_NAME_CHARS} characters.")
    if not visible_part(name):
        raise _bad("A name needs a visible character.")
    return name


def visible_part(name: str) -> str:
    return _UNSEEN.sub("", name)


def _bad(message: str, limit: int = MAX_NAME_CHARS) -> InvalidArgument:
    return InvalidArgument("BAD_NAME", message, limit=limit)
