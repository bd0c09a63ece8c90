"""What a start or a duel is recognised by when its request comes again."""

from speedbonbon.service.base.hashing import keyed_hash
from speedbonbon.service.ledger.facts import DuelPart, Fact, Start


def request_key(salt: bytes, player_id: str, request_id: str) -> int:
    return keyed_hash(salt, f"{len(player_id)}:{player_id}{request_id}") & 0xFFFF_FFFF


def duel_request_key(salt: bytes, request_hash: bytes) -> int:
    return request_key(salt, "", request_hash.hex())


def request_key_of(fact: Fact, salt: bytes) -> int | None:
    if isinstance(fact, Start):
        return request_key(salt, fact.player_id, fact.request_id) if fact.request_id else None
    return duel_request_key(salt, fact.request_hash) if isinstance(fact, DuelPart) else None


def erased_request_mark(salt: bytes, request_hash: bytes) -> int:
    """All that an erasure keeps of a duel's request."""
    return keyed_hash(salt, request_hash.hex())
