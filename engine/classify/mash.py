"""Recognises words that are only fingers on a keyboard."""

import re
from itertools import pairwise

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "abcdefghijklmnopqrstuvwxyz")
_NEIGHBOURS = {pair for row in _ROWS for keys in (row, row[::-1]) for pair in pairwise(keys)}
_RUNS = ("asd", "sdf", "dfg", "fgh", "hjk", "jkl", "qwe", "zxc", "xcv", "lkj", "kjh", "fds")
_REPEATED = re.compile(r"(.{1,3}?)\1{2,}.{0,2}|(.)\2")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{5}")


def is_mash(word: str) -> bool:
    """`word` is in lower-case ASCII letters. Short abbreviations such as "ssl" and "jdk" are not mash."""
    if _REPEATED.fullmatch(word) or word in _RUNS:
        return True
    if len(word) < 5:
        return any(word in row for row in _ROWS)
    slides = sum(pair in _NEIGHBOURS for pair in pairwise(word)) / (len(word) - 1)
    home_row = sum(letter in _ROWS[1] for letter in word) / len(word)
    unspeakable = _CONSONANTS.search(word) is not None
    has_run = any(run in word for run in _RUNS)
    return slides == 1 or (has_run and slides >= 0.5) or ((unspeakable or has_run) and home_row >= 0.7)
