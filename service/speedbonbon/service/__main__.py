"""`python -m speedbonbon.service` is the `speedbonbon` command."""

from speedbonbon.service.cli.main import main

main(prog_name="speedbonbon")
