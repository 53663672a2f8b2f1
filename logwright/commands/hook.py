from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.errors import LogwrightError
from logwright.options import generator_option, repo_option
from logwright.output import print_text

if TYPE_CHECKING:
    from engine.change.git import Repository

_timeout_option = click.option(
    "--timeout",
    default=15,
    show_default=True,
    type=click.IntRange(1, 600),
    help="Seconds to wait for a suggestion before the commit goes on without one.",
)


@click.group()
def hook() -> None:
    """Have git commit open its editor with a suggested message."""


@hook.command()
@repo_option
@generator_option
@_timeout_option
def install(repository: "Repository", generator: str, timeout: int) -> None:
    """Install the prepare-commit-msg hook, or change its options. Another hook is never replaced."""
    from logwright.hook.script import find_hook, install_hook

    found = find_hook(repository)
    install_hook(found, [f"--generator={generator}", f"--timeout={timeout}"])
    print_text(f"Installed {found.path}")
    if found.shared:
        print_text(
            "core.hooksPath is set outside this repository, so your other repositories will run it too."
        )


@hook.command()
@repo_option
def uninstall(repository: "Repository") -> None:
    """Remove the hook."""
    from logwright.hook.script import find_hook, uninstall_hook

    found = find_hook(repository)
    if found.exists:
        uninstall_hook(found)
        print_text(f"Removed {found.path}")
    else:
        print_text(f"There is no hook at {found.path}")


@hook.command()
@generator_option
@_timeout_option
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("source", default="", envvar="PRE_COMMIT_COMMIT_MSG_SOURCE")
@click.argument("_commit", metavar="[COMMIT]", default="")
def run(generator: str, timeout: int, file: Path, source: str, _commit: str) -> None:
    """Fill in FILE if it holds no message. Takes the arguments that git gives to prepare-commit-msg."""
    from engine.change.git import Repository
    from logwright.hook.draft import fill
    from logwright.hook.suggestion import staged_message

    try:
        fill(Repository(Path()), file, source, lambda: staged_message([f"--generator={generator}"], timeout))
    # The last two are from an i18n.commitEncoding that is unknown, or lacks a character.
    except (LogwrightError, OSError, LookupError, ValueError) as error:
        print_text(f"logwright: no suggestion: {error}")
