import subprocess

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporting.typeset import fonts
from reporting.typeset.blocks import Block, height_of, paginate
from reporting.typeset.pen import Pen
from reporting.typeset.style import BODY, Style
from reporting.wording import duration, number, person
from tests.needs import program

NAMES = ["Nguyễn Łukasz", "Παπαδόπουλος", "Щербакова", "山田太郎", "김민준", "محمد علي", "שרה כהן", "สมศักดิ์", "क्षितिज"]


def printed(text):
    pen = Pen(300, 40, "")
    pen.text(5, 28, text, Style(20))
    pen.end_page()
    return pen.finish()


def visual(text):
    return "".join(run.text for run in fonts.runs(text, fonts.REGULAR))


@pytest.mark.parametrize("name", NAMES)
def test_names_are_inked_across_their_width_and_can_be_searched_for(name):
    assert fonts.printable(name) == name
    pdf = printed(name)
    ink = np.asarray(pypdfium2.PdfDocument(pdf)[0].render().to_pil().convert("L")).min(axis=0) < 128
    assert np.flatnonzero(ink)[-1] == pytest.approx(5 + Style(20).width(name), abs=4)
    text = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert name.replace(" ", "") in text.replace(" ", "")


@pytest.mark.parametrize("text", ["محمد", "لا", "क्ष"])
def test_letters_join(text):
    assert BODY.width(text) != pytest.approx(sum(map(BODY.width, text)), rel=0.05)


def test_right_to_left_words_turn_round_and_their_numbers_do_not():
    assert visual("ID אבג דה 12.5 וז end") == "ID זו 12.5 הד גבא end"
    assert visual("Dr אב (גד) הו, 7") == "Dr 7 ,וה (דג) בא"
    assert visual("אב (2) end") == "(2) בא end"


def test_a_character_without_a_glyph_is_spelt_out():
    assert fonts.printable("𠮷田\ne\u0301\u202e") == "[U+20BB7]田 é"


@given(st.text("aW 山ع\n", max_size=300), st.floats(20, 300))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = BODY.wrap(text, width)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(BODY.width(line) <= width * 1.05 for line in lines if "ع" not in line)


@given(st.lists(st.tuples(st.floats(1, 45), st.booleans()), max_size=40))
def test_pages_hold_every_block_in_order_and_never_overflow(sizes):
    blocks = [Block(height, print, keep) for height, keep in sizes]
    pages = paginate(blocks, 100)
    assert [block for page in pages for block in page] == blocks
    assert all(height_of(page) <= 100.001 for page in pages)


def test_a_tables_header_is_repeated():
    header = Block(10, print, keep_with_next=True)
    assert [page[0] for page in paginate([header, *[Block(30, print, header=header)] * 7], 100)] == [header] * 3


def test_wording():
    assert person("Curie^Marie^S^Dr=居里^玛丽") == "Curie, Dr Marie S / 居里 玛丽"
    assert [duration(s) for s in (59.6, 95, 3590, 86399)] == ["1 min", "1 min 35 s", "1 h", "24 h"]
    assert [number(-0.04, 1), number(12345.6), number(None)] == ["0.0", "12,346", "\N{EN DASH}"]
