"""Orders two versions where every ecosystem would agree, and declines otherwise."""

import re

_REQUIREMENT = re.compile(r"(\^|~[=>]?|>=|={0,3}) ?(v?\d[\w.+-]*)")
# The numbers stop before a commit hash: 0.9.3.545a756 is 0.9.3.
_VERSION = re.compile(r"v?(\d{1,18}(?:\.(?!(?=\d*+[a-f])[0-9a-f]{7})\d{1,18})*+)(.*)")
_HASH = re.compile(r"(?=\d*+[a-f])[0-9a-f]{7,}")
_STAGE = re.compile(r"[-._]?([a-z]*)[-._]?(\d{0,18})")
_STAGES = {"alpha": 1, "a": 1, "beta": 2, "b": 2, "m": 3, "milestone": 3, "rc": 4, "cr": 4}
_RELEASED = ("", ".final", ".release", ".ga")
_UNRELEASED = re.compile(r".*[-.]snapshot|[-.]?dev\d*|-(pre|preview|alpha|beta|rc)([-.\d].*)?")
_PSEUDO = re.compile(r"-(?:0\.)?(\d{14})-[0-9a-f]{12}(\+incompatible)?")
_DATE_LIKE = 1900


def bare(old: str, new: str) -> tuple[str, str]:
    """The versions without the operator that they share: `^1.2` and `^1.3` are 1.2 and 1.3."""
    before, after = _REQUIREMENT.fullmatch(old), _REQUIREMENT.fullmatch(new)
    return (before[2], after[2]) if before and after and before[1] == after[1] else (old, new)


def shortened(version: str) -> str:
    return version[:7] if len(version) >= 40 and _HASH.fullmatch(version) else version


def release(version: str) -> tuple[int, ...]:
    """The leading numbers."""
    match = _VERSION.fullmatch(version)
    return tuple(map(int, match[1].split("."))) if match else ()


def direction(old: str, new: str) -> int:
    """1 if `new` is later, -1 if it is earlier, and 0 if that cannot be told."""
    if not all(_is_single(version) for version in (old, new)):
        return 0
    before, after = release(old), release(new)
    if (before[0] > _DATE_LIKE) != (after[0] > _DATE_LIKE):
        return 0
    old_suffix, new_suffix = _suffix(old), _suffix(new)
    common = min(len(before), len(after))
    floats = common == 1 or {old_suffix, new_suffix} & {".x", ".+"}  # "v4" may stand for 4.9.
    if floats and len(before) != len(after) and before[:common] == after[:common]:
        return 0
    width = max(len(before), len(after))
    before, after = (numbers + (0,) * (width - len(numbers)) for numbers in (before, after))
    return _sign(before, after) or _suffix_direction(old_suffix, new_suffix)


def _is_single(version: str) -> bool:
    match = _REQUIREMENT.fullmatch(version)
    return bool(match and not match[1] and not _HASH.fullmatch(version))


def _suffix(version: str) -> str:
    match = _VERSION.fullmatch(version)
    return match[2].lower() if match else ""


def _sign(old: tuple[int, ...], new: tuple[int, ...]) -> int:
    return (new > old) - (new < old)


def _suffix_direction(old: str, new: str) -> int:
    if (before := _PSEUDO.fullmatch(old)) and (after := _PSEUDO.fullmatch(new)):
        return _sign((int(before[1]),), (int(after[1]),))
    if old in _RELEASED or new in _RELEASED:
        return _is_early(old) - _is_early(new)
    stages = _stage(old), _stage(new)
    return _sign(*stages) if all(stages) else 0


def _is_early(suffix: str) -> bool:
    # A bare letter is not enough: OpenSSL's 1.1.1a follows 1.1.1.
    return bool(
        _UNRELEASED.fullmatch(suffix) or _PSEUDO.fullmatch(suffix) or (len(suffix) > 1 and _stage(suffix))
    )


def _stage(suffix: str) -> tuple[int, ...]:
    match = _STAGE.fullmatch(suffix)
    return (_STAGES[match[1]], int(match[2] or 0)) if match and match[1] in _STAGES else ()
