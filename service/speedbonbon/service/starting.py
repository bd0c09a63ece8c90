"""Starting a run: the limits, the daily attempt and the seed."""

import hmac
import secrets
from datetime import date

from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.service.config import Settings
from speedbonbon.service.errors import FailedPrecondition, InvalidArgument, ResourceExhausted
from speedbonbon.service.facts import DayOpened, Fact, RulesetUsed, Start, StoredRun, new_run_id
from speedbonbon.service.ledger import Ledger, PlayerState
from speedbonbon.service.register import definition_of
from speedbonbon.service.schedule import Schedule

_MAX_REQUEST_ID_BYTES = 128
_MAX_CLIENT_VERSION_BYTES = 64


def daily_seed(secret: bytes, ruleset: str, day: date) -> bytes:
    return hmac.digest(secret, f"{ruleset}/{day}".encode(), "sha256")[:SEED_BYTES]


class Starter:
    def __init__(
        self,
        ledger: Ledger,
        schedule: Schedule,
        settings: Settings,
        ruleset: Ruleset,
        daily_secret: bytes,
    ) -> None:
        self._ledger = ledger
        self._schedule = schedule
        self._settings = settings
        self._ruleset = ruleset
        self._daily_secret = daily_secret

    async def start(
        self, player_id: str, mode: Mode, request_id: str, client_version: str
    ) -> StoredRun:
        _check_size("request_id", request_id, _MAX_REQUEST_ID_BYTES)
        _check_size("client_version", client_version, _MAX_CLIENT_VERSION_BYTES)

        def admit(player: PlayerState) -> tuple[Start, list[Fact]]:
            self._check_no_open_daily(player, mode)
            self._check_limits(player)
            ruleset, seed, firsts = self._game_for(mode, player)
            return Start(
                run_id=new_run_id(player.now.wall_ms),
                player_id=player_id,
                mode=mode,
                ruleset=ruleset,
                seed=seed,
                eligible=mode is Mode.ENDLESS or (mode is Mode.DAILY and not player.attempt_used),
                day=player.today,
                started=player.now,
                due_ms=self._schedule.due_ms(mode, player.today, player.now.wall_ms),
                request_id=request_id,
                client_version=client_version,
            ), firsts

        run = await self._ledger.start(player_id, request_id, admit)
        if run.start.mode is not mode:
            raise InvalidArgument(
                "REQUEST_ID_REUSED",
                f"This request_id has started a run in mode {run.start.mode}. Use a new one.",
                run_id=run.start.run_id,
            )
        return run

    def _game_for(self, mode: Mode, player: PlayerState) -> tuple[str, bytes, list[Fact]]:
        """The ruleset and the seed, and the facts that their first use records."""
        register, ruleset = self._ledger.register, self._ruleset.id
        if mode is Mode.DAILY and (opened := register.days.get(player.today)):
            return opened.ruleset, opened.seed, []
        firsts: list[Fact] = []
        if ruleset not in register.rulesets:
            firsts.append(RulesetUsed(ruleset, definition_of(self._ruleset)))
        if mode is not Mode.DAILY:
            return ruleset, secrets.token_bytes(SEED_BYTES), firsts
        seed = daily_seed(self._daily_secret, ruleset, player.today)
        due_ms = self._schedule.due_ms(mode, player.today, player.now.wall_ms)
        firsts.append(DayOpened(player.today, ruleset, seed, player.now.wall_ms, due_ms))
        return ruleset, seed, firsts

    def _check_no_open_daily(self, player: PlayerState, mode: Mode) -> None:
        """A second attempt beside the first would show the pairs of the one that counts."""
        for run in player.open_runs if mode is Mode.DAILY else ():
            if run.mode is Mode.DAILY and run.eligible and run.day == player.today:
                raise FailedPrecondition(
                    "DAILY_OPEN",
                    f"Today's daily is still open as run {run.run_id}. Resume it, or give it up "
                    "by submitting an empty log.",
                    run_id=run.run_id,
                )

    def _check_limits(self, player: PlayerState) -> None:
        limit = self._settings.open_runs_per_player
        if len(player.open_runs) >= limit:
            raise ResourceExhausted(
                "TOO_MANY_OPEN_RUNS",
                f"A player may have {limit} open runs. Submit one, or give it up with an empty "
                f"log; the oldest is {player.open_runs[0].run_id}.",
                limit=limit,
                run_id=player.open_runs[0].run_id,
            )
        limit = self._settings.stored_bytes_per_day
        if player.stored_bytes_today >= limit:
            raise ResourceExhausted(
                "TOO_MANY_STORED_BYTES",
                f"A player may store {limit} bytes of logs a day. Play again tomorrow.",
                limit=limit,
            )


def _check_size(field: str, text: str, limit: int) -> None:
    if len(text.encode()) > limit:
        raise InvalidArgument(
            "FIELD_TOO_LONG", f"`{field}` may have at most {limit} bytes.", field=field, limit=limit
        )
