"""Load a CSV file as the SQLite table `data`, run a query, and print a Markdown report."""

from __future__ import annotations

import argparse
import csv
import io
import re
import sqlite3
import sys
import unicodedata
from pathlib import Path

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
LOOKS_LIKE_AMOUNT = re.compile(r"[-+−(]?[$€£]?\s*[-−]?\d[\d.,'’\s]*[$€£%)-]?")
CODE = re.compile(r"0\d+|\d{16,}")
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read(path: Path) -> tuple[str, list[str], dict[int, list[str]]]:
    """The delimiter, the header, and the rows by line number."""
    text = unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
    delimiter = max(",;\t|", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    numbered = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    rows = {line: row for line, row in numbered if any(row)}
    if not rows:
        raise ValueError("it is empty")
    last, header = max(rows), rows.pop(min(rows))
    for line, row in rows.items():
        if len(row) != len(header):
            counts = f"line {line} has {len(row)} fields and the header has {len(header)}"
            raise ValueError(f"{counts}; remove any line that is not the header or data")
        if line == last and TOTAL.fullmatch(next(filter(None, row))):
            raise ValueError(f"line {line} is a total and would be counted twice; remove it")
    return delimiter, header, rows


def column_type(name: str, cells: dict[int, str], delimiter: str) -> str:
    """SQLite would add up "1,200" as 1, so a column of amounts must be plain throughout."""
    values = cells.values()
    if not any(LOOKS_LIKE_AMOUNT.fullmatch(v) or NUMBER.fullmatch(v) for v in values):
        return "TEXT"
    if any(map(CODE.fullmatch, values)):
        return "TEXT"
    for line, cell in cells.items():
        if not NUMBER.fullmatch(cell) or (delimiter == ";" and MAYBE_THOUSANDS.fullmatch(cell)):
            remedy = f"write it like 1234.5, or pass --text {name!r}"
            raise ValueError(f"line {line}: {cell!r} is not a plain number; {remedy}")
    return "INTEGER" if all(value.lstrip("+-").isdigit() for value in values) else "REAL"


def table(header: list[str], rows: list[tuple[object, ...]]) -> str:
    def cell(value: object) -> str:
        text = f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
        return re.sub(r"([\\|<\[`*])", r"\\\1", " ".join(text.split()))

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def report(path: Path, query: str, text_columns: list[str]) -> str:
    delimiter, header, rows = read(path)
    columns = []
    for index, name in enumerate(header):
        cells = {line: row[index] for line, row in rows.items() if row[index]}
        kind = "TEXT" if name in text_columns else column_type(name, cells, delimiter)
        columns.append('"{}" {}'.format(name.replace('"', '""') or f"column{index + 1}", kind))
    database = sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE data ({', '.join(columns)})")
    insert = f"INSERT INTO data VALUES ({', '.join('?' * len(header))})"
    database.executemany(insert, ([cell or None for cell in row] for row in rows.values()))
    result = database.execute(query)
    names = [column[0] for column in result.description or ()]
    return (
        f"# Report\n\nThe table has {len(rows)} rows.\n\n"
        f"```sql\n-- data ({', '.join(columns)})\n{query}\n```\n\n{table(names, result.fetchall())}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("query", nargs="?", default="SELECT * FROM data LIMIT 5")
    parser.add_argument("--text", action="append", default=[], metavar="COLUMN")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    try:
        print(report(options.file, options.query, options.text))
    except UnicodeDecodeError:
        sys.exit(f"{options.file} is not UTF-8; convert a copy with iconv.")
    except (OSError, ValueError, csv.Error, sqlite3.Error) as error:
        sys.exit(f"{options.file}: {error}")


if __name__ == "__main__":
    main()
