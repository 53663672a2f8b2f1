"""This host's cache of blobless bare clones. Credentials reach git through its environment only."""

import shutil
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from engine.change.attributes import attribute_files
from engine.change.git import Repository, decode

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no")
_NO_BLOB_MODES = ("000000", "160000")  # An absent side, and a submodule.


class Clone:
    def __init__(self, folder: Path, repository_id: int, url: str, token: str) -> None:
        self.repository = Repository(folder / f"{repository_id}.git", _environment(url, token))

    def fetch(self, sources: Mapping[str, str]) -> dict[str, str]:
        """Fetches the commits and trees of each source, a ref or a commit id. Returns each name's tip."""
        # Tips are kept so that the next fetch is small; hashed, since `a` and `a/b` cannot both be refs.
        refs = {name: f"refs/tips/{sha256(name.encode()).hexdigest()}" for name in sources}
        with self._locked():
            self.repository.path.mkdir(exist_ok=True)
            self.repository.run("init", "--quiet", "--bare", "--template=")
            self._fetch([f"+{sources[name]}:{ref}" for name, ref in refs.items()])
            tips = decode(self.repository.run("rev-parse", *refs.values())).split()
        return dict(zip(refs, tips, strict=True))

    def fetch_blobs(self, head: str, comparisons: Sequence[str]) -> None:
        """Fetches in one request what git would fetch file by file.

        A comparison is a commit id, to compare with its parent, or two ids: the new and then the old.
        """
        blobs, paths = self._changed(comparisons)
        missing = self._missing(blobs | self._attributes(head, paths))
        if missing:
            with self._locked():
                self._fetch(missing, "-c", "fetch.negotiationAlgorithm=noop")

    def _fetch(self, wanted: Collection[str], *options: str) -> None:
        self.repository.run(
            *options, *_FETCH, "--filter=blob:none", "--stdin", "origin", stdin=_lines(wanted)
        )

    def _changed(self, comparisons: Sequence[str]) -> tuple[set[str], list[str]]:
        # Looking for renames would read the blobs.
        options = ("--stdin", "--no-commit-id", "--root", "-r", "-z", "--raw", "--no-abbrev", "--no-renames")
        fields = decode(self.repository.run("diff-tree", *options, stdin=_lines(comparisons))).split("\0")[
            :-1
        ]
        blobs: set[str] = set()
        for header in fields[::2]:
            parts = header.removeprefix(":").split()
            blobs.update(parts[side + 2] for side in (0, 1) if parts[side] not in _NO_BLOB_MODES)
        return blobs, fields[1::2]

    def _attributes(self, head: str, paths: Sequence[str]) -> set[str]:
        """Their other versions are among the changed blobs."""
        wanted = set(attribute_files(paths))
        rows = (
            row.partition("\t") for row in decode(self.repository.run("ls-tree", "-rz", head)).split("\0")
        )
        return {header.split()[2] for header, _, path in rows if path in wanted and " blob " in header}

    def _missing(self, blobs: set[str]) -> set[str]:
        # Unlike cat-file, this does not fetch what it is asked about.
        options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
        return blobs - set(decode(self.repository.run("rev-list", *options, stdin=_lines(blobs))).split())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        path = self.repository.path
        with _lock(path):
            # Whoever left one of git's own locks here was killed.
            for stale in [*path.glob("*.lock"), *path.glob("refs/**/*.lock")]:
                stale.unlink(missing_ok=True)
            yield


def cloned_ids(folder: Path) -> set[int]:
    return {int(path.stem) for path in folder.glob("*.git") if path.stem.isdecimal()}


def remove_clone(folder: Path, repository_id: int) -> None:
    """Leaves a clone that is being fetched for the next sweep."""
    path = folder / f"{repository_id}.git"
    with suppress(Timeout, FileNotFoundError), _lock(path).acquire(blocking=False):
        shutil.rmtree(path)


def _lock(clone: Path) -> FileLock:
    clone.parent.mkdir(mode=0o700, exist_ok=True)
    return FileLock(clone.with_suffix(".lock"))


def _environment(url: str, token: str) -> dict[str, str]:
    basic = b64encode(f"x-access-token:{token}".encode()).decode()
    config = {
        "remote.origin.url": url,
        "remote.origin.promisor": "true",
        "remote.origin.partialCloneFilter": "blob:none",
        f"http.{url}.extraHeader": f"Authorization: Basic {basic}",
        "http.followRedirects": "false",  # The header would go along.
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": "120",
        "credential.helper": "",
        "protocol.version": "2",
        "safe.bareRepository": "all",
        "gc.autoDetach": "false",  # Housekeeping stays under our lock.
        "maintenance.autoDetach": "false",
    }
    environment = {"GIT_CONFIG_COUNT": str(len(config)), "GIT_ASKPASS": ""}
    for number, (key, value) in enumerate(config.items()):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment


def _lines(items: Collection[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()
