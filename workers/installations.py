"""An installation's job: make our rows agree with what GitHub says now."""

from bot.github.app import AppClient
from bot.store import installations, jobs
from bot.store.database import Database
from bot.store.jobs import Work
from bot.store.models import JobKind, Repo


async def update_installation(database: Database, app: AppClient, installation_id: int) -> None:
    # Read before asking, so that a repository added meanwhile is not taken for a removed one.
    with database.transaction() as session:
        before = installations.repositories_of(session, installation_id)
    state = await app.installation(installation_id)
    if state and state.suspended_at:
        with database.transaction() as session:
            installations.note_installation(session, installation_id).suspended = True
        return
    granted = {each.id: each.full_name for each in await app.repositories(installation_id)} if state else {}
    for repository in before:
        if repository.id not in granted:
            await _follow_or_forget(database, app, repository)
    with database.transaction() as session:
        if state is None:
            installations.forget_installation(session, installation_id)
            return
        installations.note_installation(session, installation_id).suspended = False
        for repository_id, full_name in granted.items():
            installations.note_repository(session, installation_id, repository_id, full_name)


async def _follow_or_forget(database: Database, app: AppClient, repository: Repo) -> None:
    """A repository that was transferred to another of our installations keeps its rows."""
    heir = await app.installation_on(repository.full_name)
    with database.transaction() as session:
        if heir is None or heir.id == repository.installation_id:
            installations.forget_repository(session, repository.installation_id, repository.id)
            return
        installations.note_installation(session, heir.id)
        installations.note_repository(session, heir.id, repository.id, repository.full_name)
        # The name may now be another repository's; the heir's job checks by id.
        jobs.request(session, Work(JobKind.INSTALLATION, heir.id))
