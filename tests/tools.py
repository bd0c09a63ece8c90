"""Tools that a developer may lack, but CI must have."""

import os
import shutil

import pytest

# Debian puts HAProxy and PgBouncer where only root looks.
os.environ["PATH"] += f"{os.pathsep}/usr/sbin"


def require(is_there: bool, what: str) -> None:
    if is_there:
        return
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def require_programs(*names: str) -> None:
    require(all(map(shutil.which, names)), " and ".join(names))
