"""How fast an archive is judged again."""

import time

import msgspec

from speedbonbon.replays.analysis.reverify import reverify
from speedbonbon.replays.analysis.snapshot import run_files
from speedbonbon.replays.fairplay.policy import Policy

# Under the policy that judged the runs, no signal would have to be weighed.
TRIAL = msgspec.convert({"machine_rhythm": {"threshold": 0.15}}, Policy)


def reverify_runs_a_second(archive_folder) -> float:
    """The time includes starting the processes and reading the files."""
    began = time.perf_counter()
    findings = reverify(archive_folder, run_files(archive_folder), TRIAL)
    return sum(found.judged for found in findings) / (time.perf_counter() - began)
