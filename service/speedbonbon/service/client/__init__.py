"""A typed client of the service. The names below are the stable interface."""

from speedbonbon.service.client.calls import Client
from speedbonbon.service.client.connection import CallError
from speedbonbon.service.client.moderator import Moderator
from speedbonbon.service.client.table import Table
from speedbonbon.service.client.witnessed import WitnessedGame

__all__ = ["CallError", "Client", "Moderator", "Table", "WitnessedGame"]
