"""Which installations and repositories the app serves."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bot.store.database import insert
from bot.store.models import Installation, Repo


def note_installation(session: Session, installation_id: int) -> Installation:
    session.execute(insert(session, Installation).values(id=installation_id).on_conflict_do_nothing())
    return session.get_one(Installation, installation_id)


def note_repository(session: Session, installation_id: int, repository_id: int, full_name: str) -> None:
    news = {"installation_id": installation_id, "full_name": full_name}
    row = insert(session, Repo).values(id=repository_id, **news)
    session.execute(row.on_conflict_do_update(index_elements=[Repo.id], set_=news))


def repositories_of(session: Session, installation_id: int) -> list[Repo]:
    return list(session.scalars(select(Repo).where(Repo.installation_id == installation_id)))


def repository_ids(session: Session) -> set[int]:
    return set(session.scalars(select(Repo.id)))


def forget_repository(session: Session, installation_id: int, repository_id: int) -> None:
    """Leaves it alone if it has meanwhile moved to another installation."""
    session.execute(delete(Repo).where(Repo.id == repository_id, Repo.installation_id == installation_id))


def forget_installation(session: Session, installation_id: int) -> None:
    session.execute(delete(Installation).where(Installation.id == installation_id))
