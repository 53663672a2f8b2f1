"""Edits a message in the editor that git would open."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.change.git import Repository
from engine.errors import LogwrightError
from logwright.plumbing import ask
from logwright.reword.objects import RawCommit
from logwright.wording import SCISSORS

_HELP = f"""# {SCISSORS}
# Everything above that line is kept, even lines that start with #.
# Leave it empty to go back to the question.
"""


def edit_message(repository: Repository, commit: RawCommit, message: bytes) -> bytes:
    draft = commit.text(message)
    summary = ask(repository, "show", "--stat=76", "--no-color", "--format=%n%h %s", commit.sha, "--")
    footer = _HELP + "".join(f"# {line}".rstrip() + "\n" for line in summary.split("\n"))
    saved = _run_editor(repository, f"{draft.rstrip()}\n\n{footer}")
    text = saved.partition(f"# {SCISSORS}")[0].strip()
    if not text:
        raise LogwrightError("the message is empty")
    if "\0" in text:
        raise LogwrightError("the message holds a NUL byte: save it as UTF-8")
    if text == draft.replace("\r\n", "\n").strip():
        return message
    try:
        return f"{text}\n".encode(commit.encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise LogwrightError(
            f"this commit is in {commit.encoding}, which lacks {text[error.start]}"
        ) from None


def _run_editor(repository: Repository, text: str) -> str:
    editor = ask(repository, "var", "GIT_EDITOR")
    with TemporaryDirectory() as folder:
        path = Path(folder, "COMMIT_EDITMSG")  # Editors know this name.
        path.write_bytes(text.encode(errors="surrogateescape"))
        # As in git, the setting is a shell command.
        if status := subprocess.call(["sh", "-c", f'{editor} "$@"', editor, path], cwd=repository.path):
            raise LogwrightError(f"the editor ({editor}) ended with status {status}")
        return path.read_bytes().decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
