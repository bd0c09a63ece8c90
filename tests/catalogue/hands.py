"""When simulated players press their keys.

A hand is a function of the game and the keys that steer its next pair. It gives each press as a
delay from the pair's appearing and a key, in order.
"""

import itertools
import math
from collections import defaultdict

from speedbonbon.engine import Key
from speedbonbon.engine.board import ROWS

_SHIFTS = (Key.LEFT, Key.RIGHT)


def person(account, random):
    """Takes the account's pieces in their order, from anywhere on."""
    first = random.randrange(len(account.pieces))
    pieces = itertools.islice(itertools.cycle(account.pieces), first, None)
    return lambda game, keys: _in_time_with(next(pieces), keys)


def person_by_key_count(account, random):
    """Takes the account's next piece with as many keys, since more keys take a person longer."""
    first, by_count = random.randrange(len(account.pieces)), defaultdict(list)
    for piece in account.pieces[first:] + account.pieces[:first]:
        by_count[len(piece) - 1].append(piece)
    pieces = {count: itertools.cycle(found) for count, found in by_count.items()}

    def hand(game, keys):
        nearest = min(pieces, key=lambda count: abs(count - len(keys)))
        return _in_time_with(next(pieces[nearest]), keys)

    return hand


def _in_time_with(piece, keys):
    *steering_ms, drop_ms = piece
    last_ms, missing = max(steering_ms, default=0), len(keys) - len(steering_ms)
    steering_ms += [last_ms + (drop_ms - last_ms) * (n + 1) / (missing + 1) for n in range(missing)]
    return [*zip(steering_ms, keys, strict=False), (drop_ms, Key.DROP)]


def repeating(hand, gap_ms):
    """Key repeat or a swipe: a shift's next column follows evenly, and the rest comes sooner."""

    def repeated(game, keys):
        presses, saved_ms = [], 0
        for delay_ms, key in hand(game, keys):
            if key in _SHIFTS and presses and presses[-1][1] == key:
                saved_ms = delay_ms - presses[-1][0] - gap_ms
            presses.append((delay_ms - saved_ms, key))
        return presses

    return repeated


def soft_dropping(hand, gap_ms):
    """Holds the down key in place of the drop, and lets the timer lock."""

    def held(game, keys):
        *steering, (drop_ms, _) = hand(game, keys)
        return [*steering, *((drop_ms + row * gap_ms, Key.DOWN) for row in range(ROWS))]

    return held


def never_dropping(hand):
    return lambda game, keys: hand(game, keys)[:-1]


def steering_in_time(hand):
    """Steers before the pair has fallen behind a high column, as a program would see to."""
    return lambda game, keys: [
        (delay_ms if key is Key.DROP else min(delay_ms, game.fall_ms - 1), key)
        for delay_ms, key in hand(game, keys)
    ]


def on_clock(hand, tick_ms):
    """A coarse clock, or a frame rate. The pair shows with the first tick after it is due."""

    def ticking(game, keys):
        shown_ms = -game.appears_at_ms % tick_ms
        return [
            (shown_ms + math.floor(delay_ms / tick_ms) * tick_ms, key)
            for delay_ms, key in hand(game, keys)
        ]

    return ticking


def stalling(hand, pair, stall_ms):
    """The page freezes, and then delivers all of a pair's keys at once."""
    return lambda game, keys: [
        (stall_ms if game.pairs == pair else delay_ms, key) for delay_ms, key in hand(game, keys)
    ]


def mashing(gap_ms):
    """Gives up: no steering, only the drop key."""
    return lambda game, keys: [(-game.appears_at_ms % gap_ms, Key.DROP)]


def switching(hand, pair, then):
    return lambda game, keys: (hand if game.pairs < pair else then)(game, keys)


def fixed_time_in_play(pace_ms, jitter=lambda: 1):
    return lambda game, keys: _evenly(keys, pace_ms * jitter())


def fixed_interval(interval_ms, jitter=lambda: 1):
    def hand(game, keys):
        due_ms = game.last_lock_ms + interval_ms * jitter()
        return _evenly(keys, max(0, due_ms - game.appears_at_ms))

    return hand


def fixed_key_gaps(gap_ms, reaction_ms=0, jitter=lambda: 1):
    def hand(game, keys):
        gaps_ms = [reaction_ms * jitter(), *(gap_ms * jitter() for _ in range(len(keys) + 1))]
        return list(zip([*itertools.accumulate(gaps_ms)][1:], [*keys, Key.DROP], strict=True))

    return hand


def stumbling(hand, random, share):
    """Now and then the drop comes much later."""

    def stumbled(game, keys):
        *steering, (drop_ms, drop) = hand(game, keys)
        return [*steering, (drop_ms * (3 if random.random() < share else 1), drop)]

    return stumbled


def _evenly(keys, drop_ms):
    step_ms = min(50, drop_ms / (len(keys) + 1))
    return [*((step_ms * n, key) for n, key in enumerate(keys, 1)), (drop_ms, Key.DROP)]
