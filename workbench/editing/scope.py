"""Which characters a suggested entry must hold, so that other languages are cut as before."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Flags
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import character_counts
from workbench.core.unicode.scripts import NEUTRAL, classify, script_counts
from workbench.tokenizer.normalizers import Replace
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

LATIN = "Latin"
# Of a corpus's letters. Names and loans put some Latin letters into text of every script.
_OWN_SHARE, _OWN_LATIN_SHARE = 0.05, 0.25


@dataclass(frozen=True)
class ScriptScope:
    scripts: frozenset[str] | None  # None for all
    with_ascii: bool

    @classmethod
    def of(cls, name: str, corpora: Iterable[Texts]) -> "ScriptScope":
        if name != "own":
            return cls(None, name == "any")
        scripts = frozenset(script for texts in corpora for script in own_scripts(texts))
        return cls(scripts, LATIN in scripts)

    @property
    def note(self) -> str:
        return "" if self.with_ascii else "No suggestion changes how plain ASCII text is cut."

    def admits(
        self, tokenizer: Tokenizer, tokens: Sequence[str], missing: Collection[str]
    ) -> Flags:
        """Which entries hold a character that is in scope.

        The `missing` ones and parts of characters are served badly, whatever their script.
        """
        texts = [tokenizer.word_surface(token).text for token in tokens]
        scripts, plain = classify("".join(texts)), _from_ascii(tokenizer)
        allowed = {c for c in scripts if self.with_ascii or not (c.isascii() or c in plain)}
        own = {
            c
            for c in allowed
            if self.scripts is None or scripts[c] in self.scripts or scripts[c] in NEUTRAL
        }
        found = (
            not (allowed if token in missing else own).isdisjoint(text)
            for token, text in zip(tokens, texts, strict=True)
        )
        return np.fromiter(found, np.bool_, len(tokens))


def own_scripts(texts: Texts) -> list[str]:
    counts = script_counts(character_counts(texts.strings, texts.counts))
    letters = {script: count for script, count in counts if script not in NEUTRAL}
    total = sum(letters.values())
    return [
        script
        for script, count in letters.items()
        if count >= total * (_OWN_LATIN_SHARE if script == LATIN else _OWN_SHARE)
    ] or [LATIN]


def _from_ascii(tokenizer: Tokenizer) -> set[str]:
    """The other characters that the pipeline can make of ASCII text."""
    made = {SPACE_MARK}
    for step in tokenizer.pipeline.normalizers:
        if isinstance(step, Replace) and all(c.isascii() or c in made for c in step.old):
            made.update(step.new)
    return made
