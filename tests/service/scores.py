"""Verdicts with chosen scores and decisions on them, put straight into a server's ledger."""

import msgspec

from speedbonbon.engine import CLASSIC_1, Mode
from speedbonbon.replays import verify
from speedbonbon.replays.log import EMPTY_LOG
from speedbonbon.replays.verdict import Status
from speedbonbon.service.ledger.facts import Decision, Judgement
from tests.service.harness import wait_for

_NOTHING = verify(CLASSIC_1, Mode.ENDLESS, bytes(16), EMPTY_LOG)


def score(server, player, points, chain=0, mode=Mode.ENDLESS, status=Status.VERIFIED):
    """Boards are about order, and no simulated game scores what a test needs."""
    run_id = server.client(player).start_run(mode).run_id
    start = wait_for(server.app.ledger.find.run(run_id)).start
    chains = (*[0] * (chain - 1), 1) if chain else ()
    judgement = Judgement(
        *(getattr(start, name) for name in Judgement.__struct_fields__[:6]),
        status=status,
        received=server.clock.now(),
        log_hash=b"",
        engine_version="1",
        policy="",
        result=msgspec.structs.replace(_NOTHING, score=points, chains=chains),
    )
    wait_for(server.app.commands.judge(judgement, EMPTY_LOG, 0))
    return run_id


def decide(server, action, player, run_id=None):
    wait_for(server.app.commands.decide(Decision(action, player, 0, "moderator", run_id)))
