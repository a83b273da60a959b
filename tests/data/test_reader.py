"""Files as people save them give the same table as a clean one, or a message that names the cause."""

import io
import subprocess
import sys
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dashboard.data import read_table
from dashboard.data.limits import Ambiguous
from tests.outside import outside

HEAD = "time,Höhe (µm),T °C"
ROWS = [
    "2024-01-13 10:00:00,1.5,20.25",
    "2024-01-14 13:00:01,1234.75,-3.5",
    "2024-02-01 11:30:00,,7",
    "2024-02-02 11:30:00,3.125,8",
]
CLEAN = "\n".join([HEAD, *ROWS]) + "\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
EXPECTED = pd.DataFrame(
    {
        "time": pd.to_datetime([row[:19] for row in ROWS]).as_unit("us"),
        "Höhe (µm)": [1.5, 1234.75, np.nan, 3.125],
        "T °C": [20.25, -3.5, 7, 8],
    }
)


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def dated(spelling, text=CLEAN):
    for moment in EXPECTED["time"]:
        text = text.replace(str(moment), moment.strftime(spelling))
    return text


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}", number)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


CELLS = [
    HEAD.split(","),
    *([datetime.fromisoformat(row[:19]), *(float(c) if c else None for c in row.split(",")[1:])] for row in ROWS),
]
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1234", "1.234"),
    "quoted thousands": CLEAN.replace("1234.75", '"1,234.75"'),
    "Windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "title": "Run 3, by the lab\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "metadata": "Rate,100\nDate,2024-01-13\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + GERMAN,
    "comments": '# a "note, here\n' + CLEAN.replace("-3.5\n", "-3.5\n// more\n"),
    "commented header": "# " + CLEAN,
    "empty rows": CLEAN.replace("-3.5\n", "-3.5\n\n,,\n") + "\n\n",
    "units": CLEAN.replace("°C\n", "°C\n-,µm,°C\n"),
    "repeated header": CLEAN.replace("-3.5\n", f"-3.5\n{HEAD}\n"),
    "footer": CLEAN + "Total,1239.375,31.75\nEnd of data\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "true minus": CLEAN.replace("-3.5", "−3.5"),
    "brackets": CLEAN.replace("-3.5", "(3.5)"),
    **{f"missing as {word}": CLEAN.replace(",,", f",{word},") for word in ("NA", "n/a", "NaN", "#N/A", "-", "null")},
    **{
        f"dates as {spelling}": dated(spelling, GERMAN)
        for spelling in (
            "%d.%m.%Y %H:%M:%S",
            "%d/%m/%y %H:%M:%S",
            "%m/%d/%Y %I:%M:%S %p",
            "%Y/%m/%d %H:%M:%S",
            "%d %b %Y %H:%M:%S",
            "%B %d, %Y %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S.000",
        )
    },
    "workbook": workbook([["Notes only"]], [["Title"], [], *CELLS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_it_gives_the_clean_table(name):
    pd.testing.assert_frame_equal(read(SAVED[name]), EXPECTED)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("  t   x\n  1  2.5\n 10\t-3\n", {"t": [1, 10], "x": [2.5, -3]}),
        ("t x\n1 2,5\n2 3,25\n", {"t": [1, 2], "x": [2.5, 3.25]}),
        ("Größe\n1,75\n1,8\n2\n", {"Größe": [1.75, 1.8, 2]}),
        ("body height\n170\n165\n", {"body height": [170, 165]}),
        ("name,cm\nAnna Smith,170\nBo,165\n", {"name": ["Anna Smith", "Bo"], "cm": [170, 165]}),
        ("t;x\n1;1,234\n2;2,345\n", {"t": [1, 2], "x": [1.234, 2.345]}),
        ("x,x\n1,2\n3,4\n", {"x": [1, 3], "x (2)": [2, 4]}),
        (",a\n0,5\n1,6\n", {"column 1": [0, 1], "a": [5, 6]}),
        ("t,x\n1,2\n2,3\n3,oops\n4,5\n", {"t": [1, 2, 3, 4], "x": [2, 3, np.nan, 5]}),
        ("t,x\n1,\n2,\n3,4\n4,5\n5,6\n", {"t": [1, 2, 3, 4, 5], "x": [np.nan, np.nan, 4, 5, 6]}),
        ("1,\n2,3\n3,4\n4,5\n", {"column 1": [1, 2, 3, 4], "column 2": [np.nan, 3, 4, 5]}),
        ("t,x,y\n1,2\n2,3,4\n3,4,5\n", {"t": [1, 2, 3], "x": [2, 3, 4], "y": [np.nan, 4, 5]}),
    ],
)
def test_small_layouts(text, expected):
    np.testing.assert_equal(read(text).to_dict("list"), expected)


def test_a_row_of_units_is_no_row_of_missing_values():
    assert read("t,x\n-,-\n1,2\n3,4\n5,6\n").to_dict("list") == {"t": [1, 3, 5], "x": [2, 4, 6]}


def test_time_zones_name_the_same_instants():
    times = read("t,x\n2024-03-31T01:30:00+01:00,1\n2024-03-31T03:30:00+02:00,2\n2024-03-31T02:30:00Z,3\n")["t"]
    assert times.diff().dropna().tolist() == [pd.Timedelta(hours=1)] * 2


def test_whatever_is_skipped_is_noted():
    notes = " ".join(read("Title\n# note\nt,x\n1,2\n\n2,about 3\n3,4\n4,inf\n5,6\nSum,12\n").attrs["notes"])
    for words in ("Comments were skipped: line 2", "outside the table were skipped: line 1", "lines 6, 8", "line 10"):
        assert words in notes


@pytest.mark.parametrize(
    ("text", "option", "values"),
    [
        ("d,x\n01/02/2024,1\n02/02/2024,2\n", "dayfirst", [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-02")]),
        ("a\tb\n1,234\t1\n2,345\t2\n", "thousands", [1234, 1.234]),
        ("Heights of the class\n1,75\n1,80\n", "one_column", [1.75, 1]),
    ],
)
def test_an_ambiguous_file_asks(text, option, values):
    with pytest.raises(Ambiguous, match=option):
        read(text)
    assert [read(text, **{option: answer}).iloc[0, 0] for answer in (True, False)] == values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (HEAD, "no rows of numbers"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (CLEAN[:-10], "cut"),
        ('t,x\n1,"2\n3,4\n', "never closed"),
        (workbook([], CELLS[:1]), "no rows of numbers"),
        (SAVED["workbook"][:900], "not a whole Excel workbook"),
        ('<gpx><trk><trkseg><trkpt lat="1" lon="2">', "not whole GPX"),
        ('<!DOCTYPE gpx [<!ENTITY a "b">]><gpx></gpx>', "DOCTYPE"),
        ("t,x\n1,2\n2,3,5\n3,4\n", "Line 3 has more cells"),
        ("t,x\n13/01/2024,1\n01/13/2024,2\n", "day first and line 3"),
        ("t,x\n2024-01-01 10:00 EST,1\n2024-01-01 11:00 EST,2\n", "offset from UTC"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_bad_file_names_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_mangled_files_give_a_table_or_a_message():
    rng, outcomes = np.random.default_rng(0), set()
    for name in rng.choice(list(SAVED), 150):
        raw = bytearray(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
        for place in rng.integers(len(raw), size=3):
            raw[place] = rng.choice(list(b',;"\n .-:/#9a\xe9'))
        try:
            outcomes.add(type(read(bytes(raw[: rng.integers(1, 2 * len(raw))]))))
        except ValueError as error:
            assert str(error)[0].isupper() and str(error).endswith("."), (name, bytes(raw))
            outcomes.add(str)
    assert outcomes == {pd.DataFrame, str}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is set through Linux's limits")
def test_limits_are_refused_under_a_memory_cap(tmp_path):
    (tmp_path / "large").write_bytes(b"1,2\n" * 14_000_000)
    (tmp_path / "long").write_bytes(b"1\n" * 20_000_000)
    (tmp_path / "wide").write_bytes((b"1," * 100_000 + b"1\n") * 100)
    with zipfile.ZipFile(tmp_path / "packed", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 60_000_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "sparse")
    code = """if True:
        import resource, sys
        from dashboard.data import read_table
        in_use = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (in_use + 400_000_000,) * 2)
        for path in sys.argv[1:]:
            try:
                read_table(path)
            except ValueError as error:
                print(error)"""
    files = [tmp_path / name for name in ("large", "long", "wide", "packed", "sparse")]
    lines = subprocess.check_output([sys.executable, "-c", code, *files], text=True).splitlines()
    for line, words in zip(lines, ("50 MB", "1,000,000 rows", "columns", "Unpacked", "limit"), strict=True):
        assert words in line


def test_gpx_segments():
    table = read_table(outside("gps/cerknicko-jezero.gpx"))
    assert (len(table), table["segment"].nunique()) == (296, 7)
    assert "Empty segments were skipped: 1" in table.attrs["notes"][0]
