"""Turns a plain subject into a whole message in the repository's voice."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.generate.choose import Choice
from engine.generate.summary import body
from engine.history.conventions import Conventions
from engine.history.restyle import restyle
from engine.history.subject import parse_subject, trailers
from engine.history.verbs import imperative
from engine.report import Suggestion
from engine.understanding import Understanding


@dataclass(frozen=True)
class Composer:
    understanding: Understanding
    conventions: Conventions
    conventional_type: str
    hints: Sequence[str]  # Where a ticket key may be found.
    messages: Sequence[str]  # The messages being replaced, whose trailers are kept.

    def compose(self, choice: Choice) -> Suggestion:
        closing = "\n".join(
            dict.fromkeys(trailer for message in self.messages for trailer in trailers(message))
        )
        text = "\n\n".join(filter(None, (body(self.understanding.facts, choice.told), closing)))
        return Suggestion(self.subject(choice), text, round(choice.confidence, 2), choice.generator)

    def subject(self, choice: Choice) -> str:
        plain = choice.subject
        if choice.generator == "author":
            if parse_subject(plain).bare != plain.rstrip("."):
                return plain  # It has a prefix or a reference of its own.
            plain = imperative(plain) or plain
        main = (fact.path for fact in self.understanding.facts[:1])
        paths = list(dict.fromkeys([*main, *self.understanding.role_of]))
        return restyle(
            plain, self.conventions, conventional_type=self.conventional_type, paths=paths, hints=self.hints
        )
