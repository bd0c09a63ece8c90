"""Simulated matches between two computer players."""

from collections.abc import Sequence
from hashlib import shake_128
from random import Random

from speedbonbon.engine.computer import Level
from speedbonbon.engine.duel import HouseRules, choose_at
from speedbonbon.engine.duel.rules import SEATS
from speedbonbon.engine.duel.seat import Seat
from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.duels.recorder import DuelRecorder
from speedbonbon.replays.duels.replay import MAX_SETS
from speedbonbon.replays.rhythms import HumanLike, Rhythm

_MOST_PAIRS_A_SET = 2000
"""Then a player leaves. Under some rulesets no candy is ever made, and a set would never end."""


def simulate_duel(
    ruleset: Ruleset,
    house_rules: HouseRules,
    seed: bytes,
    levels: Sequence[Level],
    rhythm: Rhythm | None = None,
) -> DuelRecorder:
    """Play a match out. `seed` is the first set's, and the later ones follow from it."""
    recorder, random = DuelRecorder(ruleset, house_rules), Random(seed.hex())
    while recorder.duel.winner is None and len(recorder.duel.sets) < MAX_SETS:
        recorder.start_set(seed)
        _play_set(recorder, levels, rhythm or HumanLike(), random)
        seed = shake_128(seed).digest(SEED_BYTES)
    return recorder


def _play_set(
    recorder: DuelRecorder, levels: Sequence[Level], rhythm: Rhythm, random: Random
) -> None:
    def next_lock_ms(seat: Seat) -> int:
        in_play_ms = rhythm.delays_ms(random, 0, 0)[-1]
        return min(seat.appears_at_ms + in_play_ms, seat.deadline_ms)

    due_ms = list(map(next_lock_ms, recorder.duel.seats))
    while True:
        at_ms, number = min(zip(due_ms, SEATS, strict=True))
        current, seat = recorder.duel.current, recorder.duel.seats[number]
        if current.is_over and at_ms > current.play_ms:
            return
        if seat.pairs >= _MOST_PAIRS_A_SET:
            recorder.advance(2**63)
            return
        placement = choose_at(seat, levels[number], at_ms, random.getrandbits(64))
        turn = recorder.lock(number, placement, at_ms)
        due_ms[number] = next_lock_ms(turn.duel.seats[number])
