"""What a repository may ask of the engine. Importing this loads no model."""

from dataclasses import dataclass, replace
from typing import Literal

from pathspec import GitIgnoreSpec

from engine.change.model import Change
from engine.classify.decide import DEFAULT_THRESHOLD
from engine.facts.model import SUBJECT_LENGTH
from engine.history.conventions import Conventions, Form


@dataclass(frozen=True)
class Preferences:
    convention: Literal["auto", "conventional", "plain"] = "auto"
    max_length: int | None = None  # Of a subject, prefix included. None follows the history.
    label_threshold: float = DEFAULT_THRESHOLD
    ignored_paths: tuple[str, ...] = ()  # In the syntax of .gitignore.

    def without_ignored(self, change: Change) -> Change:
        ignored = GitIgnoreSpec.from_lines(self.ignored_paths)
        return replace(
            change, files=tuple(file for file in change.files if not ignored.match_file(file.path))
        )

    def overrule(self, learnt: Conventions) -> Conventions:
        form = {"conventional": Form.CONVENTIONAL, "plain": Form.PLAIN}.get(self.convention, learnt.form)
        # What was learnt about one form says nothing of another.
        conventions = learnt if form is learnt.form else Conventions(form)
        return replace(conventions, max_length=self.max_length or max(learnt.max_length, SUBJECT_LENGTH))
