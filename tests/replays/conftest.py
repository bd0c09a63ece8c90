import contextlib

import pytest

from speedbonbon.engine import CLASSIC_1
from speedbonbon.replays.archive.writer import ArchiveWriter


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
def writer(folder):
    with contextlib.closing(ArchiveWriter(folder)) as writer:
        writer.clear()
        writer.put_rulesets([CLASSIC_1])
        yield writer
