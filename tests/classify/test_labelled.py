import pytest

from engine.errors import LogwrightError
from engine.training.labelled import Labelled, read_labelled, score

HEADER = "text,corrective,adaptive,perfective\n"


def test_a_file_saved_by_a_spreadsheet_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(
        '\ufeffText,id,Corrective, Adaptive,PERFECTIVE\r\n"Fix a, add b",7,1, 1,0\r\n\r\n'.encode()
    )
    assert read_labelled(path) == [Labelled("Fix a, add b", frozenset({"corrective", "adaptive"}))]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no column named text"),
        ("text,corrective\n", "no column named adaptive, perfective"),
        (HEADER, "no rows"),
        (HEADER + "a,1,0,0\nb,1,maybe,0\n", "line 3: adaptive must be 0 or 1"),
        (HEADER + "a,1\n", "line 2: adaptive must be 0 or 1"),
    ],
)
def test_a_bad_file_is_refused_with_its_reason(tmp_path, text, reason):
    (tmp_path / "data.csv").write_text(text)
    with pytest.raises(LogwrightError, match=reason):
        read_labelled(tmp_path / "data.csv")


def test_scores_count_each_type_apart():
    examples = [Labelled("", frozenset({"corrective"})), Labelled("", frozenset({"adaptive", "perfective"}))]
    guesses = [
        {"corrective": 0.9, "adaptive": 0.1, "perfective": 0.2},
        {"corrective": 0.6, "adaptive": 0.7, "perfective": 0.4},
    ]
    scores = score(examples, guesses)
    assert scores.f1 == pytest.approx({"corrective": 2 / 3, "adaptive": 1, "perfective": 0})
    assert (scores.macro_f1, scores.all_right) == pytest.approx((5 / 9, 0.5))
