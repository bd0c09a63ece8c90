"""How an RPC is declared."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message

from speedbonbon.service.callers import Caller, Role

Handler = Callable[[Caller, Any], Awaitable[Message]]

ANY_ROLE = frozenset(Role)


class Method(NamedTuple):
    handler: Handler
    roles: frozenset[Role]
    """A caller needs one of these."""


def for_roles(handler: Handler, *roles: Role) -> Method:
    return Method(handler, frozenset(roles))


def for_anyone(handler: Handler) -> Method:
    return Method(handler, ANY_ROLE)
