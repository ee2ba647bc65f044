"""Everything that deglut writes about one recording, into one folder."""

import re
import threading
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from io import BytesIO
from operator import call
from pathlib import Path
from typing import TYPE_CHECKING

from dicom_bridge.objects.uids import IMPLEMENTATION_UID, derived_uid
from manometry.forks import in_forks
from manometry.messages import in_language
from manometry.model.annotations import ANNOTATIONS_FILE, Annotations
from manometry.model.errors import Refusal
from manometry.model.identity import Identity, SourceInstance, SourcePart, Withdrawn
from manometry.model.results.analysis import Analysis, is_of_picture
from manometry.model.results.screenshot import Estimate
from reporting.pages.notice import notice_pdf, withdrawal_pdf
from reporting.pages.picture import estimate_pdf
from reporting.pages.report import report_pdf
from reporting.settings import ReportSettings
from reporting.study import Study
from reporting.swallow_table import estimates_csv, measurements_csv, swallows_csv

if TYPE_CHECKING:
    from PIL.Image import Image
    from pydicom.dataset import Dataset

Files = dict[str, bytes]
_OUR_NAMES = re.compile(r"(waveform|page-1|clusters|cluster-\d+|report-pdf|report-sr|notice-page|notice-pdf)\.dcm")
_PRESSURES, _MEASUREMENTS = "pressure.csv", "measurements.csv"
_FILES = ("report.pdf", "swallows.csv", "analysis.json", ANNOTATIONS_FILE, _MEASUREMENTS)
_ONE_AT_A_TIME = threading.Lock()
"""Neither PDFium nor reportlab's fonts may be used from two threads."""


def write_outputs(
    analysis: Analysis,
    settings: ReportSettings,
    out: Path,
    annotations: Annotations | None = None,
    pressure_csv: bytes | None = None,
) -> tuple[Path, ...]:
    """report.pdf, the two tables, analysis.json, annotations.json and, for an identified patient, dicom/*.dcm.

    Returns the DICOM files in sending order: the pictures, the PDF, and last the SR that refers to them.
    """
    with _ONE_AT_A_TIME:
        with in_language(settings.language):
            study = Study(analysis, draw_bolus=settings.draw_bolus)
        parts = [*_report_parts(study, settings), *_data_parts(study, annotations)]
        # The PDF is half of the work, so a third process would only add memory.
        made = ChainMap(*in_forks(call, parts, least_each=len(parts) // 2))
    files = {name: made.get(name) for name in _FILES} | ({_PRESSURES: pressure_csv} if analysis.picture else {})
    objects = {name: made[name] for name in sorted(made.keys() - _FILES, key=_sending_order)}
    return _store(out, files, objects, _sources(analysis))


def _report_parts(study: Study, settings: ReportSettings) -> list[Callable[[], Files]]:
    """The PDF and the DICOM objects. No part needs another, and the longest comes first."""
    in_report_language = in_language(settings.language)
    if not study.analysis.identity.identified:
        return [in_report_language(lambda: {"report.pdf": report_pdf(study, settings)})]
    from reporting.dicom.reports import coded_objects, printed_objects, thumbnail_objects, version_of

    version = in_report_language(version_of)(study.analysis, _sources(study.analysis))

    def printed() -> Files:
        pdf = report_pdf(study, settings)
        return {"report.pdf": pdf} | _encoded(printed_objects(study, version, pdf), settings)

    return [
        in_report_language(printed),
        in_report_language(lambda: _encoded(coded_objects(study, version), settings)),
        in_report_language(lambda: _encoded(thumbnail_objects(study, version), settings)),
    ]


def _data_parts(study: Study, annotations: Annotations | None) -> list[Callable[[], Files]]:
    """The JSON and the tables are always in English."""
    return [
        lambda: {"analysis.json": study.analysis.as_file()},
        lambda: {ANNOTATIONS_FILE: annotations.as_file()} if annotations else {},
        lambda: {"swallows.csv": swallows_csv(study), _MEASUREMENTS: measurements_csv(study)},
    ]


def _sending_order(name: str) -> tuple[bool, str]:
    """After page 1 the names themselves give it: the clusters' pictures, the PDF, and the SR."""
    return name != "page-1", name


def write_estimate(estimate: Estimate, settings: ReportSettings, out: Path) -> tuple[Path, ...]:
    """The same files for a picture without scales."""
    from reporting.dicom.reports import estimate_objects

    with _ONE_AT_A_TIME, in_language(settings.language):
        pdf, sources = estimate_pdf(estimate, settings), _sources(estimate)
        objects = _encoded(estimate_objects(estimate, pdf, sources), settings) if estimate.identity.identified else {}
    json = estimate.model_dump_json(indent=1).encode()
    files = {"report.pdf": pdf, "swallows.csv": estimates_csv(estimate), "analysis.json": json}
    stale = {_PRESSURES: None} if is_of_picture(out / "analysis.json") else {}
    return _store(out, {**files, **stale, _MEASUREMENTS: None, ANNOTATIONS_FILE: None}, objects, sources)


def page_count(pdf: bytes) -> int:
    import pypdfium2

    with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(pdf)) as document:
        return len(document)


def page_picture(pdf: bytes, index: int) -> "Image":
    from reporting.pages.thumbnails import PAGE_DPI, pictures_of

    with _ONE_AT_A_TIME:
        return pictures_of(pdf, PAGE_DPI / 72, [index])[0]


def _sources(result: Analysis | Estimate) -> Sequence[SourceInstance]:
    if result.picture:
        return [result.picture.source] if result.picture.source else []
    assert isinstance(result, Analysis)
    return result.source.parts


def write_notice(
    identity: Identity,
    reason: str,
    fingerprint: str,
    settings: ReportSettings,
    out: Path,
    parts: Sequence[SourcePart] = (),
    count: int = 1,
) -> tuple[Path, ...]:
    """notice.pdf and, for an identified patient, a picture of it and the Encapsulated PDF, which it returns.

    `count` says which of the study's notices this is.
    """
    from reporting.dicom.reports import notice_objects

    # Another reason, patient or site is another document, and none may take the UIDs of a later report.
    content = derived_uid(
        "notice", fingerprint, reason, identity.model_dump_json(), settings.model_dump_json(), str(count)
    )
    with _ONE_AT_A_TIME, in_language(settings.language):
        pdf = notice_pdf(identity, reason, fingerprint, settings)
        objects = (
            _encoded(notice_objects(identity, fingerprint, content, pdf, parts, count), settings)
            if identity.identified
            else {}
        )
    return _store(out, {"notice.pdf": pdf}, objects, parts)


def write_withdrawal(
    identity: Identity,
    withdrawn: Withdrawn,
    series_number: int,
    rejected: Mapping[str, Sequence[SourceInstance]],
    settings: ReportSettings,
    out: Path,
) -> tuple[Path, ...]:
    """withdrawn.pdf. Returns a picture of it, the Encapsulated PDF, and a rejection note for each key of `rejected`."""
    from reporting.dicom.withdrawal import withdrawal_objects

    name = derived_uid("withdrawal", identity.model_dump_json(), withdrawn.model_dump_json(), repr(rejected))
    pdf = withdrawal_page(identity, withdrawn, settings)
    with _ONE_AT_A_TIME, in_language(settings.language):
        objects = _encoded(withdrawal_objects(identity, name, withdrawn, series_number, pdf, rejected), settings)
    return _store(out, {"withdrawn.pdf": pdf}, objects, ())


def withdrawal_page(identity: Identity, withdrawn: Withdrawn, settings: ReportSettings) -> bytes:
    with _ONE_AT_A_TIME, in_language(settings.language):
        return withdrawal_pdf(identity, withdrawn, settings)


def _encoded(objects: "Mapping[str, Dataset]", settings: ReportSettings) -> Files:
    """The site's name stands in for an institution that the order and the recording do not give."""
    from dicom_bridge.objects.identity import put_text

    files = {}
    for name, dataset in objects.items():
        if settings.site_name and "InstitutionName" not in dataset:
            put_text(dataset, "InstitutionName", settings.site_name)
        dataset.save_as(encoded := BytesIO(), enforce_file_format=True)
        files[name] = encoded.getvalue()
    return files


def _store(
    out: Path, files: Mapping[str, bytes | None], objects: Files, sources: Sequence[SourceInstance]
) -> tuple[Path, ...]:
    """The folder is touched only once everything is made, and each file appears whole or not at all.

    A file without content is removed, since it would be an earlier run's.
    """
    dicom = {out / "dicom" / f"{name}.dcm": content for name, content in objects.items()}
    try:
        _remove_stale(out / "dicom", {source.sop_instance_uid for source in sources})
        for path, content in ({out / name: content for name, content in files.items()} | dicom).items():
            if content is None:
                path.unlink(missing_ok=True)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            aside = path.with_name(f".{path.name}.partial")
            aside.write_bytes(content)
            aside.replace(path)
    except (FileExistsError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        raise Refusal(f"cannot write to {error.filename}: {error.strerror}") from error
    return tuple(dicom)


def _remove_stale(folder: Path, source_uids: set[str]) -> None:
    """An earlier run's objects may be another patient's, and would be sent on with these. Others' files stay."""
    for path in folder.glob("*.dcm"):
        if _OUR_NAMES.fullmatch(path.name):
            from pydicom.errors import InvalidDicomError
            from pydicom.filereader import read_file_meta_info

            with suppress(InvalidDicomError):
                meta = read_file_meta_info(path)
                ours = meta.get("ImplementationClassUID") == IMPLEMENTATION_UID
                if ours and meta.get("MediaStorageSOPInstanceUID") not in source_uids:
                    path.unlink()
