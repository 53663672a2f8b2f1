"""Checks of this machine: git, the variables, the home folder and the credentials."""

import os
import re
import shlex
import stat
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from bot.credentials import credentials_file
from bot.settings import Settings
from engine.change.git import Repository, decode
from logwright.doctor.finding import Finding, fault, ok, warning

_MIN_GIT = (2, 31)
_PREFIX = "LOGWRIGHT_"


def check_git() -> Iterator[Finding]:
    text = decode(Repository(Path("/")).run("--version")).strip()
    if tuple(map(int, re.findall(r"\d+", text)[:2])) < _MIN_GIT:
        yield fault(f"{text} is too old", "Install git {}.{} or later.".format(*_MIN_GIT))
    else:
        yield ok(text)


def check_variables() -> Iterator[Finding]:
    """A misspelt variable is otherwise ignored without a word."""
    known = [name.upper() for name in Settings.model_fields]
    for name in sorted(os.environ):
        rest = name.upper().removeprefix(_PREFIX)
        if name.upper().startswith(_PREFIX) and rest not in known:
            nearest = get_close_matches(rest, known, n=1)
            remedy = f"Rename it to {_PREFIX}{nearest[0]}." if nearest else "Unset it."
            yield warning(f"{name} is not a setting", remedy)


def check_home(settings: Settings) -> Iterator[Finding]:
    existing = next(path for path in (settings.home, *settings.home.parents) if os.path.lexists(path))
    if not is_writable_folder(existing):
        yield fault(
            f"{existing} is not a folder that this user can write to",
            "Change its owner, or set LOGWRIGHT_HOME to another folder.",
        )
    else:
        yield ok(f"home is {settings.home}" + " (made at the first start)" * (existing != settings.home))


def is_writable_folder(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.W_OK | os.X_OK)


def check_file_modes(settings: Settings) -> Iterator[Finding]:
    for path in filter(None, (settings.private_key_file, credentials_file(settings))):
        mode = stat.S_IMODE(path.stat().st_mode) if path.is_file() else 0
        remedy = f"Run: chmod 600 {shlex.quote(str(path))}"
        if mode & (stat.S_IROTH | stat.S_IWOTH):
            yield fault(f"{path} is open to every user (mode {mode:03o})", remedy)
        elif mode & (stat.S_IRGRP | stat.S_IWGRP):  # Container platforms hand secrets over this way.
            yield warning(f"{path} is open to its group (mode {mode:03o})", remedy)
