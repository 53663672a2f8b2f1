"""Installs and removes the hook's shell script."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.change.git import Repository
from engine.errors import LogwrightError
from logwright.hook.suggestion import own_command
from logwright.plumbing import ask, common_folder

_NAME = "prepare-commit-msg"
_START = """#!/bin/sh
# Fills in an empty commit message. `logwright hook uninstall` removes this file.
case "$2" in "" | template) ;; *) exit 0 ;; esac
"""
_END = """ -- "$@" </dev/null 2>/dev/null ||
    echo "logwright: cannot start; run logwright hook install again, or delete $0"
exit 0
"""


@dataclass(frozen=True)
class Hook:
    path: Path
    shared: bool = False  # Whether other repositories run it too.

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)

    @property
    def is_ours(self) -> bool:
        """A script that someone has added to is theirs."""
        text = os.fsdecode(self.path.read_bytes()).replace("\r\n", "\n") if self.path.is_file() else ""
        framed = text.startswith(_START) and text.endswith(_END)
        return framed and "\n" not in text[len(_START) : -len(_END)]


def find_hook(repository: Repository) -> Hook:
    default = common_folder(repository) / "hooks"
    listing = ask(repository, "config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
    # The last scope and value are those with which Repository.run turns hooks off.
    *fields, _, _ = listing.split("\0")[:-1]
    if not fields:
        return Hook(default / _NAME)
    scope, folder = fields[-2], Path(fields[-1])
    shared = scope in ("global", "system") and folder.is_absolute()
    if not folder.is_absolute():
        folder = ask(repository, "rev-parse", "--show-toplevel") / folder
    if not fields[-1] or (folder.exists() and not folder.is_dir()):
        raise LogwrightError(f"hooks are turned off: core.hooksPath is {fields[-1]!r}, which is not a folder")
    return Hook(folder / _NAME, shared)


def install_hook(hook: Hook, options: Sequence[str]) -> None:
    # Moving another hook aside to call it would break the many that look at their own name.
    if hook.exists and not hook.is_ours:
        raise LogwrightError(
            f"{hook.path} is another hook, and was left alone. To run both, add this line to it or to the"
            ' tool that manages it: logwright hook run "$@" || true'
        )
    hook.path.parent.mkdir(parents=True, exist_ok=True)
    hook.path.write_bytes(os.fsencode(_START + shlex.join(own_command("hook", "run", *options)) + _END))
    hook.path.chmod(0o755)


def uninstall_hook(hook: Hook) -> None:
    if not hook.is_ours:
        raise LogwrightError(f"{hook.path} is another hook, or has been edited, and was left alone")
    hook.path.unlink()
