"""A ruleset in the shape of the C structs in `ruleset.h`."""

from speedbonbon.engine.ruleset import MAX_HEATS, Mode, Ruleset

_CHAIN_FIELDS = (
    "pop_size", "bonbon_points", "chain_bonus_factor", "group_bonus_limit", "colour_bonus",
)  # fmt: skip
_TURN_FIELDS = (
    "colours", "all_clear_points", "ripening_pairs", "wave_pairs", "wave_base_candy",
    "candy_drop_limit", "heat_pairs", "rest_ms", "rest_restarts", "entry_delay_ms",
    "step_delay_ms", "candy_delay_ms",
)  # fmt: skip


def chain_rules(ruleset: Ruleset) -> dict[str, int]:
    return {name: getattr(ruleset, name) for name in _CHAIN_FIELDS}


def rules(ruleset: Ruleset, mode: Mode) -> dict[str, object]:
    return {
        **{name: getattr(ruleset, name) for name in _TURN_FIELDS},
        "chain": chain_rules(ruleset),
        "pair_limit": ruleset.pair_limit(mode),
        "fall_ms_by_heat": [ruleset.fall_ms(mode, heat) for heat in range(1, MAX_HEATS + 1)],
    }
