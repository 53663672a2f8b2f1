"""What the fake GitHub holds. Tests change it as a person would, through these methods."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from itertools import count

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.repos import WorkTree

_ids = count(5_000_000_000)  # Past 32 bits, as GitHub's are.


def new_id():
    return next(_ids)


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def _comment(login, body):
    number = new_id()
    # A second passes with each id.
    written = datetime.fromtimestamp(number - 3_200_000_000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"id": number, "user": user(login), "body": body, "created_at": written}


@cache
def app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@dataclass
class App:
    permissions: dict
    id: int = 4242
    slug: str = "logwright-test"
    webhook_secret: str | None = "a secret for tests"

    @property
    def login(self):
        return f"{self.slug}[bot]"

    @property
    def pem(self):
        layout = serialization.PrivateFormat.TraditionalOpenSSL
        return (
            app_key().private_bytes(serialization.Encoding.PEM, layout, serialization.NoEncryption()).decode()
        )


@dataclass
class Installation:
    id: int = field(default_factory=new_id)
    suspended: bool = False

    def payload(self):
        return {"id": self.id, "suspended_at": "2026-01-01T00:00:00Z" if self.suspended else None}


@dataclass
class Token:
    installation: Installation
    repository_ids: list | None
    expires_at: float
    permissions: dict | None = None  # None has all the app's.


class Repo(WorkTree):
    """Commits made in the work tree are at once on the server."""

    def __init__(self, path, full_name, installation):
        super().__init__(path)
        self.git("config", "uploadpack.allowFilter", "true")
        self.id, self.full_name, self.installation = new_id(), full_name, installation
        self.former_names = []
        self.labels = {}  # By lower-case name.
        self.pulls = {}
        self.public = False
        self.roles = {"maintainer": "write"}
        self.check_runs = []
        self.merging = {
            "squashMergeAllowed": True,
            "mergeCommitAllowed": True,
            "rebaseMergeAllowed": True,
            "squashMergeCommitTitle": "COMMIT_OR_PR_TITLE",
        }

    def configure(self, text, name="logwright.yml"):
        """Commits the file to main, and returns to the present branch."""
        branch = self.git("branch", "--show-current")
        self.git("switch", "-q", "main")
        self.commit("Configure Logwright", {f".github/{name}": text})
        self.git("switch", "-q", branch)

    def allow_only(self, method, title="COMMIT_OR_PR_TITLE"):
        self.merging = {name: name.startswith(method) for name in self.merging}
        self.merging["squashMergeCommitTitle"] = title

    def check(self, name, sha):
        """The run that GitHub shows."""
        runs = [run for run in self.check_runs if (run["name"], run["head_sha"]) == (name, sha)]
        return runs[-1] if runs else None

    def rename(self, full_name):
        self.former_names.append(self.full_name)
        self.full_name = full_name

    def open_pull(self, branch, title="Some work", base="main", **fields):
        pull = Pull(self, len(self.pulls) + 1, title, branch, base, self.git("rev-parse", base), **fields)
        self.pulls[pull.number] = pull
        pull.synchronize()
        return pull

    def payload(self):
        owner, name = self.full_name.split("/")
        names = {"name": name, "full_name": self.full_name, "owner": user(owner)}
        return {"id": self.id, "default_branch": "main", **names}


@dataclass
class Pull:
    repo: Repo
    number: int
    title: str
    branch: str
    base: str
    base_sha: str  # As on GitHub, it does not follow the base branch.
    head: str = ""
    state: str = "open"
    merge_commit: str | None = None
    locked: bool = False
    draft: bool = False
    author: str = "author"
    reviews: list = field(default_factory=list)
    review_comments: list = field(default_factory=list)
    deletions: list = field(default_factory=list)
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)

    def synchronize(self):
        self.head = self.repo.git("rev-parse", self.branch)
        self.repo.git("update-ref", f"refs/pull/{self.number}/head", self.head)

    def delete_fork(self):
        """Leaves the commits only under refs/pull."""
        self.repo.git("switch", "-q", self.base)
        self.repo.git("branch", "-D", self.branch)

    def squash(self):
        self.repo.git("switch", "-q", self.base)
        self.repo.git("merge", "--squash", self.head)
        self.state, self.merge_commit = "closed", self.repo.commit(self.title)

    def comment(self, login, body):
        self.comments.append(_comment(login, body))
        return self.comments[-1]

    def delete_comment(self, login, comment):
        self.comments.remove(comment)
        self.deletions.append((login, comment["user"]["login"]))

    def review_comment(self, login, body, **fields):
        self.review_comments.append(_comment(login, body) | fields)
        return self.review_comments[-1]

    def patches(self):
        span = f"{self.base}...{self.head}"
        paths = self.repo.git("diff", "--name-only", "-z", span).split("\0")[:-1][:3000]
        return {path: "".join(self.repo.git("diff", span, "--", path).partition("@@")[1:]) for path in paths}

    def label(self, login, name):
        name = self.repo.labels.setdefault(name.lower(), {"name": name, "color": "ededed"})["name"]
        if name not in self.labels:
            self.labels.append(name)
            self._record(login, "labeled", name)

    def unlabel(self, login, name):
        name = self.repo.labels[name.lower()]["name"]
        self.labels.remove(name)
        self._record(login, "unlabeled", name)

    def label_payloads(self):
        return [self.repo.labels[name.lower()] for name in self.labels]

    def payload(self):
        head = {"ref": self.branch, "sha": self.head, "repo": self.repo.payload()}
        return {
            "number": self.number,
            "state": self.state,
            "title": self.title,
            "locked": self.locked,
            "user": user(self.author),
            "draft": self.draft,
            "labels": self.label_payloads(),
            "merged_at": "2026-01-02T00:00:00Z" if self.merge_commit else None,
            "merge_commit_sha": self.merge_commit,
            "base": {"ref": self.base, "sha": self.base_sha, "repo": self.repo.payload()},
            "head": head,
        }

    def _record(self, login, event, name):
        label = {"name": name, "color": self.repo.labels[name.lower()]["color"]}
        self.events.append({"id": new_id(), "event": event, "actor": user(login), "label": label})
