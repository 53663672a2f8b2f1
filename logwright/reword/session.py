"""One run of `reword`: check, suggest, ask, and only then write."""

import shlex
import signal
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import click

from engine.analyst import MAX_COMMITS, Analyst
from engine.change.git import Repository
from engine.change.model import Commit
from engine.change.read import read_commit
from engine.classify.weak import is_weak
from engine.errors import GitError
from logwright.local_config import config_at
from logwright.output import print_text
from logwright.plumbing import ask_lines
from logwright.reword.branch import Branch, find_branch, move
from logwright.reword.dialogue import decide
from logwright.reword.losses import cautions, losses
from logwright.reword.message import propose
from logwright.reword.objects import RawCommit, affected, read_raw, write_commits
from logwright.terminal import progress


@dataclass(frozen=True)
class _Range:
    repository: Repository
    branch: Branch
    commits: Sequence[RawCommit]  # Parents first.
    weak: Sequence[Commit]


def reword_range(repository: Repository, base: str, head: str, analyst: Analyst, *, force: bool) -> None:
    span = _read_range(repository, base, head)
    if not span.weak:
        print_text(f"No message in {base}..{head} is weak.")
        return
    analyst = analyst.preferring(config_at(repository, base).preferences)
    _warn(span, {commit.sha for commit in span.weak}, force=force)
    try:
        messages = _collect(span, analyst)
    except (click.Abort, KeyboardInterrupt):
        print_text("\nNothing was changed.")
        raise click.Abort from None
    if messages:
        _apply(span, messages)
    else:
        print_text("\nNothing was changed.")


def _read_range(repository: Repository, base: str, head: str) -> _Range:
    # A replaced commit must be read as it is stored, or its replacement would be written into the branch.
    repository = replace(repository, environment={**repository.environment, "GIT_NO_REPLACE_OBJECTS": "1"})
    branch = find_branch(repository, head)
    revisions = f"{repository.commit(base).sha}..{branch.tip}"
    commits = repository.commits(revisions)
    if not commits:
        raise GitError(f"{head} has no commits that {base} lacks")
    # There is nothing to suggest for a merge or an empty commit.
    changing = set(ask_lines(repository, "rev-list", "--no-merges", "--full-history", revisions, "--", ":/"))
    weak = [commit for commit in commits if commit.sha in changing and is_weak(commit.message)]
    if len(weak) > MAX_COMMITS:
        raise GitError(
            f"{base}..{head} has {len(weak)} weak messages: choose a range of at most {MAX_COMMITS}"
        )
    return _Range(repository, branch, read_raw(repository, [commit.sha for commit in commits]), weak)


def _warn(span: _Range, reworded: Collection[str], *, force: bool) -> None:
    commits = affected(span.commits, reworded)
    for loss in losses(span.repository, commits, reworded):
        if not force:
            raise GitError(f"rewording would {loss}: start the range after that commit, or give --force")
        print_text(f"Rewording will {loss}.")
    for caution in cautions(span.repository, commits, span.branch.ref):
        print_text(caution)


def _collect(span: _Range, analyst: Analyst) -> dict[str, bytes]:
    # Shown only the subject, the analyst adds no masked copy of the trailers to its suggestion.
    changes = (
        (replace(commit, message=commit.subject), read_commit(span.repository, commit))
        for commit in progress(span.weak, "commit")
    )
    reports = analyst.changes(span.repository, changes, branch=span.branch.name)
    # The analyst has nothing to say of a commit that touches only ignored paths.
    asked = [(commit, report) for commit, report in zip(span.weak, reports, strict=True) if report.weak]
    raws = {commit.sha: commit for commit in span.commits}
    messages = {}
    for number, (commit, report) in enumerate(asked, 1):
        raw = raws[commit.sha]
        proposal = propose(raw, report.suggestion)
        message = decide(span.repository, commit, raw, proposal, f"[{number}/{len(asked)}]")
        if message != raw.message:
            messages[commit.sha] = message
    return messages


def _apply(span: _Range, messages: Mapping[str, bytes]) -> None:
    branch = span.branch
    new_tip = write_commits(span.repository, span.commits, messages)[branch.tip]
    undo = shlex.join(["git", "update-ref", branch.ref, branch.backup, new_tip[:12]])
    # Past this point, Ctrl-C would leave the user believing that nothing had changed.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        move(span.repository, branch, new_tip)
        print_text(f"\nReworded {len(messages)} of {len(span.weak)} on {branch.name}. To undo:\n  {undo}")
    finally:
        signal.signal(signal.SIGINT, handler)
