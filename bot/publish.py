"""Carries a plan out, writing only the difference. Safe to repeat from any point."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from bot.answers import Answer
from bot.checks import Check
from bot.conversation import Conversation
from bot.github.api import Tolerating
from bot.github.repository import RepositoryClient
from bot.labels import STYLES, plan_labels
from bot.payloads import PullRequest
from bot.plan import Summary
from bot.review import Note, review_body, reviewed_keys
from bot.wishes import Record, hidden_records, hide


async def publish_check(
    github: RepositoryClient, sha: str, check: Check, number: int | None = None, *, anew: bool = False
) -> None:
    """A new run takes the place of the last of its name. `number` is for finding its job on a re-run."""
    latest = [Check.of(run) for run in await github.check_runs(sha, check.name)]
    if anew or latest[:1] != [check]:
        output = {"title": check.title, "summary": check.summary}
        await github.post_check(sha, check.name, check.conclusion, output, str(number or ""))


async def publish_labels(
    github: RepositoryClient, pull: PullRequest, types: Sequence[str], names: Mapping[str, str], *, told: bool
) -> None:
    present = [label.name for label in pull.labels]
    wanted = {names[kind]: STYLES[kind] for kind in types if kind in names}
    events = await github.events(pull.number)
    plan = plan_labels(list(wanted), present, events, github.login, names.values(), told=told)
    for name in plan.remove:
        await github.remove_label(pull.number, name)
    for name in plan.add:
        await github.ensure_label(name, *wanted[name])
    if plan.add:
        await github.add_labels(pull.number, plan.add)


async def publish_review(github: RepositoryClient, pull: PullRequest, notes: Sequence[Note]) -> list[Note]:
    """Returns the notes that are on the pull request, now or from before."""
    ours = [review for review in await github.reviews(pull.number) if review.author == github.login]
    posted = {key for review in ours for key in reviewed_keys(review.body)}
    if fresh := [note for note in notes if note.key not in posted]:
        comments = [{"body": note.body, **vars(note.anchor)} for note in fresh]
        # One anchor that GitHub sees differently fails them all.
        with Tolerating(HTTPStatus.UNPROCESSABLE_ENTITY):
            await github.post_review(pull.number, pull.head.sha, review_body(fresh), comments)
            return list(notes)
    return [note for note in notes if note.key in posted]


async def publish_summary(
    github: RepositoryClient,
    conversation: Conversation,
    number: int,
    summary: Summary,
    *,
    may_post: bool,
    answering: Sequence[Record] = (),
) -> bool:
    """True if it posted a new comment, which is then also the answer to `answering`."""
    if not (ours := conversation.summaries):
        if summary.worth_posting and may_post:
            await github.post_comment(number, _signed(summary.body, answering))
        return summary.worth_posting and may_post
    body = _signed(summary.body, hidden_records(ours[0].body))
    if ours[0].body.strip() != body:
        await github.edit_comment(ours[0].id, body)
    # A post that timed out can still land after its retry has looked.
    for extra in ours[1:]:
        await github.delete_comment(extra.id)
    return False


async def publish_answer(github: RepositoryClient, number: int, answer: Answer) -> None:
    body = _signed(answer.text, [answer.record])
    if answer.request.thread:
        # The thread's first comment may have been deleted.
        with Tolerating(HTTPStatus.NOT_FOUND):
            await github.post_reply(number, answer.request.thread, body)
            return
    await github.post_comment(number, body)


def _signed(body: str, records: Sequence[Record]) -> str:
    return "\n".join([body.strip(), "", *map(hide, records)]).strip()
