"""Rulesets from an operator's TOML files."""

import difflib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from speedbonbon.engine.ruleset import CLASSIC_1, NEVER, Ruleset
from speedbonbon.replays.files.fields import is_never
from speedbonbon.replays.files.text import InputError, name_of, printable, read_toml


def load_rulesets(paths: Iterable[Path]) -> dict[str, Ruleset]:
    """`classic-1` and the ruleset of each file, by id."""
    rulesets = {CLASSIC_1.id: CLASSIC_1}
    origins = {CLASSIC_1.id: "the built-in ruleset"}
    for path in paths:
        ruleset = read_ruleset(path)
        if ruleset.id in rulesets:
            raise InputError(
                f"{name_of(path)}: the id {ruleset.id!r} already belongs to {origins[ruleset.id]}"
            )
        rulesets[ruleset.id] = ruleset
        origins[ruleset.id] = name_of(path)
    return rulesets


def read_ruleset(path: Path) -> Ruleset:
    """Read one file. What it leaves out is as in `classic-1`."""
    fields = read_toml(path)
    for key in fields:
        if key not in Ruleset.__struct_fields__:
            similar = difflib.get_close_matches(key.lower(), Ruleset.__struct_fields__, n=1)
            hint = f"; did you mean {similar[0]!r}?" if similar else ""
            raise InputError(f"{name_of(path)}: unknown key {key!r}{hint}")
    if is_never(fields.get("ripening_pairs")):
        fields["ripening_pairs"] = NEVER
    try:
        return msgspec.convert(fields, Ruleset, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{name_of(path)}: {printable(str(error))}") from error
