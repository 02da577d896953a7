"""The ledger behind a real PgBouncer in transaction mode, and the URLs that hosts give out for one."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from feedbackbridge import Bridge, IncompatibleLedgerError, InvalidInputError
from tests.support.pgbouncer import pgbouncer
from tests.support.postgres import PASSWORD, shared_cluster
from tests.support.toy import ask, order

from .helpers import assert_replays, eventually, mentions, size

SETTINGS = "SELECT name, setting FROM pg_settings WHERE name <> 'application_name' ORDER BY name"


def use(bridge, user):
    with bridge.turn(f"{user}-turn", user=user):
        ask(bridge, scope=user)
    bridge.record_answer(f"{user}-turn", "memory b")
    bridge.outcome(f"{user}-turn", "wrong", memory_ids=["a"])
    assert order(ask(bridge, scope=user)) == "bcd"


def test_nothing_of_ours_stays_on_a_connection_that_others_use(postgres_url):
    with (
        pgbouncer(shared_cluster(), postgres_url, server_connections=1) as url,
        psycopg.connect(url, autocommit=True, prepare_threshold=None) as neighbour,
    ):
        before = neighbour.execute(SETTINGS).fetchall()
        with Bridge(url, strict=True) as bridge:
            use(bridge, "ana")
            bridge.rebuild()
            bridge.erase(scope="ana")
        assert neighbour.execute(SETTINGS).fetchall() == before
        assert not neighbour.execute("SELECT FROM pg_prepared_statements").fetchall()
        assert not neighbour.execute("SELECT FROM pg_locks WHERE locktype = 'advisory'").fetchall()


def test_many_threads_share_a_few_connections_under_a_serializable_default(postgres_url):
    name = postgres_url.rpartition("/")[2]
    shared_cluster().run(f"ALTER DATABASE {name} SET default_transaction_isolation = 'serializable'")

    def visit(number):
        use(bridge, f"user{number}")
        ask(bridge, scope="handbook")
        if number % 2:
            assert bridge.erase(scope=f"user{number}")

    with (
        pgbouncer(shared_cluster(), postgres_url, server_connections=3) as url,
        Bridge(url, strict=True) as bridge,
        ThreadPoolExecutor(6) as threads,
    ):
        list(threads.map(visit, range(10)))
        bridge.flush()
        assert size(bridge, "fb_recalls") == 5 * 2 + 10
        assert mentions(bridge, "user1") == []
        assert_replays(bridge)


def test_the_server_ends_a_searchs_wait_for_a_lock(postgres_url, short_waits):
    with (
        pgbouncer(shared_cluster(), postgres_url, server_connections=3) as url,
        closing(Bridge(url, retention_days=None)) as bridge,
    ):
        eventually(lambda: bridge.outcome(ask(bridge).id, "helpful"))
        log = shared_cluster().folder / "log"
        start = log.stat().st_size
        with psycopg.connect(postgres_url) as other:
            other.execute("LOCK fb_holds")
            assert order(ask(bridge)) == "abc"
            assert b"lock timeout" in log.read_bytes()[start:]


def test_a_url_that_only_says_it_leads_to_pgbouncer_or_the_public_schema_works(postgres_url):
    with Bridge(f"{postgres_url}?pgbouncer=true&sslmode=disable&schema=public", strict=True) as bridge:
        use(bridge, "ana")


@pytest.mark.parametrize(
    ("query", "advice"),
    [("schema=feedback", "search_path"), ("sslmode=disable&connection_limit=1", "'connection_limit'")],
)
def test_an_unknown_parameter_is_named(query, advice):
    with pytest.raises(InvalidInputError, match=advice) as raised:
        Bridge(f"postgresql://app:{PASSWORD}@/feedback?host=/nonexistent&{query}")
    assert "percent-encode" not in str(raised.value)
    assert PASSWORD not in str(raised.value)


@pytest.mark.parametrize("password", ["a?secret=b", "a/b?secret=c", "a@b?secret=c"])
def test_part_of_an_unescaped_password_is_never_named_as_a_parameter(password):
    with pytest.raises(InvalidInputError, match="percent-encode") as raised:
        Bridge(f"postgresql://app:{password}@/feedback?host=/nonexistent&port=x")
    assert "secret" not in str(raised.value)


def test_a_psycopg_that_cannot_time_out_is_refused(monkeypatch):
    monkeypatch.setattr(psycopg, "__version__", "3.2.10")
    with pytest.raises(IncompatibleLedgerError, match=r"3\.2\.11"):
        Bridge("postgresql:///feedback?host=/nonexistent")
