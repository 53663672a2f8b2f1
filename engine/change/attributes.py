"""The `linguist-*` attributes of paths, as a given revision states them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from engine.change.git import Repository, decode, split_paths
from engine.change.roles import LINGUIST_ATTRIBUTES

_MAX_BYTES = 1 << 20


def attribute_files(paths: Sequence[str]) -> list[str]:
    """Every place where a .gitattributes file would apply to one of `paths`."""
    folders = {folder for path in paths for folder in PurePosixPath(path).parents}
    return sorted(str(folder / ".gitattributes") for folder in folders if "\n" not in str(folder))


def linguist_attributes(
    repository: Repository, revision: str, paths: Sequence[str]
) -> dict[str, dict[str, bool]]:
    """An empty `revision` stands for the index."""
    prefix = f"{revision or ':0'}:"
    found = repository.locate(prefix + path for path in attribute_files(paths))
    files = {name.removeprefix(prefix): blob for name, (blob, size) in found.items() if size <= _MAX_BYTES}
    if not any(_mentions_linguist(repository, blob) for blob in files.values()):
        return {}
    fields = iter(_check(repository, files, paths))
    attributes: dict[str, dict[str, bool]] = defaultdict(dict)
    for path, name, value in zip(fields, fields, fields, strict=True):
        if value != "unspecified":
            attributes[path][name] = value not in ("unset", "false")
    return attributes


@lru_cache(maxsize=256)
def _mentions_linguist(repository: Repository, blob: str) -> bool:
    return b"linguist-" in repository.read_blobs([blob])[blob]


def _check(repository: Repository, files: dict[str, str], paths: Sequence[str]) -> list[str]:
    # Before 2.40, git reads attributes only from a work tree or an index, so it gets a tiny index.
    entries = "".join(f"100644 {blob}\t{path}\0" for path, blob in files.items())
    git_folder = decode(repository.run("rev-parse", "--absolute-git-dir")).removesuffix("\n")
    with TemporaryDirectory() as folder:
        places = {"GIT_DIR": git_folder, "GIT_WORK_TREE": folder, "GIT_INDEX_FILE": f"{folder}/index"}
        scratch = Repository(Path(folder), {**repository.environment, **places})
        scratch.run("update-index", "--no-split-index", "-z", "--index-info", stdin=entries.encode())
        names = "".join(f"{path}\0" for path in paths).encode()
        output = scratch.run("check-attr", "--cached", "-z", "--stdin", *LINGUIST_ATTRIBUTES, stdin=names)
    return split_paths(output)
