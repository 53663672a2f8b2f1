"""What is remembered within one repository: analysed commits, and what happened on its pull requests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from pydantic import TypeAdapter
from sqlalchemy import select

from bot.store.database import Database, insert
from bot.store.models import Base, CommentedPull, StoredCommand, StoredReport
from bot.wishes import Record
from engine.report import CommitReport

_REPORT = TypeAdapter(CommitReport)


class Memory(Protocol):
    def reports(self, fingerprint: str, shas: Iterable[str]) -> dict[str, CommitReport]: ...

    def save_reports(self, fingerprint: str, reports: Iterable[CommitReport]) -> None: ...

    def records(self, number: int) -> list[Record]: ...

    def save_records(self, number: int, records: Iterable[Record]) -> None: ...

    async def has_commented(self, number: int) -> bool:
        """Asked when our comment is not there, to tell whether someone deleted it."""

    def note_comment(self, number: int) -> None: ...


@dataclass(frozen=True)
class StoredMemory:
    database: Database
    repository_id: int

    def reports(self, fingerprint: str, shas: Iterable[str]) -> dict[str, CommitReport]:
        query = select(StoredReport).filter_by(repository_id=self.repository_id, fingerprint=fingerprint)
        with self.database.transaction() as session:
            rows = session.scalars(query.where(StoredReport.sha.in_(list(shas))))
            return {row.sha: _REPORT.validate_python(row.report) for row in rows}

    def save_reports(self, fingerprint: str, reports: Iterable[CommitReport]) -> None:
        # In one order, so that two workers that save the same commits cannot deadlock.
        rows = [
            {"sha": each.sha, "fingerprint": fingerprint, "report": _REPORT.dump_python(each, mode="json")}
            for each in sorted(reports, key=lambda report: report.sha or "")
        ]
        self._add(StoredReport, rows)

    def records(self, number: int) -> list[Record]:
        query = select(StoredCommand.record).filter_by(repository_id=self.repository_id, number=number)
        with self.database.transaction() as session:
            return [Record.model_validate(record) for record in session.scalars(query)]

    def save_records(self, number: int, records: Iterable[Record]) -> None:
        rows = [
            {"number": number, "comment": each.comment, "record": each.model_dump(mode="json")}
            for each in records
        ]
        self._add(StoredCommand, rows)

    async def has_commented(self, number: int) -> bool:
        with self.database.transaction() as session:
            return session.get(CommentedPull, (self.repository_id, number)) is not None

    def note_comment(self, number: int) -> None:
        self._add(CommentedPull, [{"number": number}])

    def _add(self, table: type[Base], rows: Iterable[Mapping[str, object]]) -> None:
        with self.database.transaction() as session:
            for row in rows:
                values = insert(session, table).values(repository_id=self.repository_id, **row)
                session.execute(values.on_conflict_do_nothing())
