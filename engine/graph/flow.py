"""Statement-level control flow of one version of a file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.graph.language import CLAUSES, CONTAINERS, NOTES, Kind
from engine.graph.statement import Statement

_ENDLESS = re.compile(r"('\w+: |do .*)?(loop|for|for ?\( ?; ?; ?\)|while ?\(? ?(true|True|1) ?\)?[:;]?)")
_LOOPS = (Kind.LOOP, Kind.DO)
_JUMPS = (Kind.BREAK, Kind.CONTINUE, Kind.YIELD, Kind.RETURN, Kind.THROW)


class FlowEdge(NamedTuple):
    source: Statement
    target: Statement
    label: str


# Edges that have left a statement and wait for the next one.
_Exits = list[tuple[Statement, str]]


@dataclass
class _Frame:
    """An enclosing statement that a jump can end at, or has to pass through."""

    statement: Statement
    breaks: _Exits = field(default_factory=list)
    catches: list[Statement] = field(default_factory=list)
    cleanup: Statement | None = None
    interrupted: list[Statement] = field(default_factory=list)  # Jumps that go on after the cleanup.


def control_flow(statements: list[Statement], enter: Callable[[Statement], bool] = bool) -> list[FlowEdge]:
    """Statements that `enter` refuses are taken as one step."""
    edges: list[FlowEdge] = []
    _Routine(edges, enter).run(statements, [])
    return list(dict.fromkeys(edges))


class _Routine:
    """The flow within one function, lambda or file. Jumps do not leave it."""

    def __init__(self, edges: list[FlowEdge], enter: Callable[[Statement], bool]) -> None:
        self.edges, self.enter = edges, enter
        self.frames: list[_Frame] = []
        self.labels: dict[str, Statement] = {}
        self.gotos: list[Statement] = []

    def run(self, statements: list[Statement], entry: _Exits) -> None:
        self.sequence(statements, entry)
        for goto in self.gotos:
            if goto.name in self.labels:
                self.link([(goto, "goto")], self.labels[goto.name])

    def link(self, exits: _Exits, target: Statement) -> None:
        self.edges += (FlowEdge(source, target, label) for source, label in exits)

    def sequence(self, statements: list[Statement], exits: _Exits) -> _Exits:
        for statement in self.attach_notes(statements):
            exits = self.step(statement, exits)
        return exits

    def attach_notes(self, statements: list[Statement]) -> list[Statement]:
        """Points each comment and annotation at the code that it is about, and returns that code."""
        code: list[Statement] = []
        waiting: _Exits = []
        for statement in statements:
            if statement.kind not in NOTES:
                self.link(waiting, statement)
                code.append(statement)
                waiting = []
            elif code and statement.kind is Kind.COMMENT and statement.indent is None:
                self.link([(statement, "note")], code[-1])
            else:
                waiting.append((statement, "note"))
        if waiting and (parent := statements[0].parent):
            self.link(waiting, parent)
        return code

    def step(self, statement: Statement, exits: _Exits) -> _Exits:
        if statement.kind is Kind.DO and self.enter(statement):
            return self.loop(statement, exits)
        self.link(exits, statement)
        if statement.holes and not self.enter(statement):
            return [(statement, "")]
        return self.leave(statement)

    def leave(self, statement: Statement) -> _Exits:
        match statement.kind:
            case Kind.BRANCH:
                return self.branch(statement)
            case Kind.LOOP:
                return self.loop(statement, [])
            case Kind.SWITCH:
                return self.switch(statement)
            case Kind.TRY:
                return self.attempt(statement)
            case Kind.LABEL:
                self.labels[statement.name] = statement
                frame = _Frame(statement)
                return self.within(frame, statement.children, [(statement, "")]) + frame.breaks
            case Kind.FUNCTION | Kind.TYPE | Kind.NAMESPACE:
                self.definition(statement)
                return [(statement, "")]
            case Kind.GROUP if not statement.local:
                self.definition(statement)
                return [(statement, "")]
            case Kind.GROUP:
                return self.conditional(statement)
            case Kind.SCOPE | Kind.CASE | Kind.ELSE | Kind.CATCH | Kind.FINALLY:
                return self.sequence(statement.children, [(statement, "")])
        return self.simple(statement)

    def within(self, frame: _Frame, statements: list[Statement], exits: _Exits) -> _Exits:
        self.frames.append(frame)
        exits = self.sequence(statements, exits)
        self.frames.pop()
        return exits

    def definition(self, statement: Statement) -> None:
        if statement.kind in CONTAINERS:
            self.members(statement, statement.children)
            return
        for body in statement.bodies:
            _Routine(self.edges, self.enter).run(body.statements, [(statement, "")])

    def members(self, owner: Statement, statements: list[Statement]) -> None:
        for member in self.attach_notes(statements):
            _Routine(self.edges, self.enter).run([member], [(owner, "member")])

    def simple(self, statement: Statement) -> _Exits:
        exits = [(statement, "")]
        # Each optional block leads off the statement itself. Chained, their edges would multiply.
        detours: _Exits = []
        for body in statement.bodies:
            if any(child.kind is Kind.FUNCTION for child in body.statements):
                self.members(statement, body.statements)
            elif body.deferred:
                _Routine(self.edges, self.enter).run(body.statements, [(statement, "lambda")])
            elif body.expression:
                exits = self.sequence(body.statements, exits)
            else:
                detours += self.sequence(body.statements, [(statement, "")])
        exits = list(dict.fromkeys(detours + exits))
        if statement.kind is Kind.GOTO:
            self.gotos.append(statement)
        elif statement.kind in _JUMPS:
            self.jump(statement, [(source, statement.kind.value) for source, _ in exits])
        else:
            return exits
        return []

    def jump(self, jump: Statement, exits: _Exits) -> None:
        for frame in reversed(self.frames):
            if jump.kind is Kind.THROW and frame.catches:
                for catch in frame.catches:
                    self.link(exits, catch)
            elif frame.cleanup:
                self.link(exits, frame.cleanup)
                frame.interrupted.append(jump)
            elif not _is_target(jump, frame.statement):
                continue
            elif jump.kind is Kind.CONTINUE:
                self.link(exits, frame.statement)
            else:
                frame.breaks += exits
            return

    def branch(self, statement: Statement) -> _Exits:
        body, clauses = _split(statement)
        exits = self.sequence(body, [(statement, "true")])
        otherwise = [(statement, "false")]
        for clause in clauses:
            self.link(otherwise, clause)
            tests = clause.kind is Kind.ELSE_IF
            exits += self.sequence(clause.children, [(clause, "true" if tests else "")])
            otherwise = [(clause, "false")] if tests else []
        return exits + otherwise

    def conditional(self, statement: Statement) -> _Exits:
        """A preprocessor's `#if` holds its `#elif` or `#else` as a last child."""
        children = statement.children
        if not statement.text.startswith("#") or statement.node.type == "preproc_else":
            return self.sequence(children, [(statement, "")])
        other = [child for child in children if child.node.type.startswith("preproc_el")]
        exits = self.sequence([child for child in children if child not in other], [(statement, "true")])
        return exits + self.sequence(other, [(statement, "false")])

    def loop(self, statement: Statement, first_pass: _Exits) -> _Exits:
        """`first_pass` enters the body without the test, as in do-while."""
        body, clauses = _split(statement)
        frame = _Frame(statement)
        exits = self.within(frame, body, [*first_pass, (statement, "true")])
        self.link([(source, label or "loop") for source, label in exits], statement)
        finished = [] if _ENDLESS.fullmatch(statement.text) else [(statement, "false")]
        return self.sequence(clauses, finished) + frame.breaks

    def switch(self, statement: Statement) -> _Exits:
        language = statement.source.language
        frame = _Frame(statement)
        falling: _Exits = []
        # Go's select waits for a case, and a switch that gives a value has to cover every case.
        covered = language.exhaustive_switch or statement.text == "select" or _is_value(statement)
        for case in self.attach_notes(statement.children):
            falling = self.within(frame, [case], [(statement, "case"), *falling])
            covered = covered or bool(language.catch_all.fullmatch(case.text))
            explicit = any(source.kind is Kind.FALLTHROUGH for source, _ in falling)
            if not explicit and not (language.falls_through and not case.text.endswith("->")):
                frame.breaks += falling
                falling = []
        return frame.breaks + falling + ([] if covered else [(statement, "false")])

    def attempt(self, statement: Statement) -> _Exits:
        body, clauses = _split(statement)
        catches = [clause for clause in clauses if clause.kind is Kind.CATCH]
        cleanup = next((clause for clause in clauses if clause.kind is Kind.FINALLY), None)
        frame = _Frame(statement, catches=catches, cleanup=cleanup)
        exits = self.within(frame, body, [(statement, "")])
        frame.catches = []
        exits = self.within(frame, [clause for clause in clauses if clause.kind is Kind.ELSE], exits)
        for catch in catches:
            exits = exits + self.within(frame, [catch], [(statement, "exception")])
        if cleanup is None:
            return exits
        cleaned = self.step(cleanup, exits + ([] if catches else [(statement, "exception")]))
        for jump in {(jump.kind, jump.name): jump for jump in frame.interrupted}.values():
            self.jump(jump, [(source, jump.kind.value) for source, _ in cleaned])
        return cleaned if exits else []


def _split(statement: Statement) -> tuple[list[Statement], list[Statement]]:
    """A compound statement's first body, and its clauses. A case inside a loop is part of the body."""
    clauses = [child for child in statement.children if child.kind in CLAUSES - {Kind.CASE}]
    return [child for child in statement.children if child.kind not in CLAUSES - {Kind.CASE}], clauses


def _is_value(statement: Statement) -> bool:
    parent = statement.parent
    return parent is not None and parent.kind in (Kind.PLAIN, Kind.FIELD, *_JUMPS)


def _is_target(jump: Statement, enclosing: Statement) -> bool:
    if jump.kind is Kind.YIELD:
        return enclosing.kind is Kind.SWITCH
    if jump.kind not in (Kind.BREAK, Kind.CONTINUE):
        return False
    if jump.name:
        if jump.kind is Kind.BREAK:
            return enclosing.name == jump.name
        label = enclosing.parent if enclosing.parent and enclosing.parent.kind is Kind.LABEL else enclosing
        return label.name == jump.name and enclosing.kind in _LOOPS
    leaves_switch = jump.kind is Kind.BREAK and jump.source.language.break_leaves_switch
    return enclosing.kind in _LOOPS or (enclosing.kind is Kind.SWITCH and leaves_switch)
