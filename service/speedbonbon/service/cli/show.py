"""`speedbonbon show`: a replay in the terminal, pair by pair."""

from collections.abc import Iterator
from pathlib import Path

import click

from speedbonbon.engine.duel import Duel, DuelTurn
from speedbonbon.engine.game import Game, Turn
from speedbonbon.replays.duels import DuelRejection, DuelReplay, verify_duel
from speedbonbon.replays.files.replays import Replay, read_replays
from speedbonbon.replays.files.rulesets import load_rulesets
from speedbonbon.replays.files.text import InputError, name_of, printable
from speedbonbon.replays.python_verifier import Verifier
from speedbonbon.replays.rejections import describe_placement
from speedbonbon.replays.verdict import Rejection
from speedbonbon.service.cli import drawing, duel_drawing
from speedbonbon.service.cli.drawing import counted, say
from speedbonbon.service.cli.reading import INPUT_FILE, Errors, ruleset_option


@click.command("show")
@click.argument("file", type=INPUT_FILE)
@click.option("--id", "replay_id", metavar="ID", help="Show the replay with this id.")
@click.option(
    "--replay",
    "number",
    type=click.IntRange(min=1),
    metavar="N",
    help="Show the Nth readable replay (of those with --id) instead of the first.",
)
@click.option("--pair", type=click.IntRange(min=1), metavar="N", help="Draw only the Nth pair.")
@click.option(
    "--set",
    "set_number",
    type=click.IntRange(min=1),
    metavar="N",
    help="Draw only a duel's Nth set.",
)
@ruleset_option
def command(
    file: Path,
    replay_id: str | None,
    number: int | None,
    pair: int | None,
    set_number: int | None,
    ruleset_files: tuple[Path, ...],
) -> None:
    """Draw a replay pair by pair, and a duel with its two boards side by side.

    A rejected replay ends with the board at the pair that failed. - is standard input.
    """
    errors = Errors()
    replay, count = None, 0
    for _, each in errors.skip(read_replays(file, load_rulesets(ruleset_files))):
        if replay_id in (None, str(each.id)):
            count += 1
            replay = each if count == (number or 1) else replay
    if not count:
        if replay_id is None:
            errors.exit_if_any()
        raise InputError(f"{name_of(file)}: no replay has the id {replay_id!r}")
    if number is None and count > 1:
        click.echo(f"Showing the first of {count}: choose with --id or --replay.", err=True)
    if replay is None:
        raise InputError(f"{name_of(file)}: there is no replay {number}, only {count}")
    label = "Replay" if replay.id is None else printable(str(replay.id))
    if isinstance(replay, DuelReplay):
        _show_duel(replay, label, set_number, pair)
    elif set_number:
        raise InputError(f"--set is for duels, and this is a solo run in the mode {replay.mode}")
    else:
        _show(replay, label, pair)
    errors.exit_if_any()


def _show_duel(replay: DuelReplay, label: str, only_set: int | None, only_pair: int | None) -> None:
    duel, drawn = Duel(replay.ruleset, replay.house_rules), False

    def is_wanted(set_number: int, pair: int) -> bool:
        return only_set in (None, set_number) and only_pair in (None, pair)

    def draw(turn: DuelTurn) -> None:
        nonlocal duel, drawn
        duel = turn.duel
        if is_wanted(len(duel.sets), duel.seats[turn.seat].pairs):
            say(*duel_drawing.draw_turn(turn), "")
            drawn = True

    say(f"{label}: {duel_drawing.describe_table(replay)}", "")
    verdict = verify_duel(replay, on_turn=draw)
    if isinstance(verdict, DuelRejection) and verdict.pair and is_wanted(verdict.set, verdict.pair):
        if len(duel.sets) < verdict.set:
            duel = duel.start_set(replay.sets[verdict.set - 1].seed)
        place = f"Set {verdict.set}, seat {verdict.seat}: pair {verdict.pair}"
        say(f"{place} failed on these boards", *duel_drawing.draw_boards(duel), "")
        drawn = True
    say(f"{label}: " + "\n".join(duel_drawing.describe_verdict(replay, verdict)))
    if not drawn and (only_set or only_pair):
        wanted = [f"pair {only_pair}"] * bool(only_pair) + [f"set {only_set}"] * bool(only_set)
        raise InputError(f"the replay has no {' in '.join(wanted)}")


def _show(replay: Replay, label: str, only_pair: int | None) -> None:
    def draw(turn: Turn) -> None:
        if only_pair in (None, turn.game.pairs):
            say(*_draw_turn(turn), "")

    say(f"{label}: {replay.mode}, {replay.ruleset.id}", "")
    verifier = Verifier(replay.ruleset, replay.mode, replay.seed)
    verifier.feed(replay.log, on_turn=draw)
    verdict = verifier.finish(replay.claimed_score)

    last_pair = verifier.game.pairs
    if isinstance(verdict, Rejection) and verdict.pair is not None:
        last_pair = verdict.pair
        if only_pair in (None, last_pair):
            say(*_draw_failure(verifier.game), "")
    say(f"{label}: {drawing.describe_verdict(verdict)}")
    if only_pair is not None and only_pair > last_pair:
        raise InputError(f"there is no pair {only_pair}: the replay stops after {last_pair}")


def _draw_turn(turn: Turn) -> Iterator[str]:
    game = turn.game
    yield (
        f"Pair {game.pairs} ({drawing.describe_pair(turn.pair)}) locked at {game.last_lock_ms} ms "
        f"in {describe_placement(*turn.placement)}"
    )
    yield from drawing.draw_chain(turn.chain, game.board)
    yield "; ".join(_news(turn))


def _news(turn: Turn) -> Iterator[str]:
    yield from drawing.describe_popping(turn.ripened, turn.chain)
    if turn.chain.is_all_clear:
        yield f"all clear: {counted(turn.game.ruleset.all_clear_points, 'point')}"
    if turn.candy_dropped:
        yield f"{turn.candy_dropped} candy fell"
    if turn.game.pending_candy:
        yield f"{turn.game.pending_candy} candy pending"
    yield f"score {turn.game.score}"


def _draw_failure(game: Game) -> Iterator[str]:
    yield f"Pair {game.pairs + 1} ({drawing.describe_pair(game.pair())}) failed on this board"
    yield from map(str.rstrip, drawing.draw_board(game.board))
