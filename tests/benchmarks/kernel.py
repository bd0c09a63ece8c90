"""The kernel's speed: chains against a peer, verdicts against Python, time against length.

All times are one thread's CPU time, and the best of several rounds.

The peer is any program that takes `FILE ROUNDS WORK`. Each line of the file is a board (its 72
cells, top row first), a space, and moves in the form of `encode_line`, as hex. In a round the peer
plays every line from its board, and after each move finds the chain's steps; if `WORK` is `points`
rather than `steps`, it scores them too. It prints its best round's nanoseconds, a space, and a byte
for each move's steps, as hex.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random

from speedbonbon.engine import CLASSIC_1, Key, Mode
from speedbonbon.engine.generators import SEED_BYTES
from speedbonbon.engine.motion import STEERING_KEYS
from speedbonbon.engine.search import encode_line
from speedbonbon.replays import LogKind, Result, python_verifier, verify
from speedbonbon.replays.log import MAX_LOG_BYTES, Press, encode_event
from speedbonbon.replays.simulated import simulate
from speedbonbon.replays.verifier import FALLBACK_CAUSE, IMPLEMENTATION
from tests.benchmarks.figures import Figure, Skipped
from tests.engine.human_games import Stretch, read_stretches

HUMAN_GAMES = Path(__file__).resolve().parents[3] / "shared" / "data" / "human_games.jsonl"

_PLACING = "Place and resolve"
_ROUNDS = 30
_TURNS_WITH_PEER = 5
_GAMES = 24
_PAIRS = 100
_SHORT_LOG_BYTES = MAX_LOG_BYTES // 32


def figures(peer: Path | None) -> Iterator[Figure | Skipped]:
    if FALLBACK_CAUSE:
        yield Skipped("The kernel", FALLBACK_CAUSE)
        return
    if peer is None:
        yield Skipped(_PLACING, "needs the peer's program")
    elif not HUMAN_GAMES.exists():
        yield Skipped(_PLACING, "needs third-party data in ../shared/data")
    else:
        yield from _placing(peer, list(read_stretches(HUMAN_GAMES)))
    yield from _verifying()
    yield from _growth()


def _best_ns(work: Callable[[], object], rounds: int = _ROUNDS) -> int:
    def once() -> int:
        start = time.thread_time_ns()
        work()
        return time.thread_time_ns() - start

    return min(once() for _ in range(rounds))


def _placing(peer: Path, stretches: list[Stretch]) -> Iterator[Figure]:
    from speedbonbon.engine.kernel.search_board import KernelBoard  # It may not be built.

    path = IMPLEMENTATION.removeprefix("kernel-")
    boards = [KernelBoard.from_board(each.board, CLASSIC_1, path) for each in stretches]
    lines = [encode_line(each.moves) for each in stretches]
    calls = [(board.play_line, line) for board, line in zip(boards, lines, strict=True)]
    steps = b"".join(play_line(line)[1] for play_line, line in calls)
    if steps != b"".join(each.steps for each in stretches):
        raise AssertionError("the kernel's chains are not those on record")

    def by_line() -> None:
        for play_line, line in calls:
            play_line(line)

    def by_move() -> None:
        for board, stretch in zip(boards, stretches, strict=True):
            for pair, placement in stretch.moves:
                board, _, _ = board.play(pair, placement)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "lines.txt"
        file.write_text(
            "".join(
                f"{''.join(each.board.rows())} {line.hex()}\n"
                for each, line in zip(stretches, lines, strict=True)
            )
        )
        # In turns, so that a busy spell of the machine meets both sides.
        turns = [
            (
                _best_ns(by_line),
                *(_peer_ns(peer, file, work, steps) for work in ("points", "steps")),
            )
            for _ in range(_TURNS_WITH_PEER)
        ]
    ours, scoring, counting = (min(times) / len(steps) for times in zip(*turns, strict=True))

    note = (
        f"{IMPLEMENTATION}, {len(steps):,} placements, the same chains on both sides. Both place, "
        "resolve and score in a compiled loop. Ours also ripens candy, and its time includes "
        f"{len(lines):,} calls from Python, one for each stretch between drops of candy."
    )
    yield Figure(_PLACING, ours, "the peer", scoring, "ns", at_most=1.5, note=note)
    note = "The peer only counts steps here; ours still scores."
    yield Figure(_PLACING, ours, "the peer without scoring", counting, "ns", note=note)
    each_call = _best_ns(by_move) / len(steps)
    note = "The loop is in Python, and each move makes a new board."
    yield Figure(f"{_PLACING}, a call a move", each_call, "the peer", scoring, "ns", note=note)


def _peer_ns(peer: Path, file: Path, work: str, expected_steps: bytes) -> int:
    best_ns, steps = subprocess.check_output([peer, file, str(_ROUNDS), work], text=True).split()
    if bytes.fromhex(steps) != expected_steps:
        raise AssertionError("the peer found other chains than the kernel")
    return int(best_ns)


def _full_games() -> Iterator[tuple[bytes, bytes]]:
    """Seeds and logs of different games, so that the processor cannot learn one by heart."""
    for number in count():
        seed = number.to_bytes(SEED_BYTES)
        recorder = simulate(CLASSIC_1, Mode.DAILY, seed, pairs=_PAIRS)
        if recorder.game.pairs == _PAIRS:
            yield seed, recorder.log


def _verifying() -> Iterator[Figure]:
    games = list(islice(_full_games(), _GAMES))
    mode = Mode.DAILY

    def verdicts(verifier, traced=False):
        return [
            verifier(CLASSIC_1, mode, seed, log, None, bytearray() if traced else None)
            for seed, log in games
        ]

    if verdicts(verify) != verdicts(python_verifier.verify):
        raise AssertionError("the kernel and the Python engine disagree")
    theirs = 1e9 * len(games) / _best_ns(partial(verdicts, python_verifier.verify), rounds=3)
    ours = 1e9 * len(games) / _best_ns(partial(verdicts, verify))
    traced = 1e9 * len(games) / _best_ns(partial(verdicts, verify, traced=True))
    mean_bytes = sum(len(log) for _, log in games) // len(games)
    yield Figure(
        f"Verify a {_PAIRS}-pair input log",
        ours,
        "the Python engine",
        theirs,
        "logs/s",
        at_least=100,
        note=(
            f"{IMPLEMENTATION}: {1e6 / ours:.1f} µs a log, or {1e6 / traced:.1f} µs with a trace. "
            f"{len(games)} simulated games of {mean_bytes} bytes on average."
        ),
    )


def _growth() -> Iterator[Figure]:
    """The clock stands still in these logs, so the first pair has to answer every key."""
    turn = encode_event(Press(0, Key.TURN_RIGHT), 0)
    steering = [encode_event(Press(0, key), 0) for key in STEERING_KEYS]
    bodies = {
        "turn keys": turn * MAX_LOG_BYTES,
        "random keys": b"".join(Random(0).choices(steering, k=MAX_LOG_BYTES)),
    }
    for name, body in bodies.items():
        log = (LogKind.INPUT.header + body)[:MAX_LOG_BYTES]
        long_ns = _ns_a_byte([log])
        # The same bytes in pieces, because one short log over and over would be learnt by heart.
        starts = range(0, MAX_LOG_BYTES, _SHORT_LOG_BYTES)
        short_ns = _ns_a_byte(
            [LogKind.INPUT.header + body[start : start + _SHORT_LOG_BYTES] for start in starts]
        )
        yield Figure(
            f"Verify 2 MiB of {name}",
            long_ns,
            f"logs of {_SHORT_LOG_BYTES // 1024} KiB",
            short_ns,
            "ns a byte",
            at_most=1.5,
            note=f"{long_ns * len(log) / 1e6:.1f} ms for the whole log. Linear growth gives 1.",
        )


def _ns_a_byte(logs: list[bytes]) -> float:
    def verify_all() -> None:
        for log in logs:
            if not isinstance(verify(CLASSIC_1, Mode.ENDLESS, bytes(SEED_BYTES), log), Result):
                raise AssertionError("a rejected log would have been only decoded")

    return _best_ns(verify_all, rounds=10) / sum(map(len, logs))
