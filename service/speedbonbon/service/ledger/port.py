"""What the service asks of its store of facts."""

from collections.abc import Callable, Sequence
from datetime import date
from enum import Enum, auto
from typing import NamedTuple, Protocol

from speedbonbon.service.base.clock import Instant
from speedbonbon.service.ledger.facts import (
    Append,
    Change,
    Decision,
    DuelPart,
    Erasure,
    Fact,
    Judgement,
    Start,
    StoredRun,
)
from speedbonbon.service.ledger.register import Register


class Attempt(Enum):
    FREE = auto()
    USED = auto()
    RETURNED = auto()


class PlayerState(NamedTuple):
    """What decides whether a player may start a run, as of one moment."""

    now: Instant
    today: date
    open_runs: Sequence[Start]
    attempt: Attempt
    stored_bytes_today: int
    endless_started: int
    endless_played: int


Admit = Callable[[PlayerState], tuple[Start, Sequence[Fact]]]
"""Makes a start, and the facts that must be stored with it, or refuses by raising."""


class Ledger(Protocol):
    """Each command is atomic, and durable when it returns. A failure is `Unavailable`."""

    register: Register

    @property
    def epoch(self) -> str:
        """Names this ledger's history. A restore begins another."""

    def now(self) -> Instant: ...

    def today(self) -> date:
        """The current day, which never goes backward."""

    def player_key(self, player_id: str) -> int:
        """A keyed 64-bit hash, which is quicker to search for than the id."""

    async def start(self, player_id: str, request_id: str, admit: Admit) -> StoredRun:
        """Return the run that this request has started before, or else start one."""

    async def player_state(self, player_id: str) -> PlayerState: ...

    async def append(self, append: Append, moves: bytes) -> bool:
        """Store the moves if the run is still open and they begin where its bytes end."""

    async def judge(
        self, judgement: Judgement, log: bytes, stored_size: int, *, seen: int | None = None
    ) -> StoredRun:
        """Store the verdict if the run is still open at that size. Return the run as it then is.

        `seen` is the latest change among which the run's boards were looked for.
        """

    async def add_duel(
        self, parts: Sequence[DuelPart], logs: bytes, firsts: Sequence[Fact]
    ) -> Sequence[DuelPart]:
        """Store a match, unless its request has stored one before. Return what is left of it."""

    async def duel_of_request(self, request_hash: bytes) -> list[DuelPart]:
        """It may miss one that another replica has just stored."""

    async def duel(self, some_id: str) -> list[DuelPart]:
        """What is left of the match with this id, or with this run."""

    async def duels_of(
        self, player_id: str, *, before: int | None, limit: int
    ) -> list[tuple[int, list[DuelPart]]]:
        """Newest first, as `runs_of`."""

    async def expire(self, run_id: str) -> None: ...

    async def decide(self, decision: Decision) -> None: ...

    async def erase(self, player_id: str, moderator: str, *, banned: bool) -> Erasure:
        """Replace all the player's facts with one that does not name them."""

    async def run(self, run_id: str) -> StoredRun | None: ...

    async def log(self, run_id: str) -> bytes | None:
        """A judged run's log, or all the logs of a duel's run, unless it has been dropped."""

    async def appends(self, run_id: str) -> list[tuple[Append, bytes]]: ...

    async def decisions(
        self, player_id: str | None, *, before: int | None, limit: int
    ) -> list[tuple[int, Decision | Erasure]]:
        """Newest first, as `runs_of`."""

    async def runs_of(
        self, player_id: str, *, judged_only: bool, before: int | None, limit: int
    ) -> list[tuple[int, StoredRun]]:
        """A player's runs, newest first, each with a number to give as `before`."""

    async def head(self) -> int:
        """The number of the latest change."""

    async def changes(self, after: int, until: int, *, urgent: bool = False) -> Sequence[Change]:
        """Those that still exist, up to a number that is at most the head."""
