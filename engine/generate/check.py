"""Accepts a model's subject only if one of the change's main facts bears out every word of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.facts.model import Fact

_MAIN_SHARE = 0.6  # Of the first fact's weight.
_FILLERS = frozenset({"a", "an", "the", "in", "to", "for", "from", "of", "on"})
_WORD = re.compile(r"@?\w+(?:[.#]\w+)*|\S")
_NAME_PARTS = re.compile(r"[.#]")


@dataclass(frozen=True)
class _Licence:
    """What may be said of some kinds of fact. Each is a string of words."""

    kinds: str
    verbs: str
    objects: str = ""  # One must follow the verb. Where there are none, the fact's own item must.
    extras: str = ""


_LICENCES = (
    _Licence("symbol_added file_added", "add introduce create"),
    _Licence("symbol_removed file_removed", "remove delete drop"),
    _Licence("test_added", "add", "test tests", "unit case cases"),
    _Licence("test_removed", "remove delete drop", "test tests", "unit case cases"),
    _Licence("import_removed", "remove", "import imports"),
    _Licence("typo_fixed", "fix correct", "typo typos spelling"),
    _Licence("comment_added", "add", "javadoc comment comments", "missing"),
    _Licence("comment_changed", "update", "javadoc comment comments"),
)


def is_checkable(facts: Sequence[Fact]) -> bool:
    """Whether any subject at all could be accepted."""
    return any(fact.kind in licence.kinds.split() for fact in _main(facts) for licence in _LICENCES)


def _main(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.weight >= _MAIN_SHARE * facts[0].weight]


def supporting_fact(subject: str, facts: Sequence[Fact]) -> Fact | None:
    """`facts` is ranked. None means that the subject may be false, and must not be shown."""
    verb, *words = _WORD.findall(subject.replace("()", "")) or [""]
    content = [word for word in words if word.lower() not in _FILLERS]
    if not content or words[-1].lower() in _FILLERS or len({word.lower() for word in content}) < len(content):
        return None
    for fact in _main(facts):
        if "()" in subject and not fact.brief.endswith((" method", " function")):
            continue
        licences = (
            each
            for each in _LICENCES
            if fact.kind in each.kinds.split() and verb.lower() in each.verbs.split()
        )
        if any(_bears_out(fact, licence, words, content) for licence in licences):
            return fact
    return None


def _bears_out(fact: Fact, licence: _Licence, words: list[str], content: list[str]) -> bool:
    extras, objects = licence.extras.split(), licence.objects.split()
    head, *rest = [word for word in content if word.lower() not in extras] or [""]
    places = _places(fact)
    if objects:
        # "Add test for X" is true; "Add X to test" and "Remove X" would be other claims.
        opens = head.lower() in objects and not any(
            word in _FILLERS - {"a", "an", "the"} for word in words[: words.index(head)]
        )
        return opens and len(rest) == 1 and _is_place(rest[0], places)
    nouns = fact.brief.split()[2:3]  # "method" in "Add read method".
    rest = [word for word in rest if word not in nouns]
    names_item = head in (fact.item, fact.symbol, fact.symbol.replace(".", "#")) and bool(fact.item)
    return (
        names_item
        and len(rest) <= 1
        and all(word in fact.symbol.split(".")[:-1] for word in rest)
        and "for" not in words
    )


def _places(fact: Fact) -> list[str]:
    stem = fact.path.rpartition("/")[2].partition(".")[0]
    places = [stem, *fact.symbol.split(".")]
    # A test is for the class that its own class is named after.
    return [re.sub(r"Tests?$", "", stem)] if fact.kind == "test_added" else places


def _is_place(word: str, places: list[str]) -> bool:
    return all(part in places for part in _NAME_PARTS.split(word))
