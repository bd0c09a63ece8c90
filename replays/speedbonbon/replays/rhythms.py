"""When a simulated player presses its keys. `pace_ms` is the mean time that a pair is in play."""

import math
from dataclasses import dataclass
from random import Random
from typing import Protocol

_PACE_VARIATION = 0.4


class Rhythm(Protocol):
    def delays_ms(self, random: Random, steering_keys: int, steer_within_ms: int) -> list[int]:
        """The rising times from a pair's appearing to each steering key, and last to the drop."""


@dataclass(frozen=True, slots=True)
class HumanLike:
    pace_ms: int = 500

    def delays_ms(self, random: Random, steering_keys: int, steer_within_ms: int) -> list[int]:
        in_play_ms = time_in_play_ms(random, self.pace_ms)
        steering_ms = min(in_play_ms, steer_within_ms)
        return [*sorted(random.randint(0, steering_ms) for _ in range(steering_keys)), in_play_ms]


@dataclass(frozen=True, slots=True)
class Fixed:
    pace_ms: int = 500

    def delays_ms(self, random: Random, steering_keys: int, steer_within_ms: int) -> list[int]:
        return _evenly(self.pace_ms, steering_keys, steer_within_ms)


@dataclass(frozen=True, slots=True)
class Jittered:
    """Each pair takes up to `percent` more or less than the pace, all times being as likely."""

    pace_ms: int = 500
    percent: float = 10

    def __post_init__(self) -> None:
        if not 0 <= self.percent <= 100:
            raise ValueError(f"a jitter is from 0 to 100 percent, not {self.percent}")

    def delays_ms(self, random: Random, steering_keys: int, steer_within_ms: int) -> list[int]:
        in_play_ms = round(self.pace_ms * (1 + random.uniform(-self.percent, self.percent) / 100))
        return _evenly(in_play_ms, steering_keys, steer_within_ms)


def time_in_play_ms(random: Random, pace_ms: int) -> int:
    """A time around `pace_ms`, log-normal like a person's: mostly brisk, now and then slow."""
    variance = math.log(1 + _PACE_VARIATION**2)
    return round(pace_ms * random.lognormvariate(-variance / 2, math.sqrt(variance)))


def _evenly(in_play_ms: int, steering_keys: int, steer_within_ms: int) -> list[int]:
    gap_ms = min(in_play_ms, steer_within_ms) // (steering_keys + 1)
    return [*(gap_ms * (key + 1) for key in range(steering_keys)), in_play_ms]
