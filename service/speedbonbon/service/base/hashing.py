"""The hashes that are stored. None of them may ever change."""

import hashlib


def hash_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def keyed_hash(salt: bytes, text: str) -> int:
    digest = hashlib.blake2b(text.encode(), key=salt, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
