"""A run's standing follows from its verdict and the decisions since."""

from enum import StrEnum
from typing import Protocol

from speedbonbon.service.facts import Action, Decision, Status


class Standing(StrEnum):
    RANKED = "ranked"
    UNRANKED = "unranked"
    HELD = "held"
    WITHDRAWN = "withdrawn"
    REJECTED = "rejected"


class Judged(Protocol):
    @property
    def run_id(self) -> str: ...
    @property
    def player_id(self) -> str: ...
    @property
    def status(self) -> Status: ...
    @property
    def eligible(self) -> bool: ...


class Standings:
    """Every decision so far. They are rare, so all stay in memory."""

    def __init__(self) -> None:
        self._banned: set[str] = set()
        self._approved: set[str | None] = set()
        self._withdrawn: set[str | None] = set()

    def add(self, decision: Decision) -> None:
        match decision.action:
            case Action.APPROVE:
                self._approved.add(decision.run_id)
            case Action.WITHDRAW:
                self._withdrawn.add(decision.run_id)
            case Action.RESTORE:
                self._withdrawn.discard(decision.run_id)
            case Action.BAN:
                self._banned.add(decision.player_id)
            case Action.UNBAN:
                self._banned.discard(decision.player_id)

    def of(self, run: Judged) -> Standing:
        if run.status is Status.REJECTED:
            return Standing.REJECTED
        if run.player_id in self._banned or run.run_id in self._withdrawn:
            return Standing.WITHDRAWN
        if run.status is Status.HELD and run.run_id not in self._approved:
            return Standing.HELD
        return Standing.RANKED if run.eligible else Standing.UNRANKED
