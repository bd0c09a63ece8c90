"""A player's part in a match, as the archive has it."""

import msgspec

from speedbonbon.engine.ruleset import Ruleset
from speedbonbon.replays.archive.columns import ArchivedDuel, DuelRow, SetRow
from speedbonbon.replays.duels import DuelReplay, SetLogs
from speedbonbon.replays.duels.verdict import SetResult
from speedbonbon.replays.files.replays import replay_line
from speedbonbon.service.base.clock import utc_time
from speedbonbon.service.boards.standings import Standing
from speedbonbon.service.ledger.facts import DuelPart


def archived_duel(
    seq: int, part: DuelPart, standing: Standing, ruleset: Ruleset, sets: tuple[SetLogs, ...]
) -> ArchivedDuel:
    row = DuelRow(
        verdict_seq=seq,
        run_id=part.run_id,
        duel_id=part.duel_id,
        player_id=part.player_id,
        seat=part.seat,
        computer=part.against,
        day=part.day,
        ruleset=part.ruleset,
        judged_at=utc_time(part.judged_ms),
        client_version=part.client_version,
        engine_version=part.engine_version,
        **msgspec.structs.asdict(part.house_rules),
        standing=standing,
        status=part.status,
        replay=_nameless_line(part, ruleset, sets) if sets else None,
    )
    if rejection := part.duel_rejection:
        row.reason, row.rejected_set = rejection.reason, rejection.set
        row.rejected_seat, row.rejected_pair = rejection.seat, rejection.pair
    if (result := part.duel_result) is None:
        return ArchivedDuel(row, [])
    own = result.seats[part.seat]
    row.won, row.longest_chain = result.winner == part.seat, own.longest_chain
    row.sets_won, row.sets_lost = own.sets_won, result.seats[1 - part.seat].sets_won
    if points := own.ladder_points:
        row.ladder_points, row.working = points.total, points.working
    return ArchivedDuel(row, [_set_row(row, *numbered) for numbered in enumerate(result.sets, 1)])


def _nameless_line(part: DuelPart, ruleset: Ruleset, sets: tuple[SetLogs, ...]) -> str:
    """It names no player, so that erasing the other one leaves this row as it is."""
    seats = part.seats()
    replay = DuelReplay(ruleset, part.house_rules, seats, sets, part.claimed_winner, part.duel_id)
    return replay_line(replay)


def _set_row(duel: DuelRow, number: int, played: SetResult) -> SetRow:
    side = played.seats[duel.seat]
    return SetRow(
        verdict_seq=duel.verdict_seq,
        run_id=duel.run_id,
        duel_id=duel.duel_id,
        day=duel.day,
        set_number=number,
        won=None if played.winner is None else played.winner == duel.seat,
        play_ms=played.play_ms,
        longest_chain=len(side.chains),
        **{name: value for name, value in msgspec.structs.asdict(side).items() if name != "board"},
    )
