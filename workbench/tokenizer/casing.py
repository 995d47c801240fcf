"""Lowercasing by language: Turkic has two letters i, and Greek two small sigmas."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.unicode.properties import members
from workbench.tokenizer.normalizers import FinalSigma, Lowercase, Normalizer, Replace

_TURKIC = ("tr", "az", "crh", "gag", "tt", "kk")
_GREEK = ("el", "grc", "pnt", "tsd")
_OWN_SHARE = 0.05  # less is a matter of foreign names and quotations


@dataclass(frozen=True)
class Casing:
    dotted: bool = False  # İ is the capital of i
    dotless: bool = False  # I is the capital of ı
    final_sigma: bool = False

    @classmethod
    def of_corpus(cls, language: str | None, character_counts: Ints) -> "Casing":
        """Without a language, the letters tell."""

        def count(letters: str) -> int:
            return int(character_counts[members(letters)].sum())

        if language:
            code = language.partition("-")[0]
            return cls(code in _TURKIC, code in _TURKIC, code in _GREEK)
        turkic = count("ıİ") > _OWN_SHARE * count("iIıİ")
        return cls(turkic, turkic, count(r"\p{Greek}") > _OWN_SHARE * count(r"\p{L}"))

    @classmethod
    def joint(cls, casings: Sequence["Casing"], capital_i: Sequence[float]) -> "Casing":
        """I can have only one small letter: that of the corpora with the most of them."""
        votes = np.where([casing.dotless for casing in casings], 1, -1)
        return cls(
            any(casing.dotted for casing in casings),
            bool(votes.min() > 0 or votes @ np.array(capital_i) > 0),
            any(casing.final_sigma for casing in casings),
        )

    @property
    def capital_i(self) -> list[Normalizer]:
        steps: list[Normalizer] = []
        if self.dotted:
            steps += [Replace("İ", "i"), Replace("I\u0307", "i")]
        if self.dotless:
            steps += [Replace("I\u0302", "i\u0302"), Replace("I", "ı")]
        return steps

    @property
    def lowercasing(self) -> list[Normalizer]:
        return [FinalSigma(), Lowercase()] if self.final_sigma else [Lowercase()]


USUAL_CASING = Casing()
