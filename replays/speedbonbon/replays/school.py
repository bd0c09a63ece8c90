"""Advice in the chain school."""

from typing import NamedTuple

from speedbonbon.engine.computer import View
from speedbonbon.engine.school import Attempt, State
from speedbonbon.replays.advice import Advice, advice_for


class LessonAdvice(NamedTuple):
    advice: Advice
    """That of practice. It knows no goal: the lessons are made so that it gets there."""
    goal_is_reachable: bool


def advice_in(attempt: Attempt) -> LessonAdvice | None:
    """Advice for the attempt's next pair, or None if it is solved or has failed."""
    if attempt.state is not State.IN_PLAY:
        return None
    game = attempt.game
    # The tests prove each lesson solvable, which spares the longest search: that from the start.
    is_reachable = not attempt.turns or attempt.can_be_solved()
    return LessonAdvice(advice_for(View.of(game), game.ruleset), is_reachable)
