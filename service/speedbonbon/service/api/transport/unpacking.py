"""Turns gzip and JSON into a binary request, once the gateway has admitted the call."""

import asyncio
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from google.protobuf import json_format
from google.protobuf.message import Message

from speedbonbon.service.api.gateway import Owe, Packed
from speedbonbon.service.api.intake import SMALL_BYTES, Arrival, Intake
from speedbonbon.service.base.errors import InvalidArgument, too_large
from speedbonbon.service.base.metrics import Metrics

_MOST_JSON_VALUES = 32_768
_BYTES_PER_JSON_VALUE = 256  # A value takes as long to parse as a text of this size.
_GZIP = 16 + zlib.MAX_WBITS


class Body(NamedTuple):
    data: bytes
    is_gzip: bool
    is_json: bool


class Unpacker:
    def __init__(self, metrics: Metrics) -> None:
        # With one job of each player at a time, players take turns on the thread.
        self._intake = Intake("requests to unpack", metrics, mib=128, seconds=300, at_once=1)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="unpacking")

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def packed(
        self,
        body: Body,
        request_type: type[Message],
        most_bytes: int,
        player_id: str,
        visitor: Callable[[], str],
    ) -> Packed:
        # Gzip ends with its unpacked size. It is charged for that, and held to it.
        stated = min(int.from_bytes(body.data[-4:], "little"), most_bytes) if body.is_gzip else 0
        size = max(len(body.data), stated)

        async def run(work: Callable[[bytes], bytes], data: bytes, effort: int) -> bytes:
            if effort <= SMALL_BYTES:
                return work(data)
            return await self._intake.receive(player_id, visitor, partial(self._run, work, data))

        async def unpack(owe: Owe) -> bytes:
            data = body.data
            if body.is_gzip:
                data = await run(partial(_from_gzip, stated, most_bytes), data, size)
            if body.is_json:
                effort = _count_values(data) * _BYTES_PER_JSON_VALUE
                owe(effort)
                data = await run(partial(_from_json, request_type), data, size + effort)
            return data

        return Packed(size, unpack)

    async def _run(self, work: Callable[[bytes], bytes], data: bytes, arrival: Arrival) -> bytes:
        self._intake.hold(arrival, len(data))
        if turn := self._intake.join(arrival, arrival.player_id):
            await turn.wait()
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, data)


def _from_gzip(stated: int, most_bytes: int, data: bytes) -> bytes:
    stream = zlib.decompressobj(_GZIP)
    try:
        unpacked = stream.decompress(data, stated + 1)
    except zlib.error as error:
        raise InvalidArgument("BAD_REQUEST", f"The request is not valid gzip: {error}") from None
    if len(unpacked) > most_bytes:
        raise too_large(most_bytes)
    if not stream.eof or stream.unused_data:
        raise InvalidArgument("BAD_REQUEST", "The request is not exactly one whole gzip stream.")
    return unpacked


def _count_values(data: bytes) -> int:
    """Never too few. Marks within a text count too, because telling them apart is parsing."""
    count = sum(map(data.count, b",[{"))
    if count > _MOST_JSON_VALUES:
        message = f"A request in JSON may have at most {_MOST_JSON_VALUES} of `,`, `[` and `{{`."
        raise InvalidArgument("BAD_REQUEST", message, limit=_MOST_JSON_VALUES)
    return count


def _from_json(request_type: type[Message], data: bytes) -> bytes:
    request = request_type()
    try:
        # As in binary, a field that only a later release knows is passed over.
        return json_format.Parse(data, request, ignore_unknown_fields=True).SerializeToString()
    except (json_format.ParseError, ValueError, RecursionError) as error:
        message = f"The request is not valid JSON for this call: {str(error)[:200]}"
        raise InvalidArgument("BAD_REQUEST", message) from None
