"""`GuestService`."""

from speedbonbon.service.access.callers import Caller
from speedbonbon.service.access.guests import Guest, Guests
from speedbonbon.service.api.messages import timestamp
from speedbonbon.service.api.methods import without_token
from speedbonbon.service.base.errors import FailedPrecondition
from speedbonbon.service.server.app import App
from speedbonbon.v1 import guest_pb2 as pb


class GuestService:
    descriptor = pb.DESCRIPTOR.services_by_name["GuestService"]

    def __init__(self, app: App) -> None:
        self._app = app
        self.methods = {
            "GetGuestSettings": without_token(self.get_guest_settings),
            "CreateGuest": without_token(self.create_guest),
            "RenewGuest": without_token(self.renew_guest),
        }

    async def get_guest_settings(self, _: Caller, __: object) -> pb.GuestSettings:
        return pb.GuestSettings(enabled=self._app.guests is not None)

    async def create_guest(self, address: Caller, request: pb.CreateGuestRequest) -> pb.Guest:
        now = self._app.clock.now()
        return _message(self._guests().create(request.name, address.player_id, now))

    async def renew_guest(self, _: Caller, request: pb.RenewGuestRequest) -> pb.Guest:
        return _message(self._guests().renew(request.renewal_key, self._app.clock.now()))

    def _guests(self) -> Guests:
        if self._app.guests is None:
            raise FailedPrecondition("GUESTS_OFF", "This server takes no guests.")
        return self._app.guests


def _message(guest: Guest) -> pb.Guest:
    return pb.Guest(
        player_id=guest.player_id,
        token=guest.token,
        expire_time=timestamp(guest.expires_s * 1000),
        renewal_key=guest.renewal_key,
    )
