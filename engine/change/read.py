"""Reads a commit, a range or the index as a Change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.change.attributes import linguist_attributes
from engine.change.git import Repository, decode, split_paths
from engine.change.model import Change, Commit, FileChange
from engine.change.roles import Role, role_of
from engine.change.secrets import mask_versions
from engine.errors import GitError

MAX_FILE_BYTES = 2 << 20
MAX_CHANGE_BYTES = 48 << 20
MAX_FILES_READ = 3000

_ABSENT, _SUBMODULE = "000000", "160000"
_RAW_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none")


@dataclass(frozen=True)
class _Entry:
    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str
    old_path: str
    path: str

    @property
    def blobs(self) -> list[str]:
        sides = ((self.old_mode, self.old_blob), (self.new_mode, self.new_blob))
        return [blob for mode, blob in sides if mode not in (_ABSENT, _SUBMODULE)]


def read_commit(repository: Repository, commit: Commit) -> Change:
    """A merge is compared with its first parent."""
    if (
        not commit.parents
        and b"\nparent " in repository.run("cat-file", "commit", commit.sha).split(b"\n\n")[0]
    ):
        raise GitError(
            f"the parent of {commit.sha[:7]} is not in this shallow clone: run git fetch --unshallow"
        )
    return read_between(repository, commit.parents[0] if commit.parents else None, commit.sha)


def read_between(repository: Repository, base: str | None, head: str) -> Change:
    """The net change from one commit id to another."""
    raw = repository.run(
        "diff-tree", *_RAW_DIFF, "--end-of-options", base or repository.empty_tree(), head, "--"
    )
    return Change(_files(repository, raw, head), base)


def read_revision(repository: Repository, revision: str) -> Change:
    """One commit's change, or the net change of a range since its two ends parted."""
    base, dots, head = revision.replace("...", "..").partition("..")
    if not dots:
        return read_commit(repository, repository.commit(revision))
    tip = repository.commit(head or "HEAD").sha
    return read_between(repository, repository.merge_base(base or "HEAD", head or "HEAD"), tip)


def read_staged(repository: Repository) -> Change:
    if repository.run("rev-parse", "--is-bare-repository").strip() == b"true":
        raise GitError("nothing is staged in a bare repository: name a commit")
    base = repository.head()
    against = base or repository.empty_tree()
    raw = repository.run("diff-index", "--cached", "--ita-invisible-in-index", *_RAW_DIFF, against, "--")
    return Change(_files(repository, raw, ""), base)


def _entries(raw: bytes) -> Iterator[_Entry]:
    fields = iter(split_paths(raw))
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, status = header.removeprefix(":").split()
        old_path = next(fields)
        if status == "U":
            raise GitError(f"{old_path} has an unresolved conflict")
        path = next(fields) if status.startswith("R") else old_path
        yield _Entry(old_mode, new_mode, old_blob, new_blob, old_path, path)


def _files(repository: Repository, raw: bytes, revision: str) -> tuple[FileChange, ...]:
    entries = list(_entries(raw))
    attributes = linguist_attributes(repository, revision, [entry.path for entry in entries])
    roles = {entry: role_of(entry.path, attributes=attributes.get(entry.path)) for entry in entries}
    entries.sort(key=lambda entry: roles[entry].rank)
    unread = _unread(repository, entries, roles)
    contents = repository.read_blobs(
        blob
        for entry in entries
        if entry not in unread and entry.old_blob != entry.new_blob
        for blob in entry.blobs
    )
    files = [_file(entry, contents, attributes.get(entry.path), unread.get(entry)) for entry in entries]
    return tuple(sorted(files, key=lambda file: (file.role.rank, -file.changed_lines, file.path)))


def _unread(repository: Repository, entries: list[_Entry], roles: Mapping[_Entry, Role]) -> dict[_Entry, str]:
    """Spends the limits on the entries in order, and says why each of the others is left out."""
    edited = [entry for entry in entries if entry.old_blob != entry.new_blob]
    reasons = dict.fromkeys(edited[MAX_FILES_READ:], "too many files")
    found = repository.locate(blob for entry in edited[:MAX_FILES_READ] for blob in entry.blobs)
    budget = MAX_CHANGE_BYTES
    for entry in edited[:MAX_FILES_READ]:
        sizes = [found[blob][1] for blob in entry.blobs if blob in found]
        if _SUBMODULE in (entry.old_mode, entry.new_mode):
            reasons[entry] = "submodule"
        elif roles[entry] in (Role.BINARY, Role.GENERATED, Role.VENDORED):
            reasons[entry] = roles[entry].value
        elif len(sizes) < len(entry.blobs):
            reasons[entry] = "missing from the repository"
        elif max(sizes) > MAX_FILE_BYTES or sum(sizes) > budget:
            reasons[entry] = "too large"
        else:
            budget -= sum(sizes)
    return reasons


def _file(
    entry: _Entry, contents: Mapping[str, bytes], attributes: Mapping[str, bool] | None, unread: str | None
) -> FileChange:
    same_content = entry.old_blob == entry.new_blob
    old, new = (b"" if same_content else contents.get(blob, b"") for blob in (entry.old_blob, entry.new_blob))
    role = (
        Role.BINARY if b"\0" in old or b"\0" in new else role_of(entry.path, decode(new or old), attributes)
    )
    if role in (Role.BINARY, Role.GENERATED) and not same_content:
        unread = role.value
    old_text, new_text = ("", "") if unread else mask_versions(decode(old), decode(new), entry.path)
    return FileChange(
        old_path=None if entry.old_mode == _ABSENT else entry.old_path,
        new_path=None if entry.new_mode == _ABSENT else entry.path,
        old_text=old_text,
        new_text=new_text,
        role=role,
        unread=unread,
        same_content=same_content,
        old_mode=entry.old_mode,
        new_mode=entry.new_mode,
    )
