"""The texts that sizes are measured on, loaded and split once for all sizes."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.actions.catalog import list_contents
from workbench.actions.comparing import fairest_part
from workbench.actions.corpus_text import load_part, load_texts, part_words
from workbench.actions.exposure import exposure
from workbench.actions.gold import guide_of, load_gold
from workbench.audit.morphology.scores import score_baseline, score_tokenizer
from workbench.base.arrays import Ints
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.studies.comparison import named
from workbench.studies.size_curves import Curves, Point, Sample
from workbench.studies.smaller import Smaller
from workbench.studies.text_measure import TextMeasure
from workbench.text.boundaries import caseless
from workbench.text.chunks import Texts
from workbench.text.gold import Analysis
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.bulk.words import WordCounter
from workbench.training.run import Run


class Meter:
    def __init__(
        self,
        project: Project,
        run: Run,
        corpora: Sequence[Corpus],
        gold: str,
        rare: int,
        progress: Progress,
    ) -> None:
        self._project, self._run, self._rare = project, run, rare
        self._samples, self._words, self._empty = list[Sample](), list[WordCounter](), list[str]()
        self._training_words: WordCounter | None = None
        self._knows_training = True
        self._gold = load_gold(project, gold) if gold else None
        self._baseline = score_baseline(self._gold, progress).boundaries if self._gold else None
        if self._baseline and not self._baseline.gold:
            raise WorkbenchError(f"{named(gold)} has no boundaries to score. Choose another.")
        self._guided = _guided_rows(project, run, self._gold) if self._gold else 0
        for corpus in {corpus.id: corpus for corpus in corpora}.values():
            self._add(corpus, progress)
        if not self._samples:
            raise WorkbenchError("There is no text to measure the sizes on. Add a corpus first.")

    def count(self, run: Run, progress: Progress) -> list[Ints]:
        """Each entry's uses in each sample, and last in the training text."""
        encoder = BulkEncoder(run.tokenizer)

        def uses(text: WordCounter) -> Ints:
            ids = encoder.encode_words(text.words, text.added, progress)
            return ids.totals(text.counts, run.size)

        found = list(map(uses, self._words))
        if run.counts is not None:
            return [*found, run.counts]
        words = self._load_training(progress)
        return [*found, uses(words) if words else np.sum(found, axis=0)]

    def point(self, run: Run, learned: Ints, counts: Sequence[Ints], progress: Progress) -> Point:
        *uses, trained = counts
        scores = score_tokenizer(run.tokenizer, self._gold, progress) if self._gold else None
        return Point(
            tuple(uses),
            trained,
            trained < self._rare,
            learned,
            run.tokenizer.vocabulary.unknown_id,
            scores.boundaries.f1 if scores else None,
        )

    def curves(self, points: Sequence[Point]) -> Curves:
        f1 = self._baseline.f1 if self._baseline else None
        return Curves(tuple(self._samples), tuple(points), self._rare, self._knows_training, f1)

    def notes(self) -> Iterator[str]:
        if note := Smaller(self._run).note:
            yield note
        if not self._knows_training:
            yield "Its training text is not here, so rare means rare in these corpora."
        if unspaced := [named(s.corpus) for s in self._samples if s.measure.spaceless]:
            yield f"Text without spaces is measured per character: {', '.join(unspaced)}."

    def warnings(self) -> Iterator[str]:
        if self._empty:
            yield f"Left out for having no words: {', '.join(map(named, self._empty))}."
        if self._gold and self._guided:
            yield (
                f"It was guided by {self._guided:,} of the {len(self._gold):,} gold words, which "
                "flatters its boundary F1."
            )
        seen = ", ".join(named(s.corpus) for s in self._samples if s.exposure.flatters)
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
        if not (words := part_words(corpus, part)):
            self._empty.append(corpus.name)
            return
        texts = load_part(self._project, corpus, run.tokenizer.pipeline, part, progress)
        seen = exposure(self._project, run, corpus, part, progress)
        measure = TextMeasure.of(texts, words)
        self._samples.append(Sample(corpus.name, part == "held-out", seen, measure))
        self._words.append(self._split(texts, progress))

    def _load_training(self, progress: Progress) -> WordCounter | None:
        if self._knows_training and self._training_words is None:
            corpora = list_contents(self._project).training_corpora_of(self._run)
            self._knows_training = bool(corpora) and None not in corpora
            if self._knows_training:
                how = (self._run.tokenizer.pipeline, self._run.settings.hold_out, progress)
                parts = [load_texts(self._project, corpus, *how) for corpus in corpora if corpus]
                self._training_words = self._split(Texts.join(parts), progress)
        return self._training_words

    def _split(self, texts: Texts, progress: Progress) -> WordCounter:
        counter = WordCounter(self._run.tokenizer.pipeline)
        for rows, _, _ in counter.add(texts):
            progress.update("Splitting words", rows.stop / len(texts))
        return counter


def _guided_rows(project: Project, run: Run, gold: Sequence[Analysis]) -> int:
    guide = guide_of(project, run)
    known = {caseless(row.word) for row in guide.analyses} if guide else set()
    return sum(caseless(row.word) in known for row in gold)
