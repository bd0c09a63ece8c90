"""Archived runs as replays."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.archive.answers import rows_of
from speedbonbon.replays.archive.columns import log_as_judged
from speedbonbon.replays.archive.snapshot import rulesets_in
from speedbonbon.replays.files import Replay


class Selection(NamedTuple):
    """The runs that meet every condition that is given."""

    run_ids: Sequence[str] = ()
    players: Sequence[str] = ()
    modes: Sequence[str] = ()
    standings: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    where: str | None = None

    def as_sql(self) -> tuple[str, list[object]]:
        conditions = {
            "run_id IN ?": self.run_ids,
            "player_id IN ?": self.players,
            "mode IN ?": self.modes,
            "standing IN ?": self.standings,
            "day >= ?": self.since,
            "day <= ?": self.until,
        }
        given = {condition: value for condition, value in conditions.items() if value}
        return " AND ".join([f"({self.where or 'true'}\n)", *given]), list(given.values())


def count_without_log(db: DuckDBPyConnection, selection: Selection) -> int:
    where, parameters = selection.as_sql()
    query = f"SELECT count() FROM runs WHERE {where} AND log IS NULL"
    [(count,)] = db.execute(query, parameters).fetchall()
    return int(count)


def replays_in(db: DuckDBPyConnection, selection: Selection, top: int | None) -> Iterator[Replay]:
    """Each as it was last judged. With `top`, only so many, the highest score first."""
    rulesets = rulesets_in(db)
    where, parameters = selection.as_sql()
    best = f"ORDER BY score DESC NULLS LAST, verdict_seq LIMIT {top}" if top else ""
    query = f"""
        SELECT run_id, ruleset, mode, seed, claimed_score, log, forgiven, first_reason
        FROM runs WHERE {where} AND log IS NOT NULL {best}
    """
    for run_id, ruleset, mode, seed, claim, *sent in rows_of(db.execute(query, parameters)):
        log = log_as_judged(*sent)
        yield Replay(rulesets[ruleset], Mode(mode), bytes.fromhex(seed), log, claim, run_id)


def ruleset_toml(ruleset: Ruleset) -> str:
    fields = msgspec.structs.asdict(ruleset)
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
