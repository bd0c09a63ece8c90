"""A duel in a replay file."""

import base64
import reprlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel import Heat, HouseRules
from speedbonbon.engine.ruleset import NEVER, Ruleset
from speedbonbon.replays.duels.replay import DUEL, Contestant, DuelReplay, SetLogs
from speedbonbon.replays.files import fields
from speedbonbon.replays.files.records import Record

_T = TypeVar("_T")

_HOUSE_RULES = {
    spelling: name
    for name in HouseRules.__struct_fields__
    for spelling in (name, fields.camel_case(name))
}


def is_duel(record: Record) -> bool:
    """The service's message has no mode."""
    if record.get("mode") is None:
        return "sets" in record
    return fields.text("mode", record["mode"]).lower().removeprefix("mode_") == DUEL


def duel_record(replay: DuelReplay) -> Record:
    seats = [
        {key: value for key, value in seat._asdict().items() if value} for seat in replay.seats
    ]
    # The logs first: after damage, a reader would take an object that begins with a seed for a run.
    sets = [
        {"logs": [base64.b64encode(log).decode() for log in logs], "seed": seed.hex()}
        for seed, logs in replay.sets
    ]
    return fields.without_none(
        {
            "id": replay.id,
            "ruleset": replay.ruleset.id,
            "mode": DUEL,
            "house_rules": msgspec.to_builtins(replay.house_rules),
            "seats": seats,
            "sets": sets,
            "claimed_winner": replay.claimed_winner,
        }
    )


def duel_of(record: Record, rulesets: Mapping[str, Ruleset]) -> DuelReplay:
    seats = [{}, {}] if record.get("seats") is None else record["seats"]
    return DuelReplay(
        ruleset=fields.ruleset(record, rulesets),
        house_rules=_house_rules(fields.optional(record, "house_rules")),
        seats=_each("seat", seats, _contestant, first=0),
        sets=_each("set", fields.required(record, "sets"), _set_logs, first=1),
        claimed_winner=fields.whole_number(
            "claimed_winner", fields.optional(record, "claimed_winner")
        ),
        id=fields.replay_id(record),
    )


def _house_rules(value: object) -> HouseRules:
    chosen: dict[str, Any] = {}
    for key, choice in fields.without_none(_object("house_rules", value or {})).items():
        # Unlike other keys, a misspelt one here would change the verdict.
        if (name := _HOUSE_RULES.get(key)) is None:
            known = ", ".join(HouseRules.__struct_fields__)
            raise ValueError(f"there is no house rule {reprlib.repr(key)}, only {known}")
        if name == "heat":
            chosen[name] = fields.choice(name, choice, Heat, "heat_")
        elif name == "ripening_pairs" and fields.is_never(choice):
            chosen[name] = NEVER
        else:
            chosen[name] = fields.whole_number(name, choice)
    return HouseRules(**chosen)


def _contestant(record: Record) -> Contestant:
    # A misspelt `computer` would change the ladder's points.
    if unknown := record.keys() - {"player_id", "playerId", "computer"}:
        raise ValueError(f"a seat has a player_id or a computer, not {reprlib.repr(min(unknown))}")
    player_id, level = fields.optional(record, "player_id") or "", record.get("computer")
    if not isinstance(player_id, str):
        raise ValueError(f"player_id must be a string, not {reprlib.repr(player_id)}")
    computer = None if level is None else fields.choice("computer", level, Level, "level_")
    return Contestant(player_id, computer)


def _set_logs(record: Record) -> SetLogs:
    logs = _list("logs", fields.required(record, "logs"))
    return SetLogs(fields.seed(record), tuple(map(fields.log, logs)))


def _each(noun: str, value: object, read: Callable[[Record], _T], *, first: int) -> tuple[_T, ...]:
    items = []
    for number, item in enumerate(_list(f"{noun}s", value), first):
        try:
            items.append(read(_object(f"a {noun}", item)))
        except ValueError as error:
            raise ValueError(f"{noun} {number}: {error}") from None
    return tuple(items)


def _list(name: str, value: object) -> list[object]:
    if not isinstance(value, list):
        raise ValueError(f"{name} must be a list, not {reprlib.repr(value)}")
    return value


def _object(name: str, value: object) -> Record:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be an object, not {reprlib.repr(value)}")
    return value
