"""Tokens that are the same in code and in prose, so that the pointer can copy a name into a sentence.

Text is cut at camelCase and at punctuation and lower-cased. Each token's capitals, and whether a space
precedes it, travel beside it as its shape.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Self

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

_PIECE = re.compile(r"(\s?)([A-Z]{1,30}(?![a-z])|[A-Z]?[a-z]{1,30}|\d{1,4}|\S)")
_LOWER, _CAPITAL, _UPPER = range(3)
_JOINED = 3
SHAPES = 6

Piece = tuple[str, int]  # Lower-cased text, and its shape.
Token = tuple[int, int]  # An id, and its shape.


class Special(IntEnum):
    PAD = 0
    UNKNOWN = 1
    START = 2
    END = 3
    ADD = 4
    DELETE = 5
    CONTEXT = 6
    FILE = 7


def pieces(text: str) -> list[Piece]:
    return [
        (piece.lower(), _case(piece) + (0 if space else _JOINED))
        for space, piece in _PIECE.findall(f" {text}")
    ]


def _case(piece: str) -> int:
    if not piece[0].isupper():
        return _LOWER
    return _UPPER if len(piece) > 1 and piece.isupper() else _CAPITAL


class Vocabulary:
    def __init__(self, serialised: str) -> None:
        self.serialised = serialised
        self._tokenizer = Tokenizer.from_str(serialised)
        self.words: list[str] = [
            self._tokenizer.id_to_token(i) or "" for i in range(self._tokenizer.get_vocab_size())
        ]
        self._ids = lru_cache(maxsize=100_000)(lambda piece: self._tokenizer.encode(piece).ids)

    @classmethod
    def train(cls, texts: Iterable[str], size: int) -> Self:
        specials = [f"[{special.name.lower()}]" for special in Special]
        tokenizer = Tokenizer(models.BPE(unk_token=specials[Special.UNKNOWN]))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            special_tokens=specials,
            initial_alphabet=[chr(code).lower() for code in range(33, 127)],
            limit_alphabet=72,
            show_progress=False,
        )
        tokenizer.train_from_iterator(
            (" ".join(piece for piece, _ in pieces(text)) for text in texts), trainer
        )
        return cls(tokenizer.to_str())

    def tokens(self, piece: Piece) -> list[Token]:
        text, shape = piece
        rest = _JOINED + (_UPPER if shape % _JOINED == _UPPER else _LOWER)
        return [(token, rest if index else shape) for index, token in enumerate(self._ids(text))]

    def encode(self, text: str) -> list[Token]:
        return [token for piece in pieces(text) for token in self.tokens(piece)]

    def decode(self, tokens: Sequence[Token]) -> str:
        cases = (str.lower, str.capitalize, str.upper)
        parts = (
            ("" if shape >= _JOINED else " ") + cases[shape % _JOINED](self.words[id_])
            for id_, shape in tokens
        )
        return "".join(parts).strip()
