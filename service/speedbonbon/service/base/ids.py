"""The ids of runs and matches."""

import re
import secrets

RUN_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_KIND_DIGIT = 19


def new_run_id(wall_ms: int) -> str:
    """A UUID of version 7. Its time prefix lets DuckDB find a run without an index."""
    time, noise = f"{wall_ms:012x}", secrets.token_hex(9)
    return f"{time[:8]}-{time[8:]}-7{noise[:3]}-8{noise[3:6]}-{noise[6:]}"


def new_duel_id(wall_ms: int) -> str:
    """Its fourth part begins with a 9 for a run's 8, and it ends with a 0 for a seat's 1 or 2."""
    run_id = new_run_id(wall_ms)
    return f"{run_id[:_KIND_DIGIT]}9{run_id[_KIND_DIGIT + 1 : -1]}0"


def is_of_duel(some_id: str) -> bool:
    """Whether it has the form of a match's id, or of a seat's run id."""
    return bool(RUN_ID.fullmatch(some_id)) and some_id[_KIND_DIGIT] == "9" and some_id[-1] in "012"


def seat_run_id(some_id: str, seat: int) -> str:
    return f"{some_id[:-1]}{seat + 1}"


def duel_id_of(some_id: str) -> str:
    return f"{some_id[:-1]}0"
