import string

import pytest
import torch
from transformers import AutoModelForMaskedLM, BertConfig, BertTokenizer, DistilBertConfig, RobertaConfig

from engine.training.labelled import Labelled

WORDS = {"corrective": "fix", "adaptive": "add", "perfective": "tidy"}
THINGS = ("parser", "cache", "router", "login", "export", "search", "menu", "clock")
VOCABULARY = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "bug", "feature", "cleanup", "the"),
    *(*WORDS.values(), *THINGS, *string.ascii_lowercase, *string.punctuation),
    *(f"##{letter}" for letter in string.ascii_lowercase),
]
EXAMPLES = [
    Labelled(f"{word} the {thing}", frozenset({name})) for name, word in WORDS.items() for thing in THINGS
]


def write_base(folder, kind="roberta", width=32):
    """A tiny, untrained masked language model."""
    shared = {"vocab_size": len(VOCABULARY), "pad_token_id": 0, "initializer_range": 0.1}
    sizes = {"hidden_size": width, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = {
        "roberta": RobertaConfig(**sizes, **shared),
        "bert": BertConfig(**sizes, **shared),
        "distilbert": DistilBertConfig(dim=width, n_layers=1, n_heads=2, hidden_dim=32, **shared),
    }[kind]
    torch.manual_seed(0)
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    BertTokenizer(vocab={word: index for index, word in enumerate(VOCABULARY)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return write_base(tmp_path_factory.mktemp("base"))
