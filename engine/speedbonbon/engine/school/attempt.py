"""One try at a lesson, pair by pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from speedbonbon.engine.game import Foul, Game, IllegalLock, Turn
from speedbonbon.engine.pieces import Placement
from speedbonbon.engine.school.goal import Goal
from speedbonbon.engine.school.lesson import Lesson


class State(StrEnum):
    IN_PLAY = "in_play"
    SOLVED = "solved"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Attempt:
    """Time plays no part in it. Playing a pair gives a new attempt and leaves this one as it is."""

    goal: Goal
    game: Game
    turns: tuple[Turn, ...] = ()

    @classmethod
    def start(cls, lesson: Lesson) -> "Attempt":
        return cls(lesson.goal, lesson.game())

    @property
    def reached(self) -> int:
        """How much of the goal's measure there is so far."""
        return self.goal.measure.of([turn.chain for turn in self.turns])

    @property
    def state(self) -> State:
        if self.reached >= self.goal.amount:
            return State.SOLVED
        return State.FAILED if self.game.ending else State.IN_PLAY

    def after(self, placement: Placement) -> "Attempt":
        """Raises `IllegalLock` if the attempt is over, or the placement is not reachable."""
        if self.state is not State.IN_PLAY:
            raise IllegalLock(Foul.MOVE_AFTER_END)
        turn = self.game.play(placement, self.game.appears_at_ms)
        return Attempt(self.goal, turn.game, (*self.turns, turn))

    def endings(self) -> Iterator["Attempt"]:
        """Every way in which it can end: up to 22 times as many for each pair that is left."""
        if self.state is not State.IN_PLAY:
            yield self
            return
        for placement in self.game.board.reachable_placements():
            yield from self.after(placement).endings()

    def can_be_solved(self) -> bool:
        return any(ending.state is State.SOLVED for ending in self.endings())
