"""One table of node kinds for each grammar."""

from pathlib import PurePosixPath

from engine.graph.language import Language
from engine.graph.languages.c import C
from engine.graph.languages.cpp import CPP
from engine.graph.languages.csharp import CSHARP
from engine.graph.languages.go import GO
from engine.graph.languages.java import JAVA
from engine.graph.languages.javascript import JAVASCRIPT
from engine.graph.languages.python import PYTHON
from engine.graph.languages.rust import RUST
from engine.graph.languages.typescript import TSX, TYPESCRIPT

LANGUAGES = (JAVA, PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST, C, CPP, CSHARP)


def languages_for(path: str) -> list[Language]:
    """The grammars to try, in order. Some suffixes, such as .h, belong to several."""
    suffix = PurePosixPath(path).suffix.lower()
    return [language for language in LANGUAGES if suffix in language.suffixes.split()]
