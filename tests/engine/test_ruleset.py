import msgspec
import pytest

from speedbonbon.engine import CLASSIC_1, Mode, Ruleset
from speedbonbon.engine.board import COLUMNS, ROWS
from speedbonbon.engine.motion import time_allowed_ms
from speedbonbon.engine.ruleset import BOUNDS


def test_classic_1_never_changes():
    assert msgspec.to_builtins(CLASSIC_1) == {
        "id": "classic-1",
        "colours": 4,
        "preview_pairs": 2,
        "pop_size": 4,
        "bonbon_points": 10,
        "chain_bonus_factor": 2,
        "group_bonus_limit": 8,
        "colour_bonus": 3,
        "all_clear_points": 2000,
        "ripening_pairs": 3,
        "wave_pairs": 10,
        "wave_base_candy": 2,
        "candy_drop_limit": 24,
        "endless_pair_limit": 10_000,
        "daily_pair_limit": 100,
        "practice_pair_limit": 10_000,
        "heat_pairs": 15,
        "fall_times_ms": (550, 470, 400, 340, 290, 245, 210, 180, 150, 130, 110, 95, 80, 70, 60),
        "practice_fall_multiplier": 3,
        "practice_fall_divisor": 2,
        "rest_ms": 500,
        "rest_restarts": 8,
        "entry_delay_ms": 150,
        "step_delay_ms": 450,
        "candy_delay_ms": 300,
        "candy_points": 120,
        "gentle_heat_ms": 60_000,
        "normal_heat_ms": 40_000,
        "hot_heat_ms": 25_000,
        "ladder_set_points": 10,
        "ladder_win_points": 20,
        "ladder_step_points": 3,
        "ladder_chain_limit": 30,
        "ladder_easy_percent": 50,
        "ladder_normal_percent": 100,
        "ladder_strong_percent": 150,
    }


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("id", "Classic"),
        ("id", "-classic"),
        ("id", "classic\n"),
        ("id", "c" * 33),
        ("colours", 6),
        ("ripening_pairs", 8),
        ("ripening_pairs", True),
        ("candy_drop_limit", 25),
        ("entry_delay_ms", 0),
        ("fall_times_ms", ()),
        ("fall_times_ms", (500, 0)),
    ],
)
def test_a_value_out_of_bounds_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        Ruleset(**{"id": "odd", name: value})


def test_the_largest_ruleset_fits_fixed_width_integers():
    most = {name: bounds.most for name, bounds in BOUNDS.items()}
    most |= {"fall_times_ms": (most["fall_times_ms"],), "practice_fall_divisor": 1}
    ruleset = Ruleset(id="largest", **most)
    pairs, cells = ruleset.pair_limit(Mode.PRACTICE), COLUMNS * ROWS
    steps = cells // BOUNDS["pop_size"].least

    delay_ms = ruleset.entry_delay_ms + steps * ruleset.step_delay_ms + ruleset.candy_delay_ms
    in_play_ms = time_allowed_ms(ruleset, ruleset.fall_ms(Mode.PRACTICE, heat=1))
    assert (pairs + 1) * (delay_ms + in_play_ms) < 2**32

    bonus = ruleset.chain_bonus_factor * steps**2 + cells + ruleset.colour_bonus * ruleset.colours
    assert pairs * (cells * ruleset.bonbon_points * bonus + ruleset.all_clear_points) < 2**63
