"""`speedbonbon serve`."""

import os

import click

# gRPC's own log lines are not JSON. It reads this when it is imported.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")

import uvloop

from speedbonbon.service.base.config import Settings
from speedbonbon.service.base.json_logging import configure_logs
from speedbonbon.service.cli.options import with_settings
from speedbonbon.service.server.lifecycle import serve


@click.command("serve")
@click.option("--grpc", metavar="HOST:PORT", help="For clients.  [default: 127.0.0.1:50051]")
@click.option("--http", metavar="HOST:PORT", help="For browsers.  [default: 127.0.0.1:8080]")
@click.option(
    "--guests", flag_value="true", default=None, help="Let visitors pick a name and play."
)
@click.option(
    "--admin", metavar="HOST:PORT", help="For metrics and probes.  [default: 127.0.0.1:9464]"
)
@click.option("--ledger", metavar="URL", help="Be a replica of the ledger in this PostgreSQL.")
@click.option("--rebuild", is_flag=True, help="First build boards and statistics afresh.")
@click.option(
    "--compact", is_flag=True, help="First write the database afresh, without deleted data."
)
@click.option(
    "--accept-loss", is_flag=True, help="Start although facts or a secret have been lost."
)
@with_settings
def command(settings: Settings, rebuild: bool, compact: bool, accept_loss: bool) -> None:
    """Run the service until SIGTERM or Ctrl-C."""
    configure_logs(settings.log_level)
    uvloop.run(serve(settings, rebuild=rebuild, compact=compact, accept_loss=accept_loss))
