"""The ways in which a manometry program may draw its window."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from manometry.colour_scales import JET, LABORIE, ColourScale, Rgb
from manometry.simulation.chance import Chance

Side = Literal["left", "right", "bottom"]


def _even(name: str, *colours: Rgb) -> ColourScale:
    return ColourScale(name, 0, 150, tuple((index / (len(colours) - 1), each) for index, each in enumerate(colours)))


_RAINBOW = _even("rainbow", (0, 20, 190), (0, 190, 255), (0, 220, 60), (255, 255, 0), (255, 40, 0), (190, 0, 170))
_HELD_OUT_SCALES = (
    _even("muted", (60, 30, 110), (70, 130, 245), (35, 220, 190), (160, 250, 65), (250, 180, 55), (225, 70, 10)),
    _even("violet to yellow", (70, 5, 90), (60, 85, 140), (35, 145, 140), (95, 200, 100), (250, 230, 35)),
    _even("to pink", (0, 0, 150), (0, 150, 220), (40, 190, 40), (240, 220, 0), (230, 20, 20), (255, 130, 230)),
)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


@dataclass(frozen=True)
class Style:
    scale: ColourScale = LABORIE
    """With the range that it is drawn over."""
    size_px: tuple[int, int] = (900, 520)
    """Of the plot itself."""
    smooth: bool = True
    """Between sensors; otherwise each is a row of cells."""
    bands: int = 256
    bar: Side | None = "right"
    window: bool = True
    backdrop: Rgb = (240, 240, 240)
    title_bar: Rgb = (0, 120, 215)
    overview: bool = False
    """A strip of the whole study under the plot."""
    contours_mmhg: tuple[float, ...] = (20,)
    contour_colour: Rgb = BLACK
    line_colour: Rgb = WHITE
    line_px: int = 1
    landmarks: bool = True
    boxes: bool = False
    labels: bool = False
    grid: bool = False
    zoom: float = 1
    """The finished screenshot was resized by this much."""
    jpeg_quality: int | None = 80


def draw_style(chance: Chance, seconds: float, *, held_out: bool = False) -> Style:
    """A held-out style has a colour scale, or else several other features, that no style for training has."""
    scale = chance.pick((LABORIE, JET, _RAINBOW))
    new_colours = held_out and chance.odds(0.6)
    if new_colours:
        scale = chance.pick(_HELD_OUT_SCALES)
    bar: Side | None = chance.pick(("left", "right", "right", None if scale in (LABORIE, JET) else "left"))
    if chance.odds(0.3):
        scale = replace(
            scale, low_mmhg=chance.pick((-20, -10, -5, 0)), high_mmhg=chance.pick((120, 150, 180, 200, 250))
        )
    width = round(chance.spread(max(420, 8 * seconds), 1400))
    style = Style(
        scale,
        (width, round(min(max(width * chance.between(0.45, 0.8), 260), 800))),
        smooth=chance.odds(0.85),
        bar=bar,
        window=chance.odds(0.8),
        backdrop=chance.pick((WHITE, (240, 240, 240), (212, 208, 200), BLACK, (45, 45, 48))),
        title_bar=chance.pick(((0, 120, 215), (0, 0, 128), (60, 60, 60), (225, 225, 225))),
        contours_mmhg=chance.pick(((), (20,), (20,), (30,), (20, 30))),
        line_colour=chance.pick((WHITE, BLACK)),
        line_px=chance.pick((1, 1, 2)),
        landmarks=chance.odds(0.6),
        boxes=chance.odds(0.4),
        labels=chance.odds(0.5),
        jpeg_quality=chance.count(50, 95) if chance.odds(0.75) else None,
    )
    novelties: tuple[Callable[[Style], Style], ...] = (
        lambda style: replace(style, bar="bottom"),
        lambda style: replace(style, overview=True),
        lambda style: replace(style, grid=True),
        lambda style: replace(style, bands=chance.pick((48, 64, 96))),
        lambda style: replace(style, backdrop=chance.pick(((58, 110, 165), (20, 60, 90), (255, 250, 205)))),
        lambda style: replace(style, line_colour=chance.pick(((255, 0, 0), (255, 0, 255), (255, 255, 0)))),
        lambda style: replace(style, contours_mmhg=(20, 40, 80), contour_colour=chance.pick((WHITE, (90, 90, 90)))),
        lambda style: replace(style, zoom=chance.pick((0.8, 1.25, 1.5))),
        lambda style: replace(style, jpeg_quality=chance.count(35, 49)),
    )
    for novelty in chance.shuffled(novelties)[: held_out * (1 if new_colours else 3)]:
        style = novelty(style)
    return style
