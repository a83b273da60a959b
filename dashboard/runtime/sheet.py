"""A table of numbers while it is typed in: its rows, those that are half typed, and the entries that were refused."""

import csv
import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import Any
from uuid import uuid4

from dashboard.spec.settings import Rows, Table, spell
from dashboard.spec.text import quoted

CELL_LETTERS, PASTE_LETTERS = 100, 100_000


@dataclass
class Line:
    """One row. It counts once every cell has a number. Edits name it by its id, since places change."""

    numbers: list[float | None]
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    refused: dict[int, tuple[str, str]] = field(default_factory=dict)  # by column: the entry, and the cause

    @property
    def complete(self) -> bool:
        """Whether it counts."""
        return None not in self.numbers

    @property
    def texts(self) -> list[str]:
        """What its cells show. A refused entry stays, so that it can be mended."""
        texts = ["" if number is None else spell(number) for number in self.numbers]
        return [self.refused[column][0] if column in self.refused else text for column, text in enumerate(texts)]


class Sheet:
    """The lines of one `Table` setting."""

    def __init__(self, kind: Table) -> None:
        self.kind = kind
        self.lines: list[Line] = []
        self.answered = 0  # the number of the browser's last message
        self.recalled = False

    @property
    def rows(self) -> Rows:
        """The setting's value."""
        return tuple(tuple(line.numbers) for line in self.lines if line.complete)  # type: ignore[arg-type]

    def follow(self, rows: Rows) -> None:
        """Take the setting's value, after a drag, Undo or a preset. A row that stays or only moves keeps its id."""
        if rows == self.rows:
            return
        old, lines = [line for line in self.lines if line.complete], []
        for change, start, end, first, last in SequenceMatcher(None, self.rows, rows, autojunk=False).get_opcodes():
            if change == "equal":
                lines += old[start:end]
            else:
                new = [Line(list(row)) for row in rows[first:last]]
                for line, before in zip(new, old[start:end]):
                    line.id = before.id
                lines += new
        self.lines = lines + [line for line in self.lines if not line.complete]

    def give_up_entries(self) -> None:
        """Forget the refused entries and the rows that are half typed."""
        self.lines = [line for line in self.lines if line.complete]
        for line in self.lines:
            line.refused.clear()

    def _place(self, line_id: str) -> int:
        """Where a line is. An id that is not here is that of a new line, after the last."""
        return next((place for place, line in enumerate(self.lines) if line.id == line_id), len(self.lines))

    def enter(self, line_id: str, column: int, block: list[list[str]]) -> None:
        """Write `block` from one cell rightwards and downwards, in new lines where there are none."""
        start, names = self._place(line_id), list(self.kind.columns)
        if column < 0 or column + max(map(len, block)) > len(names):
            room = ", ".join(names[column:])
            raise ValueError(
                f"The paste has {max(map(len, block))} columns, but from this cell on there is only {room}."
            )
        if start + len(block) > self.kind.most:
            raise ValueError(f"That makes {start + len(block):,} rows, and there can be up to {self.kind.most}.")
        if start == len(self.lines):
            self.lines.append(Line([None] * len(names), line_id))
        while len(self.lines) < start + len(block):
            self.lines.append(Line([None] * len(names)))

        cells = [
            (line, place, text.strip()[: CELL_LETTERS + 1])
            for line, texts in zip(self.lines[start:], block)
            for place, text in enumerate(texts, column)
        ]
        for (line, place, text), readings in zip(cells, _readings([text for _, _, text in cells])):
            line.refused.pop(place, None)
            if not text and not line.complete:
                line.numbers[place] = None
            elif cause := self._fault(names[place], text, readings):
                line.refused[place] = text, cause
            else:
                line.numbers[place] = readings[0]
        for line in self.lines[start : start + len(block)]:
            if not any(line.texts):  # emptying a row removes it
                self.remove(line.id)

    def _fault(self, name: str, text: str, readings: list[float]) -> str:
        """Why an entry cannot stand in the column `name`, or ""."""
        low, high = self.kind.columns[name]
        if not text:
            return "it is empty"
        if not readings:
            return f"{quoted(text)} is not a number"
        if len(readings) > 1:
            return f"{quoted(text)} could be {' or '.join(map(spell, readings))}, so type one of those"
        if not low <= readings[0] <= high:
            return f"{quoted(text)} is outside the range from {spell(low)} to {spell(high)}"
        if name in self.kind.whole and not readings[0].is_integer():
            return f"{quoted(text)} is not a whole number"
        return ""

    def paste(self, line_id: str, column: int, text: str) -> str:
        """Enter rows from a spreadsheet or a text. Gives a note on any lines that do not count."""
        if len(text) > PASTE_LETTERS:
            raise ValueError(f"The paste is too long for a table of up to {self.kind.most} rows.")
        lines = [line for line in text.splitlines() if line.strip()]
        body = list(dropwhile(lambda line: not any(map(_is_number, re.split(r'[\s,;"]+', line))), lines))
        if not body:
            raise ValueError("The paste holds no numbers.")
        start, notes = self._place(line_id), []
        self.enter(line_id, column, _split(body, len(self.kind.columns) - column))
        if len(body) < len(lines):
            notes.append(f"{quoted(lines[0])} was skipped as a heading. The columns go in the table's order.")
        for row, line in enumerate(self.lines[start : start + len(body)], start + 1):
            if not line.complete and not line.refused:
                return " ".join(
                    [*notes, f"Rows with an empty cell, such as row {row}, are not used until it is filled."]
                )
        return " ".join(notes)

    def remove(self, line_id: str) -> None:
        """Take a line out."""
        lines = [line for line in self.lines if line.id != line_id]
        if sum(line.complete for line in lines) < self.kind.fewest:
            raise ValueError(f"The row stays, since there must be at least {self.kind.fewest}.")
        self.lines = lines

    def restore(self, line_id: str, column: int) -> None:
        """Give up a refused entry."""
        for line in self.lines:
            if line.id == line_id:
                line.refused.pop(column, None)
        self.lines = [line for line in self.lines if line.complete or any(line.texts)]

    def notices(self) -> list[str]:
        """A sentence for each refused entry."""
        names, notices = list(self.kind.columns), []
        for row, line in enumerate(self.lines, 1):
            for column, (_, cause) in sorted(line.refused.items()):
                number = line.numbers[column]
                kept = f"It stays {spell(number)}." if number is not None else "The row is not used yet."
                notices.append(f"Row {row}, {names[column]}: {cause}. {kept}")
        return notices

    def memory(self) -> list[dict[str, Any]]:
        """The lines, for the browser to show and to hand back after a restart."""
        return [
            {"id": line.id, "numbers": line.numbers, "texts": line.texts, "refused": list(line.refused)}
            for line in self.lines
        ]

    def recall(self, memory: list[dict[str, Any]]) -> None:
        """Take back the ids and the unfinished typing of `memory`. The setting's value stays as it is."""
        rows, self.lines = self.rows, []
        for kept in memory[: self.kind.most]:
            numbers = [None if number is None else float(number) for number in kept["numbers"]]
            if len(numbers) == len(self.kind.columns):
                self.lines.append(Line(numbers, str(kept["id"])))
                for column in kept["refused"]:
                    self.enter(str(kept["id"]), int(column), [[str(kept["texts"][column])]])
        self.follow(rows)


def _is_number(text: str) -> bool:
    from dashboard.data.cells import NUMBER

    return len(text) <= CELL_LETTERS and re.fullmatch(NUMBER, _with_minus(text.strip())) is not None


def _with_minus(text: str) -> str:
    """Word processors turn a minus into a dash."""
    return re.sub("[‐‑‒–—]", "-", text)


def _split(lines: list[str], room: int) -> list[list[str]]:
    """The cells of pasted lines, for which there are `room` columns."""
    for separator in "\t;":
        if any(separator in line for line in lines):
            return [_cells(line.rstrip(separator + " "), separator) for line in lines]
    if all(_is_number(line) and " " not in line.strip() for line in lines):
        if room > 1 and len(lines) > 1 and all("," in line for line in lines):
            raise ValueError(
                f"{quoted(lines[0])} could be one number or two. Put a space between two, or write a decimal point."
            )
        return [[line] for line in lines]
    if any(" " in line.strip() for line in lines):
        return [re.split(r"\s*,\s+|\s+,?", line.strip()) for line in lines]
    return [_cells(line, ",") for line in lines]


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator)) or [""]


def _readings(texts: list[str]) -> list[list[float]]:
    """What each text can mean, by the rules for a column of a file: nothing, one number, or two as 1,234 does."""
    import pandas as pd

    from dashboard.data import cells

    column = cells.respelled(pd.Series([_with_minus(text) for text in texts], dtype=str))
    column = column[column.str.fullmatch(cells.NUMBER) & (column.str.len() <= CELL_LETTERS)]
    marks = cells.decimal_marks(column)
    ways = [cells.to_numbers(column, marks, marks, thousands).to_dict() for thousands in (False, True)]
    return [list(dict.fromkeys(way[place] for way in ways if place in way)) for place in range(len(texts))]
