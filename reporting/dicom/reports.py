"""The DICOM objects of a report, an estimate and a notice, by file name."""

from collections.abc import Sequence

from pydicom.dataset import Dataset

from dicom_bridge.objects import codes
from dicom_bridge.objects.identity import with_study
from dicom_bridge.objects.uids import SECONDARY_CAPTURE
from manometry.messages import say
from manometry.model.identity import Edition, Identity, SourceInstance
from manometry.model.results.analysis import Analysis
from manometry.model.results.screenshot import Estimate
from reporting.dicom.objects import ReportVersion
from reporting.dicom.order import notice_series, version_series
from reporting.dicom.structured_report import estimate_report, structured_report
from reporting.pages.clusters import has_cluster_page
from reporting.pages.thumbnails import cluster_thumbnails, first_page, second_page
from reporting.study import Study


def version_of(analysis: Analysis, sources: Sequence[SourceInstance]) -> ReportVersion:
    provenance, start = analysis.provenance, analysis.source.start
    state, series = (
        _state(provenance.edition, signed=bool(analysis.signature)),
        version_series(provenance.edition.number),
    )
    identity = with_study(analysis.identity, provenance.recording_digest, start)
    # A picture's report has a title of its own, so that no later study takes it for an earlier visit.
    title, kind = (codes.PICTURE_REPORT, "dicom-picture") if analysis.picture else (codes.REPORT, "dicom-report")
    return ReportVersion(
        identity, provenance.fingerprint, title, f"{state}: {say(kind)}", sources, series, start, analysis.signature
    )


def _overview_number(study: Study) -> int:
    """The picture of all clusters follows page 1 and the thumbnails, whose numbers are fixed."""
    return 2 + len(study.analysis.clusters)


def _state(edition: Edition, *, signed: bool) -> str:
    state = say("dicom-final" if signed else "dicom-draft", number=edition.number)
    return say("dicom-of-recording", version=state, number=edition.recording) if edition.recording > 1 else state


def thumbnail_objects(study: Study, version: ReportVersion) -> dict[str, Dataset]:
    return {
        f"cluster-{cluster.id:02}": version.capture(image, 1 + cluster.id, say("report-cluster", number=cluster.id))
        for cluster, image in zip(study.analysis.clusters, cluster_thumbnails(study), strict=True)
    }


def printed_objects(study: Study, version: ReportVersion, pdf: bytes) -> dict[str, Dataset]:
    pages = {"page-1": version.capture(first_page(pdf), 1, say("dicom-first-page"))}
    if has_cluster_page(study):
        pages["clusters"] = version.capture(second_page(pdf), _overview_number(study), say("section-clusters"))
    return {**pages, "report-pdf": version.encapsulated(pdf)}


def coded_objects(study: Study, version: ReportVersion) -> dict[str, Dataset]:
    """The SR needs only the pictures' UIDs, so it can be made while they are drawn."""
    numbers = (1, *(1 + cluster.id for cluster in study.analysis.clusters))
    page, *thumbnails = (version.instance(SECONDARY_CAPTURE, "", number) for number in numbers)
    pages = [page, version.instance(SECONDARY_CAPTURE, "", _overview_number(study))][: 1 + has_cluster_page(study)]
    return {"report-sr": structured_report(study, version, pages, thumbnails)}


def estimate_objects(estimate: Estimate, pdf: bytes, sources: Sequence[SourceInstance]) -> dict[str, Dataset]:
    identity = with_study(estimate.identity, estimate.picture.digest)
    series = version_series(estimate.edition.number)
    description = f"{_state(estimate.edition, signed=False)}: {say('dicom-picture')} ({say('estimate-page-badge')})"
    version = ReportVersion(identity, estimate.fingerprint, codes.PICTURE_REPORT, description, sources, series)
    page = version.capture(first_page(pdf), 1, say("dicom-first-page"))
    report = estimate_report(estimate, version, page)
    return {"page-1": page, "report-pdf": version.encapsulated(pdf), "report-sr": report}


def notice_objects(
    identity: Identity, fingerprint: str, content: str, pdf: bytes, sources: Sequence[SourceInstance], count: int
) -> dict[str, Dataset]:
    """Their UIDs derive from `content`. `count` says which of the study's notices this is."""
    description = say("dicom-notice") + (f" ({count})" if count > 1 else "")
    version = ReportVersion(
        with_study(identity, fingerprint), content, codes.NOTICE, description, sources, notice_series(count)
    )
    page = version.capture(first_page(pdf), 1, say("notice-page-title"))
    return {"notice-page": page, "notice-pdf": version.encapsulated(pdf)}
