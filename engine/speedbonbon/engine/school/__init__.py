"""The chain school: twelve lessons, and how an attempt at one is played and judged."""

from speedbonbon.engine.school.attempt import Attempt, State
from speedbonbon.engine.school.goal import Goal, Measure
from speedbonbon.engine.school.lesson import Lesson, Text
from speedbonbon.engine.school.lessons import LESSONS

__all__ = ["LESSONS", "Attempt", "Goal", "Lesson", "Measure", "State", "Text"]
