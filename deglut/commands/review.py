"""deglut review and deglut evidence"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deglut import options
from deglut.commands.jobs import AsJson, actor, open_store, print_rows
from deglut.commands.service import PANEL, ServiceConfig, print_link
from deglut.stages import stages_shown

if TYPE_CHECKING:
    from manometry.interpret.agreement.statistics import Confusion
    from worker.pipeline.request import Request
    from worker.review.agreement import Agreement


@options.with_request(
    *options.RECORDING, *options.PATIENT, "overrule", *options.CONTEXT, "insertion_depth", *options.PICTURE
)
def review(
    request: "Request",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the edits and reports. By default INPUT-review, here.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. By default, the last one.")] = 0,
    config: options.Config = None,
) -> None:
    """Read, correct and sign a recording or a screenshot in the browser, without the service."""

    from worker.process.background import stop_on_signals
    from worker.review.folder_store import FolderReviewStore, last_port
    from worker.settings import load_settings
    from worker.web.local import listen, review_locally

    out = out or Path(f"{request.sources[0].stem}-review")
    with listen(port, last_port(out)) as listening:
        with stages_shown() as show_stage:
            reviews = FolderReviewStore(request, load_settings(config), out, show_stage, listening.getsockname()[1])
        print(f"The draft is {out / 'report.pdf'}. Your edits are saved beside it as you work.")
        stop_on_signals()
        review_locally(reviews, listening, print_link)


def evidence(
    config: ServiceConfig = None,
    as_json: AsJson = False,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the stretches that readers saw, without identities.")
    ] = None,
) -> None:
    """Compare the drafts with the reports that your readers have signed."""
    from worker.review.agreement import agreement
    from worker.review.labelled_stretches import write_stretches
    from worker.review.service_store import signed_evidence

    store = open_store(config)
    if export:
        counts = write_stretches(store, export, actor(), print)
        print(f"{export} has {counts['stretches']} stretches with {counts['swallows']} swallows.")
        return
    found = agreement(signed_evidence(store))
    if as_json:
        print(json.dumps(asdict(found), indent=2))
    elif found.studies:
        _print_agreement(found)
    else:
        print("No study has been signed yet.")


def _shown(value: float | None) -> str:
    return "-" if value is None else f"{value:g}"


def _print_agreement(found: "Agreement") -> None:
    from worker.review.names import clinical_name

    print(f"Signed studies: {found.studies}. Looked at closely: {found.seen_minutes:g} min.\n")
    print(f"Swallows there: {found.drafted} in the drafts, {found.signed} signed, {found.agreed} in both.")
    print(f"Precision {_shown(found.precision)}, recall {_shown(found.recall)}, F1 {_shown(found.f1)}.\n")
    rows = [
        (
            f"{clinical_name('values', each.name)}, {each.unit}",
            *map(_shown, (each.count, each.unchanged, each.median, each.centile_95)),
        )
        for each in found.values
    ]
    print_rows([("CHANGE IN", "COUNT", "UNCHANGED", "MEDIAN", "95TH CENTILE"), *rows])
    _print_confusion("Swallow types", found.types, [clinical_name("types", name) for name in found.types.names])
    _print_confusion("Patterns", found.patterns, [clinical_name("patterns", name) for name in found.patterns.names])


def _print_confusion(title: str, table: "Confusion", names: list[str]) -> None:
    print(f"\n{title}: {table.agreed} of {table.total} agree, kappa {_shown(table.kappa)}.")
    rows = [(name, *map(str, row)) for name, row in zip(names, table.counts, strict=True)]
    print_rows([("DRAFT / SIGNED", *names), *rows])


def register(app: typer.Typer) -> None:
    app.command()(review)
    app.command(rich_help_panel=PANEL)(evidence)
