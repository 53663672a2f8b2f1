"""The app in the test's own process: webhooks are stored, and jobs run when the test says."""

from datetime import timedelta

from gidgethub.sansio import Event
from sqlalchemy import select, update

from bot.events import read_event, store_intake
from bot.store.database import Database
from bot.store.models import Installation, Job, now
from tests.app.doubles import MAX_COMMITS, ScriptedAnalyst
from workers.runner import Runner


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
