"""What all replicas of a ledger must have in common."""

import hmac
import json
from collections.abc import Mapping

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.service.base.errors import StartupError
from speedbonbon.service.ledger.facts import RulesetUsed
from speedbonbon.service.ledger.first_uses import FirstUses, definition_of
from speedbonbon.service.store.postgres.link import agree
from speedbonbon.service.store.postgres.session import Connection

_WORDS = {
    "daily_secret": (
        "has another daily secret than the ledger. Set `secrets` to a folder with the first "
        "server's daily.secret and token.key"
    ),
    "time_zone": "has another `time_zone` than the ledger",
}


async def check_agreement(
    connection: Connection, daily_secret: bytes, time_zone: str, rulesets: Mapping[str, Ruleset]
) -> None:
    """Within a transaction, so that a replica which is refused has proposed nothing."""
    ours = {
        "daily_secret": hmac.digest(daily_secret, b"fingerprint", "sha256").hex(),
        "time_zone": time_zone,
    }
    definitions = {
        f"ruleset/{name}": json.dumps(definition_of(ruleset)) for name, ruleset in rulesets.items()
    }
    agreed = await agree(connection, ours | definitions)
    for key, value in ours.items():
        if agreed[key] != value:
            raise StartupError(f"This replica {_WORDS[key]}.")
    # Also those that no run has used yet, or two replicas could give one id two meanings.
    first_uses = FirstUses()
    for name in rulesets:
        first_uses.add(RulesetUsed(name, json.loads(agreed[f"ruleset/{name}"])))
    first_uses.check_rulesets(rulesets)
