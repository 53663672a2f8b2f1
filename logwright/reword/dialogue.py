"""Asks about one commit."""

import textwrap

import click

from engine.change.git import Repository
from engine.change.model import Commit
from engine.errors import LogwrightError
from logwright.output import print_text
from logwright.plumbing import ask
from logwright.reword.editor import edit_message
from logwright.reword.objects import RawCommit
from logwright.terminal import printable

_MARGIN = 13
_MAX_LINES = 20


def decide(
    repository: Repository, commit: Commit, raw: RawCommit, proposal: bytes | None, position: str
) -> bytes:
    """The message that the commit is to have, which is its own if skipped."""
    size = ask(repository, "show", "--shortstat", "--format=", commit.sha, "--").strip()
    click.secho(printable(f"\n{position} {commit.sha[:7]} by {commit.author}: {size}"), bold=True)
    _show("Now", raw, raw.message, "red")
    _show("Suggested", raw, proposal or b"(nothing that can be stored)", "green")
    while (answer := _ask(["accept"] * bool(proposal) + ["edit", "skip", "quit"])) == "edit":
        try:
            edited = edit_message(repository, raw, proposal or raw.message)
        except LogwrightError as error:
            print_text(f"Not edited: {error}.")
        else:
            _show("Edited", raw, edited, "green")
            return edited
    if answer == "quit":
        raise click.Abort
    return proposal if proposal and answer == "accept" else raw.message


def _show(label: str, commit: RawCommit, message: bytes, colour: str) -> None:
    text = printable(message.decode(commit.encoding, "replace").replace("\r\n", "\n"))
    subject, *body = (text.strip() or "(empty)").split("\n")
    if len(body) > _MAX_LINES:
        body[_MAX_LINES:] = [f"(and {len(body) - _MAX_LINES} more lines)"]
    click.echo(f"  {label}".ljust(_MARGIN) + click.style(subject, fg=colour))
    for line in body:
        click.echo(textwrap.indent(line, " " * _MARGIN))


def _ask(answers: list[str]) -> str:
    """There is no default, so that Enter pressed while the models load accepts nothing."""
    question = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    while True:
        typed = click.prompt(question, prompt_suffix="? ").strip().lower()
        if chosen := [answer for answer in answers if typed in (answer, answer[0])]:
            return chosen[0]
