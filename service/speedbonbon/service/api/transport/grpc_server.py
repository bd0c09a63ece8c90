"""The gateway's routes over gRPC, with health checking and reflection."""

import asyncio
import contextlib
import ssl
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import grpc
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from speedbonbon.service.api.gateway import MAX_REQUEST_BYTES, Gateway, Route
from speedbonbon.service.api.transport.error_details import details_of
from speedbonbon.service.base.config import Settings, split_address
from speedbonbon.service.base.errors import InvalidArgument, ServiceError, StartupError

_OPTIONS = [
    # Otherwise a second server would silently share the port and take half of the calls.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # How much of a request comes in before it is asked for.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 64 * 1024),
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.max_connection_idle_ms", 900_000),
]

Context = grpc.aio.ServicerContext[Any, Any]


class GrpcServer:
    def __init__(self, gateway: Gateway, settings: Settings) -> None:
        self._gateway = gateway
        self._settings = settings
        self._server = grpc.aio.server(options=_OPTIONS)
        self._health = health.aio.HealthServicer()  # type: ignore[attr-defined]
        handlers: dict[str, dict[str, Any]] = defaultdict(dict)
        for route in gateway.routes:
            handlers[route.service][route.name] = (
                self._stream_handler if route.streams else self._handler
            )(route)
        self._services = list(handlers)
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(*service) for service in handlers.items()]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [*self._services, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )

    async def start(self) -> str:
        """Listen, and return the address with the port that was given out."""
        address = self._settings.grpc
        credentials = _credentials(self._settings)
        try:
            if credentials is None:
                port = self._server.add_insecure_port(address)
            else:
                port = self._server.add_secure_port(address, credentials)
        except RuntimeError as error:
            raise StartupError(
                f"Cannot listen for gRPC on {address}: the port is taken, or the host is not "
                "this machine's."
            ) from error
        await self._server.start()
        return f"{split_address(address)[0]}:{port}"

    async def set_serving(self, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in ("", *self._services):
            await self._health.set(service, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def stop(self) -> None:
        """Refuse new calls, and finish those that were accepted."""
        await self._health.enter_graceful_shutdown()
        stopped = asyncio.create_task(self._server.stop(self._settings.shutdown_seconds))
        # Once all is answered, do not wait for callers who do not read their answers.
        idle_checks = 0
        while not stopped.done() and idle_checks < 2:
            await asyncio.wait([stopped], timeout=1)
            idle_checks = 0 if self._gateway.admission.in_flight else idle_checks + 1
        await self._server.stop(None)
        await stopped

    def _stream_handler(self, route: Route) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def handle(_: object, context: Context) -> None:
            receive = partial(_receive, context)
            replies = self._gateway.stream(route, _authorization(context), receive)
            try:
                async with contextlib.aclosing(replies):
                    async for reply in replies:
                        await context.write(reply.SerializeToString())
            except ServiceError as error:
                await _abort(context, error)
            except grpc.aio.InternalError:
                # The reader has gone. On a return, gRPC would try to send a status and log it.
                raise asyncio.CancelledError from None

        return grpc.stream_stream_rpc_method_handler(handle)

    def _handler(self, route: Route) -> "grpc.RpcMethodHandler[bytes, bytes]":
        call, credential = self._gateway.call, _authorization if route.roles else _address

        async def handle(_: object, context: Context) -> bytes:
            try:
                reply = await call(route, credential(context), partial(_receive, context))
            except ServiceError as error:
                await _abort(context, error)
            return reply.SerializeToString()

        # On the wire this is the same as unary, but it leaves the reading of the request to us.
        return grpc.stream_unary_rpc_method_handler(handle)


async def _receive(context: Context) -> bytes:
    body = await context.read()
    if not isinstance(body, bytes):
        raise InvalidArgument("BAD_REQUEST", f"No request of up to {MAX_REQUEST_BYTES} bytes came.")
    return body


def _address(context: Context) -> str:
    return context.peer().rpartition(":")[0]


def _authorization(context: Context) -> str | None:
    for key, value in context.invocation_metadata() or ():
        if key == "authorization":
            return str(value)
    return None


async def _abort(context: Context, error: ServiceError) -> NoReturn:
    code = grpc.StatusCode[error.code]
    status = status_pb2.Status(code=code.value[0], message=error.message, details=details_of(error))
    trailers = (("grpc-status-details-bin", status.SerializeToString()),)
    await context.abort(code, error.message, trailers)


def _credentials(settings: Settings) -> grpc.ServerCredentials | None:
    if settings.tls_key is None or settings.tls_certificate is None:
        return None
    key, certificate = _read(settings.tls_key), _read(settings.tls_certificate)
    try:
        # gRPC would only say that it cannot listen.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(settings.tls_certificate, settings.tls_key, password="")
    except ssl.SSLError as error:
        raise StartupError(
            f"{settings.tls_certificate} and {settings.tls_key} must be a certificate and its "
            f"unencrypted key, both in PEM: {error.reason or 'they cannot be read as such'}."
        ) from error
    return grpc.ssl_server_credentials([(key, certificate)])


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StartupError(f"Cannot read {path}: {error.strerror}.") from error
