"""Who leads. A replica's chores run only when a test says so, so it may fall silent at any time."""

import psycopg
import pytest

from tests.faults.crowd import eventually
from tests.service.harness import DAY, SECOND


def leaders(cluster):
    return [replica.metric("speedbonbon_leader") for replica in cluster.replicas]


def beat_as_the_last_release(connection):
    """Whether it leads."""
    statement = "SELECT speedbonbon.beat(false, 7::smallint, 3000), pg_try_advisory_lock(95420418)"
    return connection.execute(statement).fetchone()[1]


def test_a_silent_leader_steps_down_before_another_takes_over(cluster):
    silent, other = cluster.add(), cluster.add()
    seen = []
    for _ in range(14):
        cluster.clock.advance(SECOND // 2)
        other.do_chores()
        seen.append(leaders(cluster))
    assert seen == [[1, 0]] * 9 + [[0, 0]] * 2 + [[0, 1]] * 3
    silent.do_chores()
    assert leaders(cluster) == [0, 1]


@pytest.mark.parametrize("step_ms", [DAY, -DAY])
def test_a_leader_that_keeps_beating_keeps_the_lead_whatever_the_clock_does(cluster, step_ms):
    leader, other = cluster.add(), cluster.add()
    for _ in range(4):
        cluster.clock.step(step_ms)
        cluster.clock.advance(4 * SECOND)
        other.do_chores()
        assert leaders(cluster) == [1, 0]
        leader.do_chores()


def test_a_replica_of_the_last_release_never_leads_beside_one_of_this(cluster):
    with psycopg.connect(cluster.url, autocommit=True) as old_leader:
        assert beat_as_the_last_release(old_leader)
        new = cluster.add()
        cluster.clock.advance(DAY)
        new.do_chores()
        assert leaders(cluster) == [0]
    eventually(lambda: new.do_chores() or leaders(cluster) == [1])
    with psycopg.connect(cluster.url, autocommit=True) as old_follower:
        assert not beat_as_the_last_release(old_follower)
        new.stop()
        eventually(lambda: beat_as_the_last_release(old_follower))
