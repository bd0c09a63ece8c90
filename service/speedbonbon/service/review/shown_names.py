"""Whom a moderator means. A leaderboard shows `guest:Rowdy#a715…` as `Rowdy#a715`."""

import re
import unicodedata

from speedbonbon.service.access.callers import TAG_DIGITS, guest_of
from speedbonbon.service.access.names import visible_part
from speedbonbon.service.base.errors import FailedPrecondition, NotFound, quoted
from speedbonbon.service.ledger.port import Lookups

_SHOWN = re.compile(rf"(.*)#([0-9a-fA-F]{{4}}|[0-9a-fA-F]{{{TAG_DIGITS}}})\s*", re.DOTALL)
_MOST_NAMED = 5


class ShownNames:
    def __init__(self, find: Lookups, *, takes_guests: bool) -> None:
        self._find = find
        self._takes_guests = takes_guests

    async def player_id(self, text: str) -> str:
        """The id of the guest who is shown as `text`. Any other text is an id already."""
        shown = _SHOWN.fullmatch(text)
        if not shown or await self._has_played(text):
            return text
        name, tag = shown[1], shown[2].lower()
        tagged = await self._guests_with(tag)
        if len(tag) == TAG_DIGITS:  # It is unique, so it serves for a name that cannot be typed.
            return next(iter(tagged), text)
        found = [
            player_id
            for player_id, known in tagged.items()
            if _as_seen(name) in (_as_seen(known), _as_seen(f"guest:{known}"))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            message = f"Several guests are shown as {quoted(text)}. Give one id: {_listed(found)}"
            raise FailedPrecondition("NAME_AMBIGUOUS", message)
        # Only now: a ban may once have been put on the shown name itself, and have missed.
        if not self._takes_guests or await self._find.decisions(text, before=None, limit=1):
            return text
        message = f"No guest is shown as {quoted(text)}, and nobody with that id has played."
        hint = f" Guests with that tag: {_listed(list(tagged))}" if tagged else ""
        raise NotFound("NAME_NOT_FOUND", message + hint)

    async def _has_played(self, player_id: str) -> bool:
        return bool(
            await self._find.runs_of(player_id, judged_only=False, before=None, limit=1)
            or await self._find.duels_of(player_id, before=None, limit=1)
        )

    async def _guests_with(self, tag: str) -> dict[str, str]:
        """The names, by id, of the guests whose tag begins like this."""
        return {
            player_id: guest.name
            for player_id in sorted(await self._find.players_named(f"#{tag}"))
            if (guest := guest_of(player_id)) and guest.tag.startswith(tag)
        }


def _as_seen(name: str) -> str:
    return visible_part(unicodedata.normalize("NFKC", name)).casefold()


def _listed(player_ids: list[str]) -> str:
    """Only a few, because an error travels in a header."""
    more = len(player_ids) - _MOST_NAMED
    return ", ".join(player_ids[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
