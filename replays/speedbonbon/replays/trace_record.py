"""The bytes that a verifier appends to a trace for each legal lock. `trace` reads them."""

import struct
from typing import Final

from speedbonbon.engine.board import PLACEMENTS
from speedbonbon.engine.game import Game, Turn
from speedbonbon.engine.planes import board_hash

FIELDS: Final = {
    "board_hash": "Q",
    "appears_ms": "I",
    "lock_ms": "I",
    "paused_ms": "I",
    "points": "I",
    "keys": "H",
    "placement": "B",
    "steps": "B",
    "popped": "B",
    "colours": "B",
    "melted": "B",
    "candy_dropped": "B",
}
"""Each field with its `struct` code. The widest come first, so that all are aligned."""

_RECORD = struct.Struct("<" + "".join(FIELDS.values()))

RECORD_BYTES: Final = _RECORD.size
MAX_PAUSED_MS: Final = 2**32 - 1
MAX_KEYS: Final = 2**16 - 1


def pack_record(before: Game, turn: Turn, *, paused_ms: int, keys: int) -> bytes:
    after, chain = turn.game, turn.chain
    return _RECORD.pack(
        board_hash(after.board),
        before.appears_at_ms,
        after.last_lock_ms,
        min(paused_ms, MAX_PAUSED_MS),
        after.score - before.score,
        min(keys, MAX_KEYS),
        PLACEMENTS.index(turn.placement),
        len(chain.steps),
        chain.popped,
        len({group.colour for step in chain.steps for group in step.groups}),
        chain.melted,
        turn.candy_dropped,
    )
