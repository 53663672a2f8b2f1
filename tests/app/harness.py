"""The app in the test's own process: webhooks are stored, and jobs run when the test says."""

from datetime import timedelta

from gidgethub.sansio import Event
from sqlalchemy import select, update

from bot.comment import MARKER
from bot.events import read_event, store_intake
from bot.store.database import Database
from bot.store.models import Installation, Job, now
from tests.app.doubles import MAX_COMMITS, ScriptedAnalyst
from tests.fake_github import webhooks
from workers.runner import Runner


def summary(pull):
    """The text of our one comment, or None."""
    bodies = [comment["body"] for comment in pull.comments if comment["body"].startswith(MARKER)]
    assert len(bodies) <= 1
    return bodies[0] if bodies else None


class Harness:
    def __init__(self, settings):
        self.settings = settings
        self.database = Database(settings)
        self.analyst = ScriptedAnalyst()
        self.runner = Runner(settings, self.database, self.analyst, MAX_COMMITS)

    def receive(self, webhook):
        if intake := read_event(Event(webhook.payload, event=webhook.event, delivery_id=webhook.delivery)):
            with self.database.transaction() as session:
                store_intake(session, intake, webhook.delivery)

    def work(self):
        while self.runner.run_next():
            pass
        self.runner.sweep()

    def handle(self, webhook):
        self.receive(webhook)
        self.work()

    def push(self, pull, message="more", files=None):
        pull.repo.commit(message, files or {f"{message}.txt": "text\n"})
        self.synchronize(pull)

    def synchronize(self, pull):
        pull.synchronize()
        self.handle(webhooks.pull_request(pull, "synchronize"))

    def say(self, pull, text, login="author"):
        """Comments, and returns the text of the last comment after that."""
        self.handle(webhooks.issue_comment(pull, pull.comment(login, text)))
        return pull.comments[-1]["body"]

    def rows(self, table):
        with self.database.transaction() as session:
            return list(session.scalars(select(table)))

    def let_time_pass(self):
        """Every wait and every lease ends."""
        past = now() - timedelta(seconds=1)
        with self.database.transaction() as session:
            session.execute(update(Job).values(due_at=past, lease_expires_at=past))
            session.execute(update(Installation).values(rate_limited_until=past))
        self.runner.sweep()
