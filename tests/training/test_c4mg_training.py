import shutil
from dataclasses import replace

import pytest

from engine.errors import LogwrightError
from engine.generate.c4mg.config import PRESETS
from engine.generate.c4mg.generator import WEIGHTS_FILE, Generator
from engine.training.c4mg import Recipe, Run, train
from engine.training.clean import clean_subject
from engine.training.corpus import corpus_files, read_examples
from engine.training.mine import Selection, mine, mine_into
from engine.training.scores import b_norm, rouge_l

TINY = replace(PRESETS["small"], vocabulary=150, width=32, feed_forward=32)
NAMES = ["pack", "ship", "wrap", "sell", "count", "price"]


class InterruptionError(Exception):
    pass


@pytest.fixture
def corpus(tree, tmp_path):
    for count in range(len(NAMES) + 1):
        methods = "".join(f"  void {name}() {{ go(); }}\n" for name in NAMES[:count])
        tree.commit(
            f"Added {NAMES[count - 1]} method (#{count})", {"Shop.java": f"class Shop {{\n{methods}}}\n"}
        )
    folder = tmp_path / "corpus"
    folder.mkdir()
    assert mine_into(folder, Selection("java"), tree.path) == len(NAMES)
    assert mine_into(folder, Selection("java"), tree.path) is None
    return folder


@pytest.mark.parametrize(
    ("message", "subject"),
    [
        ("fix(io): closed the stream. Also more\n\nBody", "Close the stream"),
        ("ABC-12: Add `retry` option, thanks to someone", "Add retry option"),
        ("Remove old cache, reported by someone", "Remove old cache"),
        ("Merge branch 'main' into topic", None),
        ('Revert "Add retry option"', None),
        ("Initial commit of the parser", None),
        ("Faster parsing of numbers", None),
        ("Work on the parser", None),
        ("Add 计算 to the parser", None),
    ],
)
def test_the_appendix_filters(message, subject):
    assert clean_subject(message) == subject


def test_mining_drops_repeats_other_languages_and_large_commits(tree):
    tree.commit("Add first class", {"A.java": "class A {}"})
    tree.commit("Add the notes", {"notes.md": "Notes"})
    tree.commit("Add a field", {"A.java": "class A { int a; }"})
    tree.commit("Add a field", {"A.java": "class A { int a, b; }"})
    tree.commit("Add many fields", {"A.java": "class A {\n" + "int a;\n" * 400 + "}"})
    assert [example.subject for example in mine(tree.repository, Selection("java"))] == ["Add a field"]


def test_a_stopped_run_resumes_to_the_same_weights_from_shards_alone(corpus, tmp_path):
    whole, stopped = (
        Run(tmp_path / name, TINY, Recipe(3, 2, 1e-3, None), checkpoint_steps=4) for name in "ab"
    )

    def interrupt(line):
        if line.startswith("step 4 "):
            raise InterruptionError

    with pytest.raises(InterruptionError):
        train(stopped, corpus, interrupt)
    shutil.copytree(stopped.folder / "shards", whole.folder / "shards")
    lines = []
    train(stopped, None, lines.append)
    train(whole, None, print)
    assert "from step 4 of 9" in lines[0]
    assert len({(run.folder / "model" / WEIGHTS_FILE).read_bytes() for run in (whole, stopped)}) == 1
    example = next(read_examples(corpus_files(corpus)[0]))
    assert all(each.subject for each in Generator.load(whole.folder / "model").propose(example.graphs))


def test_training_without_data_names_the_remedy(tmp_path):
    with pytest.raises(LogwrightError, match="logwright mine"):
        train(Run(tmp_path, TINY, Recipe(1, 2, 1e-3, None)), tmp_path, print)


def test_scores_compare_bare_words():
    assert rouge_l("fix(io): close inputStream (#4)", "Close input stream.") == 100
    assert rouge_l("Add a cache", "Add the new cache") == pytest.approx(100 * 4 / 7)
    assert b_norm("Add a cache", "Add the cache") == pytest.approx(100 * (2 / 3 * 1 / 3 * 1 / 2 * 1) ** 0.25)
    assert b_norm("", "Add the cache") == 0
