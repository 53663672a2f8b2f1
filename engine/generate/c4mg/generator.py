"""A trained C4MG model as a folder, and as a source of candidate subjects."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from engine.device import pick_device
from engine.errors import ModelError
from engine.generate.c4mg.batch import collate
from engine.generate.c4mg.config import Config
from engine.generate.c4mg.features import encode
from engine.generate.c4mg.model import C4MG
from engine.generate.c4mg.search import beam_search
from engine.generate.c4mg.vocabulary import Vocabulary
from engine.generate.candidate import Candidate
from engine.graph.model import FileGraph

CONFIG_FILE, VOCABULARY_FILE, WEIGHTS_FILE = "config.json", "vocabulary.json", "model.safetensors"
_BEAMS = 8


@dataclass(frozen=True)
class Generator:
    model: C4MG
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            model = C4MG(Config(**json.loads((folder / CONFIG_FILE).read_bytes())))
            model.load_state_dict(load_file(folder / WEIGHTS_FILE))
            vocabulary = Vocabulary((folder / VOCABULARY_FILE).read_text(encoding="utf-8"))
        except (OSError, SafetensorError, ValueError, TypeError, RuntimeError) as error:
            raise ModelError(f"{folder} does not hold a C4MG model: {error}") from None
        return cls(model.to(pick_device()).eval(), vocabulary)

    @torch.inference_mode()
    def propose(self, graphs: Sequence[FileGraph]) -> list[Candidate]:
        """Unchecked, best first."""
        if not graphs:
            return []
        features = encode(graphs, self.vocabulary, self.model.config)
        memory, _ = self.model.encode(collate([features], self.model.word_bias.device))
        return [
            Candidate(self.vocabulary.decode(tokens), math.exp(score))
            for tokens, score in beam_search(self.model, memory, _BEAMS)
        ]
