"""The house rules that a table chooses."""

from enum import StrEnum
from typing import Final

import msgspec
from msgspec.structs import replace

from speedbonbon.engine.ruleset import NEVER, Between, Ruleset

SEATS: Final = (0, 1)

BOUNDS = {"sets_to_win": Between(1, 3), "colours": Between(4, 5), "stake": Between(0, 2**63 - 1)}
RIPENINGS = (2, 3, 4, NEVER)


class Heat(StrEnum):
    """How quickly it gets hot."""

    GENTLE = "gentle"
    NORMAL = "normal"
    HOT = "hot"


class HouseRules(msgspec.Struct, frozen=True, kw_only=True):
    """Raises `ValueError` for a choice that no table has."""

    sets_to_win: int = 1
    ripening_pairs: int = 3
    """2, 3, 4, or 0 for never."""
    colours: int = 4
    heat: Heat = Heat.NORMAL
    stake: int = 0
    """In Taler. It is only recorded."""

    def __post_init__(self) -> None:
        for name, bounds in BOUNDS.items():
            bounds.check(name, getattr(self, name))
        if type(self.ripening_pairs) is not int or self.ripening_pairs not in RIPENINGS:
            raise ValueError(
                f"ripening_pairs must be 2, 3, 4 or 0 for never, not {self.ripening_pairs!r}"
            )
        if self.heat not in list(Heat):
            raise ValueError(f"heat must be one of {', '.join(Heat)}, not {self.heat!r}")

    def applied_to(self, ruleset: Ruleset) -> Ruleset:
        return replace(ruleset, colours=self.colours, ripening_pairs=self.ripening_pairs)

    def heat_ms(self, ruleset: Ruleset) -> int:
        """The time from one heat to the next."""
        return {
            Heat.GENTLE: ruleset.gentle_heat_ms,
            Heat.NORMAL: ruleset.normal_heat_ms,
            Heat.HOT: ruleset.hot_heat_ms,
        }[self.heat]
