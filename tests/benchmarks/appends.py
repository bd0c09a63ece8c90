"""An append late in a witnessed run against one early in it, on a real server."""

import statistics
import tempfile
import time
from pathlib import Path

from speedbonbon.engine import Game, Mode
from speedbonbon.engine.computer import Level, choose
from speedbonbon.replays.log import EMPTY_LOG, Lock, encode_event
from tests.benchmarks.figures import Figure
from tests.service.harness import DAY, Server, wait_for

_LATE_PAIR, _TIMED_APPENDS = 9000, 500
# Without waves, so that a run lasts.
_CALM = 'id = "calm"\nwave_pairs = 10000'


class _Run:
    def __init__(self, server):
        self._client = server.client("p")
        self._run_id = self._client.start_run(Mode.ENDLESS, witnessed=True).run_id
        seed = wait_for(server.app.ledger.find.run(self._run_id)).start.seed
        self._game = Game.start(server.app.replayer.ruleset("calm"), Mode.ENDLESS, seed)
        self._size = 0

    def append_us(self, pairs=1):
        moves = b"" if self._size else EMPTY_LOG
        for _ in range(pairs):
            game = self._game
            lock = Lock(game.appears_at_ms, choose(game, Level.STRONG))
            moves += encode_event(lock, game.last_lock_ms)
            self._game = game.play(lock.placement, lock.at_ms).game
        began = time.perf_counter()
        self._size = self._client.append_moves(self._run_id, self._size, moves).committed_size
        return (time.perf_counter() - began) * 1e6


def figures():
    with tempfile.TemporaryDirectory() as folder:
        (calm := Path(folder, "calm.toml")).write_text(_CALM)
        settings = {"ruleset": "calm", "ruleset_files": str(calm), "call_burst": 10**6}
        server = Server(Path(folder, "data"), **settings).start()
        try:
            early, late = _Run(server), _Run(server)
            server.clock.advance(DAY // 2)
            for _ in range(_LATE_PAIR // 8):
                late.append_us(8)
            both = [(late.append_us(), early.append_us()) for _ in range(_TIMED_APPENDS)]
        finally:
            server.stop()
    late_us, early_us = map(statistics.median, zip(*both, strict=True))
    yield Figure("AppendMoves after 9,000 pairs, median", late_us, "from the start", early_us, "µs")
