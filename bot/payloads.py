"""The parts of GitHub's webhooks and replies that we use."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

Id = Annotated[int, Field(gt=0, lt=2**63)]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]


class Payload(BaseModel, frozen=True):
    pass


class User(Payload, frozen=True):
    login: str


class RepositoryName(Payload, frozen=True):
    id: Id
    full_name: str = Field(pattern=r"^[\w.-]+/[\w.-]+$")


class PushedRepository(RepositoryName, frozen=True):
    default_branch: str


class InstallationState(Payload, frozen=True):
    id: Id
    suspended_at: str | None = None


class Label(Payload, frozen=True):
    name: str


class Branch(Payload, frozen=True):
    ref: str
    sha: Sha


class PullRequest(Payload, frozen=True):
    number: Id
    state: str
    title: str
    base: Branch
    head: Branch
    labels: tuple[Label, ...]


class Comment(Payload, frozen=True):
    id: Id
    user: User | None
    body: str = ""


class IssueEvent(Payload, frozen=True):
    id: Id
    event: str
    actor: User | None
    label: Label | None = None


class Token(Payload, frozen=True):
    token: str = Field(repr=False)
    repositories: tuple[RepositoryName, ...] = ()


class RegisteredApp(Payload, frozen=True):
    id: Id
    html_url: str
    pem: str = Field(repr=False)
    webhook_secret: str | None = Field(repr=False)
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)


class InstallationEvent(Payload, frozen=True):
    action: str
    installation: InstallationState


class PullRequestEvent(InstallationEvent, frozen=True):
    repository: RepositoryName
    number: Id
    changes: dict[str, Any] = Field(default_factory=dict)


class PushedCommit(Payload, frozen=True):
    id: Sha
    distinct: bool


class PushEvent(Payload, frozen=True):
    installation: InstallationState
    repository: PushedRepository
    ref: str
    after: Sha
    commits: tuple[PushedCommit, ...]


class PushedWork(Payload, frozen=True):
    """The arguments of a push's job. `commits` are new to the repository, oldest first."""

    branch: str
    head: Sha
    commits: tuple[Sha, ...]
    to_default_branch: bool
