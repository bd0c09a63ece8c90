"""A place in a text that arrives in chunks, and that may be larger than memory."""

from collections.abc import Iterable


class Cursor:
    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks = iter(chunks)
        self._text = ""
        self._at = 0
        self.line = 1
        self.column = 0
        self.indent = 0
        """Of this line, as far as it has been passed."""

    def peek(self, size: int) -> str:
        """The next characters: fewer only at the end."""
        if (missing := self._at + size - len(self._text)) > 0:
            parts = []
            while missing > 0 and (chunk := next(self._chunks, None)) is not None:
                parts.append(chunk)
                missing -= len(chunk)
            if parts:
                self._text, self._at = "".join([self._text[self._at :], *parts]), 0
        return self._text[self._at : self._at + size]

    def take(self, size: int) -> str:
        passed = self.peek(size)
        self._at += len(passed)
        _, line_break, last_line = passed.rpartition("\n")
        if line_break:
            self.line += passed.count("\n")
            self.column = self.indent = 0
        if self.indent == self.column:
            self.indent += len(last_line) - len(last_line.lstrip(" \t"))
        self.column += len(last_line)
        return passed
