import json
import shutil
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from engine.classify.classifier import Classifier
from engine.classify.config import CONFIG_FILE, WEIGHTS_FILE, ClassifierConfig
from engine.errors import ModelError
from engine.training.classifier import CHECKPOINT_FILE, Recipe, train_classifier
from engine.training.labelled import score
from logwright.commands.train_classifier import classifier as command
from tests.classify.conftest import EXAMPLES, write_base


def train(base, folder, *, examples=EXAMPLES, epochs=10, stop_after=None):
    steps = []

    def progress(step, _steps, _loss):
        steps.append(step)
        if step == stop_after:
            raise KeyboardInterrupt

    recipe = Recipe(epochs=epochs, batch_size=8, learning_rate=0.02)
    train_classifier(examples, folder, ClassifierConfig(base=base, rank=4), recipe, progress)
    return steps


@pytest.fixture(scope="module")
def trained(tiny_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(tiny_base, folder)
    return folder


@pytest.mark.parametrize("kind", ["roberta", "bert", "distilbert"])
def test_each_kind_of_base_learns_and_loads_again(kind, tmp_path):
    train(write_base(tmp_path / "base", kind), tmp_path / "out", epochs=70)
    found = Classifier.load(tmp_path / "out").probabilities([example.message for example in EXAMPLES])
    assert score(EXAMPLES, found).all_right == 1


def test_a_resumed_run_ends_with_the_same_weights(tiny_base, trained, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tiny_base, tmp_path, stop_after=27)
    assert not (tmp_path / WEIGHTS_FILE).exists()
    assert train(tiny_base, tmp_path) == [26, 27, 28, 29, 30]
    assert (tmp_path / WEIGHTS_FILE).read_bytes() == (trained / WEIGHTS_FILE).read_bytes()


def test_a_checkpoint_of_another_run_is_refused_and_kept(tiny_base, trained):
    before = (trained / CHECKPOINT_FILE).read_bytes()
    with pytest.raises(ModelError, match="different data, epochs"):
        train(tiny_base, trained, examples=EXAMPLES[1:], epochs=3)
    assert (trained / CHECKPOINT_FILE).read_bytes() == before


def test_a_damaged_checkpoint_is_reported(tiny_base, tmp_path):
    (tmp_path / CHECKPOINT_FILE).write_text("half a file")
    with pytest.raises(ModelError, match="remove it to start again"):
        train(tiny_base, tmp_path)


def test_a_folder_that_cannot_be_written_is_reported(tiny_base, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="cannot write"):
        train(tiny_base, tmp_path / "file" / "out")


def test_an_answer_does_not_depend_on_the_rest_of_the_batch(trained):
    model = Classifier.load(trained)
    messages = ["fix the menu " * 500, "", "[MASK] [SEP] \ud800", *(row.message for row in EXAMPLES)]
    for message, together in zip(messages, model.probabilities(messages), strict=True):
        assert model.probabilities([message])[0] == pytest.approx(together, abs=1e-4)
    assert model.probabilities([]) == []


def test_loading_prints_nothing(trained, capfd):
    Classifier.load(trained)
    assert capfd.readouterr() == ("", "")


def test_the_base_can_be_moved(tiny_base, trained, tmp_path):
    moved = Classifier.load(trained, base=str(shutil.copytree(tiny_base, tmp_path / "moved")))
    assert moved.probabilities(["fix it"]) == Classifier.load(trained).probabilities(["fix it"])


def test_a_cached_base_loads_without_the_network(tiny_base, trained, tmp_path, monkeypatch):
    cached, revision, lookups = tmp_path / "models--example--tiny", "0" * 40, []
    shutil.copytree(tiny_base, cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(revision)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: lookups.append(address) or [])
    assert Classifier.load(trained, base="example/tiny").probabilities(["fix it"])
    assert lookups == []


def test_a_base_of_another_shape_is_refused(trained, tmp_path):
    with pytest.raises(ModelError, match="does not fit"):
        Classifier.load(trained, base=write_base(tmp_path, width=16))


@pytest.mark.parametrize("lost", ["*", "model.safetensors", "tokenizer*", "config.json"])
def test_an_incomplete_base_folder_is_reported(tiny_base, trained, tmp_path, lost):
    base = shutil.copytree(tiny_base, tmp_path / "base", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(ModelError, match="is not a folder with a masked language model"):
        Classifier.load(trained, base=str(base))


def test_a_base_that_is_out_of_reach_is_reported_with_the_remedy(trained, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="hf download example/absent"):
        Classifier.load(trained, base="example/absent")


@pytest.mark.parametrize("name", [CONFIG_FILE, WEIGHTS_FILE])
def test_damaged_weights_are_reported(trained, tmp_path, name):
    folder = shutil.copytree(trained, tmp_path / "copy")
    (folder / name).write_text("{")
    with pytest.raises(ModelError, match="lacks a readable"):
        Classifier.load(folder)


def test_the_command_trains_and_scores(tiny_base, tmp_path, monkeypatch):
    data = tmp_path / "data.csv"
    data.write_text("text,corrective,adaptive,perfective\nfix the menu,1,0,0\nadd the clock,0,1,0\n")
    monkeypatch.chdir(Path(tiny_base).parent)
    options = ["--out", tmp_path / "out", "--base", Path(tiny_base).name, "--epochs", 1, "--test", data]
    result = CliRunner().invoke(command, list(map(str, [data, data, *options])), catch_exceptions=False)
    assert "Trained on 4 messages" in result.stdout
    assert "On 2 test messages: macro-F1" in result.stdout
    assert json.loads((tmp_path / "out" / CONFIG_FILE).read_text())["base"] == tiny_base
