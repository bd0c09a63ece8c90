"""Wiring, start and stop, and the chores' timetable. Only this package knows every part."""
