"""A commit's ancestors, read from commits and trees alone, so that a blobless clone fetches nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from engine.change.git import Repository, decode
from engine.change.model import Commit
from engine.history.subject import MAX_SUBJECT_CHARACTERS, ParsedSubject, is_git_message, parse_subject

MAX_ANCESTORS = 2000
# A commit that touches more is a sweep, and says nothing about any one of its paths.
MAX_PATHS = 50

_BOT = re.compile(
    r"""\[bot\] | (?<![a-z])(ro)?bot(?![a-z]) | dependabot | renovate | greenkeeper | github[ -]actions
      | release-please | scala[ -]steward | weblate | pre-commit-ci | ^(jenkins|travis|ci|automation)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")


@dataclass(frozen=True)
class PastCommit:
    subject: str
    paths: tuple[str, ...] = ()  # Empty for a sweep.

    @cached_property
    def parsed(self) -> ParsedSubject:
        return parse_subject(self.subject)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_of(f"{self.parsed.scope or self.parsed.component or ''} {self.parsed.bare}"))

    @cached_property
    def places(self) -> frozenset[str]:
        return places_of(self.paths)


@dataclass(frozen=True)
class History:
    """What people wrote, newest first: no bots' messages, and none of git's own."""

    commits: tuple[PastCommit, ...] = ()


@dataclass
class HistoryReader:
    """Keep one for a range of commits: each ancestor is read once. The result depends on `base` alone."""

    repository: Repository
    limit: int = MAX_ANCESTORS
    _known: dict[str, PastCommit | None] = field(default_factory=dict, init=False, repr=False)

    def at(self, base: str | None) -> History:
        """`base` and its ancestors. None, the base of a root commit, has no history."""
        if base is None:
            return History()
        options = "--no-merges", f"--max-count={self.limit}", "--end-of-options"
        shas = decode(self.repository.run("rev-list", *options, base, "--")).split()
        if len(self._known) > 5 * self.limit:
            self._known = {sha: self._known[sha] for sha in shas if sha in self._known}
        if missing := [sha for sha in shas if sha not in self._known]:
            self._known |= dict.fromkeys(missing) | self._read(missing)
        return History(tuple(commit for sha in shas if (commit := self._known[sha])))

    def _read(self, shas: list[str]) -> dict[str, PastCommit]:
        commits = list(filter(_is_by_a_person, self.repository.log(shas, "--no-walk=unsorted")))
        paths = self._changed_paths([commit.sha for commit in commits])
        return {
            commit.sha: PastCommit(
                commit.subject[:MAX_SUBJECT_CHARACTERS],
                tuple(paths[commit.sha]) if len(paths[commit.sha]) <= MAX_PATHS else (),
            )
            for commit in commits
        }

    def _changed_paths(self, shas: list[str]) -> dict[str, list[str]]:
        options = "--stdin", "--root", "-r", "-z", "--raw", "--no-renames"
        output = self.repository.run("diff-tree", *options, stdin="".join(f"{s}\n" for s in shas).encode())
        paths: dict[str, list[str]] = {sha: [] for sha in shas}
        fields, current = iter(decode(output).split("\0")[:-1]), ""
        for header in fields:
            if header.startswith(":"):
                paths[current].append(next(fields))
            else:
                current = header
        return paths


def is_bot(commit: Commit) -> bool:
    # Not the address's domain: people work at renovate.example too.
    return any(_BOT.search(name) for name in (commit.author, commit.email.partition("@")[0]))


def _is_by_a_person(commit: Commit) -> bool:
    return bool(commit.subject) and not is_bot(commit) and not is_git_message(commit.message)


def words_of(text: str) -> list[str]:
    """Lower-cased, and split at camelCase and at anything but letters."""
    return [word.lower() for word in _WORD.findall(text) if len(word) > 2]


def places_of(paths: Iterable[str]) -> frozenset[str]:
    """The paths and every folder above them."""
    places = set()
    for path in paths:
        while path and path not in places:
            places.add(path)
            path = path.rpartition("/")[0]
    return frozenset(places)
