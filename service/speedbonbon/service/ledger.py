"""What the service asks of its store of facts."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from speedbonbon.service.clock import Instant
from speedbonbon.service.facts import Change, Decision, Fact, Judgement, Start, StoredRun
from speedbonbon.service.register import Register


class PlayerState(NamedTuple):
    """What decides whether a player may start a run, as of one moment."""

    now: Instant
    today: date
    open_runs: Sequence[Start]
    attempt_used: bool
    stored_bytes_today: int


Admit = Callable[[PlayerState], tuple[Start, Sequence[Fact]]]
"""Makes a start, and the facts that must be stored with it, or refuses by raising."""


class Ledger(Protocol):
    """Each command is atomic, and durable when it returns. A failure is `Unavailable`."""

    register: Register

    def now(self) -> Instant: ...

    def today(self) -> date:
        """The current day, which never goes backward."""

    def player_key(self, player_id: str) -> int:
        """A keyed 64-bit hash, which is quicker to search for than the id."""

    async def start(self, player_id: str, request_id: str, admit: Admit) -> StoredRun:
        """Return the run that this request has started before, or else start one."""

    async def judge(self, judgement: Judgement, log: bytes) -> StoredRun:
        """Store the verdict if the run is still open. Return the run as it then is."""

    async def decide(self, decision: Decision) -> None: ...

    async def run(self, run_id: str) -> StoredRun | None: ...

    async def log(self, run_id: str) -> bytes | None:
        """A judged run's log, unless it has been dropped."""

    async def runs_of(
        self, player_id: str, *, judged_only: bool, before: int | None, limit: int
    ) -> list[tuple[int, StoredRun]]:
        """A player's runs, newest first, each with a number to give as `before`."""

    async def head(self) -> int:
        """The number of the latest change."""

    async def changes(self, after: int, limit: int) -> Sequence[Change]: ...
