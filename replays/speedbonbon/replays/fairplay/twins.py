"""Arithmetic that every submit pays for has a faster twin, of the same name, in the kernel."""

import functools
import importlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from speedbonbon.replays.verifier import FALLBACK_CAUSE

_KERNEL = "speedbonbon.replays.kernel.pace"
_F = TypeVar("_F", bound=Callable[..., Any])


def quickest(function: _F) -> _F:
    return cast(_F, _twins().get(function.__name__, function))


@functools.cache
def _twins() -> dict[str, Any]:
    # Not at import, because the kernel reads its constants from the signals.
    try:
        return {} if FALLBACK_CAUSE else vars(importlib.import_module(_KERNEL))
    except ImportError:
        return {}
