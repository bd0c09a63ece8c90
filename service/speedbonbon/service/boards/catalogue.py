"""Which boards there are."""

from datetime import date

from speedbonbon.engine.ruleset import Mode
from speedbonbon.replays.duels.replay import DUEL
from speedbonbon.service.base.errors import NotFound, quoted
from speedbonbon.service.boards.names import Board, boards_of, parse_board
from speedbonbon.service.ledger.port import Ledger


class Catalogue:
    def __init__(self, ledger: Ledger, current_ruleset: str) -> None:
        self._ledger = ledger
        self._current_ruleset = current_ruleset

    def boards(self, day: date) -> list[Board]:
        """The endless boards of every ruleset in use, the daily boards of this day, the ladders."""
        if day > (today := self._ledger.today()):
            raise NotFound("DAY_NOT_BEGUN", f"{day} has not begun; today is {today}.")
        register = self._ledger.register
        rulesets = dict.fromkeys([self._current_ruleset, *register.rulesets])
        daily = register.days[day].ruleset if day in register.days else self._current_ruleset
        endless = [board for name in rulesets for board in boards_of(Mode.ENDLESS, name, day)]
        ladders = [board for name in rulesets for board in boards_of(DUEL, name, day)]
        return [*endless, *boards_of(Mode.DAILY, daily, day), *ladders]

    def named(self, name: str) -> Board:
        board = parse_board(name)
        known = self.boards(board.day or self._ledger.today())
        if board not in known:
            others = ", ".join(other.name for other in known if other.mode == board.mode)
            raise NotFound("BOARD_NOT_FOUND", f"There is no board {quoted(name)}, only {others}.")
        return board
