"""Stands in for the models. It reads the same git objects, so a clone that lacks one is noticed."""

from engine.change.read import read_between, read_commit
from engine.classify.weak import is_weak
from engine.preferences import Preferences
from engine.report import MAINTENANCE_TYPES, Classification, CommitReport, PullReport, Suggestion
from engine.understanding import Understanding

MAX_COMMITS = 5


def classification(*labels):
    return Classification({name: float(name in labels) for name in MAINTENANCE_TYPES}, labels, "fix")


def suggestion(subject, body="", confidence=0.9):
    return Suggestion(subject, body, confidence, "facts")


class ScriptedAnalyst:
    def __init__(self):
        self.labels = ("corrective",)
        self.version = "1"
        self.analysed = []  # Subjects, in order.
        self.hints = None  # The title and branch of the latest pull request.
        self.meanwhile = []  # Things to happen during the next analyses of a pull request.
        self.preferences = Preferences()
        self.confidence = 0.9
        self.failures = {}  # What a change to each of these paths raises.

    def preferring(self, preferences):
        self.preferences = preferences
        return self

    def fingerprint(self, branch=""):
        return f"{self.version} {self.preferences}"

    def understand(self, change):
        return Understanding(change)

    def commits(self, repository, commits, *, branch=""):
        self.analysed += [commit.subject for commit in commits]
        return [
            CommitReport(
                commit.sha,
                commit.subject,
                is_weak(commit.message) or " " not in commit.subject,
                self._describe(read_commit(repository, commit)),
                classification(*self.labels),
            )
            for commit in commits
        ]

    def pull(self, repository, base, head, *, title="", branch="", known=None):
        self.hints = title, branch
        own = repository.log([f"{base}..{head}"], "--no-merges", "--topo-order", "--reverse")
        reports = [known.get(c.sha) or self.commits(repository, [c])[0] for c in own[-MAX_COMMITS:]]
        squash = self._describe(read_between(repository, repository.merge_base(base, head), head))
        if not is_weak(title):
            squash = Suggestion(title, "", 1.0, "author")
        if self.meanwhile:
            self.meanwhile.pop(0)()
        return PullReport(head, tuple(reports), len(own) - len(reports), squash, classification(*self.labels))

    def _describe(self, change):
        paths = sorted(file.path for file in change.files)
        for path in self.failures.keys() & paths:
            raise self.failures[path]
        return suggestion("Rework " + ", ".join(paths), confidence=self.confidence)
