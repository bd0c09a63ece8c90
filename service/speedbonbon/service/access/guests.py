"""Identities for visitors. Nothing is stored: a renewal key is a token for another audience."""

import secrets
import unicodedata
from typing import NamedTuple

from speedbonbon.service.access.auth import Authenticator, issue_token
from speedbonbon.service.access.callers import Role
from speedbonbon.service.access.rate_limit import RateLimit, spend_of_each
from speedbonbon.service.base.addresses import site_of
from speedbonbon.service.base.clock import Instant
from speedbonbon.service.base.config import Settings
from speedbonbon.service.base.errors import InvalidArgument

MAX_NAME_CHARS = 20
_TOKEN_S = 24 * 3600
_RENEWAL_S = 365 * _TOKEN_S
_SITE_FACTOR = 10
_ALL_ADDRESSES_FACTOR = 100


class Guest(NamedTuple):
    player_id: str
    token: str
    expires_s: int
    renewal_key: str


class Guests:
    def __init__(self, settings: Settings, key: bytes) -> None:
        self._key = key
        self._audience = settings.audience
        self._renewal_audience = f"{settings.audience}/guest-renewal"
        self._renewals = Authenticator(
            audience=self._renewal_audience, issuer=None, local_key=key, jwks_file=None
        )
        most = settings.guests_per_hour
        self._by_address = RateLimit(
            most / 3600, most, f"An address may make {most} guests an hour."
        )
        most = settings.guests_per_hour * _SITE_FACTOR
        self._by_site = RateLimit(most / 3600, most, f"A network may make {most} guests an hour.")
        most = settings.guests_per_hour * _ALL_ADDRESSES_FACTOR
        self._overall = RateLimit(most / 3600, most, f"The server makes {most} guests an hour.")

    def create(self, name: str, address: str, now: Instant) -> Guest:
        name = unicodedata.normalize("NFC", name).strip()
        if not 0 < len(name) <= MAX_NAME_CHARS or not name.isprintable():
            message = f"A name has 1 to {MAX_NAME_CHARS} printable characters."
            raise InvalidArgument("BAD_NAME", message, limit=MAX_NAME_CHARS)
        buckets = [(self._by_address, address), (self._overall, "")]
        if site := site_of(address):
            buckets.append((self._by_site, site))
        spend_of_each(buckets, now.steady_ms)
        # The visitor does not choose the end, so no name gives anyone else's id.
        return self._guest(f"guest:{name}#{secrets.token_hex(8)}", now)

    def renew(self, renewal_key: str, now: Instant) -> Guest:
        caller = self._renewals.caller(f"Bearer {renewal_key}", now.wall_ms)
        return self._guest(caller.player_id, now)

    def _guest(self, player_id: str, now: Instant) -> Guest:
        now_s = now.wall_ms // 1000
        token = issue_token(
            self._key, player_id, [Role.PLAYER], audience=self._audience, expires_s=now_s + _TOKEN_S
        )
        renewal_key = issue_token(
            self._key, player_id, [], audience=self._renewal_audience, expires_s=now_s + _RENEWAL_S
        )
        return Guest(player_id, token, now_s + _TOKEN_S, renewal_key)
