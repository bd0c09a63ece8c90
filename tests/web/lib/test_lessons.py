"""Holds the page's judgement of the lessons to the Python engine's."""

import json

from google.protobuf.json_format import MessageToDict

from speedbonbon.engine.school import LESSONS, Attempt, Measure, State
from speedbonbon.service.api.school_service import lesson_message
from tests.web.lib.test_library import node

# It shares no factor with the 22 placements of a pair, so the sample has each of them.
STRIDE = 23


def sample_of_endings(lesson):
    """All solutions. Of the failures all, or in a lesson of three pairs an even spread."""
    endings = list(Attempt.start(lesson).endings())
    stride = STRIDE if len(lesson.pairs) > 2 else 1
    return [
        each for at, each in enumerate(endings) if each.state is State.SOLVED or not at % stride
    ]


def judgements(ending):
    so_far = (
        Attempt(ending.goal, turn.game, ending.turns[:number])
        for number, turn in enumerate(ending.turns, start=1)
    )
    return [[attempt.state, attempt.reached, attempt.game.score] for attempt in so_far]


def test_the_page_judges_every_pair_of_every_lesson_as_the_engine_does():
    samples = [sample_of_endings(lesson) for lesson in LESSONS]
    cases = [
        {
            "lesson": MessageToDict(lesson_message(lesson)),
            "lines": [[turn.placement for turn in ending.turns] for ending in endings],
        }
        for lesson, endings in zip(LESSONS, samples, strict=True)
    ]

    printed = node("judge-lessons.js", stdin=json.dumps(cases)).splitlines()

    assert {lesson.goal.measure for lesson in LESSONS} == set(Measure)
    for lesson, endings, line in zip(LESSONS, samples, printed, strict=True):
        assert json.loads(line) == [judgements(ending) for ending in endings], lesson.id


def test_the_pace_of_an_attempt():
    node("school.test.js")
