"""The portable path under QEMU."""

import os
import platform
import struct
import subprocess
import sys

import pytest

from speedbonbon.replays import python_verifier
from tests.fuzz import campaign
from tests.tools import require_programs

SIMULATE_AND_VERIFY = """
from speedbonbon.engine import *
from speedbonbon.engine.pieces import Colour, Pair
from speedbonbon.replays import simulated, verifier

setup = CLASSIC_1, Mode.DAILY, bytes(16)
game = simulated.simulate(*setup, pairs=15)
assert verifier.verify(*setup, game.log, trace=bytearray()).score == game.score > 0
search_board(game.game.board, CLASSIC_1).play(Pair(Colour.A, Colour.A), Placement(0, 0))
print(verifier.IMPLEMENTATION)
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 Python")
def test_the_built_kernel_runs_on_an_x86_without_avx2():
    require_programs("qemu-x86_64")
    command = ["qemu-x86_64", "-cpu", "core2duo", sys.executable, "-c", SIMULATE_AND_VERIFY]
    environment = os.environ | {"SPEEDBONBON_ENGINE": ""}
    assert subprocess.check_output(command, env=environment, text=True) == "kernel-portable\n"


def test_arm_writes_the_same_traces(tmp_path):
    require_programs("aarch64-linux-gnu-gcc", "qemu-aarch64")
    compiler = ["aarch64-linux-gnu-gcc", "-O3", "-static"]
    program = campaign.build(compiler, "print_trace.c", tmp_path)
    replays, expected = bytearray(), bytearray()
    for number, seed, log in campaign.known_games(pairs=15):
        replays += struct.pack("<B16sH", number, seed, len(log)) + log
        python_verifier.verify(*campaign.SETUPS[number], seed, log, trace=expected)
    assert subprocess.check_output(["qemu-aarch64", program], input=replays) == expected
