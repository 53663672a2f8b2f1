import io
import os
import sys
from dataclasses import dataclass

import pytest

from logwright.cli import main
from tests.repos import IDENTITY


@dataclass
class Outcome:
    status: int
    output: str
    error: str


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "LOGWRIGHT_"))]:
        monkeypatch.delenv(name)
    for name, value in IDENTITY.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def run(monkeypatch, capsys):
    def invoke(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["logwright", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            main()
        except SystemExit as stop:
            return Outcome(stop.code, *capsys.readouterr())
        return Outcome(0, *capsys.readouterr())

    return invoke
