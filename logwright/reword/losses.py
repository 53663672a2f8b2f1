"""What is tied to a commit's id or subject, and would not follow it to a new one."""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.change.git import Repository
from logwright.plumbing import ask_lines
from logwright.reword.objects import RawCommit

_FIXUP = re.compile(r"(?:(?:fixup|squash|amend)! )++(.+)")
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")
_MAX_NAMED = 3


def losses(repository: Repository, commits: Sequence[RawCommit], reworded: Collection[str]) -> Iterator[str]:
    """`commits` are those that would get new ids. Each loss completes "rewording would ..."."""
    ids = {commit.sha for commit in commits}
    for commit in reversed(commits):
        if commit.signed:
            yield f"lose the signature of {commit.sha[:7]}"
        if ids.intersection(commit.merged_tags):
            yield f"lose the signed tag that {commit.sha[:7]} merged"
    yield from (f"leave {thing} behind on {sha[:7]}" for sha, thing in _attached(repository) if sha in ids)
    yield from _orphaned_fixups(commits, reworded)


def _attached(repository: Repository) -> Iterator[tuple[str, str]]:
    layout = "--format=%(refname) %(objectname) %(*objectname)"
    for line in ask_lines(repository, "for-each-ref", layout, "refs/notes", "refs/tags", "refs/replace"):
        ref, *objects = line.rstrip(" ").split(" ")
        _, kind, name = ref.split("/", 2)
        if kind == "notes":
            notes = ask_lines(repository, "notes", f"--ref={ref}", "list")
            yield from ((note.split()[1], f"a note in {ref}") for note in notes)
        else:
            yield (objects[-1], f"the tag {name}") if kind == "tags" else (name, "a replacement")


def _orphaned_fixups(commits: Sequence[RawCommit], reworded: Collection[str]) -> Iterator[str]:
    """git finds a fixup's target by the start of its subject or of its id."""
    targets: list[str] = []
    for commit in commits:
        subject = commit.text(commit.message).strip().partition("\n")[0].strip()
        fixup = _FIXUP.fullmatch(subject)
        if fixup and any(target.startswith(fixup[1]) for target in targets):
            yield f"part the fixup {commit.sha[:7]} from its target (git rebase -i --autosquash joins them)"
        targets += [commit.sha, subject] if commit.sha in reworded else [commit.sha]


def cautions(repository: Repository, commits: Sequence[RawCommit], ref: str) -> Iterator[str]:
    """What loses nothing, but is worth knowing before the first answer."""
    ids = {commit.sha for commit in commits}
    oldest = [f"--contains={commit.sha}" for commit in commits if ids.isdisjoint(commit.parents)]
    layout = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)"
    holders = ask_lines(repository, "for-each-ref", layout, *oldest, "refs/heads", "refs/remotes")
    if names := [holder.split("/", 2)[2] for holder in holders if holder != ref]:
        more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
        pushed = any(holder.startswith("refs/remotes/") for holder in holders)
        advice = " Pushing will need --force-with-lease." if pushed else ""
        yield f"The old commits will stay in {', '.join(names[:_MAX_NAMED])}{more}.{advice}"
    short = {sha[:7] for sha in ids}
    for commit in commits:
        for named in short.intersection(name[:7] for name in _COMMIT_ID.findall(commit.text(commit.message))):
            yield f"The message of {commit.sha[:7]} will still name {named} by its old id."
