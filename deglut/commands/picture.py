"""deglut picture"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deglut import options
from deglut.stages import stages_shown

if TYPE_CHECKING:
    from worker.pipeline.request import Request

ImageFile = Annotated[
    Path, typer.Argument(metavar="IMAGE", help="A screenshot of a pressure plot: PNG, JPEG or DICOM.")
]


@options.with_request("start", "corrections", *options.PICTURE, *options.PATIENT, sources=ImageFile)
def picture(
    request: "Request",
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")],
    model: Annotated[Path | None, typer.Option(metavar="PATH", help="From `deglut train --task picture`.")] = None,
    config: options.Config = None,
) -> None:
    """Find the swallows in a screenshot. With its scales they are measured; without, their vigor is estimated."""
    from dataclasses import replace

    from manometry.model.screenshot_profile import PictureProfile
    from worker.pipeline import screenshot as pipeline
    from worker.settings import load_settings

    profile = request.picture or PictureProfile()
    settings = load_settings(config)
    chosen = settings.analysis.model_copy(update={"picture_model": model} if model else {})
    with stages_shown() as show_stage:
        result, outputs = pipeline.run(replace(request, picture=profile), chosen, settings.report, out, show_stage)
    print(*result.summary, *result.review, sep="\n")
    if not profile.scales:
        print("To measure them, give --mmhg, --seconds and --length-cm.")
    print(f"Report: {outputs.pdf}")


def register(app: typer.Typer) -> None:
    app.command()(picture)
