import subprocess

from tests.fuzz.campaign import SANITIZING_CLANG, fuzz
from tests.tools import require, require_programs

EMPTY_TARGET = b"int LLVMFuzzerTestOneInput(const char *data, unsigned long size) { return 0; }"


def test_a_short_campaign_finds_nothing(tmp_path):
    require_programs("clang")
    probe = [*SANITIZING_CLANG, "-x", "c", "-", "-o", tmp_path / "probe"]
    links = subprocess.run(probe, input=EMPTY_TARGET, check=False).returncode == 0
    require(links, "clang's sanitizer libraries")
    assert fuzz(tmp_path, "-runs=20000", "-seed=1", pairs=15).returncode == 0
