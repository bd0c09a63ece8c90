import grpc
import pytest

from speedbonbon.engine import Board, Placement, Rotation
from speedbonbon.engine.school import LESSONS, Attempt, State
from speedbonbon.replays.school import advice_in
from speedbonbon.service.access.callers import Role
from speedbonbon.service.client import CallError
from speedbonbon.v1 import school_pb2 as pb
from speedbonbon.v1.school_pb2_grpc import SchoolServiceStub
from tests.service.harness import refused


class School:
    def __init__(self, server, channel):
        self.token = server.token("pupil")
        self._stub = SchoolServiceStub(channel)

    def lessons(self, **paging):
        return self._call(self._stub.ListLessons, pb.ListLessonsRequest(**paging))

    def advice(self, lesson_id, *placements):
        placed = [{"column": column, "rotation": rotation} for column, rotation in placements]
        request = pb.GetLessonAdviceRequest(lesson_id=lesson_id, placements=placed)
        return self._call(self._stub.GetLessonAdvice, request)

    def _call(self, method, request):
        try:
            return method(request, metadata=[("authorization", f"Bearer {self.token}")])
        except grpc.RpcError as error:
            raise CallError(error) from None


@pytest.fixture
def school(server):
    with grpc.insecure_channel(server.address) as channel:
        yield School(server, channel)


def test_the_lessons_come_whole_and_in_order_also_page_by_page(school):
    first = school.lessons(page_size=6)
    second = school.lessons(page_size=6, page_token=first.next_page_token)
    assert not second.next_page_token
    assert [*first.lessons, *second.lessons] == list(school.lessons().lessons)
    for message, lesson in zip(school.lessons().lessons, LESSONS, strict=True):
        assert (message.lesson_id, message.title.de, message.tip.en) == (
            (lesson.id, lesson.title.de, lesson.tip.en)
        )
        assert Board.parse(" ".join(message.board), message.candy_countdown) == lesson.board
    with refused("INVALID_ARGUMENT", "BAD_PAGE_TOKEN"):
        school.lessons(page_token="junk")


def test_the_served_advice_is_the_engines_and_solves_every_lesson(school, server):
    for lesson in LESSONS:
        attempt = Attempt.start(lesson)
        while attempt.state is State.IN_PLAY:
            reply = school.advice(lesson.id, *(turn.placement for turn in attempt.turns))
            served = reply.advice
            placement = Placement(served.column, Rotation(served.rotation))
            assert (placement, served.motive, served.message, served.steps) == (
                advice_in(attempt).advice
            )
            assert reply.goal_reachable
            attempt = attempt.after(placement)
        assert attempt.state is State.SOLVED
    assert not list(server.client("pupil").list_runs())


def test_advice_tells_when_the_goal_is_out_of_reach(school):
    reply = school.advice("staircase", (0, 0))
    assert reply.advice.motive
    assert not reply.goal_reachable
    assert school.advice("staircase", (3, 0)).goal_reachable
    assert school.advice("staircase", (0, 0)) == reply


def test_there_is_no_advice_for_what_cannot_go_on(school):
    with refused("NOT_FOUND", "LESSON_NOT_FOUND"):
        school.advice("juggling")
    with refused("FAILED_PRECONDITION", "GAME_OVER"):
        school.advice("four-pop", (0, 0))
    for placements in ([(0, 3)], [(-1, 0)], [(6, 0)], [(2, 4)], [(2, -1)], [(2, 0)] * 3):
        with refused("INVALID_ARGUMENT", "ILLEGAL_MOVES"):
            school.advice("staircase", *placements)


def test_the_school_takes_a_token_of_any_role(school, server):
    school.token = server.token("onlooker", Role.READER)
    assert school.lessons().lessons
    assert school.advice("four-pop").goal_reachable
    school.token = "junk"
    with refused("UNAUTHENTICATED", "TOKEN_INVALID"):
        school.lessons()
