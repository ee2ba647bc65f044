"""Scripts whose letters join, stack or reorder, shaped by HarfBuzz."""

from functools import cache
from pathlib import Path

import uharfbuzz as hb

Point = tuple[float, float]


class _PathPen:
    """Collects glyph outlines as PDF path operators. The method names are those of a fontTools pen."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self.origin: Point = (0, 0)
        self._at: Point = (0, 0)

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += [f"{self.origin[0] + x:.0f} {self.origin[1] + y:.0f}" for x, y in points]
        self.operators.append(operator)
        self._at = points[-1]

    def moveTo(self, point: Point) -> None:
        self._add("m", point)

    def lineTo(self, point: Point) -> None:
        self._add("l", point)

    def curveTo(self, *points: Point) -> None:
        self._add("c", *points)

    def qCurveTo(self, control: Point, end: Point) -> None:
        # PDF has only cubic curves; this one is the same shape.
        first, second = (((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._at, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:
        self.operators.append("h")


@cache
def _font(path: Path) -> hb.Font:
    font = hb.Font(hb.Face(path.read_bytes()))
    font.scale = (1000, 1000)
    return font


def shape(text: str, path: Path, *, backwards: bool) -> tuple[float, str]:
    """The width in em, and the outlines in thousandths of an em."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if backwards else "ltr"
    hb.shape(_font(path), buffer)
    pen, advance = _PathPen(), 0
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        pen.origin = (advance + position.x_offset, position.y_offset)
        _font(path).draw_glyph_with_pen(glyph.codepoint, pen)
        advance += position.x_advance
    return advance / 1000, " ".join(pen.operators)
