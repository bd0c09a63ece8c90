"""The gateway's routes over Connect and gRPC-Web, as an ASGI application."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, NamedTuple

import protobuf.wkt
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.message import Message
from starlette import types as asgi

from speedbonbon.service.api.gateway import MAX_REQUEST_BYTES, Gateway, Route
from speedbonbon.service.api.transport.error_details import details_of
from speedbonbon.service.base.errors import InvalidArgument, ServiceError

# JSON has bytes in base64.
_MAX_BODY_BYTES = MAX_REQUEST_BYTES * 4 // 3
_MAX_BODY_BYTES_WITHOUT_TOKEN = 8 * 1024
_QUICKLY_PARSED_BYTES = 16 * 1024

Context = RequestContext[Any, Any]


class _Body(NamedTuple):
    data: bytes
    is_json: bool


class _Codec(NamedTuple):
    """Leaves a request unparsed, for the gateway to admit first."""

    format: str

    def name(self) -> str:
        return self.format

    def decode(self, data: bytes | bytearray, message_class: type) -> _Body:
        return _Body(bytes(data), self.format == "json")

    def encode(self, message: Message) -> bytes:
        if self.format == "json":
            return json_format.MessageToJson(message, indent=None).encode()
        return message.SerializeToString()


class RouteApp(ConnectASGIApplication[None]):
    """Serves one route."""

    def __init__(self, gateway: Gateway, route: Route) -> None:
        self._gateway = gateway
        self._route = route
        self._most_bytes = _MAX_BODY_BYTES if route.roles else _MAX_BODY_BYTES_WITHOUT_TOKEN
        method = MethodInfo(
            name=route.name,
            service_name=route.service,
            input=_Body,
            output=Message,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if route.streams else StreamType.UNARY,
        )
        endpoint: Any = (
            Endpoint.server_stream(method, self._stream)
            if route.streams
            else Endpoint.unary(method, self._call)
        )
        super().__init__(
            service=None,
            endpoints=lambda _: {self.path: endpoint},
            interceptors=[self],
            read_max_bytes=self._most_bytes,
            compressions=(),
            codecs=[_Codec("proto"), _Codec("json")],
        )

    @property
    def path(self) -> str:
        return f"/{self._route.service}/{self._route.name}"

    async def serve(self, scope: Any, receive: asgi.Receive, send: Any) -> None:
        headers = dict(scope["headers"])
        sender = headers.get(b"authorization", b"").decode("latin-1") if self._route.roles else None
        is_first = True

        async def receive_in_turn() -> Any:
            """The whole body comes as the first message, within the gateway's bound on memory."""
            nonlocal is_first
            if not is_first or sender is None:
                return await receive()
            is_first = False
            try:
                body = await self._gateway.intake.receive(sender, partial(self._read, receive))
            except ServiceError as error:
                raise _connect_error(error) from None
            return {"type": "http.request", "body": body}

        await self(scope, receive_in_turn, send)

    async def on_start(self, ctx: Context) -> None:
        """As an interceptor: refuse a caller before their request is read."""
        try:
            self._gateway.check_caller(self._route, self._credential(ctx))
        except ServiceError as error:
            raise _connect_error(error) from None

    async def on_end(self, token: None, ctx: Context, error: Exception | None) -> None:
        pass

    async def _read(self, receive: asgi.Receive) -> bytes:
        body, message = bytearray(), dict[str, Any](more_body=True)
        # A little past the limit, so that the library sees that it is exceeded and says so.
        while message.get("more_body") and len(body) <= self._most_bytes + 8:
            message = dict(await receive())
            if message["type"] != "http.request":
                raise ConnectError(Code.CANCELED, "The caller has hung up.")
            body += message.get("body", b"")
        return bytes(body)

    async def _call(self, body: _Body, ctx: Context) -> Message:
        try:
            receive = partial(self._as_binary, body)
            return await self._gateway.call(self._route, self._credential(ctx), receive)
        except ServiceError as error:
            raise _connect_error(error) from None

    async def _stream(self, body: _Body, ctx: Context) -> AsyncIterator[Message]:
        receive = partial(self._as_binary, body)
        replies = self._gateway.stream(self._route, self._credential(ctx), receive)
        try:
            async with contextlib.aclosing(replies):
                async for reply in replies:
                    yield reply
        except ServiceError as error:
            raise _connect_error(error) from None

    async def _as_binary(self, body: _Body) -> bytes:
        if not body.is_json:
            return body.data
        if len(body.data) <= _QUICKLY_PARSED_BYTES:
            return self._from_json(body.data)
        return await asyncio.to_thread(self._from_json, body.data)

    def _from_json(self, data: bytes) -> bytes:
        request = self._route.request_type()
        try:
            # As in binary, a field that only a later release knows is passed over.
            return json_format.Parse(data, request, ignore_unknown_fields=True).SerializeToString()
        except (json_format.ParseError, ValueError, RecursionError) as error:
            message = f"The request is not valid JSON for this call: {str(error)[:200]}"
            raise InvalidArgument("BAD_REQUEST", message) from None

    def _credential(self, ctx: Context) -> str | None:
        if self._route.roles:
            return ctx.request_headers.get("authorization")
        return (ctx.client_address or "").rpartition(":")[0]


def _connect_error(error: ServiceError) -> ConnectError:
    details = [
        protobuf.wkt.Any(type_url=any.type_url, value=any.value) for any in details_of(error)
    ]
    return ConnectError(Code[error.code], error.message, details)
