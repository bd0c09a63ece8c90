"""`SchoolService`."""

from speedbonbon.engine.board import PLACEMENTS
from speedbonbon.engine.game import Foul, IllegalLock
from speedbonbon.engine.pieces import Placement, Rotation
from speedbonbon.engine.school import LESSONS, Attempt, Lesson
from speedbonbon.replays.school import LessonAdvice, advice_in
from speedbonbon.service.access.callers import Caller
from speedbonbon.service.api.messages import advice_message
from speedbonbon.service.api.methods import for_anyone
from speedbonbon.service.base.errors import FailedPrecondition, InvalidArgument, NotFound, quoted
from speedbonbon.service.base.paging import page_of
from speedbonbon.service.base.workers import Workers
from speedbonbon.v1 import school_pb2 as pb


class SchoolService:
    descriptor = pb.DESCRIPTOR.services_by_name["SchoolService"]

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        # A search is slow, and all lessons together have only about a thousand positions.
        self._answers: dict[tuple[str, tuple[Placement, ...]], LessonAdvice] = {}
        self.methods = {
            "ListLessons": for_anyone(self.list_lessons),
            "GetLessonAdvice": for_anyone(self.get_lesson_advice),
        }

    async def list_lessons(
        self, _: Caller, request: pb.ListLessonsRequest
    ) -> pb.ListLessonsResponse:
        page, next_page_token = page_of(LESSONS, "lessons", request.page_size, request.page_token)
        return pb.ListLessonsResponse(
            lessons=map(lesson_message, page), next_page_token=next_page_token
        )

    async def get_lesson_advice(
        self, _: Caller, request: pb.GetLessonAdviceRequest
    ) -> pb.LessonAdvice:
        attempt = _attempt(request)
        position = request.lesson_id, tuple(turn.placement for turn in attempt.turns)
        answer = self._answers.get(position)
        answer = answer or await self._workers.run(lambda: advice_in(attempt))
        if answer is None:
            raise FailedPrecondition("GAME_OVER", "These placements end the lesson.")
        self._answers[position] = answer
        advice = advice_message(answer.advice)
        return pb.LessonAdvice(advice=advice, goal_reachable=answer.goal_is_reachable)


def lesson_message(lesson: Lesson) -> pb.Lesson:
    measure = pb.Lesson.Goal.Measure.Value(lesson.goal.measure.name)
    return pb.Lesson(
        lesson_id=lesson.id,
        title=pb.Lesson.Text(de=lesson.title.de, en=lesson.title.en),
        tip=pb.Lesson.Text(de=lesson.tip.de, en=lesson.tip.en),
        board=lesson.board.rows(),
        candy_countdown=lesson.candy_countdown,
        pairs=[pb.Lesson.Pair(pivot=pivot, partner=partner) for pivot, partner in lesson.pairs],
        goal=pb.Lesson.Goal(measure=measure, amount=lesson.goal.amount),
    )


def _attempt(request: pb.GetLessonAdviceRequest) -> Attempt:
    lesson = next((lesson for lesson in LESSONS if lesson.id == request.lesson_id), None)
    if lesson is None:
        raise NotFound("LESSON_NOT_FOUND", f"There is no lesson {quoted(request.lesson_id)}.")
    attempt = Attempt.start(lesson)
    for number, placement in enumerate(request.placements, start=1):
        try:
            attempt = attempt.after(_placement(placement))
        except IllegalLock as illegal:
            message = f"Pair {number} cannot lock: {illegal}."
            raise InvalidArgument("ILLEGAL_MOVES", message, fault=illegal.foul.name) from None
    return attempt


def _placement(message: pb.GetLessonAdviceRequest.Placement) -> Placement:
    if (message.column, message.rotation) not in PLACEMENTS:
        raise IllegalLock(Foul.UNREACHABLE)
    return Placement(message.column, Rotation(message.rotation))
