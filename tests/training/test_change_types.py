from engine.classify.change import ChangeClassifier, change_features
from engine.models import Models
from engine.training.change_types import read_typed, save, train
from tests.changes import changed, understand


def test_types_are_learnt_from_prefixes_that_the_features_never_see(tree, tmp_path):
    text = "def sell():\n    wait(0)\n"
    tree.commit("Open the shop", {"shop.py": text})
    for number in range(1, 9):
        text += f"def extra{number}():\n    pass\n"
        tree.commit("feat: more", {"shop.py": text})
        text = text.replace(f"wait({number - 1})", f"wait({number})")
        tree.commit("fix: more", {"shop.py": text})
    examples = read_typed(tree.path, 100, tmp_path, Models())
    assert len(examples) == 16
    assert not [name for example in examples for name in example.message if "fix" in name or "feat" in name]

    save(train([examples]), tmp_path)
    classifier = ChangeClassifier.load(tmp_path)
    for new, label in (("f(2)\n", "corrective"), ("f(1)\ndef g():\n    pass\n", "adaptive")):
        types = classifier.probabilities(change_features(understand(changed("a.py", "f(1)\n", new))), {})
        assert max(types, key=types.get) == label
