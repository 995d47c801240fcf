"""Joint merges for Cyrillic and Latin (Sennrich et al. 2015).

The words are learned from in Latin letters, and each merge is then added in Cyrillic too, so that
a name is cut alike in both.
"""

from dataclasses import replace

import numpy as np
import regex

from workbench.core.arrays import Records
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.training.history import STEP

# ISO 9:1995, for the letters whose Latin form is one code point. It has no capital ʺ or ʹ.
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщыэюяѓђєѕіїќћў"
_LATIN = "abvgdeëžzijklmnoprstufhcčšŝyèûâǵđêẑìïḱćŭ"
TO_LATIN = {
    ord(cyrillic): latin
    for cyrillic, latin in zip(
        _CYRILLIC + _CYRILLIC.upper() + "ъь", _LATIN + _LATIN.upper() + "ʺʹ", strict=True
    )
}
_LATIN_LETTER = regex.compile(r"[\p{Latin}ʺʹ]")


class Transliterator:
    """Follows a trainer, and puts each merge's Cyrillic form right after it."""

    def __init__(self, alphabet: Vocabulary, size: int) -> None:
        self._alphabet, self._size = alphabet, size
        self._ids = dict(alphabet.ids)
        self._steps: list[tuple[object, ...]] = []
        self._seen = 0
        # A Cyrillic merge with a letter that the corpus lacks could never apply.
        self._back = {ord(latin): chr(c) for c, latin in TO_LATIN.items() if chr(c) in self._ids}

    @property
    def full(self) -> bool:
        return len(self._ids) >= self._size

    def follow(self, vocabulary: Vocabulary, steps: Records) -> tuple[Vocabulary, Records]:
        """The trainer's vocabulary and steps so far, in both scripts, cut to the size."""
        for left, right, result, tied, _, *facts in steps[self._seen :].tolist():
            parts = [vocabulary.tokens[part] for part in (left, right, result)]
            cyrillic = [self._in_cyrillic(part) for part in parts]
            self._add(parts, [tied, False, *facts])
            if (
                cyrillic != parts
                and all(part in self._ids for part in cyrillic[:2])
                and all(cyrillic)
            ):
                self._add(cyrillic, [tied, True, *facts])
        self._seen = len(steps)
        return replace(self._alphabet, tokens=list(self._ids)), np.array(self._steps, STEP)

    def _add(self, parts: list[str], facts: list[object]) -> None:
        if not self.full:
            self._ids.setdefault(parts[2], len(self._ids))
            self._steps.append((*(self._ids[part] for part in parts), *facts))

    def _in_cyrillic(self, token: str) -> str:
        """Nothing if it has a Latin letter that stands for no Cyrillic one, such as w."""
        body = token.removesuffix(self._alphabet.suffix)
        back = body.translate(self._back)
        return "" if _LATIN_LETTER.search(back) else back + token[len(body) :]
