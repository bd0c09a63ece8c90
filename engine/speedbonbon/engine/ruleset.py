"""The numbers of the game. A ruleset is data, and its id stands for those numbers for ever."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Final, get_args

import msgspec

NEVER: Final = 0
"""The value of `ripening_pairs` for candy that never ripens."""

MAX_HEATS: Final = 32

_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")


class Mode(StrEnum):
    ENDLESS = "endless"
    DAILY = "daily"
    PRACTICE = "practice"


@dataclass(frozen=True, slots=True)
class Between:
    """The bounds of a number, both included."""

    least: int
    most: int

    def check(self, name: str, value: object) -> None:
        if type(value) is not int or not self.least <= value <= self.most:
            raise ValueError(
                f"{name} must be a whole number from {self.least} to {self.most}, not {value!r}"
            )


class Ruleset(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every number of the rules. The defaults are those of `classic-1`.

    The bounds keep any run within fixed-width integers: its score fits 63 bits, its last deadline
    32 unsigned bits, a candy's countdown 3 bits, and a candy drop one block of the candy stream.
    Making a ruleset outside them raises `ValueError`.
    """

    id: str

    colours: Annotated[int, Between(4, 5)] = 4
    preview_pairs: Annotated[int, Between(0, 4)] = 2

    pop_size: Annotated[int, Between(3, 6)] = 4
    bonbon_points: Annotated[int, Between(1, 1000)] = 10
    chain_bonus_factor: Annotated[int, Between(0, 100)] = 2
    group_bonus_limit: Annotated[int, Between(0, 100)] = 8
    colour_bonus: Annotated[int, Between(0, 100)] = 3
    all_clear_points: Annotated[int, Between(0, 1_000_000)] = 2000

    ripening_pairs: Annotated[int, Between(NEVER, 7)] = 3
    wave_pairs: Annotated[int, Between(1, 10_000)] = 10
    wave_base_candy: Annotated[int, Between(0, 100)] = 2
    candy_drop_limit: Annotated[int, Between(1, 24)] = 24

    endless_pair_limit: Annotated[int, Between(1, 10_000)] = 10_000
    daily_pair_limit: Annotated[int, Between(1, 10_000)] = 100
    practice_pair_limit: Annotated[int, Between(1, 10_000)] = 10_000

    heat_pairs: Annotated[int, Between(1, 10_000)] = 15
    fall_times_ms: Annotated[tuple[int, ...], Between(10, 2000)] = (
        550, 470, 400, 340, 290, 245, 210, 180, 150, 130, 110, 95, 80, 70, 60,
    )  # fmt: skip
    practice_fall_multiplier: Annotated[int, Between(1, 10)] = 3
    practice_fall_divisor: Annotated[int, Between(1, 10)] = 2

    rest_ms: Annotated[int, Between(1, 2000)] = 500
    rest_restarts: Annotated[int, Between(1, 15)] = 8
    # Never 0, so that no millisecond belongs to two pairs.
    entry_delay_ms: Annotated[int, Between(1, 2000)] = 150
    step_delay_ms: Annotated[int, Between(0, 2000)] = 450
    candy_delay_ms: Annotated[int, Between(0, 2000)] = 300

    candy_points: Annotated[int, Between(1, 1_000_000)] = 120
    gentle_heat_ms: Annotated[int, Between(1, 3_600_000)] = 60_000
    normal_heat_ms: Annotated[int, Between(1, 3_600_000)] = 40_000
    hot_heat_ms: Annotated[int, Between(1, 3_600_000)] = 25_000

    ladder_set_points: Annotated[int, Between(0, 1000)] = 10
    ladder_win_points: Annotated[int, Between(0, 1000)] = 20
    ladder_step_points: Annotated[int, Between(0, 1000)] = 3
    ladder_chain_limit: Annotated[int, Between(0, 1000)] = 30
    ladder_easy_percent: Annotated[int, Between(0, 1000)] = 50
    ladder_normal_percent: Annotated[int, Between(0, 1000)] = 100
    ladder_strong_percent: Annotated[int, Between(0, 1000)] = 150

    def __post_init__(self) -> None:
        if not _ID.fullmatch(self.id):
            raise ValueError(
                "id must be 1 to 32 lower-case letters, digits and hyphens, "
                f"and not begin with a hyphen, not {self.id!r}"
            )
        if not 1 <= len(self.fall_times_ms) <= MAX_HEATS:
            raise ValueError(f"fall_times_ms must list 1 to {MAX_HEATS} times")
        for name, bounds in BOUNDS.items():
            value = getattr(self, name)
            for number in value if isinstance(value, tuple) else (value,):
                bounds.check(name, number)

    def pair_limit(self, mode: Mode) -> int:
        match mode:
            case Mode.ENDLESS:
                return self.endless_pair_limit
            case Mode.DAILY:
                return self.daily_pair_limit
            case Mode.PRACTICE:
                return self.practice_pair_limit

    def fall_ms(self, mode: Mode, heat: int) -> int:
        """The time that a pair takes to fall one row. Heat counts from 1."""
        fall_ms = self.fall_times_ms[min(heat, len(self.fall_times_ms)) - 1]
        if mode == Mode.PRACTICE:
            return fall_ms * self.practice_fall_multiplier // self.practice_fall_divisor
        return fall_ms


BOUNDS: Final[dict[str, Between]] = {
    field.name: get_args(field.type)[1]
    for field in msgspec.structs.fields(Ruleset)
    if field.name != "id"
}

CLASSIC_1: Final = Ruleset(id="classic-1")
