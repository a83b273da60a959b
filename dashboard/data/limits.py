"""How large a file may be, and how a reader says that it cannot go on."""

MEGABYTES = 50
ROWS = 1_000_000
COLUMNS = 200
CELLS = 12_000_000
GPX_POINTS = 150_000  # the GPX library holds the whole document, at about 2 kB a point
LINK_ROWS = 200
PASTE_LETTERS = 2_000_000


class Ambiguous(ValueError):
    """The file reads in two ways. `option` of `read_table` settles it, with one of `answers`."""

    def __init__(self, question: str, option: str, answers: dict[bool, str]) -> None:
        choices = " or ".join(f"{option}={value} ({meaning})" for value, meaning in answers.items())
        super().__init__(f"{question} Say which: {choices}.")
        self.question, self.option, self.answers = question, option, answers


def check_bytes(size: int, what: str = "The file") -> None:
    """Refuse more than `MEGABYTES`."""
    if size > MEGABYTES * 2**20:
        raise ValueError(f"{what} is over the limit of {MEGABYTES} MB. Keep only the rows and columns you need.")


def check_shape(rows: int, columns: int, spare: int = 0) -> None:
    """Refuse a table that is too large. `spare` rows are allowed for titles and comments."""
    if rows > ROWS + spare:
        raise ValueError(f"The file has over {ROWS:,} rows, which is the limit. Split it, or keep fewer rows.")
    if columns > COLUMNS:
        raise ValueError(f"The file has {columns:,} columns; the limit is {COLUMNS}. Keep those you need.")
    if rows * columns > CELLS:
        raise ValueError(f"The file has over {CELLS:,} cells, which is the limit. Keep the columns you need.")
