"""An analyst's query, and its answer as lines of text. Any text in it may be a player's."""

import base64
import csv
import io
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import duckdb
import msgspec
from duckdb import DuckDBPyConnection, StatementType
from rich.cells import cell_len

from speedbonbon.replays.files.text import InputError, printable

_FORMULA_STARTS = ("=", "+", "-", "@")
_QUERY_STARTS = ("PIVOT", "SELECT", "FROM", "WITH", "(")
_ROWS_AT_ONCE = 2048

_encode = msgspec.json.Encoder(decimal_format="number").encode


def check_read_only(query: str) -> None:
    statements = duckdb.extract_statements(query)
    if len(statements) != 1:
        raise InputError(f"Give one query, not {len(statements)}.")
    # DuckDB makes several statements of a PIVOT, also of one within a COPY.
    first_word = query[duckdb.tokenize(query)[0][0] :].upper()
    is_pivot = statements[0].type == StatementType.MULTI and first_word.startswith(_QUERY_STARTS)
    if statements[0].type != StatementType.SELECT and not is_pivot:
        raise InputError("The archive is read-only: give a SELECT, DESCRIBE, SUMMARIZE or PIVOT.")


def table_lines(answer: DuckDBPyConnection, max_rows: int) -> Iterator[str]:
    rows = answer.fetchmany(max_rows + 1)
    columns = []
    for index, name in enumerate(_names(answer)):
        values = [row[index] for row in rows[:max_rows]]
        columns.append(_aligned(printable(name), values))
    for cells in zip(*columns, strict=True):
        yield "  ".join(cells).rstrip()
    if len(rows) > max_rows:
        yield f"(the first {max_rows} rows; raise --max-rows, or choose another --format)"


def csv_lines(answer: DuckDBPyConnection) -> Iterator[str]:
    yield _csv_line(_names(answer))
    yield from map(_csv_line, rows_of(answer))


def json_lines(answer: DuckDBPyConnection) -> Iterator[str]:
    """An object a line."""
    names = _names(answer)
    if len(set(names)) < len(names):
        raise InputError("JSON needs a name of its own for each column: rename some with AS.")
    for row in rows_of(answer):
        # Once more through `json`, which escapes all that could act on a terminal.
        yield json.dumps(json.loads(_encode(dict(zip(names, row, strict=True)))))


def json_array_lines(answer: DuckDBPyConnection) -> Iterator[str]:
    objects = json_lines(answer)
    line = "[" + next(objects, "")
    for following in objects:
        yield line + ","
        line = " " + following
    yield line + "]"


def write_parquet(db: DuckDBPyConnection, query: str, output: IO[bytes]) -> None:
    # By way of a file, because the output may be a pipe.
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "answer.parquet")
        if (answer := db.sql(query)) is not None:
            answer.write_parquet(str(file))
        with file.open("rb") as written:
            shutil.copyfileobj(written, output)


def rows_of(answer: DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while rows := answer.fetchmany(_ROWS_AT_ONCE):
        yield from rows


def _names(answer: DuckDBPyConnection) -> list[str]:
    return [column[0] for column in answer.description or ()]


def _aligned(name: str, values: Sequence[object]) -> list[str]:
    cells = list(map(_table_cell, values))
    width = max(map(cell_len, [name, *cells]))
    to_the_right = any(type(value) in (int, float, Decimal) for value in values)
    lines = []
    for cell in (name, "-" * width, *cells):
        padding = " " * (width - cell_len(cell))
        lines.append(padding + cell if to_the_right else cell + padding)
    return lines


def _table_cell(value: object) -> str:
    return f"({len(value)} bytes)" if isinstance(value, bytes) else printable(_text(value))


def _csv_line(values: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_cell, values))
    return line.getvalue().removesuffix("\r\n")


def _csv_cell(value: object) -> str:
    # Every text, because a query can give a player's id any name.
    text = _text(value)
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return "'" + text if is_formula and isinstance(value, str | bytes) else text


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bytes():
            return base64.b64encode(value).decode()
        case bool() | list() | tuple() | dict():
            return _encode(value).decode()
        case _:
            return str(value)
