"""Reads a pull request's comments: which are ours, and which hold commands that wait for an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.commands import Command, find_commands
from bot.comment import MARKER
from bot.payloads import Comment
from bot.review import reviewed_keys
from bot.wishes import WHOLE, Order, Record, hidden_records


@dataclass(frozen=True)
class Request:
    """A comment with commands."""

    key: str
    author: str
    written_at: str
    commands: tuple[Command, ...]
    thread: int | None = None  # The first comment of its review thread.
    about: str = WHOLE  # The commit's key, in the thread of one of our suggestions.

    def record(self, orders: Iterable[Order] = ()) -> Record:
        return Record(comment=self.key, written_at=self.written_at, author=self.author, orders=tuple(orders))


@dataclass(frozen=True)
class Conversation:
    login: str
    comments: Sequence[Comment]
    review_comments: Sequence[Comment] = ()

    @property
    def summaries(self) -> list[Comment]:
        """Anyone can paste the marker, so the author must match too."""
        return [each for each in self.comments if each.author == self.login and each.body.startswith(MARKER)]

    @property
    def records(self) -> list[Record]:
        ours = [each for each in (*self.comments, *self.review_comments) if each.author == self.login]
        return [record for comment in ours for record in hidden_records(comment.body)]

    def unanswered(self, records: Iterable[Record]) -> list[Request]:
        answered = {record.comment for record in records}
        subjects = {
            comment.id: key
            for comment in self.review_comments
            if comment.author == self.login
            for key in reviewed_keys(comment.body)
        }
        places: list[tuple[Comment, int | None]] = [(comment, None) for comment in self.comments]
        places += [(comment, comment.in_reply_to_id or comment.id) for comment in self.review_comments]
        requests = [
            Request(
                key, comment.author, comment.created_at, commands, thread, subjects.get(thread or 0, WHOLE)
            )
            for comment, thread in places
            if (key := f"{'review' if thread else 'issue'}-{comment.id}") not in answered
            and comment.user
            and not comment.user.is_bot
            and (commands := tuple(find_commands(comment.body)))
        ]
        return sorted(requests, key=lambda request: (request.written_at, request.key))
