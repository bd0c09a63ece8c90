"""The call of a table, the game's own server that hosts duels."""

from speedbonbon.replays.duels import DuelReplay
from speedbonbon.service.client.calls import Client
from speedbonbon.service.wire import replay_message
from speedbonbon.v1 import duel_pb2 as pb


class Table(Client):
    def submit_duel(self, replay: DuelReplay | pb.DuelReplay, request_id: str) -> pb.DuelVerdict:
        """`request_id` is your id of the match. However often you send it, it counts once."""
        request = pb.SubmitDuelRequest(
            request_id=request_id,
            replay=duel_message(replay) if isinstance(replay, DuelReplay) else replay,
            client_version=self._client_version,
        )
        return self._call(self._duels.SubmitDuel, request)


def duel_message(replay: DuelReplay) -> pb.DuelReplay:
    return replay_message(
        replay.ruleset.id, replay.house_rules, replay.seats, replay.sets, replay.claimed_winner
    )
