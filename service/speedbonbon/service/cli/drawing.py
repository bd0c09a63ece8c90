"""Boards, chains and verdicts for a terminal. Colour only adds to what the letters say."""

import os
from collections.abc import Collection, Iterator, Sequence

import click

from speedbonbon.engine.board import COLUMNS, ROWS, Board, Cell
from speedbonbon.engine.chain import Chain
from speedbonbon.engine.pieces import Pair
from speedbonbon.replays.duels import DuelRejection
from speedbonbon.replays.verdict import Rejection, Result

_INKS = {"A": "red", "B": "green", "C": "yellow", "D": "blue", "E": "magenta"}
_FLOOR = "+" + "-" * (2 * COLUMNS + 1) + "+"
_PANELS_A_ROW = 4  # As many as fit in 80 columns.


def say(*lines: str) -> None:
    """Print lines, with colour only on a terminal and only without `NO_COLOR`."""
    click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def describe_verdict(verdict: Result | Rejection | DuelRejection) -> str:
    if not isinstance(verdict, Result):
        return f"{click.style('rejected', fg='red')}, {verdict.reason}. {verdict.message}"
    return (
        f"{click.style('valid', fg='green')}, score {verdict.score}, "
        f"{counted(verdict.pairs, 'pair')} in {verdict.play_ms / 1000:.1f} s, "
        f"longest chain {verdict.longest_chain}, {verdict.ending.replace('_', ' ')}"
    )


def describe_chain(chain: Chain) -> str:
    if not chain.steps:
        return "nothing pops"
    return f"{counted(len(chain.steps), 'step')}: {chain.working} = {chain.points}"


def describe_popping(ripened: int, chain: Chain) -> Iterator[str]:
    if ripened:
        yield f"{ripened} candy ripened"
    if chain.steps:
        yield describe_chain(chain)


def draw_board(board: Board, marked: Collection[Cell] = (), caption: str = "") -> list[str]:
    """Lines of one width, with a star after each marked cell."""
    lines = []
    for row, symbols in zip(reversed(range(ROWS)), board.rows(), strict=True):
        cells = (
            paint(symbol) + ("*" if (column, row) in marked else " ")
            for column, symbol in enumerate(symbols)
        )
        lines.append(f"| {''.join(cells)}|")
    numbers = " ".join(map(str, range(COLUMNS)))
    below = [numbers, caption] if caption else [numbers]
    return [*lines, _FLOOR, *(text.center(len(_FLOOR)) for text in below)]


def draw_steps(chain: Chain) -> list[list[str]]:
    """The board at each step, with what vanishes marked."""
    return [draw_board(step.board, step.vanishing, step.working) for step in chain.steps]


def draw_chain(chain: Chain, final: Board) -> Iterator[str]:
    last = draw_board(final, caption="after" if chain.steps else "")
    return side_by_side([*draw_steps(chain), last])


def side_by_side(panels: Sequence[Sequence[str]]) -> Iterator[str]:
    for first in range(0, len(panels), _PANELS_A_ROW):
        for lines in zip(*panels[first : first + _PANELS_A_ROW], strict=True):
            yield "   ".join(lines).rstrip()


def describe_pair(pair: Pair) -> str:
    return f"pivot {paint(pair.pivot.name)}, partner {paint(pair.partner.name)}"


def paint(symbol: str) -> str:
    ink = _INKS.get(symbol.upper())
    return click.style(symbol, fg=ink, bold=symbol.isupper()) if ink else symbol
