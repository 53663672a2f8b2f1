"""The classifier's shape, stored beside its weights."""

from dataclasses import dataclass

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "adapter.safetensors"


@dataclass(frozen=True)
class ClassifierConfig:
    base: str = "FacebookAI/roberta-base"
    template: str = "This message is related to"
    prompt_tokens: int = 3  # Before the message, and as many again before the template.
    max_message_tokens: int = 80
    rank: int = 16
