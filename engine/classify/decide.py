"""From the classifier's probabilities to the labels and the Conventional Commits type."""

from engine.change.roles import Role
from engine.classify.kinds import perfective_kind, side_work
from engine.history.subject import parse_subject
from engine.report import MAINTENANCE_TYPES, Classification

DEFAULT_THRESHOLD = 0.7
_SECOND_LABEL_THRESHOLD = 0.9
_STATED_PROBABILITY = 0.95

LABEL_OF = {"fix": "corrective", "feat": "adaptive"} | dict.fromkeys(
    ("refactor", "perf", "docs", "test", "style"), "perfective"
)
# Upkeep is neither a fix nor a feature, and is perfective only when the classifier says so.
_UPKEEP = ("build", "ci", "chore")
# When no source file changed, the first of these that did names the change.
_TYPE_OF_ROLE = {Role.BUILD: "build", Role.TEST: "test", Role.CI: "ci", Role.LOCK: "build", Role.DOCS: "docs"}


def decide(
    types: dict[str, float],
    message: str,
    roles: frozenset[Role] = frozenset(),
    threshold: float = DEFAULT_THRESHOLD,
) -> Classification:
    """The author's prefix comes first, then the roles of the changed files (if known), then `types`.

    `message` is the text that `types` came from. Where its subject does not bear them out, there is no label.
    """
    subject = parse_subject(message)
    known = subject.conventional_type or _type_of_files(roles)
    if known in LABEL_OF:
        return Classification(_settled(types, LABEL_OF[known]), (LABEL_OF[known],), known)
    labels = _sure(types, threshold)
    if known:
        kept = tuple(label for label in labels if label == "perfective" and known in _UPKEEP)
        return Classification(dict(types), kept, known if known in _UPKEEP else "chore")
    name = _likeliest_type(types, subject.bare, roles)
    agreed = name != "chore" and labels[:1] == (LABEL_OF.get(name, "perfective"),)
    return Classification(dict(types), labels if agreed else (), name)


def _type_of_files(roles: frozenset[Role]) -> str | None:
    if Role.SOURCE in roles:
        return None
    if Role.CONFIG in roles and not roles & {Role.BUILD, Role.TEST, Role.CI}:
        return None  # Settings and resources can hold a fix or a feature.
    return next((name for role, name in _TYPE_OF_ROLE.items() if role in roles), None)


def _settled(types: dict[str, float], label: str) -> dict[str, float]:
    """Brings the probabilities into line with what is known, so that they never contradict the label."""
    return {
        name: max(value, _STATED_PROBABILITY)
        if name == label
        else min(value, round(1 - _STATED_PROBABILITY, 2))
        for name, value in types.items()
    }


def _ranked(types: dict[str, float]) -> list[str]:
    return sorted(MAINTENANCE_TYPES, key=lambda name: -types[name])


def _sure(types: dict[str, float], threshold: float) -> tuple[str, ...]:
    first, second, _ = _ranked(types)
    if types[second] >= max(threshold, _SECOND_LABEL_THRESHOLD):
        return first, second
    return (first,) if types[first] >= threshold else ()


def _likeliest_type(types: dict[str, float], subject: str, roles: frozenset[Role]) -> str:
    if name := side_work(subject, roles):
        return name
    likeliest = _ranked(types)[0]
    if types[likeliest] < 0.5:
        return "chore"
    if likeliest == "perfective":
        return perfective_kind(subject, roles) or ("refactor" if Role.SOURCE in roles else "chore")
    return "fix" if likeliest == "corrective" else "feat"
