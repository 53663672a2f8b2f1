"""Changes to comments and docstrings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from engine.facts.model import Fact
from engine.facts.quoting import is_balanced, quotable
from engine.facts.scope import Scope, display_name, line_count, unmatched
from engine.facts.syntax import inline_comments, tokens
from engine.facts.words import fixes_typos, only_edit
from engine.graph.importance import is_legal_notice
from engine.graph.language import DEFINITIONS, NOTES, Kind
from engine.graph.statement import Statement

_MARKERS = re.compile(r"^[ \t]*(/\*+|\*+/?|//[/!]?|#|[rR]?\"\"\"|''')|(\*/|\"\"\"|''')$", re.MULTILINE)
_DEPRECATION = re.compile(r"@deprecated\b|\bDeprecated: |\.\. deprecated::")
_DOCUMENTING = ("/**", "///", "//!", '"""', "'''", 'r"""')
_OF_THE_MODULE = ("//!", '"""', 'r"""')
# Read by tools, so changing one is more than a change of words.
_DIRECTIVE = re.compile(
    r"(#|//|/\*) ?(noqa|type: ignore|pragma|nolint|NOLINT|eslint-|@ts-|go:|\+build|pylint:|fmt:)"
)


def comment_text(comment: Statement) -> str:
    return " ".join(_MARKERS.sub("", comment.code).split())


def comment_facts(scope: Scope) -> Iterator[Fact]:
    old, new = ([each for each in side if each.kind is Kind.COMMENT] for side in scope.statements)
    yield from _inline_facts(scope)
    gone, come = unmatched(*unmatched(old, new, lambda each: each.whole), comment_text)
    if not gone and not come:
        return
    pairs = scope.comparison.definitions
    old_topics, new_topics = (_topics(body) for body in scope.bodies)
    groups: dict[Statement | None, tuple[list[Statement], list[Statement]]] = defaultdict(lambda: ([], []))
    kept = set(pairs.values())
    # The comment of a definition that came or went is part of that fact.
    for comment in gone:
        if (topic := old_topics.get(comment)) is None or topic in pairs:
            groups[topic and pairs[topic]][0].append(comment)
    for comment in come:
        if (topic := new_topics.get(comment)) is None or topic in kept:
            groups[topic][1].append(comment)
    documented = {pairs.get(topic) for topic in old_topics.values()}
    for topic, (before, after) in groups.items():
        if fact := _describe(scope, topic, before, after, first=topic not in documented):
            yield fact


def _inline_facts(scope: Scope) -> Iterator[Fact]:
    heads = ([scope.old], [scope.new]) if scope.old and scope.new else ([], [])
    sides = unmatched([*heads[0], *scope.code[0]], [*heads[1], *scope.code[1]], lambda each: each.pieces)
    different = {each for side in scope.differences for each in side}
    same_head = bool(scope.old and scope.new and tokens(scope.old) == tokens(scope.new))
    different.update(() if same_head else (*heads[0], *heads[1]))
    old, new = (
        {text: each for each in side if each not in different for text in inline_comments(each)}
        for side in sides
    )
    if changed := [new[text] for text in new if text not in old] or [
        old[text] for text in old if text not in new
    ]:
        verb = "Add" if old.keys() < new.keys() else "Remove" if new.keys() < old.keys() else "Update"
        yield scope.fact("comment_changed", f"{verb} comment", changed[0], 1)


def _topics(body: list[Statement]) -> dict[Statement, Statement]:
    """The definition that each comment stands directly above, or for a docstring, inside."""
    topics: dict[Statement, Statement] = {}
    below: Statement | None = None
    line = 0
    for statement in reversed(body):
        if statement.kind not in NOTES:
            below, line = statement if statement.kind in DEFINITIONS else None, statement.line
        elif below and statement.lines[-1][1] >= line - 1 and statement.indent is not None:
            topics[statement], line = below, statement.line
        else:
            below = None
    if body and body[0].node.type == "string" and body[0].parent:
        topics[body[0]] = body[0].parent
    return topics


def _describe(
    scope: Scope, topic: Statement | None, old: list[Statement], new: list[Statement], *, first: bool
) -> Fact | None:
    before, after = (" ".join(map(comment_text, side)) for side in (old, new))
    if before == after:
        return None
    at, size, path = (
        (new or old)[0],
        min(sum(map(line_count, old + new)), len(old + new) * 3),
        scope.comparison.file.path,
    )
    name = display_name(topic, path) if topic else scope.name

    def fact(kind: str, brief: str, link: str, weight: float) -> Fact:
        action = f"{brief} {link} {name}" if link else brief
        return Fact(kind, action, path, at.line, (topic or at).symbol, weight, brief, size=size)

    if scope.new is None and all(is_legal_notice(each.text) for each in old + new):
        verb = "Update" if old and new else "Add" if new else "Remove"
        return scope.fact("notice_changed", f"{verb} copyright or license notice", at, 0.3)
    if topic and _DEPRECATION.search(after) and not _DEPRECATION.search(before):
        return fact("deprecated", f"Deprecate {name}", "", 8)
    directives = [[found for each in side if (found := _DIRECTIVE.match(each.text))] for side in (old, new)]
    if directive := next(iter(directives[0] + directives[1]), None):
        verb, link = (
            ("Change", "in") if all(directives) else ("Add", "in") if directives[1] else ("Remove", "from")
        )
        return fact("directive_changed", f"{verb} {directive[2].strip(':-')} comment", link, 1.5)
    documents = all(
        each.text.startswith(_DOCUMENTING) and (topic or each.text.startswith(_OF_THE_MODULE))
        for each in old + new
    ) and bool(topic or scope.new is None)
    what, link = (
        ("documentation", "of")
        if documents
        else ("comment" + "s" * (len(new or old) > 1), "on" if topic else "in")
    )
    if fixes_typos(before, after):
        return fact("typo_fixed", f"Fix typo in {what}", link, 1.8)
    if (edit := only_edit(before, after)) and quotable(*edit, limit=22) and all(map(is_balanced, edit)):
        return fact("comment_changed", f'Change "{edit.old}" to "{edit.new}" in {what}', link, 1.5)
    if documents and topic and first and not old:
        return fact("comment_added", f"Document {name}", "", 2)
    if old and (new or (documents and (topic is None or _still_documented(scope, topic)))):
        return fact("comment_changed", f"Update {what}", link, 1.3)
    if new:
        return fact("comment_added", f"{'Extend' if documents else 'Add'} {what}", link, 1.2)
    return fact("comment_removed", f"Remove {what}", "of" if documents else "from", 1)


def _still_documented(scope: Scope, topic: Statement | None) -> bool:
    return topic in _topics(scope.bodies[1]).values()
