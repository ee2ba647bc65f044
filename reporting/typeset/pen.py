"""Drawing on a PDF page, with y measured down from its top. Text is only ever drawn, never read as markup."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import Literal, NamedTuple

from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from manometry.messages import current_language
from reporting.typeset import fonts
from reporting.typeset.style import Style

# reportlab offers this only process-wide. ASCII85 adds a quarter to every picture, in slow Python.
rl_config.useA85 = 0

_SMALLEST_SHARE = 0.72
_JPEG_START = b"\xff\xd8"

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


@cache
def _rgb(colour: str) -> str:
    return " ".join(f"{level / 255:.3f}" for level in bytes.fromhex(colour[1:]))


class _Jpeg(ImageReader):  # type: ignore[misc]
    """reportlab names a picture by its pixels, and would decode each JPEG only for that."""

    _dataA = None

    def getRGBData(self) -> bytes:
        return bytes(self.fp.getvalue())


class Pen:
    """Shapes go in as PDF operators: a day's charts have thousands, and reportlab formats numbers slowly."""

    def __init__(self, width: float, height: float, title: str) -> None:
        fonts.glyph_widths(fonts.REGULAR)
        self.width, self.height = width, height
        self.pages: dict[str, int] = {}
        """The page number of each bookmark."""
        self.bytes_per_square_point = 2.0
        """What a picture may cost."""
        self._encoded: dict[tuple[fonts.Run, float], str] = {}
        self._canvas = Canvas(
            None, (width, height), invariant=1, initialFontName=fonts.REGULAR, lang=current_language()
        )
        self._canvas.setTitle(title)
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setCreator("deglut")

    def text(self, x: float, baseline: float, text: str, style: Style, align: Align = "left", room: float = 0) -> None:
        """Text that is wider than `room` is set smaller and, if that is not enough, shortened."""
        if not text:
            return
        if room and (needed := style.width(text[:400])) > room:
            style = replace(style, size=round(style.size * max(room / needed, _SMALLEST_SHARE) - 0.01, 2))
            text = style.shorten(text, room)
        x -= style.width(text) * {"left": 0, "centre": 0.5, "right": 1}[align]
        y = self.height - baseline
        self._canvas.addLiteral(f"{_rgb(style.colour)} rg")
        for run in fonts.runs(text, style.font):
            if run.outline:
                scale = style.size / 1000
                self._canvas.addLiteral(f"q {scale:.5f} 0 0 {scale:.5f} {x:.2f} {y:.2f} cm {run.outline} f Q")
            self._canvas.addLiteral(f"q 1 0 0 1 {x:.2f} {y:.2f} cm {self._letters(run, style.size)} Q")
            x += run.width_em * style.size

    def _letters(self, run: fonts.Run, size: float) -> str:
        """Every plot repeats the same few labels, so each is encoded once."""
        if (run, size) not in self._encoded:
            letters = self._canvas.beginText()
            letters.setFont(run.font, size)
            if run.outline:  # Under outlines the letters are there unseen, so that they can be searched for and copied.
                letters.setTextRenderMode(3)
            letters.textOut(run.text)
            self._encoded[run, size] = letters.getCode()
        return self._encoded[run, size]

    def _path(self, points: Iterable[Point]) -> str:
        return " ".join(f"{x:.2f} {self.height - y:.2f} {'l' if index else 'm'}" for index, (x, y) in enumerate(points))

    def lines(self, paths: Iterable[Sequence[Point]], colour: str, weight: float = 0.5, *, dash: float = 0) -> None:
        if path := " ".join(map(self._path, paths)):
            self._canvas.addLiteral(f"q {_rgb(colour)} RG {weight} w [{dash or ''}] 0 d {path} S Q")

    def line(self, start: Point, end: Point, colour: str, weight: float = 0.5, *, dash: float = 0) -> None:
        self.lines([(start, end)], colour, weight, dash=dash)

    def frame(self, area: Area, colour: str, weight: float = 0.5) -> None:
        self._canvas.addLiteral(f"q {_rgb(colour)} RG {weight} w {self._rectangle(area)} S Q")

    def _rectangle(self, area: Area) -> str:
        return f"{area.left:.2f} {self.height - area.bottom:.2f} {area.width:.2f} {area.height:.2f} re"

    def fill(self, areas: Iterable[Area], colour: str) -> None:
        if path := " ".join(map(self._rectangle, areas)):
            self._canvas.addLiteral(f"{_rgb(colour)} rg {path} f")

    def hatch(self, areas: Sequence[Area], colour: str) -> None:
        """One pattern of slanted lines, which shows through all the areas."""
        if not areas:
            return
        top, bottom = min(area.top for area in areas), max(area.bottom for area in areas)
        first, last = min(area.left for area in areas) - (bottom - top), max(area.right for area in areas)
        self._canvas.addLiteral(f"q {' '.join(map(self._rectangle, areas))} W n")
        self.lines([((x, bottom), (x + bottom - top, top)) for x in range(int(first), int(last) + 1, 4)], colour, 0.35)
        self._canvas.addLiteral("Q")

    def polygons(self, shapes: Iterable[Sequence[Point]], colour: str) -> None:
        if path := " h ".join(map(self._path, shapes)):
            self._canvas.addLiteral(f"{_rgb(colour)} rg {path} f")

    def dots(self, points: Iterable[Point], colour: str, diameter: float) -> None:
        if path := " ".join(self._path([(x, y), (x + 0.01, y)]) for x, y in points):
            self._canvas.addLiteral(f"q {_rgb(colour)} RG {diameter} w 1 J {path} S Q")

    def picture(self, area: Area, encoded: bytes) -> None:
        """A JPEG goes into the PDF as it is."""
        reader = _Jpeg if encoded.startswith(_JPEG_START) else ImageReader
        self._canvas.drawImage(reader(BytesIO(encoded)), area.left, self.height - area.bottom, *area[2:])

    def bookmark(self, name: str, y: float, title: str = "") -> None:
        """With a title it also stands in the viewer's outline."""
        self._canvas.bookmarkHorizontalAbsolute(name, self.height - y + 6)
        if title:
            self._canvas.addOutlineEntry(title, name)

    def link(self, area: Area, name: str) -> None:
        corners = (area.left, self.height - area.bottom, area.right, self.height - area.top)
        self._canvas.linkRect("", name, corners, thickness=0)

    def link_out(self, url: str, left: float, top: float, width: float, height: float) -> None:
        self._canvas.linkURL(url, (left, self.height - top - height, left + width, self.height - top), thickness=0)

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        return bytes(self._canvas.getpdfdata())
