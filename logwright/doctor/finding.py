"""What a check concludes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "fault"]
    text: str
    remedy: str = ""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def warning(text: str, remedy: str = "") -> Finding:
    return Finding("warning", text, remedy)


def fault(text: str | Exception, remedy: str = "") -> Finding:
    """Our own errors already say how to mend them."""
    return Finding("fault", str(text), remedy)
