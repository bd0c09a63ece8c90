"""How much a file may ask of its reader. docs/cli.md states these."""

from typing import Final

MAX_RECORD_CHARS: Final = 2**24
"""Of one object in a file, which may hold any number. The largest replay has a sixth of this."""
MAX_TEXT_CHARS: Final = 2**20
"""Of a file that is read whole."""
MAX_BROKEN_IN_A_ROW: Final = 100
MAX_DEPTH: Final = 100
TOO_DEEP: Final = f"nested too deeply, more than {MAX_DEPTH} levels"


def is_too_deep(document: object) -> bool:
    """Where a parser gives up depends on the version of Python, so it cannot be the limit."""
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
