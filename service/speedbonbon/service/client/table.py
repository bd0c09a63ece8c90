"""The call of a table, the game's own server that hosts duels."""

from typing import Any

import msgspec

from speedbonbon.replays.duels import DuelReplay
from speedbonbon.service.client.calls import Client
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
    house_rules = msgspec.structs.asdict(replay.house_rules)
    house_rules["heat"] = house_rules["heat"].upper()
    seats: list[Any] = [
        {"computer": computer.upper()} if computer else {"player_id": player_id}
        for player_id, computer in replay.seats
    ]
    return pb.DuelReplay(
        ruleset=replay.ruleset.id,
        house_rules=pb.HouseRules(**house_rules),
        seats=seats,
        sets=[pb.DuelReplay.Set(seed=seed, logs=logs) for seed, logs in replay.sets],
        claimed_winner=replay.claimed_winner,
    )
