"""The verb that opens a subject: finds it, and moves it between tenses."""

import re
from enum import StrEnum
from functools import lru_cache


class Tense(StrEnum):
    """The values are Penn Treebank tags, as lemminflect takes them."""

    IMPERATIVE = "VB"
    PAST = "VBD"
    THIRD_PERSON = "VBZ"
    GERUND = "VBG"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Regular verbs that the dictionary lacks.
_SOFTWARE_VERBS = _words(
    """backport benchmark blacklist bootstrap bump cache cherry-pick cleanup configure debounce debug
    decouple dedupe deduplicate deflake deprecate deserialize disallow downgrade fixup hardcode init
    initialise initialize inline instantiate lint memoize minify mock modularize namespace optimise
    parallelize parameterize parametrize polyfill preallocate precompute prefetch prefix preload prep
    prepend rebase refactor reformat reimplement relocate rename rollback sanitize serialize setup stub
    symlink sync template tokenize transpile tweak type-annotate unify uninstall unmarshal unregister upload
    vendor whitelist workaround"""
)
_DOUBLING = _words("bootstrap debug prep reformat stub")
# Two words run together, which have no other tense.
_COMPOUNDS = _words("cleanup fixup rollback setup workaround")
# Verbs to the dictionary, but at the start of a subject nearly always something else.
_SELDOM_VERBS = _words(
    """assort be better broken bug can class code command core crash data deadlock doc early error exception
    existing feature field file following full further have initial invalid issue last line long master may
    method minor missing must null number object option page pending people please pre-commit quick race
    remaining resource shell should single slight source spark stable still string thank type unit value
    version well will window wrong"""
)
# Followed by "for", these are nouns: "Fix for the crash", but "Check for null".
_ALSO_NOUNS = _words("change cleanup fix patch support test tweak update workaround")
_PREPOSITIONS = _words("about after and around for from in of on to with")
# New verbs are coined with these endings all the time: "constify", "canonicalize".
_COINED_ENDINGS = dict.fromkeys(("ize", "izes", "ized", "izing"), "ize") | dict.fromkeys(
    ("ify", "ifies", "ified", "ifying"), "ify"
)
_COINED = re.compile(rf"^([a-z]{{3,}}[^s]|[a-z]{{3,}}s(?=if))({'|'.join(_COINED_ENDINGS)})$")
_OPENING = re.compile(r"([A-Za-z]{2,24}(?:-[A-Za-z]{2,24})?)(?=$|,? )")
_NEGATION = re.compile(r"(?:don['\u2019]?t|do not|never|always|only|also) (?=\w)", re.IGNORECASE)
# "Add a and remove b". Only verbs that are seldom nouns: "Add a lock and cache" has one verb.
_SECOND_VERBS = _words("add allow avoid drop fix improve make move remove rename replace simplify update use")
_AFTER_AND = re.compile(r"(?<= and )[a-z]+(?= )")
_ADVERB = re.compile(r"([A-Za-z]{3,20}ly) (?=\w)")


def imperative(subject: str) -> str | None:
    """Turns "fixed x" into "Fix x". None when the subject does not open with a verb.

    An adverb or a negation may come first: "correctly handles x", "don't close x".
    """
    lead, rest = _split_lead(subject.strip())
    opening = _opening(rest)
    if opening is None:
        return None
    verb, tense, tail = opening
    tail = _move_second_verb(tail, tense, Tense.IMPERATIVE)
    text = lead.lower().replace("dont", "don't") + verb + tail
    return text[0].upper() + text[1:]


def tense_of(subject: str) -> Tense | None:
    opening = _opening(subject.strip())
    return opening[1] if opening else None


def inflect(subject: str, tense: Tense) -> str:
    """Turns "Fix x" into "Fixed x". A subject that does not open with a base-form verb stays as it is."""
    opening = _opening(subject)
    if opening is None or opening[1] is not Tense.IMPERATIVE or _NEGATION.match(subject):
        return subject
    verb, _, tail = opening
    form = _form(verb, tense)
    tail = _move_second_verb(tail, Tense.IMPERATIVE, tense)
    return (form.capitalize() if subject[0].isupper() else form) + tail


def _move_second_verb(tail: str, source: Tense, target: Tense) -> str:
    if source is target or " and " not in tail:
        return tail
    forms = {_form(verb, source): _form(verb, target) for verb in _SECOND_VERBS}
    return _AFTER_AND.sub(lambda word: forms.get(word[0], word[0]), tail)


def _split_lead(subject: str) -> tuple[str, str]:
    lead = _NEGATION.match(subject)
    if not lead and (adverb := _ADVERB.match(subject)) and not _analyse(adverb[1].lower()):
        lead = adverb
    return (lead[0], subject[lead.end() :]) if lead else ("", subject)


def _opening(subject: str) -> tuple[str, Tense, str] | None:
    match = _OPENING.match(subject)
    # Inner capitals make it a name ("toString"), and a short word in capitals is an acronym.
    if not match or not (match[1][1:].islower() or (match[1].isupper() and len(match[1]) > 4)):
        return None
    analysis = _analyse(match[1].lower())
    tail = subject[match.end() :]
    if analysis is None or _is_noun(*analysis, following=tail.lstrip().partition(" ")[0].lower()):
        return None
    return *analysis, tail


def _is_noun(verb: str, tense: Tense, following: str) -> bool:
    if following in ("of", "is", "are", "should", "must", "can", "now", "was", "does", "has"):
        return True
    if tense is Tense.THIRD_PERSON:
        return not following or following in _PREPOSITIONS
    return tense is Tense.IMPERATIVE and following == "for" and verb in _ALSO_NOUNS


@lru_cache(maxsize=8192)
def _analyse(word: str) -> tuple[str, Tense] | None:
    if word in _SELDOM_VERBS:
        return None
    for verb in _lemmas(word):
        if verb not in _SELDOM_VERBS:
            return verb, _tense(word, verb)
    prefix = re.match(r"(?:re|un|de|pre|auto)-|re|un", word)
    # "Unused" and "unchecked" are adjectives, though "unpin" is a verb.
    if prefix and len(word) - prefix.end() > 2 and not (prefix[0] == "un" and word.endswith("ed")):
        stem = _analyse(word[prefix.end() :])
        if stem and (stem[1] is Tense.IMPERATIVE or "-" in word):
            return prefix[0] + stem[0], stem[1]
    return None


def _tense(word: str, verb: str) -> Tense:
    if word == verb:
        return Tense.IMPERATIVE
    if word.endswith("ing"):
        return Tense.GERUND
    return Tense.THIRD_PERSON if word.endswith("s") else Tense.PAST


def _lemmas(word: str) -> list[str]:
    import lemminflect  # Brings numpy, which callers that only parse should not pay for.

    software = [verb for verb in _SOFTWARE_VERBS if any(word == _regular(verb, tense) for tense in Tense)]
    known = lemminflect.getAllLemmas(word, upos="VERB").get("VERB", ())
    coined = [stem + _COINED_ENDINGS[ending] for stem, ending in _COINED.findall(word)]
    return software or sorted(known, key=lambda verb: verb != word) or coined


def _form(verb: str, tense: Tense) -> str:
    import lemminflect

    if tense is Tense.IMPERATIVE or verb in _SOFTWARE_VERBS:
        return _regular(verb, tense)
    for prefix in ("", verb[: verb.find("-") + 1], verb[:2]):
        if forms := lemminflect.getInflection(verb.removeprefix(prefix), tense.value, inflect_oov=False):
            return prefix + str(forms[0])
    return _regular(verb, tense)


def _regular(verb: str, tense: Tense) -> str:
    if tense is Tense.IMPERATIVE or verb in _COMPOUNDS:
        return verb
    stem = verb[:-1] + "i" if verb.endswith("fy") and tense is not Tense.GERUND else verb
    if tense is Tense.THIRD_PERSON:
        return stem + ("es" if stem.endswith(("i", "s", "x", "ch", "sh")) else "s")
    stem = verb + verb[-1] if verb in _DOUBLING else stem.removesuffix("e")
    return stem + ("ed" if tense is Tense.PAST else "ing")
