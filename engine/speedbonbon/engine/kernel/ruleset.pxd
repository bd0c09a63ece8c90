# Cython fills these from the dictionaries of `structs.py`.

from libc.stdint cimport uint16_t, uint32_t


cdef extern from "engine/kernel/ruleset.h":
    enum: MAX_HEATS

    ctypedef struct ChainRules:
        uint16_t pop_size, bonbon_points, chain_bonus_factor, group_bonus_limit, colour_bonus

    ctypedef struct Rules:
        ChainRules chain
        uint32_t colours, all_clear_points, pair_limit
        uint32_t ripening_pairs, wave_pairs, wave_base_candy, candy_drop_limit
        uint32_t heat_pairs, rest_ms, rest_restarts
        uint32_t fall_ms_by_heat[MAX_HEATS]
        uint32_t entry_delay_ms, step_delay_ms, candy_delay_ms
