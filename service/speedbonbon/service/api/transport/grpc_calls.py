"""One gRPC call: who makes it, its request, and its error."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NoReturn, TypeVar
from urllib.parse import unquote

import grpc
from google.rpc import status_pb2

from speedbonbon.service.api.gateway import MAX_REQUEST_BYTES, MAX_REQUEST_BYTES_WITHOUT_TOKEN
from speedbonbon.service.api.intake import SMALL_BYTES, Arrival, Intake
from speedbonbon.service.api.transport.doors import Peer
from speedbonbon.service.api.transport.error_details import details_of
from speedbonbon.service.base.addresses import Visitors, address_in
from speedbonbon.service.base.errors import InvalidArgument, ServiceError, too_large
from speedbonbon.service.base.metrics import Metrics

T = TypeVar("T")
Context = grpc.aio.ServicerContext[Any, Any]

_SECONDS = 300  # The longest log, at 7 KB a second.


class Requests:
    """gRPC tells neither a request's size nor its progress, so each counts as the largest."""

    def __init__(self, visitors: Visitors, metrics: Metrics) -> None:
        self._visitors = visitors
        self._players = Intake("gRPC requests", metrics, mib=512, seconds=_SECONDS)
        self._strangers = Intake(
            "gRPC requests without a token", metrics, mib=128, seconds=_SECONDS
        )
        self.answering: set[Context] = set()
        """A call is put in when its request has come. Its handler takes it out."""

    async def with_token(self, method: str, context: Context, player_id: str) -> bytes:
        intake = self._players

        async def read(arrival: Arrival) -> bytes:
            # By method too, so that a player's small calls pass their large ones.
            if turn := intake.join(arrival, (player_id, method)):
                intake.hold(arrival, SMALL_BYTES)
                await turn.wait()
            intake.hold(arrival, MAX_REQUEST_BYTES)
            return _request(await context.read())

        body = await intake.receive(player_id, partial(self.visitor, context), read)
        self.answering.add(context)
        return body

    async def without_token(self, context: Context, _visitor: str = "") -> bytes:
        return small_request(await self.as_stranger(context, context.read))

    async def as_stranger(self, context: Context, work: Callable[[], Awaitable[T]]) -> T:
        """There are no lanes: strangers at one address must not wait for each other."""

        async def read(arrival: Arrival) -> T:
            self._strangers.hold(arrival, MAX_REQUEST_BYTES)
            return await work()

        return await self._strangers.receive("", partial(self.visitor, context), read)

    def visitor(self, context: Context) -> str:
        if (peer := _peer(context)) is None:
            return "local"
        metadata = context.invocation_metadata() or ()
        hops = (str(value) for key, value in metadata if key == "x-forwarded-for")
        return self._visitors.behind(peer[0], hops)

    def answering_peers(self) -> set[Peer]:
        return set(filter(None, map(_peer, self.answering.copy())))


def _peer(context: Context) -> Peer | None:
    """gRPC spells it as `ipv4:127.0.0.1:5000` or `ipv6:%5B::1%5D:5000`."""
    scheme, _, name = unquote(context.peer()).partition(":")
    if scheme not in ("ipv4", "ipv6"):
        return None
    return address_in(name), int(name.rpartition(":")[2])


def _request(body: object) -> bytes:
    if not isinstance(body, bytes):
        raise InvalidArgument("BAD_REQUEST", f"No request of up to {MAX_REQUEST_BYTES} bytes came.")
    return body


def small_request(body: object) -> bytes:
    request = _request(body)
    if len(request) > MAX_REQUEST_BYTES_WITHOUT_TOKEN:
        raise too_large(MAX_REQUEST_BYTES_WITHOUT_TOKEN)
    return request


def authorization(context: Context) -> str | None:
    for key, value in context.invocation_metadata() or ():
        if key == "authorization":
            return str(value)
    return None


async def abort(context: Context, error: ServiceError) -> NoReturn:
    code = grpc.StatusCode[error.code]
    status = status_pb2.Status(code=code.value[0], message=error.message, details=details_of(error))
    trailers = (("grpc-status-details-bin", status.SerializeToString()),)
    await context.abort(code, error.message, trailers)
