"""The values in a replay file, however a person or a tool has written them."""

import base64
import re
import reprlib
from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.files.records import Record
from speedbonbon.replays.log import MAX_LOG_BYTES

_E = TypeVar("_E", bound=StrEnum)

_SEED = re.compile(f"[0-9a-f]{{{2 * SEED_BYTES}}}")

# As protobuf's JSON has it. Only with its padding, or a hex seed cut short could pass for one.
_BASE64_SEED = re.compile(r"[A-Za-z0-9+/_-]{22}==")


def camel_case(key: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), key)


def optional(record: Record, key: str) -> object:
    """By this name, or by the one in protobuf's JSON."""
    return record.get(key, record.get(camel_case(key)))


def required(record: Record, key: str) -> object:
    if key not in record:
        raise ValueError(f"the key {key!r} is missing")
    return record[key]


def is_never(value: object) -> bool:
    """The word for a ripening of 0."""
    return str(value).strip().lower() == "never"


def text(name: str, value: object) -> str:
    """None of these values has white space of its own, so any is padding or wrapping."""
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {reprlib.repr(value)}")
    return "".join(value.split())


def choice(name: str, value: object, choices: type[_E], prefix: str, *also: str) -> _E:
    """`prefix` is what protobuf's JSON puts first. `also` are choices that are read elsewhere."""
    word = text(name, value)
    try:
        return choices(word.lower().removeprefix(prefix))
    except ValueError:
        names = ", ".join([*choices, *also])
        raise ValueError(f"{name} must be one of {names}, not {reprlib.repr(word)}") from None


def whole_number(name: str, value: object) -> int | None:
    match value:
        case None:
            return None
        case int() if not isinstance(value, bool):
            return value
        case float() if value.is_integer():
            return int(value)
        # Protobuf's JSON writes 64-bit numbers as strings.
        case str() if re.fullmatch(r"\s*-?[0-9]{1,20}\s*", value):
            return int(value)
    raise ValueError(f"{name} must be a whole number, not {reprlib.repr(value)}")


def ruleset(record: Record, rulesets: Mapping[str, Ruleset]) -> Ruleset:
    name = text("ruleset", required(record, "ruleset"))
    if found := rulesets.get(name.lower()):
        return found
    raise ValueError(
        f"unknown ruleset {reprlib.repr(name)}: give its file with --ruleset "
        f"(known: {', '.join(rulesets)})"
    )


def seed(record: Record) -> bytes:
    written = text("seed", required(record, "seed"))
    digits = written.lower().removeprefix("0x")
    if _BASE64_SEED.fullmatch(written):
        return base64.urlsafe_b64decode(written + "==")
    if not _SEED.fullmatch(digits):
        raise ValueError(
            f"seed must be {2 * SEED_BYTES} hex digits, "
            f"not the {len(written)} characters {reprlib.repr(written)}"
        )
    return bytes.fromhex(digits)


def log(value: object) -> bytes:
    unpadded = text("log", value).rstrip("=")
    padded = unpadded.replace("-", "+").replace("_", "/") + "=" * (-len(unpadded) % 4)
    try:
        decoded = base64.b64decode(padded, validate=True)
    except ValueError as error:
        raise ValueError(f"log is not valid base64: {error}") from None
    if len(decoded) > MAX_LOG_BYTES:
        raise ValueError(f"log has {len(decoded)} bytes, and the limit is {MAX_LOG_BYTES}")
    return decoded


def replay_id(record: Record) -> str | int | None:
    value = record.get("id")
    if value is None or isinstance(value, str | int):
        return value
    raise ValueError(f"id must be a string or a whole number, not {reprlib.repr(value)}")


def without_none(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None}
