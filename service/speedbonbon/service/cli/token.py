"""`speedbonbon token`."""

import time

import click

from speedbonbon.service.access.auth import issue_token
from speedbonbon.service.access.callers import Role, check_player_id
from speedbonbon.service.base.config import Settings
from speedbonbon.service.base.secret_files import TOKEN_KEY, load_secret
from speedbonbon.service.cli.options import with_settings
from speedbonbon.service.store.last_seen import read_last_seen


@click.command("token")
@click.option("--player", metavar="ID", multiple=True, required=True, help="Whose token it is.")
@click.argument("more_players", metavar="[ID]...", nargs=-1)
@click.option(
    "--role",
    "roles",
    type=click.Choice(Role, case_sensitive=False),
    multiple=True,
    help="May be repeated.  [default: player]",
)
@click.option(
    "--hours",
    type=click.IntRange(1, 24 * 3650),
    default=24,
    show_default=True,
    help="How long it is valid.",
)
@with_settings
def command(
    settings: Settings,
    player: tuple[str, ...],
    more_players: tuple[str, ...],
    roles: tuple[Role, ...],
    hours: int,
) -> None:
    """Print a token for each player, signed with the server's own key."""
    players = [check_player_id(player_id) for player_id in player + more_players]
    key_file = settings.secrets_folder / TOKEN_KEY
    if not key_file.exists():
        if TOKEN_KEY in read_last_seen(settings.data).secrets and any(
            settings.data.glob("*.duckdb")
        ):
            raise click.ClickException(
                f"{key_file} is missing, but the server has been used with it. Put it back, or "
                "have the server make a new one with `serve --accept-loss`."
            )
        click.echo(f"Made {key_file}; a server on that folder accepts these tokens.", err=True)
    key, expires_s = load_secret(key_file), int(time.time()) + hours * 3600
    for player_id in players:
        click.echo(
            issue_token(
                key,
                player_id,
                roles or [Role.PLAYER],
                audience=settings.audience,
                expires_s=expires_s,
            )
        )
