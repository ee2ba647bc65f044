import pytest
from openpyxl import Workbook

from manometry.errors import Refusal
from manometry.tables import parse_number, read_table, read_text

COLUMNS = {"onset_s": ("start", "Beginn"), "label": ()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "onset_s,label\n1.5,Zürich\n",
        "sep=;\r\nA title, with a comma\r\n\r\n;BEGINN;Label;more\r\n;;;\r\n;1,5; Zürich ;x\r\n",
        'Label\tOnset (s)\r"Zürich"\t1.5\rLabel\tOnset (s)\r',
    ],
)
def test_tables_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    (record,) = read_table(tmp_path / "a.csv", COLUMNS, required=["onset_s"])
    assert (parse_number(record.values["onset_s"]), record.values["label"]) == (1.5, "Zürich")


def test_a_workbook_is_known_by_its_content(tmp_path):
    book = Workbook()
    for row in [["Title"], ["start"], [1.5]]:
        book.active.append(row)
    book.save(tmp_path / "a.csv")
    assert [(one.line, one.values) for one in read_table(tmp_path / "a.csv", COLUMNS)] == [
        (3, {"onset_s": "1.5", "label": ""})
    ]


@pytest.mark.parametrize("text", ["Müller 敞抄滥盔", "Jörg\x1b[0m ✅", "Ü"])
def test_valid_utf8_is_never_taken_for_something_else(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"when,label\n1,a", "no header row with the columns onset_s"),
        (b"start,onset_s\n1,2", "more than one column gives onset_s"),
        (b"start,label\n1,5,a", "line 2: the row has more cells"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"a\0b\0\0", "not a text file"),
    ],
)
def test_refusals(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_table(tmp_path / "a.csv", COLUMNS, required=["onset_s"])
