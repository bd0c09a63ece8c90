"""The flags by which a command finds the service's settings."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from speedbonbon.service.base.config import KEYS, load_settings
from speedbonbon.service.base.errors import ServiceError, StartupError


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Pass `settings` to the command. An option that is named like a setting sets it."""

    @click.option("--data", metavar="DIR", help="The data folder.  [default: data]")
    @click.option(
        "--config",
        type=click.Path(path_type=Path),
        envvar="SPEEDBONBON_CONFIG",
        help="A TOML file of settings.",
    )
    @click.option("--set", "pairs", metavar="KEY=VALUE", multiple=True, help="Any one setting.")
    @functools.wraps(command)
    def wrapper(config: Path | None, pairs: tuple[str, ...], **options: Any) -> None:
        flags = {}
        for pair in pairs:
            key, equals, value = pair.partition("=")
            if not equals:
                raise click.BadParameter(f"{pair!r} is not KEY=VALUE", param_hint="--set")
            flags[key.strip()] = value.strip()
        for key in KEYS.keys() & options.keys():
            if (value := options.pop(key)) is not None:
                flags[key] = value
        try:
            command(settings=load_settings(config, os.environ, flags), **options)
        except (StartupError, ServiceError) as error:
            raise click.ClickException(str(error)) from error

    return wrapper
