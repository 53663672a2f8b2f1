"""Judges whether a value is a secret, by its looks and by the name that it is given."""

import re

_PUBLIC_NAME = re.compile(r"public|pub_?key|nopasswd|bypass")
_SURE_NAME = re.compile(
    r"""(?: passw(?:or)?d | passphrase | secret | (?:[_.-]|db|store|key)(?:pass|pwd)
          | (?:api|secret|access|private|signing|encryption|master|license|auth|account)[_.-]?key(?:_base)?
          | (?:api|auth|access|refresh|bearer|bot|github|gh|npm|private)[_.-]?token )(?:_?\d+|_?value)?$""",
    re.VERBOSE,
)
_NOT_A_SECRET = re.compile(
    r"""\$[{(A-Za-z_]\w*(?:$|[^\w]) | \$[{(] | \$\d$ | [#%]?\{ | %[\w(]\w*(?:[%)]|$)
      | [<\[(] | @\w+@$ | [*&!][\w-]+$ | ~/ | --?[a-z-]+$
      | \W*$ | x+$ | \\[a-z0]$ | [\^~<>=v ]{0,3}\d+\.[\dx*] | \d{1,3}$ | \.{0,2}/[a-z_.-]+(?:/|$)
      | [a-z][a-z+]{1,20}:(?://|[\w@*^~./-]*$) | [\w./-]{1,200}\.(?:pem|key|crt|jks|p12|json|txt|js|ts|ya?ml)$
      | (?:true|false|null|nil|none|yes|no|on|off|undefined|required|optional|string|str|bool|boolean|inherit
          |read|write|include|omit|latest|default|empty|redacted|hidden)\W?$""",
    re.VERBOSE | re.IGNORECASE,
)
_INTERPOLATION = re.compile(r"\$[{(]|\{[\w.{ ]*\}|\{\{|%s|MASKED_SECRET_\d")
_NAMES_ITSELF = re.compile(r"pass(?:w|phrase|$)|pwd|secret|token|key|credential|auth", re.IGNORECASE)
_HEX_OR_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12,}", re.IGNORECASE)
_PIECES = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


def is_secret(name: str, value: str) -> bool:
    """The less sure the name, the more the value has to look like a secret."""
    if is_reference(value) or _PUBLIC_NAME.search(name):
        return False
    if not _SURE_NAME.search(name):
        likely = name.endswith(("token", "pass", "pwd", "credential", "credentials"))
        named = " " in value or value.count(":") > 1 or (value.count("-") > 2 and _NAMES_ITSELF.search(value))
        return not named and (is_random(value) or (likely and is_distinctive(value)))
    if not any(map(str.isdigit, value)) and _NAMES_ITSELF.search(value) and not is_random(value):
        # The name of a field or a setting, or a label.
        return not re.fullmatch(r"[\w.:/-]+|.* .*", value)
    sentence = " " in value and (not value[0].islower() or not value[-1].isalnum())
    return len(value) > 2 and not sentence and (value.isascii() or is_distinctive(value))


def is_reference(value: str) -> bool:
    return bool(_INTERPOLATION.search(value) or (_NOT_A_SECRET.match(value) and not is_jumbled(value)))


def is_jumbled(value: str) -> bool:
    """A generated password may start like a variable or a call, but has no words in it."""
    pieces = _PIECES.findall(value[:64])
    both_cases = value != value.lower() and value != value.upper()
    return both_cases and len(pieces) >= 5 and sum(map(len, pieces)) < 2.5 * len(pieces)


def is_distinctive(value: str) -> bool:
    """Whether it is unlikely to be an ordinary word, name or number."""
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return (len(value) >= 7 and mixed and " " not in value) or is_random(value)


def is_random(value: str) -> bool:
    """Names change between digits, capitals and small letters once a word; random text does so constantly."""
    if len(value) < 16:
        return False
    sample = value[:64]
    pieces = _PIECES.findall(sample)
    chopped = len(pieces) >= 6 and sum(map(len, pieces)) < 3.2 * len(pieces)
    unbroken = max(map(len, re.split(r"[^A-Za-z0-9+/]", sample))) >= 12
    return (chopped and unbroken) or bool(_HEX_OR_UUID.fullmatch(value))
