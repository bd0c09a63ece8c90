"""Bearer tokens: JWTs signed by the game's keys, or by the key in the data folder."""

import json
import math
from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import jwt
import structlog

from speedbonbon.replays.files.text import InputError, read_text
from speedbonbon.service.access.callers import Caller, Role, check_player_id
from speedbonbon.service.base.errors import InvalidArgument, StartupError, Unauthenticated, quoted

_LOCAL_ALGORITHM = "HS256"
_LEEWAY_S = 60  # The game's clock is not ours.
_CACHED_TOKENS = 100_000
_MAX_TOKEN_CHARS = 4096
_DECODING: Any = {
    "require": ["sub", "aud", "exp"],
    # Times are checked on every call, against the service's clock, and not just on the first.
    "verify_exp": False,
    "verify_nbf": False,
    "verify_iat": False,
}

log = structlog.get_logger()


def issue_token(
    key: bytes, player_id: str, roles: Iterable[Role], *, audience: str, expires_s: int
) -> str:
    claims = {"sub": check_player_id(player_id), "roles": list(roles), "aud": audience}
    return jwt.encode(claims | {"exp": expires_s}, key, _LOCAL_ALGORITHM)


class _Grant(NamedTuple):
    caller: Caller
    from_s: float
    until_s: float


class Authenticator:
    def __init__(
        self, *, audience: str, issuer: str | None, local_key: bytes | None, jwks_file: Path | None
    ) -> None:
        self._audience = audience
        self._issuer = issuer
        self._local_key = local_key
        self._jwks_file = jwks_file
        self._jwks_text = ""
        self._public_keys: dict[str, jwt.PyJWK] = {}
        self._grants: OrderedDict[str, _Grant] = OrderedDict()
        self._load_keys()

    async def follow_key_file(self) -> None:
        try:
            self._load_keys()
        except StartupError as error:
            log.error("keys not reloaded", cause=str(error))

    def _load_keys(self) -> None:
        """Take up a changed key file. A bad one raises once, and the old keys stay."""
        if self._jwks_file is None:
            return
        try:
            text = read_text(self._jwks_file)
            if self._public_keys and text == self._jwks_text:
                return
            self._jwks_text = text
            self._public_keys = _public_keys(text)
        except (InputError, ValueError, jwt.PyJWTError) as error:
            raise StartupError(f"Cannot use the keys in {self._jwks_file}: {error}") from error
        self._grants.clear()

    def caller(self, authorization: str | None, now_ms: int) -> Caller:
        if not authorization:
            raise Unauthenticated("TOKEN_MISSING", "Send the header `authorization: Bearer TOKEN`.")
        grant = self._grants.get(authorization)
        if grant is None:
            grant = self._grants[authorization] = self._verify(authorization)
            if len(self._grants) > _CACHED_TOKENS:
                self._grants.popitem(last=False)
        if now_ms >= grant.until_s * 1000:
            raise Unauthenticated("TOKEN_EXPIRED", "The token has expired. Get a new one.")
        if now_ms < (grant.from_s - _LEEWAY_S) * 1000:
            raise _invalid("it is not valid yet")
        return grant.caller

    def _verify(self, authorization: str) -> _Grant:
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise _invalid("the header must start with `Bearer `")
        if len(token) > _MAX_TOKEN_CHARS:
            raise _invalid(f"it is longer than {_MAX_TOKEN_CHARS} characters")
        try:
            claims = self._claims(token.strip())
            player_id = check_player_id(claims["sub"])
        except jwt.InvalidSignatureError:
            raise _invalid("it was signed with another key") from None
        except jwt.DecodeError:
            raise _invalid("what follows `Bearer ` is not a JWT") from None
        except (jwt.PyJWTError, InvalidArgument) as error:
            raise _invalid(str(error)[:200].rstrip(".")) from None
        roles, from_s, until_s = claims.get("roles", []), claims.get("nbf", 0), claims["exp"]
        if not isinstance(roles, list):
            raise _invalid("`roles` must be a list")
        if not all(
            type(s) is int or (type(s) is float and math.isfinite(s)) for s in (from_s, until_s)
        ):
            raise _invalid("`exp` and `nbf` must be numbers")
        # The game's tokens may carry roles that mean nothing here.
        known = frozenset(role for role in Role if role in roles)
        return _Grant(Caller(player_id, known), from_s, until_s)

    def _claims(self, token: str) -> dict[str, Any]:
        # The key decides the algorithm; the token only names the key.
        kid = jwt.get_unverified_header(token).get("kid")
        if kid is None:
            if self._local_key is None:
                raise _invalid("it has no `kid`, and this server takes no local tokens")
            return jwt.decode(
                token, self._local_key, [_LOCAL_ALGORITHM], _DECODING, audience=self._audience
            )
        key = self._public_keys.get(kid)
        if key is None:
            raise _invalid(f"the key {quoted(kid)} is unknown")
        return jwt.decode(
            token,
            key,
            [key.algorithm_name],
            _DECODING,
            audience=self._audience,
            issuer=self._issuer,
        )


def _public_keys(text: str) -> dict[str, jwt.PyJWK]:
    document = json.loads(text)
    if not isinstance(document, dict):
        raise ValueError('it must be a JSON Web Key Set, {"keys": [...]}')
    keys = {}
    for key in jwt.PyJWKSet.from_dict(document).keys:
        if not key.key_id or key.key_type == "oct" or hasattr(key.key, "public_key"):
            raise ValueError("each key must be a public key with a `kid`")
        keys[key.key_id] = key
    return keys


def _invalid(cause: str) -> Unauthenticated:
    return Unauthenticated("TOKEN_INVALID", f"The token is not accepted: {cause}.")
