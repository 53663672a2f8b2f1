import pytest
from huggingface_hub import constants

from engine.errors import ModelError
from logwright.doctor import models


class StandIn:
    change_classifier = None

    def __init__(self, base):
        self.base = base

    def propose(self, _graphs):
        raise ModelError("C4MG is damaged")

    def message_types(self, _messages):
        assert constants.HF_HUB_OFFLINE
        raise RuntimeError("CUDA out of memory\nDetails")


@pytest.fixture(autouse=True)
def _with_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(models, "Models", StandIn)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))


def test_each_model_is_tried_offline_whatever_became_of_the_last(tmp_path):
    findings = [(finding.level, finding.text) for finding in models.check_models(str(tmp_path))]
    assert findings[1:] == [("fault", "C4MG is damaged"), ("fault", "CUDA out of memory")]


@pytest.mark.parametrize(("offline", "level"), [(False, "warning"), (True, "fault")])
def test_a_base_model_that_is_not_cached_is_not_fetched(monkeypatch, offline, level):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
    *_, finding = models.check_models(None)
    assert finding.level == level
    assert "is not in the cache" in finding.text
    assert "LOGWRIGHT_CLASSIFIER_BASE" in finding.remedy


@pytest.mark.parametrize(("driver", "level"), [(True, "warning"), (False, "ok")])
def test_a_gpu_that_pytorch_cannot_use(monkeypatch, tmp_path, driver, level):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr(models, "_NVIDIA_DRIVER", tmp_path if driver else tmp_path / "absent")
    assert [finding.level for finding in models.check_device()] == [level]
