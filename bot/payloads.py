"""The parts of GitHub's webhooks and replies that we use."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

Id = Annotated[int, Field(gt=0, lt=2**63)]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]


class Payload(BaseModel, frozen=True):
    pass


class User(Payload, frozen=True):
    login: str
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot"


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


class Merging(Payload, frozen=True):
    """A repository's merge settings. The defaults are a new repository's."""

    allow_squash_merge: bool = True
    allow_merge_commit: bool = True
    allow_rebase_merge: bool = True
    squash_merge_commit_title: str = "COMMIT_OR_PR_TITLE"

    @property
    def keeps_commits(self) -> bool:
        return self.allow_merge_commit or self.allow_rebase_merge


class BaseBranch(Branch, frozen=True):
    repo: Merging  # GitHub leaves the settings out for a token that cannot push.


class PullRequest(Payload, frozen=True):
    number: Id
    state: str
    title: str
    user: User
    draft: bool = False
    locked: bool = False
    base: BaseBranch
    head: Branch
    labels: tuple[Label, ...]


class Comment(Payload, frozen=True):
    """Also a review, or a review comment."""

    id: Id
    user: User | None
    body: Annotated[str, BeforeValidator(lambda text: text or "")] = ""
    created_at: str = ""
    in_reply_to_id: Id | None = None

    @property
    def author(self) -> str:
        return self.user.login if self.user else ""


class PullFile(Payload, frozen=True):
    filename: str
    patch: str = ""  # Absent for a binary or large file.


class CheckOutput(Payload, frozen=True):
    title: str | None
    summary: str | None


class App(Payload, frozen=True):
    slug: str = ""


class CheckRun(Payload, frozen=True):
    id: Id
    name: str
    conclusion: str | None
    external_id: str | None
    output: CheckOutput
    app: App | None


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


class RepositoryEvent(Payload, frozen=True):
    installation: InstallationState
    repository: RepositoryName


class PullRequestEvent(Payload, frozen=True):
    action: str
    number: Id
    changes: dict[str, Any] = Field(default_factory=dict)


class Issue(Payload, frozen=True):
    number: Id
    pull_request: dict[str, Any] | None = None


class CommentEvent(Payload, frozen=True):
    """On the conversation it has `issue`, and in a review thread `pull_request`."""

    action: str
    comment: Comment
    issue: Issue | None = None
    pull_request: Issue | None = None


class Head(Payload, frozen=True):
    head_sha: Sha


class HeadEvent(Payload, frozen=True):
    action: str
    subject: Head = Field(validation_alias=AliasChoices("check_run", "check_suite", "merge_group"))


class PushedCommit(Payload, frozen=True):
    id: Sha
    distinct: bool


class PushEvent(Payload, frozen=True):
    repository: PushedRepository
    sender: User | None = None
    ref: str
    after: Sha
    deleted: bool = False
    commits: tuple[PushedCommit, ...]


class PullWork(Payload, frozen=True):
    """The arguments of a pull request's job."""

    number: Id
    rerun: bool = False  # Someone asked for its check again.


class PushedWork(Payload, frozen=True):
    """The arguments of a push's job. `commits` are new to the repository, oldest first."""

    branch: str
    head: Sha
    commits: tuple[Sha, ...]
    to_default_branch: bool
    sender: User | None
