"""Words and their morphemes from an interlinear text, which follows the Leipzig Glossing Rules."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import regex

from workbench.core.wording import counted
from workbench.corpus.readers.base import Analysed

_INFIX = re.compile(r"<([^<>]*)>")
_MARKS = re.compile(r"[-=~‐‑]")
_JOINT = re.compile(r"(?<=[-=~]) +| +(?=[-=~])")  # Toolbox writes `a- na- kula`
_ZERO = ("", "Ø", "∅", "0", "^0", "*0")
_LETTER = regex.compile(r"[\p{L}\p{N}]")
# An apostrophe is often a letter, and a colon a mark of length.
_PUNCTUATION = '.,;!?¿¡…"“”„«»‹›()[]{}—–،؛؟।॥。，、！？'


def analysed(word: str, morphs: Iterable[str]) -> Analysed | None:
    """`Anakula.` with `a-`, `na-` and `kula` gives `A`, `na`, `kula`."""
    marked = "-".join(morph.strip() for morph in morphs).strip(_PUNCTUATION)
    word = word.strip().strip(_PUNCTUATION if marked.endswith(":") else _PUNCTUATION + ":")
    pieces = (piece.strip() for piece in _MARKS.split(_INFIX.sub(r"-\1-", marked)))
    parts = [
        piece.removeprefix("*") for piece in pieces if piece not in _ZERO
    ]  # `*` is a bound stem
    if not (parts and _LETTER.search(word)):
        return None
    if word == marked:  # the transcription has the marks too
        word = "".join(parts)
    for form in ("NFC", "NFD"):
        spelled = [unicodedata.normalize(form, part) for part in parts]
        if "".join(spelled).lower() == word.lower() and sum(map(len, spelled)) == len(word):
            edges = accumulate(map(len, spelled), initial=0)
            return word, tuple(word[start:end] for start, end in pairwise(edges))
    return word, tuple(parts)


def analysed_line(text: str, morphemes: str) -> list[Analysed] | None:
    """None if the two lines cannot be matched word by word."""
    words = _words(text.split())
    groups = _in_columns(text, morphemes) or _words(
        _JOINT.sub("", " ".join(_undashed(morphemes))).split()
    )
    if len(words) != len(groups):
        return None
    found = (analysed(word, group.split()) for word, group in zip(words, groups, strict=True))
    return list(filter(None, found))


def unmatched_note(file: str, lines: int) -> str:
    return (
        f"{file}: the gold set lacks {counted(lines, 'line')} whose words and morphemes do not "
        "line up."
    )


def _undashed(morphemes: str) -> list[str]:
    """A mark that stands alone is a dash, unless spaces align it as Toolbox's are."""
    return [token for token in morphemes.split() if token != "-" or "  " in morphemes]


def _words(tokens: Sequence[str]) -> list[str]:
    return [token for token in tokens if _LETTER.search(token)]


def _in_columns(text: str, morphemes: str) -> list[str]:
    """Toolbox pads words so that each stands over its first morpheme, by letters or by bytes."""
    if "  " not in text.strip():
        return []
    for encoding in ("utf-32-le", "utf-8"):
        words, morphs = (_by_column(line, encoding) for line in (text, morphemes))
        if words.keys() <= morphs.keys() and min(words) == min(morphs):
            groups: list[list[str]] = []
            for column, morph in morphs.items():
                if column in words:
                    groups.append([])
                groups[-1].append(morph)
            pairs = zip(words.values(), groups, strict=True)
            return [" ".join(group) for word, group in pairs if _LETTER.search(word)]
    return []


def _by_column(line: str, encoding: str) -> dict[int, str]:
    tokens, column = {}, 0
    for token in re.split(r"(\s+)", line):
        if token.strip():
            tokens[column] = token
        column += len(token.encode(encoding))
    return tokens
