"""Which report of a recording stands. The archive, the health record, priors, the viewer and evidence all ask here."""

from functools import cache

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session, aliased, object_session

from worker.store.schema import Case, Report
from worker.store.states import VERSIONS, ReportKind


@cache
def standing_reports() -> "Select[Report]":
    """Each recording's last signed report, or else its last draft, unless that was withdrawn or never left.

    The query is joined to Case, so that a caller can narrow it down.
    """
    each = aliased(Report)
    standing = (
        select(each.id)
        .where(each.case_id == Case.id, each.kind.in_(VERSIONS), _counts(each))
        .order_by((each.kind == ReportKind.SIGNED).desc(), each.number.desc(), each.id.desc())
        .limit(1)
        .correlate(Case)
    )
    return select(Report).select_from(Case).join(Report, Report.id == standing.scalar_subquery())


def standing_report(case: Case) -> Report | None:
    return _session(case).scalar(standing_reports().where(Case.id == case.id))


def signed_report(case: Case) -> Report | None:
    """The report that stands, if it is a signed one."""
    report = standing_report(case)
    return report if report and report.kind == ReportKind.SIGNED else None


@cache
def waiting_amendment_id() -> ColumnElement[int]:
    """For a query of standing reports: the last unsigned version that was made after it. NULL if there is none.

    Release 0.3 sent such versions as drafts.
    """
    each = aliased(Report)
    unsigned = each.kind.in_((ReportKind.AMENDMENT, ReportKind.DRAFT))
    later = select(func.max(each.id)).where(
        each.case_id == Report.case_id, each.id > Report.id, unsigned, _counts(each)
    )
    return later.correlate(Report).scalar_subquery()


def waiting_amendment(standing: Report) -> Report | None:
    db = _session(standing)
    found = db.scalar(select(waiting_amendment_id()).select_from(Report).where(Report.id == standing.id))
    return db.get(Report, found) if found else None


def no_longer_stand(db: Session, fingerprints: tuple[str, ...]) -> set[str]:
    """Those of these reports that were withdrawn or replaced. Of another installation's, nothing is known."""
    named = Report.fingerprint.in_(fingerprints)
    standing = {report.fingerprint for report in db.scalars(standing_reports().where(named))}
    return set(db.scalars(select(Report.fingerprint).where(named))) - standing


def _counts(report: type[Report]) -> ColumnElement[bool]:
    return report.withdrawal_id.is_(None) & ~report.stopped


def _session(row: Case | Report) -> Session:
    db = object_session(row)
    assert db is not None, "only the database can say what stands now"
    return db
