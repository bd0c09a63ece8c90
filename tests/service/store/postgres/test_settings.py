"""However PostgreSQL is set up, a replica works or refuses to start with the cause."""

import asyncio
from contextlib import closing
from urllib.parse import quote

import pytest

from speedbonbon.engine import Mode
from speedbonbon.service.base.errors import StartupError, Unavailable
from speedbonbon.service.ledger.facts import Action, Decision
from speedbonbon.v1.run_pb2 import Run
from tests.postgres import at_port, pgbouncer, sql
from tests.service.harness import Server, at_once, command, refused, wait_for
from tests.service.store.postgres.cluster import Cluster

NAMES = ["Zoë", "さくら", "🍬", "back\\slash\\u00e9"]


def set_default(url, setting):
    sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")


def check_that_it_works(cluster, **settings):
    replicas = cluster.add(**settings), cluster.add(**settings)
    clients = [replicas[n % 2].client(NAMES[n % len(NAMES)]) for n in range(16)]
    runs = at_once(16, lambda n: clients[n].start_run(Mode.ENDLESS, request_id="é" * (n % 3 * n)))
    assert {type(run) for run in runs} == {Run}
    for name in NAMES:
        replicas[0].play(name)
    assert sorted(name for name, _ in replicas[1].standings()) == sorted(NAMES)
    for replica in replicas:
        replica.do_chores()


def test_a_replica_overrides_the_defaults_that_do_not_suit_it(cluster):
    cluster.clock.advance(0)  # The test's own connection keeps the usual ones.
    sql(
        cluster.url,
        "CREATE FUNCTION public.length(bytea) RETURNS int LANGUAGE sql AS 'SELECT 1 / 0'",
    )
    for setting in (
        "default_transaction_isolation = 'repeatable read'",
        "search_path = public, pg_catalog",
        "client_encoding = LATIN1",
        "array_nulls = off",
        "standard_conforming_strings = off",
        "bytea_output = escape",
        "DateStyle = German",
        "TimeZone = 'Asia/Tokyo'",
        "lock_timeout = 1",
    ):
        set_default(cluster.url, setting)
    check_that_it_works(cluster, ledger=f"{cluster.url}?client_encoding=SQL_ASCII")


def test_timeouts_of_postgres_do_not_end_a_replicas_work(cluster):
    sql(
        cluster.url,
        """
        CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(1.1); RETURN NULL; END';
        CREATE TRIGGER slowly AFTER INSERT ON speedbonbon.facts EXECUTE FUNCTION slowly()
        """,
    )
    options = quote("-c statement_timeout=1s -c idle_session_timeout=1s")
    replica = cluster.add(ledger=f"{cluster.url}?options={options}")
    assert replica.client().start_run(Mode.ENDLESS).state == Run.OPEN


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_any_name_fits_any_encoding(postgres, tmp_path, encoding):
    options = f"TEMPLATE template0 LOCALE 'C' ENCODING {encoding}"
    with closing(Cluster(postgres.new_database(options), tmp_path)) as cluster:
        check_that_it_works(cluster)

    single, url = Server(tmp_path / "single").start(), postgres.new_database(options)
    single.play("さくら")
    single.stop()
    command("migrate", "--data", single.data, "--ledger", url)
    with closing(Cluster(url, tmp_path / "moved")) as cluster:
        [(name, _)] = cluster.add(secrets=str(single.data)).standings()
        assert name == "さくら"


def test_a_read_only_database_is_refused(cluster):
    set_default(cluster.url, "default_transaction_read_only = on")
    with pytest.raises(StartupError, match="read-only"):
        cluster.add()


def test_a_pooler_must_pool_by_session(cluster, postgres):
    with pgbouncer(postgres, "transaction") as port, pytest.raises(StartupError, match="session"):
        cluster.add(ledger=at_port(cluster.url, port))
    set_default(cluster.url, "default_transaction_isolation = serializable")
    with pgbouncer(postgres) as port, closing(cluster):
        check_that_it_works(cluster, ledger=at_port(cluster.url, port))


@pytest.mark.parametrize("bad", ["refused by PostgreSQL", "not encodable \ud800"], ids=ascii)
def test_a_command_that_cannot_be_stored_fails_alone(cluster, bad):
    sql(cluster.url, "ALTER TABLE speedbonbon.facts ADD CHECK (body NOT LIKE '%refused%')")
    replica = cluster.add()

    async def in_one_group():
        bans = (
            Decision(Action.BAN, f"p{number}", 0, "moderator", note=note)
            for number, note in enumerate(["", "", bad, "", ""])
        )
        return await asyncio.gather(*map(replica.app.commands.decide, bans), return_exceptions=True)

    failed = [isinstance(outcome, Unavailable) for outcome in wait_for(in_one_group())]
    assert failed == [False, False, True, False, False]
    stored = sorted(decision.player_id for decision in replica.moderator.list_decisions())
    assert stored == ["p0", "p1", "p3", "p4"]


def test_an_erasure_that_cannot_be_stored_keeps_nobody_waiting(cluster):
    sql(cluster.url, "ALTER TABLE speedbonbon.facts ADD CHECK (kind <> 9)")
    replica = cluster.add()
    with refused("UNAVAILABLE", "STORE_UNAVAILABLE"):
        replica.moderator.erase_player("p")
    assert replica.play().standing == Run.RANKED
