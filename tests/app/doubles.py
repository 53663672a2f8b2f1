"""Stands in for the models. It reads the same git objects, so a clone that lacks one is noticed."""

from engine.change.read import read_between, read_commit
from engine.report import MAINTENANCE_TYPES, Classification, CommitReport, PullReport, Suggestion

MAX_COMMITS = 5


def classification(*labels):
    return Classification({name: float(name in labels) for name in MAINTENANCE_TYPES}, labels, "fix")


def suggestion(subject, body=""):
    return Suggestion(subject, body, 0.9, "facts")


class ScriptedAnalyst:
    def __init__(self):
        self.labels = ("corrective",)
        self.version = "1"
        self.analysed = []  # Subjects, in order.
        self.hints = None  # The title and branch of the latest pull request.
        self.meanwhile = []  # Things to happen during the next analyses of a pull request.

    def fingerprint(self, branch=""):
        return self.version

    def commits(self, repository, commits, *, branch=""):
        self.analysed += [commit.subject for commit in commits]
        return [
            CommitReport(
                commit.sha,
                commit.subject,
                " " not in commit.subject,
                _describe(read_commit(repository, commit)),
                classification(*self.labels),
            )
            for commit in commits
        ]

    def pull(self, repository, base, head, *, title="", branch="", known=None):
        self.hints = title, branch
        own = repository.log([f"{base}..{head}"], "--no-merges", "--topo-order", "--reverse")
        reports = [known.get(c.sha) or self.commits(repository, [c])[0] for c in own[-MAX_COMMITS:]]
        squash = _describe(read_between(repository, repository.merge_base(base, head), head))
        if self.meanwhile:
            self.meanwhile.pop(0)()
        return PullReport(head, tuple(reports), len(own) - len(reports), squash, classification(*self.labels))


def _describe(change):
    return suggestion("Change " + ", ".join(sorted(file.path for file in change.files)))
