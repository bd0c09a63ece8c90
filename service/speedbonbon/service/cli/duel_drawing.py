"""Duels for a terminal: the two boards side by side, and the final table."""

from collections.abc import Iterator

import click

from speedbonbon.engine.duel import Duel, DuelTurn
from speedbonbon.engine.duel.seat import Seat
from speedbonbon.engine.ruleset import NEVER
from speedbonbon.replays.duels import Contestant, DuelRejection, DuelReplay, DuelResult
from speedbonbon.replays.duels.verdict import SetResult
from speedbonbon.replays.files.text import printable
from speedbonbon.replays.rejections import describe_placement
from speedbonbon.service.cli import drawing
from speedbonbon.service.cli.drawing import counted


def describe_table(replay: DuelReplay) -> str:
    rules = replay.house_rules
    ripening = "never ripens"
    if rules.ripening_pairs != NEVER:
        ripening = f"ripens after {rules.ripening_pairs}"
    return (
        f"duel, {replay.ruleset.id}, {counted(rules.sets_to_win, 'set')} to win, "
        f"{rules.colours} colours, candy {ripening}, {rules.heat} heat, stake {rules.stake}"
    )


def describe_verdict(replay: DuelReplay, verdict: DuelResult | DuelRejection) -> Iterator[str]:
    """A line, and for a valid match one more for each set and each seat."""
    if isinstance(verdict, DuelRejection):
        yield drawing.describe_verdict(verdict)
        return
    won, lost = (verdict.seats[seat].sets_won for seat in (verdict.winner, 1 - verdict.winner))
    yield f"{click.style('valid', fg='green')}, seat {verdict.winner} wins {won}:{lost}"
    for number, played in enumerate(verdict.sets, 1):
        yield f"  set {number}: {_describe_set(played)}"
    for seat, (contestant, result) in enumerate(zip(replay.seats, verdict.seats, strict=True)):
        line = f"  seat {seat}, {_name(contestant)}: longest chain {result.longest_chain}"
        yield f"{line}, ladder {result.ladder_points.working}" if result.ladder_points else line


def draw_turn(turn: DuelTurn) -> Iterator[str]:
    duel, seat = turn.duel, turn.duel.seats[turn.seat]
    yield (
        f"Set {len(duel.sets)}, seat {turn.seat}: pair {seat.pairs} "
        f"({drawing.describe_pair(turn.pair)}) locked at {seat.last_lock_ms} ms "
        f"in {describe_placement(*turn.placement)}"
    )
    yield from drawing.side_by_side(drawing.draw_steps(turn.chain))
    if news := "; ".join(_news(turn)):
        yield news
    yield from draw_boards(duel)


def draw_boards(duel: Duel) -> Iterator[str]:
    now_ms = duel.current.play_ms
    return drawing.side_by_side([_panel(*numbered, now_ms) for numbered in enumerate(duel.seats)])


def _panel(number: int, seat: Seat, now_ms: int) -> list[str]:
    board = drawing.draw_board(seat.board, caption=f"seat {number}")
    notes = (
        "topped out" if seat.ending else f"heat {seat.heat}",
        f"score {seat.score}",
        f"{seat.candy_arrived(now_ms)} arrived",
        f"{seat.candy_in_flight(now_ms)} in flight",
    )
    return [*board, *(note.center(len(board[-1])) for note in notes)]


def _news(turn: DuelTurn) -> Iterator[str]:
    yield from drawing.describe_popping(turn.ripened, turn.chain)
    if turn.chain.is_all_clear:
        yield "all clear"
    sent, cancelled, wiped, dropped = turn.candy
    for count, verb in (
        (cancelled, "cancelled"),
        (sent, "sent"),
        (wiped, "wiped"),
        (dropped, "fell"),
    ):
        if count:
            yield f"{count} candy {verb}"


def _describe_set(played: SetResult) -> str:
    first, second = played.seats
    outcome = "counts for nobody" if played.winner is None else f"seat {played.winner} wins"
    return (
        f"{outcome} after {played.play_ms / 1000:.1f} s; pairs {first.pairs}:{second.pairs}, "
        f"longest chain {len(first.chains)}:{len(second.chains)}, "
        f"candy sent {first.candy_sent}:{second.candy_sent}"
    )


def _name(contestant: Contestant) -> str:
    if contestant.computer:
        return f"the {contestant.computer} computer"
    return printable(contestant.player_id) or "a player"
