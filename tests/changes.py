"""Builds changes from text, without git."""

from textwrap import dedent

from engine.change.model import Change, FileChange
from engine.change.roles import role_of
from engine.understanding import Understanding


def changed(path, old, new):
    """None stands for a version in which the file does not exist."""
    paths = (None if text is None else path for text in (old, new))
    return FileChange(*paths, dedent(old or ""), dedent(new or ""), role_of(path))


def understand(*files):
    return Understanding(Change(files))


def actions(*files):
    return [fact.action for fact in understand(*files).facts]
