"""Does one event's job inside GitHub Actions, with the workflow's token and no database."""

import json
from collections import defaultdict
from collections.abc import Iterable
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import GitHubError, SettingsError, first_problem
from bot.events import Task, read_task
from bot.github.api import Api, WriteGate, open_session
from bot.github.config import SHARED_REPOSITORY
from bot.github.repository import RepositoryClient
from bot.settings import GITHUB_COM, WebAddress
from bot.wishes import Record
from engine.analyst import Analyst
from engine.report import CommitReport
from workers.clones import Clone
from workers.context import JobContext
from workers.tasks import REPOSITORY_JOBS

_MAX_ROUNDS = 5  # A head that keeps moving starts its own workflow runs.
_PERMISSIONS = (
    "give the workflow `contents: read`, `pull-requests: write` and `checks: write`, "
    "and use `pull_request_target` for forks"
)


class Workflow(BaseSettings):
    """What GitHub Actions tells a step, and the token that action.yml passes."""

    model_config = SettingsConfigDict(env_prefix="GITHUB_", env_ignore_empty=True, frozen=True)

    event_name: str
    event_path: Path
    repository: str = Field(pattern=r"^[\w.-]+/[\w.-]+$")
    token: SecretStr
    server_url: WebAddress = GITHUB_COM


class _PassingMemory:
    """Lasts for one run. Commands are found again in our answers, and deletions in the timeline."""

    def __init__(self, github: RepositoryClient) -> None:
        self._github = github
        self._reports: defaultdict[str, dict[str, CommitReport]] = defaultdict(dict)
        self._records: defaultdict[int, dict[str, Record]] = defaultdict(dict)

    def reports(self, fingerprint: str, shas: Iterable[str]) -> dict[str, CommitReport]:
        return {sha: self._reports[fingerprint][sha] for sha in shas if sha in self._reports[fingerprint]}

    def save_reports(self, fingerprint: str, reports: Iterable[CommitReport]) -> None:
        self._reports[fingerprint] |= {report.sha or "": report for report in reports}

    def records(self, number: int) -> list[Record]:
        return list(self._records[number].values())

    def save_records(self, number: int, records: Iterable[Record]) -> None:
        self._records[number] |= {record.comment: record for record in records}

    async def has_commented(self, number: int) -> bool:
        return await self._github.someone_deleted_our_comment(number)

    def note_comment(self, number: int) -> None:
        """GitHub notes its deletion."""


def load_workflow() -> Workflow:
    try:
        return Workflow()  # type: ignore[call-arg]  # The environment gives the fields.
    except ValidationError as error:
        field, reason = first_problem(error)
        raise SettingsError(
            f"GITHUB_{field.upper()}: {reason}; this command runs in GitHub Actions"
        ) from None


async def run_action(
    workflow: Workflow, analyst: Analyst, max_commits: int, *, login: str, write_interval: float
) -> bool:
    """False if the event needs nothing."""
    if (first := _task(workflow)) is None:
        return False
    tasks, token = [first], workflow.token.get_secret_value()
    async with open_session() as session:
        api = Api(
            session, workflow.server_url, gate=WriteGate(write_interval, lambda: None), oauth_token=token
        )
        github = RepositoryClient(api, workflow.repository, login)

        async def shared() -> RepositoryClient:
            return github.sibling(SHARED_REPOSITORY)

        with TemporaryDirectory() as folder:
            clone = Clone(Path(folder), 0, f"{workflow.server_url}/{workflow.repository}.git", token)
            memory = _PassingMemory(github)
            await _work_off(
                tasks, JobContext(github, shared, clone, memory, analyst, max_commits, tasks.append)
            )
    return True


async def _work_off(tasks: list[Task], context: JobContext) -> None:
    try:
        for task in islice(tasks, _MAX_ROUNDS):  # A task may add another.
            await REPOSITORY_JOBS[task.kind](context, task.arguments)
    except GitHubError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        raise GitHubError(f"{error}; {_PERMISSIONS}", error.status) from None


def _task(workflow: Workflow) -> Task | None:
    try:
        return read_task(workflow.event_name, json.loads(workflow.event_path.read_bytes()))
    except ValueError:
        raise SettingsError(f"{workflow.event_path} does not hold a {workflow.event_name} event") from None
