"""Which boards there are."""

from datetime import date

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.duels.replay import DUEL
from speedbonbon.service.base.errors import NotFound, quoted
from speedbonbon.service.boards.names import Board, boards_of, parse_board
from speedbonbon.service.ledger.port import Ledger
from speedbonbon.service.ledger.schedule import Schedule


class Catalogue:
    def __init__(self, ledger: Ledger, schedule: Schedule, current_ruleset: str) -> None:
        self._ledger = ledger
        self._schedule = schedule
        self._current_ruleset = current_ruleset

    def boards(self, day: date) -> list[Board]:
        """The endless boards of every ruleset in use, the daily boards of this day, the ladders."""
        if day > (today := self._schedule.today()):
            raise NotFound("DAY_NOT_BEGUN", f"{day} has not begun; today is {today}.")
        used = self._ledger.state.first_uses
        rulesets = dict.fromkeys([self._current_ruleset, *used.rulesets])
        daily = used.days[day].ruleset if day in used.days else self._current_ruleset
        endless = [board for name in rulesets for board in boards_of(Mode.ENDLESS, name, day)]
        ladders = [board for name in rulesets for board in boards_of(DUEL, name, day)]
        return [*endless, *boards_of(Mode.DAILY, daily, day), *ladders]

    def named(self, name: str) -> Board:
        board = parse_board(name)
        known = self.boards(board.day or self._schedule.today())
        if board not in known:
            others = ", ".join(other.name for other in known if other.mode == board.mode)
            raise NotFound("BOARD_NOT_FOUND", f"There is no board {quoted(name)}, only {others}.")
        return board
