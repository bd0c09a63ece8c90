"""One JSON object a line, on standard error. Nothing here is ever given a token or a seed."""

import asyncio
import atexit
import contextlib
import logging
import sys
from collections import deque

import msgspec
import structlog
from structlog.typing import EventDict

_encode = msgspec.json.Encoder(enc_hook=str).encode


def _render(_logger: object, _method: str, event: EventDict) -> bytes:
    line = _encode(event)
    if line.isascii() and b"\x7f" not in line:
        return line
    # A player id may hold characters that steer a terminal or break a line.
    return str(_ascii(None, "", msgspec.json.decode(line))).encode()


_ascii = structlog.processors.JSONRenderer(ensure_ascii=True, separators=(",", ":"))


class _Lines:
    """Writes the lines of one turn of the event loop together: a group commit has many."""

    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        atexit.register(self._flush)

    def _add(self, line: bytes) -> None:
        self._waiting.append(line + b"\n")
        try:
            asyncio.get_running_loop().call_soon(self._flush)
        except RuntimeError:
            self._flush()

    debug = info = warning = error = critical = _add

    def _flush(self) -> None:
        if not self._waiting:
            return
        # A log that cannot be written, on a full disk say, must not stop the service.
        with contextlib.suppress(OSError, IndexError):
            lines = [self._waiting.popleft() for _ in range(len(self._waiting))]
            sys.stderr.buffer.write(b"".join(lines))
            sys.stderr.buffer.flush()


def configure_logs(level: str) -> None:
    common: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        # Plain tracebacks: the fuller kinds show local variables, and so tokens and seeds.
        structlog.processors.format_exc_info,
    ]
    lines = _Lines()
    structlog.configure(
        processors=[*common, _render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: lines,
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=_ascii, foreign_pre_chain=common)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
