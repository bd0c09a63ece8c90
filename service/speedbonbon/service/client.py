"""A typed client. Every call is safe to repeat, so it retries what may pass."""

import random
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

import grpc
import msgspec
from google.rpc import error_details_pb2, status_pb2

from speedbonbon.engine.ruleset import Mode, Ruleset
from speedbonbon.replays.log import LogKind
from speedbonbon.replays.recorder import Recorder
from speedbonbon.v1 import (
    leaderboard_pb2,
    leaderboard_pb2_grpc,
    replay_pb2,
    replay_pb2_grpc,
    run_pb2,
    run_pb2_grpc,
)

__all__ = ["CallError", "Client"]

_Reply = TypeVar("_Reply")

_PASSING = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,  # By a server that is stopping.
}
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", 16 * 2**20),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 2000),
]


class CallError(Exception):
    """A call that got no answer. It is never a verdict: a rejection is a reply."""

    def __init__(self, error: Any) -> None:
        self.code: grpc.StatusCode = error.code()
        self.message: str = error.details() or ""
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        trailers = {key: value for key, value in error.trailing_metadata() or ()}  # noqa: C416
        status = status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b""))
        for detail in status.details:
            _ = detail.Unpack(info) or detail.Unpack(retry)
        self.reason: str = info.reason
        """A stable name such as `DAILY_OPEN`; empty if the service was not reached."""
        self.details: dict[str, str] = dict(info.metadata)
        self.retry_seconds: float = retry.retry_delay.ToMilliseconds() / 1000
        """How long the service asked to wait, or 0."""
        super().__init__(f"{self.code.name}: {self.message}")


class Client:
    """One caller's connection, safe to share between threads.

    `token` may be a function; it is asked before each try, so it can renew the token.
    A call is tried for up to `retry_seconds`, with `timeout_seconds` for each try.
    """

    def __init__(
        self,
        address: str,
        token: str | Callable[[], str],
        *,
        tls: bool = False,
        root_certificates: bytes | None = None,
        client_version: str = "",
        timeout_seconds: float = 20,
        retry_seconds: float = 60,
    ) -> None:
        self._token = token
        self._client_version = client_version
        self._timeout_seconds = timeout_seconds
        self._retry_seconds = retry_seconds
        if tls or root_certificates is not None:
            credentials = grpc.ssl_channel_credentials(root_certificates)
            self._channel = grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._runs = run_pb2_grpc.RunServiceStub(self._channel)
        self._replays = replay_pb2_grpc.ReplayServiceStub(self._channel)
        self._boards = leaderboard_pb2_grpc.LeaderboardServiceStub(self._channel)
        self._rulesets: dict[str, Ruleset] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def start_run(
        self, mode: "Mode | replay_pb2.Mode.ValueType", *, request_id: str | None = None
    ) -> run_pb2.Run:
        """Pass a `request_id` that you have stored to get the same run after a crash."""
        request = run_pb2.StartRunRequest(
            mode=mode if isinstance(mode, int) else replay_pb2.Mode.Value(f"MODE_{mode.upper()}"),
            request_id=request_id or str(uuid.uuid4()),
            client_version=self._client_version,
        )
        return self._call(self._runs.StartRun, request)

    def recorder(self, run: run_pb2.Run, kind: LogKind = LogKind.INPUT) -> Recorder:
        """The game of a run that was just started, ready to be played."""
        mode = Mode[replay_pb2.Mode.Name(run.mode).removeprefix("MODE_")]
        return Recorder(self.get_ruleset(run.ruleset), mode, run.seed, kind)

    def submit_run(
        self, run_id: str, log: bytes, claimed_score: int | None = None
    ) -> replay_pb2.Verdict:
        request = run_pb2.SubmitRunRequest(run_id=run_id, log=log, claimed_score=claimed_score)
        return self._call(self._runs.SubmitRun, request)

    def get_run(self, run_id: str) -> run_pb2.Run:
        return self._call(self._runs.GetRun, run_pb2.GetRunRequest(run_id=run_id))

    def list_runs(self, player_id: str = "", *, page_size: int = 0) -> Iterator[run_pb2.Run]:
        """All of a player's runs, newest first, fetched page by page."""
        request = run_pb2.ListRunsRequest(player_id=player_id, page_size=page_size)
        while True:
            page = self._call(self._runs.ListRuns, request)
            yield from page.runs
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def verify_replay(self, replay: replay_pb2.Replay) -> replay_pb2.Verdict:
        return self._call(self._replays.VerifyReplay, replay_pb2.VerifyReplayRequest(replay=replay))

    def batch_verify_replays(
        self, replays: Iterable[replay_pb2.Replay]
    ) -> list[replay_pb2.Verdict]:
        request = replay_pb2.BatchVerifyReplaysRequest(replays=replays)
        return list(self._call(self._replays.BatchVerifyReplays, request).verdicts)

    def get_replay(self, run_id: str) -> replay_pb2.Replay:
        return self._call(self._replays.GetReplay, replay_pb2.GetReplayRequest(run_id=run_id))

    def get_ruleset(self, ruleset_id: str = "") -> Ruleset:
        if known := self._rulesets.get(ruleset_id):
            return known
        reply = self._call(self._replays.GetRuleset, replay_pb2.GetRulesetRequest(id=ruleset_id))
        fields = {name: getattr(reply, name) for name in Ruleset.__struct_fields__}
        fields["fall_times_ms"] = list(reply.fall_times_ms)
        return self._rulesets.setdefault(reply.id, msgspec.convert(fields, Ruleset))

    def list_boards(self, day: str = "") -> leaderboard_pb2.ListBoardsResponse:
        return self._call(self._boards.ListBoards, leaderboard_pb2.ListBoardsRequest(day=day))

    def get_leaderboard(
        self,
        board: str,
        *,
        page_size: int = 0,
        page_token: str = "",
        around_player_id: str = "",
        player_ids: Iterable[str] = (),
    ) -> leaderboard_pb2.Leaderboard:
        request = leaderboard_pb2.GetLeaderboardRequest(
            board=board,
            page_size=page_size,
            page_token=page_token,
            around_player_id=around_player_id,
            player_ids=[player_ids] if isinstance(player_ids, str) else player_ids,
        )
        return self._call(self._boards.GetLeaderboard, request)

    def get_player_stats(self, player_id: str = "") -> leaderboard_pb2.PlayerStats:
        request = leaderboard_pb2.GetPlayerStatsRequest(player_id=player_id)
        return self._call(self._boards.GetPlayerStats, request)

    def _metadata(self) -> tuple[tuple[str, str], ...]:
        token = self._token() if callable(self._token) else self._token
        return (("authorization", f"Bearer {token.strip()}"),)

    def _call(self, method: "grpc.UnaryUnaryMultiCallable[Any, _Reply]", request: Any) -> _Reply:
        give_up_at = time.monotonic() + self._retry_seconds
        backoff_s, may_renew = 0.1, callable(self._token)
        while True:
            try:
                return method(request, timeout=self._timeout_seconds, metadata=self._metadata())
            except grpc.RpcError as cause:
                error = CallError(cause)
            if error.reason == "TOKEN_EXPIRED" and may_renew:
                may_renew = False
                continue
            # Jitter keeps a crowd of clients from returning all at once.
            wait_s = error.retry_seconds + random.uniform(0, backoff_s)
            may_pass = error.code in _PASSING or error.retry_seconds > 0
            if not may_pass or time.monotonic() + wait_s > give_up_at:
                raise error
            time.sleep(wait_s)
            backoff_s = min(2 * backoff_s, 5)
