"""Takes jobs from the database and runs them. Knows nothing of Celery."""

import asyncio
from http import HTTPStatus

from bot.credentials import Credentials, load_credentials
from bot.errors import GitHubError, LeaseLostError, SettingsError
from bot.events import Task
from bot.github.api import Api, WriteGate, open_session
from bot.github.app import AppClient
from bot.github.config import SHARED_REPOSITORY
from bot.github.repository import RepositoryClient
from bot.payloads import Token
from bot.settings import Settings
from bot.store import installations, jobs
from bot.store.database import Database
from bot.store.jobs import Work
from bot.store.memory import StoredMemory
from bot.store.models import JobKind, Repo
from engine.analyst import Analyst
from workers.clones import Clone, cloned_ids, remove_clone
from workers.context import JobContext
from workers.installations import update_installation
from workers.lease import Lease
from workers.tasks import REPOSITORY_JOBS

# The installation is suspended, is gone, or no longer has the repository.
_NO_ACCESS = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.UNPROCESSABLE_ENTITY)


class Runner:
    def __init__(self, settings: Settings, database: Database, analyst: Analyst, max_commits: int) -> None:
        self._settings, self._database = settings, database
        self._analyst, self._max_commits = analyst, max_commits
        self._clones = settings.home / "clones"
        self._credentials: Credentials | None = None

    def run_next(self) -> bool:
        """False if no job was due."""
        with self._database.transaction() as session:
            job = jobs.claim(session)
        if job is None:
            return False
        with Lease(self._database, job) as lease:
            asyncio.run(self._run(lease))
        return True

    def sweep(self) -> None:
        """Requeues abandoned jobs, and deletes this host's clones of repositories that we no longer serve."""
        cloned = cloned_ids(self._clones)
        with self._database.transaction() as session:
            jobs.sweep(session)
            served = installations.repository_ids(session)
        for repository_id in cloned - served:
            remove_clone(self._clones, repository_id)

    async def _run(self, lease: Lease) -> None:
        # The set-up page may have finished since this worker started.
        self._credentials = self._credentials or load_credentials(self._settings)
        if self._credentials is None:
            raise SettingsError("this worker has no credentials: set LOGWRIGHT_APP_ID and its companions")
        async with open_session() as session:
            app = AppClient(session, self._credentials)
            if lease.job.installation_id:
                await update_installation(self._database, app, lease.job.installation_id)
            else:
                await REPOSITORY_JOBS[lease.job.kind](await self._context(app, lease), lease.job.arguments)

    async def _context(self, app: AppClient, lease: Lease) -> JobContext:
        with self._database.transaction() as session:
            repository = session.get(Repo, lease.job.repository_id)
        if repository is None:
            raise LeaseLostError("the repository was removed")
        token = await self._token(app, repository)
        name = token.repositories[0].full_name if token.repositories else repository.full_name
        gate = WriteGate(self._settings.write_interval, check=lease.renew)
        api = Api(app.session, app.github_url, gate=gate, oauth_token=token.token)
        github = RepositoryClient(api, name, await app.login())
        clone = Clone(self._clones, repository.id, f"{app.github_url}/{name}.git", token.token)

        async def shared() -> RepositoryClient:
            reader = await app.reading_token(repository.installation_id, SHARED_REPOSITORY)
            own = Api(app.session, app.github_url, oauth_token=reader.token) if reader else None
            return github.sibling(SHARED_REPOSITORY, own)

        def request(task: Task) -> None:
            with self._database.transaction() as session:
                jobs.request(session, task.in_repository(repository.id), lease.job.delivery)

        memory, is_retry = StoredMemory(self._database, repository.id), lease.job.attempts > 1
        return JobContext(github, shared, clone, memory, self._analyst, self._max_commits, request, is_retry)

    async def _token(self, app: AppClient, repository: Repo) -> Token:
        try:
            return await app.token(repository.installation_id, repository.id)
        except GitHubError as error:
            if error.status in _NO_ACCESS:
                # The installation's job will hold this one back, move it or delete it.
                with self._database.transaction() as session:
                    installations.note_installation(session, repository.installation_id)
                    jobs.request(session, Work(JobKind.INSTALLATION, repository.installation_id))
            raise
