import base64
import json
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToJson

from speedbonbon.replays.files.replays import read_replays
from speedbonbon.replays.files.rulesets import load_rulesets
from speedbonbon.v1.replay_pb2 import MODE_ENDLESS, Mode, Replay, Verdict
from tests.service.harness import at_once, refused

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "data" / "replays.jsonl").read_text().splitlines()
]


def replay_of(case):
    return Replay(
        ruleset=case["ruleset"],
        mode=Mode.Value("MODE_" + case["mode"].upper()),
        seed=bytes.fromhex(case["seed"]),
        log=base64.b64decode(case["log"]),
        claimed_score=case.get("claimed_score"),
    )


def expected(case):
    expect = case["expect"]
    if expect["valid"]:
        result = expect["result"] | {"ending": expect["result"]["ending"].upper()}
        return Verdict(status="VERIFIED", result=result)
    return Verdict(status="REJECTED", reason=expect["reason"], pair=expect.get("pair"))


def test_batches_agree_with_the_frozen_cases_and_store_nothing(server):
    for cases in (CASES[:256], CASES[256:]):
        verdicts = server.reader.batch_verify_replays(map(replay_of, cases))
        for case, verdict in zip(cases, verdicts, strict=True):
            assert verdict.message
            verdict.ClearField("message")
            assert verdict == expected(case), case["id"]
    assert server.sql("SELECT count(*) FROM facts") == [(0,)]


def test_a_replay_never_changes_between_others_from_eight_threads(server):
    a, b = (replay_of(case) for case in CASES if case["id"] in ("7-played", "9-played"))
    client = server.client()
    rounds = at_once(8, lambda _: [client.verify_replay(replay) for replay in (a, b, a)])
    first, second, _ = rounds[0]
    assert first != second
    assert rounds == [[first, second, first]] * 8


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        ({"seed": b"short"}, "INVALID_ARGUMENT", "BAD_SEED"),
        ({"mode": 0}, "INVALID_ARGUMENT", "BAD_MODE"),
        ({"mode": 9}, "INVALID_ARGUMENT", "BAD_MODE"),
        ({"ruleset": "other"}, "NOT_FOUND", "RULESET_NOT_FOUND"),
        ({"log": bytes(2**21 + 1)}, "INVALID_ARGUMENT", "LOG_TOO_LARGE"),
    ],
)
def test_a_replay_that_cannot_be_judged_hides_no_other(server, change, code, reason):
    good = {"mode": MODE_ENDLESS, "seed": bytes(16), "log": b"SB\x01\x00"}
    with refused(code, reason) as caught:
        server.reader.verify_replay(Replay(**good | change))
    bad, other = server.reader.batch_verify_replays([Replay(**good | change), Replay(**good)])
    assert bad == Verdict(message=caught.value.message)
    assert other.status == Verdict.VERIFIED


@pytest.mark.parametrize("replays", [[Replay()] * 257, [Replay(log=bytes(1_400_000))] * 3])
def test_a_batch_has_limits(server, replays):
    with refused("INVALID_ARGUMENT", "BATCH_TOO_LARGE"):
        server.reader.batch_verify_replays(replays)


def test_the_json_of_a_stored_replay_is_a_replay_file(server, tmp_path):
    run = server.play(pairs=30)
    (tmp_path / "run.json").write_text(MessageToJson(server.client().get_replay(run.run_id)))
    ((_, replay),) = read_replays(tmp_path / "run.json", load_rulesets([]))
    assert replay.verify().score == replay.claimed_score == run.verdict.result.score
