"""A run's earlier positions on the kernel. `history.pyi` describes the interface."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from speedbonbon.engine.kernel.ruleset cimport Rules

from speedbonbon.engine.kernel import structs


cdef extern from "engine/kernel/game.h" nogil:
    enum: SEED_BYTES

    ctypedef struct Board:
        pass

    ctypedef struct Game:
        Board board
        uint32_t pairs, pending_candy
        int64_t appears_at_ms

    void start_game(Game *, const uint8_t *seed, const Rules *)
    int foul_of(const Game *, uint8_t placement, int64_t at_ms)
    void play(Game *, uint8_t placement, int64_t at_ms, const Rules *)


def positions_after(ruleset, mode, bytes seed not None, bytes placements not None, pair_counts):
    if len(seed) != SEED_BYTES:
        raise ValueError(f"a seed has {SEED_BYTES} bytes, not {len(seed)}")
    cdef Rules rules = structs.rules(ruleset, mode)
    cdef Game game
    memset(&game, 0, sizeof(Game))
    start_game(&game, <const uint8_t *>seed, &rules)

    cdef uint32_t pair_count
    cdef uint8_t placement
    positions = []
    # With the GIL: the longest run takes less time than winning it back would.
    for pair_count in pair_counts:
        while game.pairs < pair_count:
            placement = placements[game.pairs]
            if foul_of(&game, placement, game.appears_at_ms):
                raise ValueError(f"pair {game.pairs + 1} cannot lock there")
            play(&game, placement, game.appears_at_ms, &rules)
        positions.append(((<const char *>&game.board)[:sizeof(Board)], game.pending_candy))
    return positions
