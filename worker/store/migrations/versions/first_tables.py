"""The first tables."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def _required(**types: Any) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in types.items()]


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _child_of(name: str, table: str) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=False, index=True)


def _work() -> list[Column[Any]]:
    return [
        _id(),
        Column("state", Text, nullable=False, index=True),
        *_required(created_at=Double, changed_at=Double, waiting_since=Double, due_at=Double, announced_at=Double),
        *_required(attempts=Integer, worker=Text, lease=Text, lease_until=Double, cause=Text),
    ]


def upgrade() -> None:
    op.create_table(
        "cases",
        _id(),
        Column("key", Text, nullable=False, index=True),
        Column("patient_id", Text, nullable=False, index=True),
        *_required(kind=Text, origin=Text, label=Text, issuer=Text, identity_fields=JSON, assigned=Boolean),
        *_required(options=JSON),
        Column("purged_at", Double),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "files",
        _id(),
        _child_of("case_id", "cases"),
        Column("digest", Text, nullable=False, index=True),
        Column("sop_uid", Text, nullable=False, index=True),
        *_required(role=Text, path=Text, size_bytes=BigInteger, identity_key=Text, sop_class=Text, series_uid=Text),
        *_required(replaced=Boolean, removed=Boolean),
        Column("start_s", Double),
        Column("end_s", Double),
    )
    op.create_table(
        "jobs",
        *_work(),
        _child_of("case_id", "cases"),
        *_required(version=Integer, stage=Text, fingerprint=Text, folder=Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deliveries",
        *_work(),
        _child_of("job_id", "jobs"),
        *_required(destination=Text, paths=JSON, stored=JSON),
        Column("transaction_uid", Text, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sightings",
        Column("key", Text, primary_key=True),
        *_required(signatures=JSON),
        Column("case_id", Integer, ForeignKey("cases.id")),
    )
    op.create_table(
        "heartbeats",
        Column("role", Text, primary_key=True),
        Column("name", Text, primary_key=True),
        *_required(at=Double, ok=Boolean, detail=Text, slots=Integer),
    )
    op.create_table("pauses", Column("queue", Text, primary_key=True))
    op.create_table("counters", Column("name", Text, primary_key=True), *_required(value=BigInteger))
    op.create_table(
        "audit",
        _id(),
        *_required(at=Double, actor=Text, action=Text, detail=Text),
        Column("job_id", Integer, index=True),
        sqlite_autoincrement=True,
    )
    _make_audit_append_only()


def _make_audit_append_only() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for change in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER audit_no_{change.lower()} BEFORE {change} ON audit "
                "BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
            "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()"
        )
