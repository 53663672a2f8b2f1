from bot.labels import STYLES, plan_labels
from bot.payloads import IssueEvent
from engine.report import MAINTENANCE_TYPES

US = "logwright[bot]"


def events(*steps):
    return [
        IssueEvent(id=number, event=event, actor=login and {"login": login}, label={"name": name})
        for number, (login, event, name) in enumerate(steps, 1)
    ]


def test_every_type_has_a_style():
    assert tuple(STYLES) == MAINTENANCE_TYPES


def test_a_label_with_no_event_yet_is_taken_for_a_persons():
    assert plan_labels(["adaptive"], ["corrective"], [], US) == ([], [])


def test_a_removal_by_a_deleted_account_or_another_bot_is_respected():
    history = events((None, "unlabeled", "adaptive"), ("other[bot]", "unlabeled", "corrective"))
    assert plan_labels(MAINTENANCE_TYPES, [], history, US) == (["perfective"], [])


def test_a_label_that_we_removed_may_return():
    history = events((US, "labeled", "adaptive"), (US, "unlabeled", "adaptive"))
    assert plan_labels(["adaptive"], [], history, US) == (["adaptive"], [])


def test_beside_a_persons_type_we_only_take_back_our_own_mistake():
    history = events((US, "labeled", "corrective"), ("ann", "labeled", "perfective"))
    assert plan_labels(["adaptive"], ["corrective", "perfective"], history, US) == ([], ["corrective"])
