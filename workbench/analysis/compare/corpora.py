"""Whether the words that two corpora share are cut alike in both."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.analysis.compare.consistency import Consistency, Side, consistency
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import Translation
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Column, Numbers, Table, word_column
from workbench.core.unicode.display import in_quotes
from workbench.core.wording import counted, percent
from workbench.corpus.corpus import Corpus
from workbench.corpus.text_measure import TextMeasure
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.places import Recut
from workbench.tokenizer.columns import Cuts
from workbench.tokenizer.threshold import check_has_merges, thresholded
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import NamedTokenizer
from workbench.training.transliteration import TO_LATIN

_FEW_WORDS = 30


@dataclass(frozen=True, eq=False)
class SharedWords(Result):
    corpora: tuple[str, str]
    names: tuple[str, str]
    tokenizers: tuple[Tokenizer, Tokenizer]
    measures: tuple[TextMeasure, TextMeasure]
    threshold: int
    transliterated: bool
    found: Consistency

    @property
    def sentence(self) -> str:
        found, (first, second) = self.found, map(in_quotes, self.corpora)
        if found.by_type is None:
            readable = " that can be read in both" if found.unreadable else ""
            return f"{first} and {second} share no words{readable}."
        shared, differing = counted(len(found.alike), "word"), int((~found.alike).sum())
        return (
            f"{first} and {second} share {shared}; {percent(found.by_type)} are cut at the same "
            f"places in both, and {differing:,} {'is' if differing == 1 else 'are'} not."
        )

    @property
    def notes(self) -> list[str]:
        notes = ["Cyrillic and Latin spellings are paired by ISO 9."] if self.transliterated else []
        if not (len(self.found.alike) or self.found.unreadable):
            notes.append("Words are matched by spelling, so try two corpora in one script.")
        elif self.names[0] == self.names[1] and not (self.threshold or self.transliterated):
            notes.append(
                "One tokenizer cuts a word alike in both, unless what stands beside it differs. "
                "Give each corpus its own, or set a threshold, to see what joint training is for."
            )
        return notes

    @property
    def warnings(self) -> list[str]:
        found = [
            f"{in_quotes(corpus)} has no spaces, so only whole runs of one script count as words."
            for corpus, measure in dict(zip(self.corpora, self.measures, strict=True)).items()
            if measure.spaceless
        ]
        if unreadable := self.found.unreadable:
            found.append(f"Left out for an unknown token: {counted(unreadable, 'shared word')}.")
        if 0 < len(self.found.alike) < _FEW_WORDS:
            found.append("So few shared words say little.")
        return found

    @property
    def shares(self) -> dict[str, float | None]:
        found = self.found
        return {"By occurrence": found.by_occurrence, "Of the words that are cut": found.among_cut}

    def sentences(self) -> list[str]:
        shares = self.shares.items()
        figures = [f"{title}: {percent(share)}." for title, share in shares if share is not None]
        return [self.sentence, " ".join(figures), *self.notes]

    def word_table(self, alike: bool) -> Table:
        sides, wanted = self.found.sides, self.found.alike == alike
        about = "Two or more letters of one script, as the first corpus spells them."
        columns: list[Column] = [word_column("Word", about, sides[0].words, "m" * 8)]
        for side, corpus, tokenizer in zip(sides, self.corpora, self.tokenizers, strict=True):
            columns += [
                Cuts.of(f"Cut in {corpus}", "Its commonest cut.", side.words, side.cuts, tokenizer),
                Numbers(f"In {corpus}", "Its occurrences.", side.counts),
            ]
        return Table(len(wanted), columns, shown=wanted, ranked=True) if wanted.any() else Table()

    def tables(self) -> list[Table]:
        return [self.word_table(alike=False)]

    def cautions(self) -> list[str]:
        return self.warnings

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        found = self.found
        rows = range(int((~found.alike).sum()))[:limit]
        sides = list(zip(("first", "second"), found.sides, self.tokenizers, strict=True))
        words = [
            {
                key: {
                    "word": s.words[row],
                    "count": int(s.counts[row]),
                    "tokens": t.spell(s.cuts[row]),
                }
                for key, s, t in sides
            }
            for row in rows
        ]
        return {
            "corpora": self.corpora,
            "tokenizers": self.names,
            "threshold": self.threshold,
            "transliterated": self.transliterated,
            "shared": len(found.alike),
            "alike": int(found.alike.sum()),
            "unreadable": found.unreadable,
            "by_type": found.by_type,
            "by_occurrence": found.by_occurrence,
            "among_cut": found.among_cut,
            "sentence": self.sentence,
            "notes": self.notes,
            "warnings": self.warnings,
            "words": words,
        }


def compare_corpora(
    corpora: tuple[Corpus, Corpus],
    runs: tuple[NamedTokenizer, NamedTokenizer],
    progress: Progress,
    threshold: int = 0,
    transliterate: bool | None = None,
    capitalized: bool = False,
) -> SharedWords:
    """Unless told, it transliterates if just one of the corpora is in Cyrillic."""
    sides, measures = [], []
    for corpus, (_, run) in zip(corpora, runs, strict=True):
        texts = corpus.texts(run.tokenizer.pipeline, "all", progress)
        recut = _threshold(run.tokenizer, texts, threshold, progress) if threshold else None
        sides.append(Side(texts, run.tokenizer, recut))
        measures.append(TextMeasure.of(texts, corpus.sizes.words))
    if transliterate is None:
        transliterate = measures[0].cyrillic != measures[1].cyrillic
    rewrite = Translation(TO_LATIN) if transliterate else None
    return SharedWords(
        (corpora[0].name, corpora[1].name),
        (runs[0][0], runs[1][0]),
        (sides[0].tokenizer, sides[1].tokenizer),
        (measures[0], measures[1]),
        threshold,
        transliterate,
        consistency(sides, rewrite, capitalized, progress),
    )


def _threshold(tokenizer: Tokenizer, texts: Texts, least: int, progress: Progress) -> Recut:
    check_has_merges(model := tokenizer.model)
    counts = BatchEncoder(tokenizer).entry_counts(texts, progress)
    undone = (counts < least) & np.isin(np.arange(len(counts)), model.merges[:, 2])
    return Recut(undone, thresholded(model, counts, least))
