"""P-tuning (Li and Mistry, 2025): a masked language model completes a template with learnable tokens.

    [CLS] [P][P][P] message [SEP] [P][P][P] This message is related to [MASK] [SEP]

Each maintenance type is a binary decision on the score of its own label word at the mask.
"""

from collections.abc import Sequence

import torch
from peft import LoraConfig, LoraModel
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from engine.classify.config import ClassifierConfig
from engine.report import MAINTENANCE_TYPES

# Where the label words and the prompts start from; training moves both.
_LABEL_WORDS = {
    "corrective": "bug bugs fix error",
    "adaptive": "feature features support functionality",
    "perfective": "cleanup documentation performance style",
}
_PROMPT_WORDS = ("Git commit:", "In short,")
# The linear layers of BERT's and RoBERTa's blocks, then DistilBERT's.
_ADAPTED_LAYERS = r".*\.layer\.\d+\..*(query|key|value|dense|[qkv]_lin|out_lin|lin[12])"


class PromptModel(nn.Module):
    """Takes over `base`, and freezes it under a low-rank adapter."""

    def __init__(
        self, base: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, config: ClassifierConfig
    ) -> None:
        super().__init__()
        self.config, self.tokenizer = config, tokenizer
        self.embeddings = base.get_input_embeddings()
        adapter = LoraConfig(r=config.rank, lora_alpha=2 * config.rank, target_modules=_ADAPTED_LAYERS)
        self.encoder: nn.Module = LoraModel(base, adapter, "default")
        self.prompts = nn.Parameter(self._first_prompts())
        base.config.tie_word_embeddings = False
        base.set_output_embeddings(self._label_words())  # type: ignore[no-untyped-call]

    def encode(self, text: str) -> list[int]:
        """Token ids of the filled template. Prompt n has the id -1 - n."""
        count, special = self.config.prompt_tokens, self.tokenizer
        prompts = [-1 - index for index in range(2 * count)]
        return [
            *(special.cls_token_id, *prompts[:count]),
            *self._ids(text)[: self.config.max_message_tokens],
            *(special.sep_token_id, *prompts[count:]),
            *self._ids(self.config.template),
            *(special.mask_token_id, special.sep_token_id),
        ]

    def forward(self, rows: Sequence[list[int]]) -> Tensor:
        """Logits [row, type] for encoded messages."""
        device = self.prompts.device
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)
        lengths = torch.tensor([len(row) for row in rows], device=device)
        prompts = nn.functional.embedding((-1 - ids).clamp(min=0), self.prompts)
        inputs = torch.where(ids[..., None] < 0, prompts, self.embeddings(ids.clamp(min=0)))
        present = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        logits: Tensor = self.encoder(inputs_embeds=inputs, attention_mask=present).logits
        return logits[torch.arange(len(rows)), lengths - 2].float()

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def merge_adapter(self) -> None:
        """Folds the adapter into the base. The model then runs at the base's speed, and cannot be trained."""
        if isinstance(self.encoder, LoraModel):
            self.encoder = self.encoder.merge_and_unload()

    def _ids(self, text: str) -> list[int]:
        # A "<mask>" in a message is text like any other.
        return list(self.tokenizer.encode(f" {text}", add_special_tokens=False, split_special_tokens=True))

    def _vectors(self, words: str) -> Tensor:
        vectors: Tensor = self.embeddings(torch.tensor(self._ids(words)))
        return vectors.detach()

    def _first_prompts(self) -> Tensor:
        places = torch.arange(self.config.prompt_tokens)
        return torch.cat([vectors[places % len(vectors)] for vectors in map(self._vectors, _PROMPT_WORDS)])

    def _label_words(self) -> nn.Linear:
        """Stands in for the output layer over the whole vocabulary, of which only three words matter."""
        words = torch.stack([self._vectors(_LABEL_WORDS[name]).mean(0) for name in MAINTENANCE_TYPES])
        layer = nn.Linear(words.shape[1], len(words))
        # Centring leaves only the words' contrast, so that the first logits are small.
        layer.weight = nn.Parameter((words - words.mean(0)) / 2)
        nn.init.zeros_(layer.bias)
        return layer
