"""One JSON object a line, on standard error. Nothing here is ever given a token or a seed."""

import logging
import sys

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


def configure_logs(level: str) -> None:
    common: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        # Plain tracebacks: the fuller kinds show local variables, and so tokens and seeds.
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*common, _render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.BytesLoggerFactory(sys.stderr.buffer),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=_ascii, foreign_pre_chain=common)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
