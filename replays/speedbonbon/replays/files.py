"""Replay files: JSON that holds all that it takes to verify a run."""

import base64
import json
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.log import MAX_LOG_BYTES
from speedbonbon.replays.records import Record, parse_records
from speedbonbon.replays.text import InputError, name_of, read_text
from speedbonbon.replays.verdict import Rejection, Result
from speedbonbon.replays.verifier import verify

_KEYS = ("id", "ruleset", "mode", "seed", "log", "claimed_score")
_SEED = re.compile(f"[0-9a-f]{{{2 * SEED_BYTES}}}")

# As protobuf's JSON has it. Only with its padding, or a hex seed cut short could pass for one.
_BASE64_SEED = re.compile(r"[A-Za-z0-9+/_-]{22}==")


@dataclass(frozen=True, slots=True)
class Replay:
    ruleset: Ruleset
    mode: Mode
    seed: bytes
    log: bytes
    claimed_score: int | None = None
    id: str | int | None = None

    def verify(self) -> Result | Rejection:
        return verify(self.ruleset, self.mode, self.seed, self.log, self.claimed_score)


def read_replays(
    path: Path, rulesets: Mapping[str, Ruleset]
) -> Iterator[tuple[str, Replay] | InputError]:
    """Yield each replay with its place in the file, and an error for each that is unreadable."""
    try:
        text = read_text(path, mark_damage=True)
    except InputError as error:
        return iter([error])
    return parse_records(text, name_of(path), _KEYS, lambda record: _replay(record, rulesets))


def write_replays(path: Path, replays: Iterable[Replay]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for replay in replays:
            file.write(json.dumps(replay_record(replay)) + "\n")


def replay_record(replay: Replay) -> Record:
    record = {
        "id": replay.id,
        "ruleset": replay.ruleset.id,
        "mode": replay.mode.value,
        "seed": replay.seed.hex(),
        "log": base64.b64encode(replay.log).decode(),
        "claimed_score": replay.claimed_score,
    }
    return {key: value for key, value in record.items() if value is not None}


def verdict_record(verdict: Result | Rejection) -> Record:
    if isinstance(verdict, Result):
        result = msgspec.to_builtins(verdict) | {"longest_chain": verdict.longest_chain}
        return {"valid": True, "result": result}
    pair = {} if verdict.pair is None else {"pair": verdict.pair}
    return {"valid": False, "reason": verdict.reason.value, **pair}


def _replay(record: Record, rulesets: Mapping[str, Ruleset]) -> Replay:
    return Replay(
        ruleset=_ruleset(_text(record, "ruleset"), rulesets),
        mode=_mode(_text(record, "mode")),
        seed=_seed(_text(record, "seed")),
        log=_log(_text(record, "log")),
        claimed_score=_claimed_score(record.get("claimed_score", record.get("claimedScore"))),
        id=_id(record.get("id")),
    )


def _text(record: Record, key: str) -> str:
    """None of these values has white space of its own, so any is padding or wrapping."""
    if key not in record:
        raise ValueError(f"the key {key!r} is missing")
    if not isinstance(value := record[key], str):
        raise ValueError(f"{key} must be a string, not {reprlib.repr(value)}")
    return "".join(value.split())


def _ruleset(text: str, rulesets: Mapping[str, Ruleset]) -> Ruleset:
    if ruleset := rulesets.get(text.lower()):
        return ruleset
    raise ValueError(
        f"unknown ruleset {reprlib.repr(text)}: give its file with --ruleset "
        f"(known: {', '.join(rulesets)})"
    )


def _mode(text: str) -> Mode:
    try:
        return Mode(text.lower().removeprefix("mode_"))
    except ValueError:
        modes = ", ".join(Mode)
        raise ValueError(f"mode must be one of {modes}, not {reprlib.repr(text)}") from None


def _seed(text: str) -> bytes:
    digits = text.lower().removeprefix("0x")
    if _BASE64_SEED.fullmatch(text):
        return base64.urlsafe_b64decode(text + "==")
    if not _SEED.fullmatch(digits):
        raise ValueError(
            f"seed must be {2 * SEED_BYTES} hex digits, "
            f"not the {len(text)} characters {reprlib.repr(text)}"
        )
    return bytes.fromhex(digits)


def _log(text: str) -> bytes:
    unpadded = text.rstrip("=")
    padded = unpadded.replace("-", "+").replace("_", "/") + "=" * (-len(unpadded) % 4)
    try:
        log = base64.b64decode(padded, validate=True)
    except ValueError as error:
        raise ValueError(f"log is not valid base64: {error}") from None
    if len(log) > MAX_LOG_BYTES:
        raise ValueError(f"log has {len(log)} bytes, and the limit is {MAX_LOG_BYTES}")
    return log


def _claimed_score(value: object) -> int | None:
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
    raise ValueError(f"claimed_score must be a whole number, not {reprlib.repr(value)}")


def _id(value: object) -> str | int | None:
    if value is None or isinstance(value, str | int):
        return value
    raise ValueError(f"id must be a string or a whole number, not {reprlib.repr(value)}")
