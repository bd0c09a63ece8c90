"""The files that people give us: replays, boards and rulesets."""
