"""Health checking and reflection. Anybody may call them, so they too go through the intake."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

from speedbonbon.service.api.gateway import parse
from speedbonbon.service.api.intake import SMALL_BYTES, Arrival, Intake
from speedbonbon.service.api.transport.grpc_calls import Context, Requests, abort, small_request
from speedbonbon.service.base.errors import ServiceError
from speedbonbon.service.base.metrics import Metrics


class StandardServices:
    def __init__(self, services: list[str], requests: Requests, metrics: Metrics) -> None:
        self._services = services
        self._requests = requests
        self._watchers = Intake("health watchers", metrics, mib=256, seconds=math.inf)
        self._health = health.aio.HealthServicer()  # type: ignore[attr-defined]
        self._reflection = reflection.aio.ReflectionServicer(  # type: ignore[attr-defined]
            [*services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        )
        self.handlers = {
            health.SERVICE_NAME: {"Check": _handler(self._check), "Watch": _handler(self._watch)},
            reflection.SERVICE_NAME: {"ServerReflectionInfo": _handler(self._reflect)},
        }

    async def set_serving(self, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in ("", *self._services):
            await self._health.set(service, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def say_stopping(self) -> None:
        await self._health.enter_graceful_shutdown()

    async def _check(self, context: Context) -> None:
        request = parse(health_pb2.HealthCheckRequest, await self._requests.without_token(context))
        await context.write(await self._health.Check(request, context))

    async def _watch(self, context: Context) -> None:
        request = parse(health_pb2.HealthCheckRequest, await self._requests.without_token(context))

        async def watch(arrival: Arrival) -> None:
            self._watchers.hold(arrival, SMALL_BYTES)
            await self._health.Watch(request, context)

        await self._watchers.receive("", partial(self._requests.visitor, context), watch)

    async def _reflect(self, context: Context) -> None:
        async def questions() -> AsyncIterator[Any]:
            while isinstance(body := await context.read(), bytes):
                yield parse(reflection_pb2.ServerReflectionRequest, small_request(body))

        async def answer() -> None:
            replies: Any = self._reflection.ServerReflectionInfo(questions(), context)
            async for reply in replies:
                await context.write(reply)

        await self._requests.as_stranger(context, answer)


def _handler(serve: Callable[[Context], Awaitable[None]]) -> "grpc.RpcMethodHandler[bytes, Any]":
    async def handle(_: object, context: Context) -> None:
        try:
            await serve(context)
        except ServiceError as error:
            await abort(context, error)
        except grpc.aio.InternalError:
            raise asyncio.CancelledError from None  # The caller has gone.

    return grpc.stream_stream_rpc_method_handler(
        handle, response_serializer=lambda reply: reply.SerializeToString()
    )
