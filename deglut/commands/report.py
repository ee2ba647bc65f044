"""deglut report"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deglut import options
from deglut.stages import stages_shown

if TYPE_CHECKING:
    from worker.pipeline.request import Request


@options.with_request(
    *options.RECORDING, *options.PATIENT, "overrule", *options.CONTEXT, "annotations", "insertion_depth"
)
def report(
    request: "Request",
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")],
    replaces: options.Replaces = None,
    model: Annotated[Path | None, typer.Option(metavar="PATH", help="Detector weights from `deglut train`.")] = None,
    clustering: Annotated[
        str | None, typer.Option(metavar="NAME", help="body (the default), paper, paper-kmeans or paper-dtw.")
    ] = None,
    config: options.Config = None,
) -> None:
    """Analyse a recording: report.pdf, two CSV tables, two JSON files and, for an identified patient, dicom/."""

    from deglut.api import make_report
    from manometry.model.labels import LABEL_NAMES
    from reporting.pages.earlier import summary

    with stages_shown() as show_stage:
        analysis = make_report(
            request, out, config=config, model=model, clustering=clustering, replaces=replaces, progress=show_stage
        )
    diagnosis = analysis.diagnosis
    print(*analysis.conclusion, "", *analysis.summary, sep="\n")
    if diagnosis.label:
        print(f"Chicago v4.0: {LABEL_NAMES[diagnosis.label]}{'' if diagnosis.conclusive else ' (not conclusive)'}.")
    else:
        print(f"No diagnosis. {diagnosis.reasons[0]}")
    if comparison := analysis.comparison:
        print(f"Prior study: {summary(comparison)}", *comparison.cautions, sep="\n")
    print(f"Report: {out / 'report.pdf'}")


def register(app: typer.Typer) -> None:
    app.command()(report)
