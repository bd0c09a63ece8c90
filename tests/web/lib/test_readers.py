"""The generator of the JavaScript readers, on messages that the API does not have."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.web.lib.test_library import WEB, node

HEAD = """
    syntax = "proto3";
    package speedbonbon.v1;
    import "google/protobuf/duration.proto";
    import "google/protobuf/timestamp.proto";
    import "speedbonbon/v1/replay.proto";
"""


def generate(folder, messages):
    """Into a copy of the library."""
    shutil.copytree(WEB / "lib", folder / "lib")
    shutil.copy(WEB / "package.json", folder)
    (folder / "new.proto").write_text(HEAD + messages)
    protos = WEB.parent / "proto"
    options = [
        f"-I{protos}",
        f"-I{folder}",
        f"--plugin=protoc-gen-readers={protos / 'js_readers.py'}",
        f"--readers_out={folder / 'lib/client'}",
    ]
    return subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", *options, "new.proto"],
        env=os.environ | {"PATH": str(Path(sys.executable).parent)},
        capture_output=True,
        text=True,
    )


def test_a_new_message_needs_only_its_declaration(tmp_path):
    messages = """
        message Week {
          enum Phase { PHASE_UNSPECIFIED = 0; OPEN = 1; }
          message Prize { uint64 taler = 1; }
          Prize first_prize = 1;
          optional Prize second_prize = 2;
          map<string, Prize> by_player = 3;
          repeated Phase phases = 4;
          Mode mode = 5;
          oneof end { bool endless = 6; google.protobuf.Timestamp close_time = 7; }
        }
        message WeekPrize { float share = 1; }
    """
    reply = {
        "byPlayer": {"anna": {"taler": "7"}},
        "phases": ["OPEN", "PHASE_UNSPECIFIED"],
        "mode": "MODE_DAILY",
        "closeTime": "2027-03-28T04:00:00Z",
    }
    script = f"""
        const read = await import({json.dumps((tmp_path / "lib/client/messages.js").as_uri())});
        console.log(JSON.stringify([read.week({json.dumps(reply)}), read.weekPrize({{}})]));
    """

    done = generate(tmp_path, messages)

    assert done.returncode == 0, done.stderr
    assert json.loads(node("--input-type=module", stdin=script)) == [
        {
            "firstPrize": {"taler": 0},
            "secondPrize": None,
            "byPlayer": {"anna": {"taler": 7}},
            "phases": ["OPEN", ""],
            "mode": "daily",
            "endless": None,
            "closeTime": "2027-03-28T04:00:00.000Z",
        },
        {"share": 0},
    ]


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("google.protobuf.Duration length = 1;", "no reader for google.protobuf.Duration"),
        ("repeated Week earlier = 1;", "Week contains itself"),
    ],
)
def test_a_field_that_cannot_be_read_is_refused(tmp_path, field, cause):
    done = generate(tmp_path, f"message Week {{ {field} }}")

    assert done.returncode != 0
    assert cause in done.stderr
