import pytest

from speedbonbon.engine import Mode
from speedbonbon.engine.computer import Level, View, best_placements
from tests.service.harness import refused


@pytest.mark.parametrize("pairs", [0, 15])
def test_advice_is_the_strong_players_choice_with_a_reason(server, pairs):
    run = server.client().start_run(Mode.PRACTICE)
    game = server.game(run, pairs)
    advice = server.client().get_advice(run.run_id, game.log if pairs else b"")
    [best] = best_placements([View.of(game.game)], Level.STRONG, game.game.ruleset)
    assert (advice.column, advice.rotation) in best
    assert advice.motive
    assert advice.message.endswith(".")


def test_there_is_no_advice_for_what_ranks_or_cannot_go_on(server):
    client = server.client()
    for mode in (Mode.ENDLESS, Mode.DAILY):
        with refused("FAILED_PRECONDITION", "NOT_PRACTICE"):
            client.get_advice(client.start_run(mode).run_id, b"")
    run = client.start_run(Mode.PRACTICE)
    with refused("INVALID_ARGUMENT", "ILLEGAL_MOVES"):
        client.get_advice(run.run_id, b"junk")
    idle = client.recorder(run)
    idle.advance(10**7)
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        client.get_advice(run.run_id, idle.log)
    with refused("NOT_FOUND", "RUN_NOT_FOUND"):
        server.client("other").get_advice(run.run_id, b"")
