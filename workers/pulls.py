"""A pull request's job: obey commands, analyse its present head, and publish if that is still its head."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.advice import merging_for
from bot.answers import NEEDS_ANALYSIS, Answer, Background, answer_all
from bot.checks import FAILED_GATE, GATE
from bot.config import Config
from bot.conversation import Conversation, Request
from bot.errors import ConfigError, GitHubError
from bot.events import pull_task
from bot.payloads import PullRequest, PullWork
from bot.plan import Situation, Summary, plan_gate, plan_misconfigured, plan_summary, plan_types
from bot.publish import publish_answer, publish_check, publish_labels, publish_review, publish_summary
from bot.review import MAX_NOTES, Note
from bot.wishes import Order, Wishes, wishes_of
from workers.analysis import Analysis
from workers.context import JobContext


async def screen_commands(context: JobContext, arguments: dict[str, Any]) -> None:
    """Starts the pull request's job only for someone who is obeyed, so that a stranger sets off nothing."""
    pull = await context.github.pull_request(PullWork.model_validate(arguments).number)
    _, requests = await _read_commands(context, pull)
    if requests:
        context.request(pull_task(pull.number))


async def update_pull_request(context: JobContext, arguments: dict[str, Any]) -> None:
    work = PullWork.model_validate(arguments)
    pull = await context.github.pull_request(work.number)
    if pull.state != "open":
        return
    wishes, requests = await _read_commands(context, pull)
    try:
        config = await context.config()
    except ConfigError as error:
        # Commands wait until the configuration is mended.
        situation = Situation(pull, Config(), wishes.after(_switches(requests)))
        check, summary = plan_misconfigured(situation, str(error))
        await publish_check(context.github, pull.head.sha, check, pull.number, anew=work.rerun)
        await _publish_text(context, pull, summary, [])
    else:
        await _PullJob(context, work, context.analysis(config, pull.head.ref)).run(
            Situation(pull, config, wishes), requests
        )


@dataclass
class _PullJob:
    context: JobContext
    work: PullWork
    analysis: Analysis
    base: str = ""  # The base branch's tip, once fetched.

    async def run(self, situation: Situation, requests: list[Request]) -> None:
        github = self.context.github
        async with self._gate_passes_on_failure(situation):
            situation = await self._analysed(situation, requests)
            answers, outcome = answer_all(requests, self._background(situation))
        latest = await github.pull_request(self.work.number)
        if latest.state != "open":
            return
        if _inputs(latest) != _inputs(situation.pull):
            self.context.request(pull_task(latest.number, rerun=self.work.rerun))
            return
        if outcome.title != latest.title:
            await github.set_title(latest.number, outcome.title)
        pull = latest.model_copy(update={"title": outcome.title})
        await self._publish(replace(situation, pull=pull, wishes=outcome.wishes), answers)

    async def _analysed(self, situation: Situation, requests: Sequence[Request]) -> Situation:
        pull, config, wishes = situation.pull, situation.config, situation.wishes
        verbs = {command.verb for request in requests for command in request.commands}
        if (
            not verbs & NEEDS_ANALYSIS
            and not replace(situation, wishes=wishes.after(_switches(requests))).is_active
        ):
            return situation
        merging = merging_for(config, await self.context.github.merging(pull))
        self._fetch(pull)
        findings = self.analysis.pull(self.base, pull.head.sha, pull.title)
        if verbs or wishes.types or wishes.messages or config.comment.style == "review":
            findings = replace(findings, keys=self.analysis.keys(findings.report.commits))
        return replace(situation, merging=merging, findings=findings)

    def _fetch(self, pull: PullRequest) -> None:
        clone, head = self.context.clone, pull.head.sha
        # The base by name, as GitHub's base.sha can be old; the head by id, as refs/pull/N/head can lag.
        # A fork's commits are in the base repository, even after the fork is deleted.
        base_ref = f"refs/heads/{pull.base.ref}"
        self.base = clone.fetch({base_ref: base_ref, f"refs/pull/{pull.number}/head": head})[base_ref]
        own = self.analysis.own_commits(self.base, head)[-self.context.max_commits :]
        whole = f"{head} {clone.repository.merge_base(self.base, head)}"
        clone.fetch_blobs(head, [*(commit.sha for commit in own), whole])

    def _background(self, situation: Situation) -> Background:
        report, keys = (
            (situation.findings.report, situation.findings.keys) if situation.findings else (None, {})
        )
        names = situation.config.labels.names
        return Background(situation.pull.title, report, keys, names, self.analysis.explain, situation.wishes)

    async def _publish(self, situation: Situation, answers: Sequence[Answer]) -> None:
        github, pull = self.context.github, situation.pull
        if check := plan_gate(situation):
            await publish_check(github, pull.head.sha, check, pull.number, anew=self.work.rerun)
        if (types := plan_types(situation)) is not None:
            told = any(o.verb == "type" and not o.commit for answer in answers for o in answer.record.orders)
            await publish_labels(github, pull, types, situation.config.labels.names, told=told)
        notes = [] if pull.locked else await self._review(situation)
        await _publish_text(self.context, pull, plan_summary(situation, notes), answers)

    async def _review(self, situation: Situation) -> list[Note]:
        advice, findings, pull = situation.advice, situation.findings, situation.pull
        wanted = situation.config.comment.style == "review" and situation.speaks_unasked
        if not (wanted and advice and findings and advice.commits):
            return []
        commits = {commit.sha or "": commit for commit in advice.commits[:MAX_NOTES]}
        files = await self.context.github.files(pull.number)
        anchors = self.analysis.anchors(list(commits), self.base, pull.head.sha, files)
        notes = [Note(findings.keys[sha], commits[sha], anchor) for sha, anchor in anchors.items()]
        return await publish_review(self.context.github, pull, notes)

    @asynccontextmanager
    async def _gate_passes_on_failure(self, situation: Situation) -> AsyncIterator[None]:
        """A failure of ours must not hold up a merge, not even one that kills the worker."""
        github, head = self.context.github, situation.pull.head.sha
        gated, succeeded = situation.config.checks.gate, False
        if gated and self.context.is_retry and not await github.check_runs(head, GATE):
            await publish_check(github, head, FAILED_GATE, self.work.number)
        try:
            yield
            succeeded = True
        finally:
            if gated and not succeeded:
                with suppress(GitHubError):  # The first failure is the one to report.
                    await publish_check(github, head, FAILED_GATE, self.work.number, anew=self.work.rerun)


def _inputs(pull: PullRequest) -> tuple[object, ...]:
    return pull.head.sha, pull.base.ref, pull.title, pull.draft


def _switches(requests: Sequence[Request]) -> list[Order]:
    """The orders that can be known without an analysis."""
    orders = {"suggest": Order(verb="suggest"), "ignore": Order(verb="ignore")}
    return [orders[c.verb] for request in requests for c in request.commands if c.verb in orders]


async def _read_commands(context: JobContext, pull: PullRequest) -> tuple[Wishes, list[Request]]:
    """What earlier commands asked for, and the new ones of people who are obeyed."""
    github, number = context.github, pull.number
    conversation = Conversation(
        github.login, await github.comments(number), await github.review_comments(number)
    )
    # An answer may have been posted by an attempt that did not live to store it.
    context.memory.save_records(number, conversation.records)
    records = context.memory.records(number)
    requests = conversation.unanswered(records)
    others = {request.author for request in requests} - {pull.user.login}
    strangers = {login for login in others if not await github.can_write(login)}
    context.memory.save_records(number, [each.record() for each in requests if each.author in strangers])
    return wishes_of(records), [request for request in requests if request.author not in strangers]


async def _publish_text(
    context: JobContext, pull: PullRequest, summary: Summary | None, answers: Sequence[Answer]
) -> None:
    """A locked conversation takes no new comment."""
    github, memory, number = context.github, context.memory, pull.number
    asking = [answer for answer in answers if Order(verb="suggest") in answer.record.orders]
    # A new comment is answer enough to a bare `suggest`.
    bare = [each.record for each in asking[:1] if len(each.request.commands) == 1 and not each.request.thread]
    posted = False
    if summary:
        conversation = Conversation(github.login, await github.comments(number))
        is_needed = summary.worth_posting and not conversation.summaries and not pull.locked
        may_post = is_needed and (bool(asking) or not await memory.has_commented(number))
        posted = await publish_summary(
            github, conversation, number, summary, may_post=may_post, answering=bare
        )
        if posted or conversation.summaries:
            memory.note_comment(number)
    for answer in answers:
        if not pull.locked and not (posted and answer.record in bare):
            await publish_answer(github, number, answer)
        memory.save_records(number, [answer.record])
