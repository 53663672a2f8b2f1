import textwrap
from typing import TYPE_CHECKING

import click

from engine.report import CommitReport
from logwright.options import classifier_base_option, generator_option, json_option, repo_option
from logwright.output import classification_row, classification_text, print_json, print_text

if TYPE_CHECKING:
    from engine.change.git import Repository

_MAX_UNREAD_NAMED = 10


@click.command()
@repo_option
@json_option
@generator_option
@classifier_base_option
@click.argument("revisions", metavar="[REV]...", nargs=-1)
def suggest(
    repository: "Repository",
    as_json: bool,
    generator: str,
    classifier_base: str | None,
    revisions: tuple[str, ...],
) -> None:
    """Suggest a message and types for each commit, or for the staged change.

    REV is a commit, or a range such as main..HEAD.
    """
    from engine.analyst import Analyst
    from logwright.local_config import current_preferences
    from logwright.revisions import current_branch, read_changes

    branch = "" if revisions else current_branch(repository)
    analyst = Analyst(classifier_base, generator).preferring(current_preferences(repository))
    changes = read_changes(repository, revisions)
    for index, report in enumerate(analyst.changes(repository, changes, branch=branch)):
        if as_json:
            print_json(_row(report))
        else:
            print_text("\n" * bool(index) + _text(report))


def _row(report: CommitReport) -> dict[str, object]:
    suggestion = report.suggestion
    return {
        "sha": report.sha,
        "subject": suggestion.subject,
        "body": suggestion.body,
        "confidence": suggestion.confidence,
        "generator": suggestion.generator,
        "weak": report.weak,
        **classification_row(report.classification),
        "unread": list(report.unread),
    }


def _text(report: CommitReport) -> str:
    heading = f"{report.sha[:7]} {report.current_subject}" if report.sha else "Staged change"
    lines = [
        f"{heading}  [{classification_text(report.classification)}]",
        textwrap.indent(report.suggestion.message, "    "),
    ]
    if unread := report.unread:
        more = f" and {len(unread) - _MAX_UNREAD_NAMED} more" if len(unread) > _MAX_UNREAD_NAMED else ""
        lines.append(f"Not read: {', '.join(unread[:_MAX_UNREAD_NAMED])}{more}")
    return "\n".join(lines)
