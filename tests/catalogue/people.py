"""People's key timing, from other falling-block games. It is kept beside the checkout."""

import json
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

TIMING_FILE = Path(__file__).resolve().parents[3] / "shared" / "data" / "human_timing.jsonl"

Piece = list[float]
"""When each key was pressed, from the piece's appearing. The last is the drop."""


class Account(NamedTuple):
    name: str
    pieces: list[Piece]
    """All of its runs, one after the other."""


def read_accounts(path: Path = TIMING_FILE) -> list[Account]:
    pieces = defaultdict(list)
    for run in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        pieces[run["player"]] += [[at_ms for at_ms, _ in piece] for piece in run["pieces"]]
    return [Account(name, pieces[name]) for name in sorted(pieces)]


def for_tuning(accounts: list[Account]) -> list[Account]:
    return accounts[0::2]


def for_reporting(accounts: list[Account]) -> list[Account]:
    return accounts[1::2]


def simulated_account(pace_ms: int = 500) -> Account:
    """A stand-in where people's timing is not at hand: log-normal, with three keys and a drop."""
    random = Random(pace_ms)
    drops_ms = [pace_ms * random.lognormvariate(0, 0.45) for _ in range(500)]
    pieces = [[*sorted(random.uniform(0.2, 0.9) * ms for _ in range(3)), ms] for ms in drops_ms]
    return Account(f"simulated-{pace_ms}", pieces)


def simulated_accounts() -> list[Account]:
    return [simulated_account(pace_ms) for pace_ms in (300, 500, 1000)]
