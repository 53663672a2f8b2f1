import json
from typing import TYPE_CHECKING, BinaryIO

import click

from engine.errors import LogwrightError
from logwright.options import classifier_base_option, json_option, repo_option
from logwright.output import classification_row, classification_text, print_json, print_text
from logwright.terminal import progress

if TYPE_CHECKING:
    from engine.change.git import Repository

_BATCH = 256


@click.command()
@repo_option
@json_option
@classifier_base_option
@click.option(
    "--jsonl", type=click.File("rb"), help='Classify {"message": ...} lines instead; - is standard input.'
)
@click.argument("revisions", metavar="[REV]...", nargs=-1)
def classify(
    repository: "Repository",
    as_json: bool,
    classifier_base: str | None,
    jsonl: BinaryIO | None,
    revisions: tuple[str, ...],
) -> None:
    """Label each commit, or the staged change, as corrective, adaptive or perfective."""
    if jsonl and revisions:
        raise click.UsageError("give either --jsonl or revisions, not both")
    if jsonl:
        _classify_messages(_read_messages(jsonl), classifier_base)
        return
    from engine.analyst import Analyst
    from logwright.local_config import current_preferences
    from logwright.revisions import read_changes

    analyst = Analyst(classifier_base).preferring(current_preferences(repository))
    for commit, change in read_changes(repository, revisions):
        result = analyst.classify(analyst.understand(change), commit.message if commit else "")
        if as_json:
            print_json({"sha": commit and commit.sha, **classification_row(result)})
        else:
            name = f"{commit.sha[:7]} {commit.subject}" if commit else "Staged change"
            print_text(f"{name}  [{classification_text(result)}]")


def _classify_messages(messages: list[str], classifier_base: str | None) -> None:
    from engine.classify.decide import decide
    from engine.models import Models

    models = Models(classifier_base)
    for start in progress(range(0, len(messages), _BATCH), "batch"):
        batch = messages[start : start + _BATCH]
        for message, types in zip(batch, models.message_types(batch), strict=True):
            print_json(classification_row(decide(types, message)))


def _read_messages(file: BinaryIO) -> list[str]:
    """All are checked before the model loads, so that a bad line is reported at once."""
    from engine.change.git import decode
    from engine.change.secrets import mask_secrets

    messages = []
    for number, line in enumerate(decode(file.read()).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise LogwrightError(
                f"{file.name}, line {number} is not JSON in UTF-8: {getattr(error, 'msg', error)}"
            ) from None
        if not isinstance(row, dict) or not isinstance(row.get("message"), str):
            raise LogwrightError(f'{file.name}, line {number} needs an object with a "message" string')
        # JSON can spell half of a surrogate pair, which no tokenizer accepts.
        messages.append(mask_secrets(row["message"].encode(errors="replace").decode()))
    return messages
