"""The few facts that concern every run: days, rulesets and outages."""

from bisect import bisect_right, insort
from collections.abc import Mapping
from datetime import date

import msgspec

from speedbonbon.engine.ruleset import CLASSIC_1, Ruleset
from speedbonbon.service.base.errors import StartupError
from speedbonbon.service.ledger.facts import DayOpened, Fact, Outage, RulesetUsed


class Register:
    def __init__(self) -> None:
        self.days: dict[date, DayOpened] = {}
        self.rulesets: dict[str, RulesetUsed] = {}
        self.latest_day = date.min
        self.down_since_ms: int | None = None
        """Set during an outage, which cannot be recorded before it ends."""
        self._outages: list[Outage] = []

    def add(self, fact: Fact) -> None:
        if isinstance(fact, DayOpened):
            self.days.setdefault(fact.day, fact)
            self.latest_day = max(self.latest_day, fact.day)
        elif isinstance(fact, RulesetUsed):
            self.rulesets.setdefault(fact.ruleset, fact)
        elif isinstance(fact, Outage):
            insort(self._outages, fact, key=_end_ms)

    def first_use_of(self, ruleset: Ruleset) -> list[Fact]:
        """What must be stored with a game under this ruleset, if it is the first."""
        is_new = ruleset.id not in self.rulesets
        return [RulesetUsed(ruleset.id, definition_of(ruleset))] if is_new else []

    def outages_after(self, wall_ms: int) -> list[Outage]:
        return self._outages[bisect_right(self._outages, wall_ms, key=_end_ms) :]

    def was_down(self, from_ms: int, to_ms: int) -> bool:
        return any(outage.from_ms <= to_ms for outage in self.outages_after(from_ms))

    def extended_ms(self, from_ms: int, due_ms: int, now_ms: int) -> int:
        """Move a deadline back by all the downtime between `from_ms` and the deadline."""
        outages = self.outages_after(from_ms)
        if self.down_since_ms is not None:
            outages.append(Outage(self.down_since_ms, now_ms))
        for outage in outages:
            if outage.from_ms < due_ms:
                due_ms += max(0, outage.to_ms - max(outage.from_ms, from_ms))
                from_ms = max(from_ms, outage.to_ms)
        return due_ms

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


def _end_ms(outage: Outage) -> int:
    return outage.to_ms
