"""Commits that are already analysed, within one repository."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import select

from bot.store.database import Database, insert
from bot.store.models import StoredReport
from engine.report import CommitReport

_REPORT = TypeAdapter(CommitReport)


@dataclass(frozen=True)
class ReportCache:
    database: Database
    repository_id: int
    fingerprint: str

    def load(self, shas: Iterable[str]) -> dict[str, CommitReport]:
        query = select(StoredReport).filter_by(repository_id=self.repository_id, fingerprint=self.fingerprint)
        with self.database.transaction() as session:
            rows = session.scalars(query.where(StoredReport.sha.in_(list(shas))))
            return {row.sha: _REPORT.validate_python(row.report) for row in rows}

    def save(self, reports: Iterable[CommitReport]) -> None:
        with self.database.transaction() as session:
            # In one order, so that two workers that save the same commits cannot deadlock.
            for report in sorted(reports, key=lambda report: report.sha or ""):
                row = insert(session, StoredReport).values(
                    repository_id=self.repository_id,
                    sha=report.sha,
                    fingerprint=self.fingerprint,
                    report=_REPORT.dump_python(report, mode="json"),
                )
                session.execute(row.on_conflict_do_nothing())
