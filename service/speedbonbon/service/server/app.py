"""The service's parts, put together. It knows no transport."""

import contextlib
import importlib.util

from speedbonbon.replays.files.rulesets import load_rulesets
from speedbonbon.service.access.auth import Authenticator
from speedbonbon.service.access.guests import Guests
from speedbonbon.service.base.clock import Clock
from speedbonbon.service.base.config import Settings
from speedbonbon.service.base.days import Calendar
from speedbonbon.service.base.errors import StartupError, Unavailable
from speedbonbon.service.base.metrics import Metrics
from speedbonbon.service.base.replaying import Replayer
from speedbonbon.service.base.secret_files import DAILY_SECRET, TOKEN_KEY, load_secret
from speedbonbon.service.boards.catalogue import Catalogue
from speedbonbon.service.boards.feed import Feed
from speedbonbon.service.boards.projections import Projections
from speedbonbon.service.duels.submit import Duels
from speedbonbon.service.ledger.commands import Commands
from speedbonbon.service.ledger.schedule import Schedule
from speedbonbon.service.review.decisions import Decisions
from speedbonbon.service.review.rejudging import Rejudging
from speedbonbon.service.runs.appends import Witness
from speedbonbon.service.runs.judging import Referee
from speedbonbon.service.runs.start import Starter
from speedbonbon.service.runs.submit import Runs
from speedbonbon.service.runs.verdict import Judge
from speedbonbon.service.store.archive.archiver import Archiver
from speedbonbon.service.store.base_ledger import BaseLedger
from speedbonbon.service.store.database import FILE_NAME, Database
from speedbonbon.service.store.duckdb_ledger import DuckDbLedger
from speedbonbon.service.store.loading import load_first_uses
from speedbonbon.service.store.projection_tables import ProjectionTables


class App:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.settings = settings
        self.clock = clock
        self.metrics = metrics = Metrics()
        rulesets = load_rulesets(settings.ruleset_files)
        if settings.ruleset not in rulesets:
            raise StartupError(
                f"`ruleset` is {settings.ruleset!r}, but the built-in one and `ruleset_files` "
                f"define only {', '.join(rulesets)}."
            )
        local_key = (
            load_secret(settings.secrets_folder / TOKEN_KEY) if settings.local_tokens else None
        )
        self.authenticator = Authenticator(
            audience=settings.audience,
            issuer=settings.issuer,
            local_key=local_key,
            jwks_file=settings.jwks_file,
        )
        self.guests = Guests(settings, local_key) if settings.guests and local_key else None
        calendar = Calendar(settings.time_zone)
        self.database = Database(settings.data, metrics, memory_mib=settings.database_memory_mib)
        daily_secret = load_secret(settings.secrets_folder / DAILY_SECRET)
        self.ledger = ledger = _ledger_for(settings, daily_secret, self.database, clock, metrics)
        self.schedule = Schedule(calendar, ledger)
        self.commands = commands = Commands(ledger, self.schedule, max_open_runs=settings.open_runs)
        self.projections = Projections(ledger, self.schedule, ProjectionTables(self.database))
        self.replayer = Replayer(rulesets, settings.ruleset, metrics)
        self.starter = Starter(
            ledger,
            commands,
            self.schedule,
            settings,
            rulesets[settings.ruleset],
            daily_secret,
        )
        referee = Referee(ledger, commands, self.projections, self.replayer, Judge(settings.policy))
        self.witness = Witness(ledger, commands, self.replayer, metrics)
        self.runs = Runs(ledger, commands, self.schedule, referee, self.witness)
        self.duels = Duels(ledger, commands, self.schedule, self.replayer)
        self.decisions = Decisions(
            ledger, commands, self.schedule, self.projections, self.runs, self.duels, referee
        )
        self.rejudging = Rejudging(ledger, referee, self.witness, self.replayer)
        self.feed = Feed(ledger, self.projections)
        self.catalogue = Catalogue(ledger, self.schedule, settings.ruleset)
        self.archiver = Archiver(
            settings, self.database, ledger, self.projections, self.schedule, rulesets, metrics
        )

    async def open(self, *, rebuild: bool = False) -> None:
        await self.database.open()
        await self.ledger.open(self.replayer.rulesets)
        view = await self.projections.open(rebuild=rebuild)
        for board in self.catalogue.boards(self.schedule.today()):
            await view.board(board)

    async def close(self) -> None:
        if self.ledger.healthy:
            with contextlib.suppress(Unavailable):
                await self.projections.save()
                await self.archiver.take_last_turn()
        self.archiver.close()
        await self.ledger.close()
        await self.database.close()
        self.replayer.close()


def _ledger_for(
    settings: Settings, daily_secret: bytes, database: Database, clock: Clock, metrics: Metrics
) -> BaseLedger:
    if settings.ledger is None:
        calendar = Calendar(settings.time_zone)
        return DuckDbLedger(database, clock, calendar, metrics)
    _require_psycopg()
    from speedbonbon.service.store.postgres.ledger import PostgresLedger

    return PostgresLedger(settings.ledger, settings, daily_secret, database, clock, metrics)


async def move_into_postgres(settings: Settings, url: str) -> int:
    """Return the number of facts."""
    _require_psycopg()
    from speedbonbon.service.store.postgres import agreement, mirror

    if not (settings.data / FILE_NAME).exists():
        raise StartupError(f"There is no {FILE_NAME} in {settings.data}.")
    secret = load_secret(settings.secrets_folder / DAILY_SECRET)
    rulesets = load_rulesets(settings.ruleset_files)
    database = Database(settings.data, Metrics(), memory_mib=settings.database_memory_mib)
    database.lock_folder()
    try:
        await database.open()
        (await database.read(load_first_uses)).check_rulesets(rulesets)
        return await mirror.move_into_postgres(
            database,
            url,
            lambda pg: agreement.check_agreement(pg, secret, settings.time_zone, rulesets),
        )
    finally:
        await database.close()


def _require_psycopg() -> None:
    if importlib.util.find_spec("psycopg") is None:
        raise StartupError(
            "`ledger` needs psycopg: install this package with its extra `postgres`."
        )
