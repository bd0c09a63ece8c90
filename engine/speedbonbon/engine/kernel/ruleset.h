// The numbers of a ruleset. The kernel relies on the bounds that `ruleset.py` checks.
#pragma once

#include <stdint.h>

enum { MAX_HEATS = 32, NEVER = 0 };

typedef struct {
    uint16_t pop_size, bonbon_points, chain_bonus_factor, group_bonus_limit, colour_bonus;
} ChainRules;

// A ruleset as it applies in one mode.
typedef struct {
    ChainRules chain;
    uint32_t colours, all_clear_points, pair_limit;
    uint32_t ripening_pairs, wave_pairs, wave_base_candy, candy_drop_limit;
    uint32_t heat_pairs, fall_ms_by_heat[MAX_HEATS], rest_ms, rest_restarts;
    uint32_t entry_delay_ms, step_delay_ms, candy_delay_ms;
} Rules;
