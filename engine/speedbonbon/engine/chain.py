"""Groups pop, candy melts, the rest falls, and again: a chain and its score."""

from dataclasses import dataclass

from speedbonbon.engine.board import Board, Cell, neighbours
from speedbonbon.engine.pieces import Candy, Colour
from speedbonbon.engine.ruleset import Ruleset


@dataclass(frozen=True, slots=True)
class Group:
    """Bonbons of one colour, joined horizontally or vertically."""

    colour: Colour
    cells: frozenset[Cell]

    @property
    def size(self) -> int:
        return len(self.cells)


@dataclass(frozen=True, slots=True)
class Step:
    """What pops and melts at once on `board`. The groups are sorted by colour, then by size."""

    board: Board
    groups: tuple[Group, ...]
    melted: frozenset[Cell]
    bonbon_points: int
    multiplier: int

    @property
    def popped(self) -> int:
        return sum(group.size for group in self.groups)

    @property
    def vanishing(self) -> frozenset[Cell]:
        return self.melted.union(*(group.cells for group in self.groups))

    @property
    def points(self) -> int:
        return self.popped * self.bonbon_points * self.multiplier

    @property
    def working(self) -> str:
        return f"{self.popped}×{self.bonbon_points}×{self.multiplier}"


@dataclass(frozen=True, slots=True)
class Chain:
    """The steps, of which there may be none, and the board that they leave."""

    steps: tuple[Step, ...]
    board: Board

    @property
    def points(self) -> int:
        return sum(step.points for step in self.steps)

    @property
    def popped(self) -> int:
        return sum(step.popped for step in self.steps)

    @property
    def melted(self) -> int:
        return sum(len(step.melted) for step in self.steps)

    @property
    def is_all_clear(self) -> bool:
        return bool(self.steps) and self.board.piece_count == 0

    @property
    def working(self) -> str:
        """The score as the game explains it, such as `4×10×1 + 4×10×6`."""
        return " + ".join(step.working for step in self.steps)


def resolve(board: Board, ruleset: Ruleset) -> Chain:
    """Pop and let fall until the board is still."""
    steps: list[Step] = []
    # Every step takes pieces away, so the board's size bounds this loop.
    while groups := _popping_groups(board, ruleset):
        step = Step(
            board=board,
            groups=groups,
            melted=_candy_touching(board, groups),
            bonbon_points=ruleset.bonbon_points,
            multiplier=_multiplier(len(steps) + 1, groups, ruleset),
        )
        steps.append(step)
        board = board.without(step.vanishing)
    return Chain(tuple(steps), board)


def joined_cells(board: Board, start: Cell) -> frozenset[Cell]:
    """The cells of the group to which the bonbon at `start` belongs."""
    colour = board.at(start)
    if not isinstance(colour, Colour):
        return frozenset()
    cells, unexplored = {start}, [start]
    while unexplored:
        for cell in neighbours(unexplored.pop()):
            if cell not in cells and board.at(cell) is colour:
                cells.add(cell)
                unexplored.append(cell)
    return frozenset(cells)


def _popping_groups(board: Board, ruleset: Ruleset) -> tuple[Group, ...]:
    groups = []
    seen: set[Cell] = set()
    for cell, piece in board.pieces():
        if isinstance(piece, Colour) and cell not in seen:
            cells = joined_cells(board, cell)
            seen |= cells
            if len(cells) >= ruleset.pop_size:
                groups.append(Group(piece, cells))
    return tuple(sorted(groups, key=lambda group: (group.colour, group.size)))


def _candy_touching(board: Board, groups: tuple[Group, ...]) -> frozenset[Cell]:
    around = (near for group in groups for cell in group.cells for near in neighbours(cell))
    return frozenset(cell for cell in around if isinstance(board.at(cell), Candy))


def _multiplier(step_number: int, groups: tuple[Group, ...], ruleset: Ruleset) -> int:
    chain_bonus = ruleset.chain_bonus_factor * (step_number**2 - 1)
    group_bonus = sum(
        min(group.size - ruleset.pop_size, ruleset.group_bonus_limit) for group in groups
    )
    colour_bonus = ruleset.colour_bonus * (len({group.colour for group in groups}) - 1)
    return max(1, chain_bonus + group_bonus + colour_bonus)
