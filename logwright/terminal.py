"""What commands show on a terminal."""

import re
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def progress(items: Iterable[T], unit: str, total: int | None = None) -> Iterable[T]:
    """A bar on standard error, if that is a terminal and the work takes over a second."""
    from tqdm import tqdm

    return tqdm(items, unit=unit, total=total, disable=None, delay=1, leave=False)


def printable(text: str) -> str:
    """Text from a repository must not drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)
