"""Chooses the plain subject: the phrased facts, or a model's candidate that they bear out."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.facts.model import UNSPECIFIC, Fact
from engine.generate.candidate import Candidate
from engine.generate.check import is_checkable, supporting_fact
from engine.generate.summary import Summary, summarise
from engine.understanding import Understanding


@dataclass(frozen=True)
class Choice:
    subject: str
    confidence: float
    generator: str
    told: tuple[Fact, ...] = ()  # The facts that the subject states.


def choose(understanding: Understanding, propose: Callable[[], list[Candidate]], limit: int) -> Choice:
    """The model runs only if one of its candidates could be accepted."""
    facts = understanding.facts
    summary = summarise(facts, limit)
    if is_checkable(facts):
        for candidate in propose():
            fact = supporting_fact(candidate.subject, facts) if len(candidate.subject) <= limit else None
            if fact and _loses_nothing(candidate.subject, fact, summary):
                return Choice(candidate.subject, summary.share, "c4mg", summary.told or (fact,))
    vague = all(fact.kind in UNSPECIFIC for fact in summary.told)
    return Choice(summary.subject, 0.0 if vague else summary.share, "facts", summary.told)


def _loses_nothing(subject: str, fact: Fact, summary: Summary) -> bool:
    """A true subject must also name what the facts' own subject names."""
    if summary.told and fact not in summary.told:
        return False
    items = [each.item for each in summary.told if each.item and each.item in summary.subject]
    quotes = '"' in summary.subject
    place = fact.symbol.rpartition(".")[2] if not fact.item else ""
    noun = "".join(fact.brief.split()[2:3]) if fact.kind.startswith("symbol") and "()" not in subject else ""
    return not quotes and all(name in subject for name in (*items, place, noun))
