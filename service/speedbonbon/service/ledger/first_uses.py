"""The days and the rulesets that have been played. The first use fixes each for good."""

from collections.abc import Mapping
from datetime import date

import msgspec
from msgspec.structs import replace

from speedbonbon.engine.ruleset import CLASSIC_1, Mode, Ruleset
from speedbonbon.service.base.errors import StartupError
from speedbonbon.service.ledger.facts import DayOpened, Fact, RulesetUsed, Start


class FirstUses:
    def __init__(self) -> None:
        self.days: dict[date, DayOpened] = {}
        self.rulesets: dict[str, RulesetUsed] = {}
        self.latest_day = date.min
        self.called_off: dict[date, list[DayOpened]] = {}
        """Dailies that a wrong clock opened before their time. Their pairs are known."""

    def add(self, fact: Fact) -> None:
        if isinstance(fact, DayOpened):
            self.days.setdefault(fact.day, fact)
            self.latest_day = max(self.latest_day, fact.day)
        elif isinstance(fact, RulesetUsed):
            self.rulesets.setdefault(fact.ruleset, fact)

    def call_off(self, *, after: date) -> None:
        for day in [day for day in self.days if day > after]:
            self.called_off.setdefault(day, []).append(self.days.pop(day))
        self.latest_day = max(self.days, default=date.min)

    def as_it_stands(self, start: Start) -> Start:
        """A daily that has been called off cannot rank."""
        if start.mode is Mode.DAILY and any(
            opened.seed == start.seed for opened in self.called_off.get(start.day, ())
        ):
            return replace(start, eligible=False, called_off=True)
        return start

    def first_use_of(self, ruleset: Ruleset) -> list[Fact]:
        """What must be stored with a game under this ruleset, if it is the first."""
        is_new = ruleset.id not in self.rulesets
        return [RulesetUsed(ruleset.id, definition_of(ruleset))] if is_new else []

    def check_rulesets(self, rulesets: Mapping[str, Ruleset]) -> None:
        """Stored runs must replay for ever as they did when they were judged."""
        for name, used in self.rulesets.items():
            if name not in rulesets:
                raise StartupError(
                    f"Runs were played under the ruleset {name}, but no file in `ruleset_files` "
                    f"defines it. It was: {msgspec.json.encode(used.definition).decode()}"
                )
            now = definition_of(rulesets[name])
            # A field that is newer than the record had its default.
            then = definition_of(CLASSIC_1) | used.definition
            changed = [
                f"{key} was {value} and is {now.get(key)}"
                for key, value in then.items()
                if now.get(key) != value
            ]
            if changed:
                raise StartupError(
                    f"The ruleset {name} has changed since runs were played under it: "
                    f"{'; '.join(changed)}. Put it back, and give the new rules a new id."
                )


def definition_of(ruleset: Ruleset) -> dict[str, object]:
    return msgspec.json.decode(msgspec.json.encode(ruleset), type=dict[str, object])
