"""The verifier that this process uses: the kernel if it can, and otherwise the Python one.

`SPEEDBONBON_ENGINE` overrides the choice with one of the names that `IMPLEMENTATION` can have.
"""

import os
from typing import TYPE_CHECKING, Final

ENGINE_VARIABLE: Final = "SPEEDBONBON_ENGINE"

_PYTHON = "python"


def _choose(wanted: str) -> tuple[str, str | None]:
    if wanted == _PYTHON:
        return _PYTHON, f"{ENGINE_VARIABLE} asks for it"
    try:
        from speedbonbon.replays.kernel.verifier import PATHS, use_path
    except ImportError as error:
        return _PYTHON, f"the kernel was not built, or does not load: {error}"
    path_by_name = {f"kernel-{path}": path for path in PATHS}
    name = wanted or f"kernel-{PATHS[-1]}"
    if name not in path_by_name:
        choices = ", ".join([_PYTHON, *path_by_name])
        return _PYTHON, f"{ENGINE_VARIABLE} is {wanted!r}, but this machine runs only {choices}"
    use_path(path_by_name[name])
    return name, None


_choice = _choose(os.environ.get(ENGINE_VARIABLE, ""))

IMPLEMENTATION: Final = _choice[0]
"""`python`, `kernel-portable` or `kernel-avx2`."""

FALLBACK_CAUSE: Final = _choice[1]
"""Why the Python verifier runs, or None if the kernel does."""

# The kernel's interface is the one that both have, so callers are checked against it.
if TYPE_CHECKING or IMPLEMENTATION != _PYTHON:
    from speedbonbon.replays.kernel.verifier import Verifier, verify
else:
    from speedbonbon.replays.python_verifier import Verifier, verify

__all__ = ["ENGINE_VARIABLE", "FALLBACK_CAUSE", "IMPLEMENTATION", "Verifier", "verify"]
