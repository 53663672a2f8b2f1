"""Replaces secrets with numbered placeholders, keeping every line and the syntax around them.

The forms of tokens come from detect-secrets, whose patterns alone are used: nothing is verified with
a service. This runs on every file, so each search starts from a literal, which `re` finds quickly.
"""

import re
import string
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from importlib import import_module
from itertools import chain, count, islice

from engine.change.secret_values import is_distinctive, is_jumbled, is_random, is_reference, is_secret

PLACEHOLDER = re.compile(r"MASKED_SECRET_\d+")

_Span = tuple[int, int]


class _Syntax(Enum):
    """Decides what a value without quotes can be."""

    CODE = auto()
    SETTINGS = auto()
    PROSE = auto()


# Tokens of known forms.

_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "jwt": "JwtTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
    "twilio": "TwilioKeyDetector",
}
# Forms that detect-secrets 1.5 has no rule for.
_NEWER_TOKENS = re.compile(
    r"""github_pat_\w{22} | AIza[\w-]{35} | GOCSPX-[\w-]{24} | (?:npm|hf|whsec)_[A-Za-z0-9]{30}
      | sk-(?:ant|proj|svcacct)-[\w-]{30} | [rs]k_test_[A-Za-z0-9]{24} | xapp-\d-[\w-]{20}""",
    re.VERBOSE,
)
# Where one of those rules could match. Only then is detect-secrets imported, which is slow.
_TOKEN_START = re.compile(
    r"""gh[pousr]_ | github_pat_ | gl[a-z]{2,5}- | GR1348941 | A3T | ABIA | ACCA | AKIA | ASIA | AIza
      | GOCSPX- | AccountKey= | eyJ[\w-]{8,2000}+={0,2}\. | pypi-Ag | SG\. | xox[a-z]- | xapp-
      | https://hooks\.slack | sq0csp- | [rs]k_(?:live|test)_ | (?:npm|hf|whsec)_
      | \b(?:sk- | (?:AC|SK)[a-z0-9]{32} | [0-9a-z]{32}-us | \d{8,10}: | [MNO][\w-]{23,25}\.[\w-]{6}\.)""",
    re.VERBOSE,
)
_TOKEN_END = re.compile(r"[\w-]*")
_JWT_END = re.compile(r"[\w=-]*(?:\.[\w-]+){0,3}")
_WORD_BYTES = bytes(ord("a") if re.match(rb"[\w+/-]", bytes([byte])) else ord("0") for byte in range(256))
_LONG_WORD = b"a" * 20
_LONG_NAME = re.compile(r"(?:[A-Z]?[a-z]{2,14}+(?![a-z])[_/-]*+|[A-Z]{2,14}+(?:_|$))++")
_LOOK_AROUND = 48  # The most by which a token's start precedes its first long word.
_MAX_TOKEN = 4096
_MAX_TRIES = 8

# Private keys.

_KEY_HEADER = re.compile(r"PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+")
_KEY_PIECE = re.compile(r"(?P<end>-{4} ?END |Private-MAC)|\\+[nrt]|(?P<body>(?:[A-Za-z0-9+/]|\\/)+=*|=\w{4})")
_KEY_TAIL_END = re.compile(r"""["'`]|\\+[nr]|[ \t]*(?:\n|$|-{4})""")
_MAX_KEY_GAP = 200

# Credentials in addresses, headers and assignments. These are matched against lower-cased text.

_URL_PASSWORD = re.compile(r"""://[^\s:/@"'`<>]{0,200}+:(?P<value>[^\s/"'`<>]{1,300})@(?=[\w\[$%{])""")
_URL_TOKEN = re.compile(r"://(?P<value>[\w-]{20,300}+)@")
_HEADERS = [re.compile(rf"{scheme} (?P<value>[\w.+/~-]{{12,4096}}+=*)") for scheme in ("bearer", "basic")]
_NAME_ENDINGS = (
    "pass(?:w(?:or)?d|phrase)?",
    "pwd",
    "secret",
    "token",
    "key(?:_base)?",
    "credentials?",
    "auth",
)
_MAX_JUDGED = 128  # A longer value without quotes is judged by its start, and masked whole.
_BARE_END = re.compile(r"""[^\s"'`&;,<\\]*""")
_QUOTED = r"""(?P<quote>\"\"\"|\\?["'`])(?P<quoted>(?:(?!(?P=quote))(?:[^\\\n]|\\.)){1,4096}+)(?P=quote)"""
_ASSIGNED = rf"""
    (?:_?\d{{1,2}}|_?value)?+(?![\w-])
    (?: (?: \\?["']?\]? (?: \[\d{{0,4}}\] | \ string | :\ ?[&\w][\w\ '\[\]|?]{{0,30}}?(?=\ ?=) )?
            [ \t]{{0,40}}+ (?: [!=]==? | =>? | :=? | \?= ) \s{{0,80}}+
          | (?P<loose> \( | ["'],\ ? | [ \t]{{1,40}}+ ) | ["']\s{{1,80}}+value= )
        (?:[bur@]|u8)?{_QUOTED}
      | ["']?\n[ ]{{0,40}}+value:\ ["']?(?P<listed>[^\s"']{{1,4096}}+)
      | >(?:<!\[cdata\[)?(?P<element>[^<>\n]{{1,4096}}?)(?:\]\]>)?</
      | (?P<sign> [ \t]{{0,40}}+[?:]?[=:][ \t]{{0,40}}+ | \  )(?P<bare>[^\s"'`]{{1,{_MAX_JUDGED}}}+) )"""
_ASSIGNMENTS = [re.compile(f"(?:{ending}){_ASSIGNED}", re.VERBOSE) for ending in _NAME_ENDINGS]
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_SETTER = re.compile(r"(?:^|\.)(?:(?:set|with)\w*|password|secret|token|api_?key)$")
# What `"password: " + mask("` seems to assign.
_BETWEEN_STRINGS = re.compile(r"\s*[+,)%<.].*[+(,\[<.]\s*")
_VALUE_END = re.compile(r"[&;,)\]}<\\]")
_COMMENT = re.compile(r"//|/\*|^\s*\*|#|<!--")
_EXPORT = re.compile(r"(?:\s*export )?[A-Z][A-Z0-9_]*")
_SETTINGS_PATH = re.compile(
    r"""(?: \.(?:ya?ml|properties|ini|cfg|cnf|conf|env|sh|bash|zsh|bat|cmd|mk|md|rst|adoc|txt)
          | (?:^|/)(?:[^./]*|\.[^./]*|\.env\.[^/]*|Dockerfile[^/]*) )$""",
    re.VERBOSE,
)
_EXPRESSION = re.compile(r"[A-Za-z_][\w.:]*(?:[(\[]|::)|[a-z_]+(?:\.[A-Za-z_]\w*)+;?$|[A-Za-z_]+[;)]$")
_MAX_REPEATS_SOUGHT = 64


def mask_secrets(text: str) -> str:
    """For prose: a commit message or a title."""
    return _mask([text], _Syntax.PROSE)[0]


def mask_versions(old: str, new: str, path: str) -> tuple[str, str]:
    """A secret has the same number everywhere in both versions, and no other secret has that number."""
    syntax = _Syntax.SETTINGS if _SETTINGS_PATH.search(path) else _Syntax.CODE
    masked_old, masked_new = _mask([old, new], syntax)
    return masked_old, masked_new


def _mask(texts: list[str], syntax: _Syntax) -> list[str]:
    found = [_secrets(text, syntax) if text else [] for text in texts]
    if not any(found):
        return texts
    versions = [(text, spans) for text, spans in zip(texts, found, strict=True) if text]
    values = [dict.fromkeys(text[a:b] for a, b in spans) for text, spans in versions]
    taken = {name for text in texts for name in PLACEHOLDER.findall(text)}
    unused = (name for number in count(1) if (name := f"MASKED_SECRET_{number}") not in taken)
    names: dict[str, str] = {}
    masked = []
    for text, spans in zip(texts, found, strict=True):
        pieces, position = [], 0
        for start, end in _merged([*spans, *_repeats(text, values)]):
            value = text[start:end]
            names[value] = names.get(value) or next(unused)
            pieces += [text[position:start], names[value]]
            position = end
        masked.append("".join(pieces) + text[position:])
    return masked


def _secrets(text: str, syntax: _Syntax) -> list[_Span]:
    # One byte a character, so that offsets carry over to `text`.
    narrow = text.encode("ascii", errors="replace")
    lowered = narrow.lower().decode()
    return _merged(
        [
            *_tokens(text, narrow.translate(_WORD_BYTES)),
            *_private_keys(text),
            *_credentials(text, lowered),
            *_assignments(text, lowered, syntax),
        ]
    )


def _merged(spans: list[_Span]) -> list[_Span]:
    merged: list[_Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _repeats(text: str, values: list[dict[str, None]]) -> Iterator[_Span]:
    """A secret stays one where nothing names it, as after its variable is renamed."""
    for value in islice(dict.fromkeys(chain(*values)), _MAX_REPEATS_SOUGHT):
        if len(value) >= 8 and is_distinctive(value):
            quotes = [""]
        elif len(value) >= 6 and not all(value in version for version in values):
            quotes = ['"', "'"]
        else:
            continue
        for quote in quotes:
            start = 0
            while (start := text.find(quote + value + quote, start)) >= 0:
                start += len(quote + value)
                yield start - len(value), start


@cache
def _token_rules() -> list[re.Pattern[str]]:
    detectors = (
        getattr(import_module(f"detect_secrets.plugins.{module}"), name)
        for module, name in _DETECTORS.items()
    )
    return [_NEWER_TOKENS, *(rule for detector in detectors for rule in detector.denylist)]


def _tokens(text: str, shape: bytes) -> Iterator[_Span]:
    """Every form holds a long word, so only the surroundings of those are searched."""
    end = 0
    while (start := shape.find(_LONG_WORD, end)) >= 0:
        end = shape.find(b"0", start)
        end = len(shape) if end < 0 else end
        word = text[start:end]
        # A name in camel case or snake case, as most long words are.
        if _LONG_NAME.fullmatch(word):
            continue
        hints = _TOKEN_START.finditer(text, max(0, start - _LOOK_AROUND), end + 12)
        yield from filter(None, (_token_at(text, hint.start()) for hint in islice(hints, _MAX_TRIES)))


def _token_at(text: str, start: int) -> _Span | None:
    for rule in _token_rules():
        if match := rule.match(text, start, start + _MAX_TOKEN):
            # The rules recognise a token, but often stop short of its end.
            tail = (_JWT_END if match[0].startswith("eyJ") else _TOKEN_END).match(text, match.end() - 1)
            end = max(match.end(), tail.end() if tail else 0)
            return start + len("AccountKey=") * match[0].startswith("AccountKey="), end
    return None


def _private_keys(text: str) -> Iterator[_Span]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    position = 0
    while header := _KEY_HEADER.search(text, position):
        closing = "END " in text[max(0, header.start() - 16) : header.start()]
        body = [] if closing else list(_key_body(text, header.end()))
        yield from body
        position = body[-1][1] if body else header.end()


def _key_body(text: str, start: int) -> Iterator[_Span]:
    """The base64 that follows a header, whatever quotes, escapes or comment marks are between its lines."""
    last = start
    for piece in _KEY_PIECE.finditer(text, start):
        if piece["end"] or piece.start() - last > _MAX_KEY_GAP:
            return
        body = piece["body"] or ""
        short_line = (
            last > start
            and len(body.strip("+/")) > 1
            and _KEY_TAIL_END.match(text, piece.end())
            and (text[piece.start() - 1] in "\n\"'`" or not text[last : piece.start()].strip("\\nrt \n#*"))
        )
        if short_line or len(body) >= 40 or (len(body) >= 16 and is_random(body)):
            yield piece.span()
            last = piece.end()


def _credentials(text: str, lowered: str) -> Iterator[_Span]:
    for match in _URL_PASSWORD.finditer(lowered):
        if not is_reference(text[slice(*match.span("value"))]):
            yield match.span("value")
    for pattern in (_URL_TOKEN, *_HEADERS):
        for match in pattern.finditer(lowered):
            if is_random(text[slice(*match.span("value"))]):
                yield match.span("value")


def _assignments(text: str, lowered: str, syntax: _Syntax) -> Iterator[_Span]:
    for pattern in _ASSIGNMENTS:
        position = 0
        while match := pattern.search(lowered, position):
            span = _assigned_secret(text, match, syntax)
            if span:
                yield span
            # A harmless value may hold another assignment, as a query string does.
            position = span[1] if span else match.start() + 1


def _assigned_secret(text: str, match: re.Match[str], syntax: _Syntax) -> _Span | None:
    if match["bare"]:
        return _bare_secret(text, match, syntax)
    start, end = match.span(match.lastgroup or 0)
    value, name = text[start:end], _name(match)
    between = _BETWEEN_STRINGS.fullmatch(value) and not is_jumbled(value)
    if between or (match["loose"] == "(" and not _SETTER.search(name)):
        return None
    # After only a space or a comma, the string may have nothing to do with the name.
    if match["loose"] and match["loose"] != "(" and not (name.startswith("--") or is_distinctive(value)):
        return None
    return (start, end) if is_secret(name, value) else None


def _bare_secret(text: str, match: re.Match[str], syntax: _Syntax) -> _Span | None:
    start, sign = match.start("bare"), match["sign"]
    if sign == " " and "--" not in match.string[max(0, match.start() - 30) : match.start()]:
        return None
    before = text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
    if syntax is _Syntax.CODE and not _is_in_text(before, sign):
        return None
    name, value = _name(match), text[start : match.end("bare")]
    in_address = before.rstrip(_NAME_CHARACTERS).endswith(("?", "&", ";", "{"))
    if syntax is not _Syntax.SETTINGS or in_address:
        value = _VALUE_END.split(value, maxsplit=1)[0]
    value = value.rstrip(",]}")
    end = start + len(value)
    if (_EXPRESSION.match(value) and not is_jumbled(value)) or (sign == " " and not name.startswith("--")):
        return None
    if syntax is _Syntax.SETTINGS:
        # Words after it make it a sentence: "password: the one to sign in with".
        literal = sign == "=" or not value.isalpha() or not re.match(r" \w", text[end : end + 2])
    else:
        literal = is_distinctive(value) or in_address or (sign == "=" and syntax is _Syntax.PROSE)
    if not (literal and is_secret(name, value)):
        return None
    rest = _BARE_END.match(text, end) if len(value) == _MAX_JUDGED else None
    return start, rest.end() if rest else end


def _is_in_text(before: str, sign: str) -> bool:
    """Whether a line of code is, by this point, inside a string, a comment or an embedded .env file."""
    quoted = any(before.count(quote) % 2 for quote in "\"'`")
    return quoted or bool(_COMMENT.search(before)) or (sign == "=" and bool(_EXPORT.fullmatch(before)))


def _name(match: re.Match[str]) -> str:
    lowered, at = match.string, match.start()
    before = lowered[max(0, at - 40) : at]
    rest = _TOKEN_END.match(lowered, at)
    return before[len(before.rstrip(_NAME_CHARACTERS)) :] + (rest[0] if rest else "")
