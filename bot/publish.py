"""Makes a pull request show its report, writing only the difference. Safe to repeat from any point."""

from bot.comment import MARKER, render_comment
from bot.github.repository import RepositoryClient
from bot.labels import STYLES, plan_labels
from bot.payloads import Comment, PullRequest
from engine.report import PullReport


async def publish(github: RepositoryClient, pull: PullRequest, report: PullReport) -> None:
    # Labels first: a locked conversation refuses comments but still takes labels.
    await _publish_labels(github, pull, report.classification.labels if report.commits else ())
    await _publish_comment(github, pull, report)


async def _publish_labels(github: RepositoryClient, pull: PullRequest, wanted: tuple[str, ...]) -> None:
    present = [label.name for label in pull.labels]
    plan = plan_labels(wanted, present, await github.events(pull.number), github.login)
    for name in plan.remove:
        await github.remove_label(pull.number, name)
    for name in plan.add:
        await github.ensure_label(name, *STYLES[name])
    if plan.add:
        await github.add_labels(pull.number, plan.add)


async def _publish_comment(github: RepositoryClient, pull: PullRequest, report: PullReport) -> None:
    body = render_comment(report)
    ours = [comment for comment in await github.comments(pull.number) if _is_ours(comment, github.login)]
    if not ours and report.commits:
        await github.post_comment(pull.number, body)
    elif ours and ours[0].body.strip() != body.strip():
        await github.edit_comment(ours[0].id, body)
    # A post that timed out can still land after its retry has looked.
    for extra in ours[1:]:
        await github.delete_comment(extra.id)


def _is_ours(comment: Comment, login: str) -> bool:
    """Anyone can paste the marker, so the author must match too."""
    return comment.user is not None and comment.user.login == login and comment.body.startswith(MARKER)
