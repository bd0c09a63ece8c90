"""What each player has done today, by the keyed hash of their id."""

from datetime import date
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.fairplay.signals.seed_shopping import PLAYED_PAIRS
from speedbonbon.service.base.clock import DAY_MS
from speedbonbon.service.ledger.facts import Action, Append, Decision, Erasure, Judgement, Start
from speedbonbon.service.ledger.port import Attempt
from speedbonbon.service.store.fact_table import kinds


class PlayerDay(NamedTuple):
    attempt: Attempt = Attempt.FREE
    stored_bytes: int = 0
    endless_started: int = 0
    endless_played: int = 0


_NOTHING = PlayerDay()


class DayState:
    """`add` and `load` must count alike."""

    def __init__(self, day: date) -> None:
        self.day = day
        self._players: dict[int, PlayerDay] = {}

    def of(self, player_key: int, day: date) -> PlayerDay:
        return self._players.get(player_key, _NOTHING) if day == self.day else _NOTHING

    def add(
        self, player_key: int, fact: Start | Append | Judgement | Decision, log: bytes | None
    ) -> None:
        if fact.day != self.day:
            return
        attempt, stored_bytes, started, played = self._players.get(player_key, _NOTHING)
        if isinstance(fact, Judgement):
            pairs = fact.result.pairs if fact.result else 0
            played += fact.mode is Mode.ENDLESS and pairs >= PLAYED_PAIRS
        elif isinstance(fact, Start):
            started += fact.mode is Mode.ENDLESS
            attempt = Attempt.USED if fact.mode is Mode.DAILY else attempt
        elif isinstance(fact, Decision) and fact.action is Action.RETURN_ATTEMPT:
            attempt = Attempt.RETURNED
        stored_bytes += len(log or b"")
        self._players[player_key] = PlayerDay(attempt, stored_bytes, started, played)

    def erase(self, erasure: Erasure) -> None:
        self._players.pop(erasure.player_key, None)
        if erasure.day == self.day:
            self._players[erasure.player_key] = PlayerDay(Attempt.USED)

    @classmethod
    def load(cls, connection: DuckDBPyConnection, day: date, start_ms: int) -> "DayState":
        # A run's id begins with its time. A clock that has stepped back since the day began
        # makes earlier ids, but only after the first fact about a run of this day.
        rows = connection.execute(
            f"""
            WITH today AS (
                SELECT seq, kind, player_key, octet_length(log) AS size,
                    json_extract_string(body, ['$.day', '$.mode', '$.result.pairs']) AS found
                FROM facts
                WHERE seq >= (SELECT min(seq) FROM facts WHERE run_id >= $first_id::UUID)
                    AND found[1] = $day AND {kinds(Start, Append, Judgement, Decision)}
                UNION ALL
                SELECT seq, kind, player_key, 0, NULL FROM facts
                WHERE {kinds(Erasure)} AND (body ->> 'day') = $day
            )
            SELECT player_key,
                arg_max({kinds(Decision)}, seq)
                    FILTER ({kinds(Decision, Erasure)} OR ({kinds(Start)} AND found[2] = 'daily')),
                coalesce(sum(size), 0)::BIGINT,
                count() FILTER ({kinds(Start)} AND found[2] = 'endless'),
                count() FILTER (found[2] = 'endless' AND found[3]::INTEGER >= {PLAYED_PAIRS})
            FROM today GROUP BY player_key
            """,
            # Less a margin, because the time zone may have been changed during the day.
            {"first_id": f"{start_ms - DAY_MS:012x}".ljust(32, "0"), "day": day.isoformat()},
        ).fetchall()
        attempts = {None: Attempt.FREE, False: Attempt.USED, True: Attempt.RETURNED}
        state = cls(day)
        state._players = {
            key: PlayerDay(attempts[returned], *counts) for key, returned, *counts in rows
        }
        return state
