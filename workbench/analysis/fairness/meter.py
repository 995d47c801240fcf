"""Each language's text, split once, on which any number of vocabularies can be measured."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats, Ints, Records
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress, cancellable
from workbench.corpus.corpus import Corpus, Part
from workbench.corpus.text_measure import TextMeasure
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.words import WordCounter
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.steering import Language, scoring_lines, steering_count

_MOST_TEXTS = 300_000  # of one corpus; the commonest are taken
NOBODY = -1


def split_texts(pipeline: Pipeline, texts: Texts, progress: Progress) -> WordCounter:
    counter = WordCounter(pipeline)
    for rows, _, _ in counter.add(texts):
        progress.update("Splitting words", rows.stop / len(texts))
    return counter


def uses_in(words: WordCounter, encoder: BatchEncoder, size: int, progress: Progress) -> Ints:
    """Of each entry."""
    return encoder.encode_words(words.words, words.added, progress).totals(words.counts, size)


def parallel_words(
    pipeline: Pipeline, languages: Sequence[Language], progress: Progress
) -> list[WordCounter]:
    """Each language's parallel lines that never steer; none unless they all have some."""
    translations = [each.parallel for each in languages if each.parallel]
    if not 1 < len(translations) == len(languages):
        return []
    return [split_texts(pipeline, Texts.of_lines(scoring_lines(t)), progress) for t in translations]


class LanguageMeter:
    """It measures on parallel lines, or failing those on each language's own corpora."""

    def __init__(
        self,
        pipeline: Pipeline,
        corpora: Sequence[Corpus],
        languages: Sequence[Language],
        hold_out: bool,
        progress: Progress,
        most_texts: int = _MOST_TEXTS,
    ) -> None:
        self.languages, self.names = languages, [each.name for each in languages]
        self.lines, self.units, self.spaceless = 0, list[float](), list[str]()
        self._own: list[WordCounter] = []
        self._measured = parallel_words(pipeline, languages, progress)
        if self._measured and (first := languages[0].parallel):
            self.lines = first.sizes.lines - steering_count(first)
            self.units = [self.lines] * len(languages)
        self.held_out = hold_out and all(corpus.words("held-out") for corpus in corpora)
        part: Part = "held-out" if self.held_out else "all"
        for language in languages:
            own = [corpora[place] for place in language.places]
            texts = Texts.join([corpus.texts(pipeline, "all", progress) for corpus in own])
            if len(texts) > most_texts:
                texts = texts.take(np.sort(np.argpartition(-texts.counts, most_texts)[:most_texts]))
            self._own.append(split_texts(pipeline, texts, progress))
            if not self.lines:
                texts = Texts.join([corpus.texts(pipeline, part, progress) for corpus in own])
                measure = TextMeasure.of(texts, sum(corpus.words(part) for corpus in own))
                self._measured.append(split_texts(pipeline, texts, progress))
                self.units.append(max(measure.units, 1))
                if measure.spaceless:
                    self.spaceless.append(language.name)

    @property
    def unit(self) -> str:
        return "sentence" if self.lines else "word"

    def uses(self, tokenizer: Tokenizer, progress: Progress) -> Ints:
        """Of each entry in the measured text, with a row for each language."""
        return _uses(self._measured, tokenizer, progress)

    def costs(self, tokenizer: Tokenizer, progress: Progress) -> Floats:
        """Each language's tokens for one unit."""
        costs: Floats = self.uses(tokenizer, progress).sum(axis=1) / np.array(self.units)
        return costs

    def owners(self, tokenizer: Tokenizer, steps: Records, progress: Progress) -> Ints:
        """For each entry, the language with most use for it, for the length of its text.

        An entry is also used wherever a longer one is that was merged from it.
        """
        uses = _uses(self._own, tokenizer, progress)
        rates = np.ascontiguousarray((uses / np.maximum(uses.sum(axis=1, keepdims=True), 1)).T)
        for left, right, result in cancellable(steps[["left", "right", "result"]][::-1].tolist()):
            rates[left] += rates[result]
            rates[right] += rates[result]
        return np.where(rates.any(axis=1), rates.argmax(axis=1), NOBODY)


def _uses(texts: Sequence[WordCounter], tokenizer: Tokenizer, progress: Progress) -> Ints:
    encoder, size = BatchEncoder(tokenizer), len(tokenizer.vocabulary)
    return np.array([uses_in(words, encoder, size, progress) for words in texts])
