"""The texts that sizes are measured on, loaded and split once for all sizes."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.analysis.audit.train_overlap import fairest_part, measure_overlap
from workbench.analysis.fairness.meter import parallel_words, split_texts, uses_in
from workbench.analysis.morphology.scores import score_baseline, score_tokenizer
from workbench.analysis.sizes.curves import Curves, Point, Sample
from workbench.analysis.sizes.smaller import Smaller
from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.core.unicode.display import in_quotes
from workbench.core.wording import first_few, listed
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.corpus.text_measure import TextMeasure
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.words import WordCounter
from workbench.training.saved import SavedTokenizer
from workbench.training.steering import Language


class SizeMeter:
    def __init__(
        self,
        run: SavedTokenizer,
        corpora: Sequence[Corpus],
        at_hand: Sequence[Corpus],
        gold: Guide | None,
        rare: int,
        progress: Progress,
        languages: Sequence[Language] = (),
    ) -> None:
        self._at_hand, self._run, self._rare = at_hand, run, rare
        self._samples, self._words, self._empty = list[Sample](), list[WordCounter](), list[str]()
        self._training_words: WordCounter | None = None
        self._knows_training = True
        self._gold = gold.analyses if gold else None
        self._baseline = score_baseline(self._gold, progress).boundaries if self._gold else None
        if gold and self._baseline and not self._baseline.gold:
            raise WorkbenchError(
                f"{in_quotes(gold.name)} has no boundaries to score. Choose another."
            )
        self._guided = sum(caseless(row.word) in run.guided_words for row in self._gold or ())
        for corpus in {corpus.id: corpus for corpus in corpora}.values():
            self._add(corpus, progress)
        if not self._samples:
            raise WorkbenchError("There is no text to measure the sizes on. Add a corpus first.")
        self._parallel = parallel_words(run.tokenizer.pipeline, languages, progress)
        self._languages = tuple(each.name for each in languages) if self._parallel else ()

    def count(self, run: SavedTokenizer, progress: Progress) -> list[Ints]:
        """Each entry's uses in each sample, each language's parallel lines, and training."""
        encoder = BatchEncoder(run.tokenizer)

        def uses(text: WordCounter) -> Ints:
            return uses_in(text, encoder, run.size, progress)

        found = list(map(uses, [*self._words, *self._parallel]))
        if run.counts is not None:
            return [*found, run.counts]
        words = self._load_training(progress)
        return [*found, uses(words) if words else np.sum(found[: len(self._words)], axis=0)]

    def point(
        self, run: SavedTokenizer, learned: Ints, counts: Sequence[Ints], progress: Progress
    ) -> Point:
        *uses, trained = counts
        scores = score_tokenizer(run.tokenizer, self._gold, progress) if self._gold else None
        return Point(
            tuple(uses[: len(self._words)]),
            trained,
            trained < self._rare,
            learned,
            run.tokenizer.vocabulary.unknown_id,
            scores.boundaries.f1 if scores else None,
            tuple(int(each.sum()) for each in uses[len(self._words) :]),
        )

    def curves(self, points: Sequence[Point]) -> Curves:
        f1 = self._baseline.f1 if self._baseline else None
        return Curves(
            tuple(self._samples),
            tuple(points),
            self._rare,
            self._knows_training,
            f1,
            self._languages,
        )

    def notes(self) -> Iterator[str]:
        if note := Smaller(self._run).note:
            yield note
        if not self._knows_training:
            yield "Its training text is not here, so rare means rare in these corpora."
        if unspaced := [in_quotes(s.corpus) for s in self._samples if s.measure.spaceless]:
            yield f"Text without spaces is measured per character: {', '.join(unspaced)}."

    def warnings(self) -> Iterator[str]:
        if self._empty:
            yield f"Left out for having no words: {', '.join(map(in_quotes, self._empty))}."
        if self._gold and self._guided:
            yield (
                f"It was guided by {self._guided:,} of the {len(self._gold):,} gold words, which "
                "flatters its boundary F1."
            )
        names = [in_quotes(s.corpus) for s in self._samples if s.train_overlap.flatters]
        seen = listed(first_few(names))
        if seen and self._run.settings.hold_out:
            yield f"No line of {seen} is held out, and text seen in training favours large sizes."
        elif seen:
            yield (
                f"It was trained on {seen} without holding lines out, so these are not held-out "
                "curves, and they favour large sizes. Train it again with lines held out, or "
                "measure it on another corpus."
            )

    def _add(self, corpus: Corpus, progress: Progress) -> None:
        run, part = self._run, fairest_part([self._run], corpus)
        if not (words := corpus.words(part)):
            self._empty.append(corpus.name)
            return
        texts = corpus.texts(run.tokenizer.pipeline, part, progress)
        seen = measure_overlap(run, corpus, part, self._at_hand, progress)
        measure = TextMeasure.of(texts, words)
        self._samples.append(Sample(corpus.name, part == "held-out", seen, measure))
        self._words.append(self._split(texts, progress))

    def _load_training(self, progress: Progress) -> WordCounter | None:
        if self._knows_training and self._training_words is None:
            texts = self._run.training_text(self._at_hand, progress)
            self._knows_training = texts is not None
            self._training_words = None if texts is None else self._split(texts, progress)
        return self._training_words

    def _split(self, texts: Texts, progress: Progress) -> WordCounter:
        return split_texts(self._run.tokenizer.pipeline, texts, progress)
