"""What a normalizer would change in a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.string_kernels import character_counts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Table, Words, number_column, word_column
from workbench.core.unicode.display import NO_FIGURE
from workbench.core.unicode.scripts import stripped_marks_warning
from workbench.core.wording import percent
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.batch.normalize import normalize
from workbench.tokenizer.normalizers import Normalizer, StripMarks
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import RunSplit
from workbench.training.assemble import named_normalizers
from workbench.training.settings import Settings
from workbench.training.start import casing_of

_DETAILED_BYTES = 1_000_000  # of the commonest changed words, which are looked at one by one
_CONTEXT = 12


@dataclass(frozen=True)
class Rewrite:
    old: str
    new: str
    count: int
    before: str  # an example
    after: str

    @property
    def code_points(self) -> str:
        """Tells apart what looks alike."""
        old, new = (" ".join(f"{ord(c):04X}" for c in text[:8]) for text in (self.old, self.new))
        return f"{old} → {new or 'nothing'}"


@dataclass(frozen=True)
class Effect:
    name: str
    changed: int
    total: int
    unit: str  # words (counted as chunks), or lines for a step that looks across spaces
    changes: list[Rewrite]  # commonest first
    complete: bool  # whether `changes` counts all, or just those in the commonest words
    warning: str

    def table(self) -> Table:
        changes = self.changes

        def texts(title: str, values: Iterable[str], sample: str = "") -> Words:
            return word_column(title, "", Strings.of(values), sample)

        columns = [
            number_column("Count", "How often it happens.", (change.count for change in changes)),
            texts("From", (change.old for change in changes), "[ZWNJ]"),
            texts("To", (change.new for change in changes), "[ZWNJ]"),
            Words("Code points", "", Strings.of(change.code_points for change in changes)),
            texts("Example", (change.before for change in changes)),
            texts("Becomes", (change.after for change in changes)),
        ]
        return Table(len(changes), columns, title=self.name, ranked=True)


@dataclass(frozen=True)
class Effects(Result):
    effects: list[Effect]

    def sentences(self) -> Iterator[str]:
        for each in self.effects:
            share = percent(each.changed / each.total) if each.total else NO_FIGURE
            changed = f"{each.changed:,} of {each.total:,} {each.unit} change ({share})"
            yield f"{each.name}: {changed}. {each.warning}".rstrip()

    def tables(self) -> list[Table]:
        return [each.table() for each in self.effects]

    def cautions(self) -> list[str]:
        partial = [each.name for each in self.effects if not each.complete]
        return [
            f"The changes of {name} were counted in the commonest words only." for name in partial
        ]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [asdict(replace(each, changes=each.changes[:limit])) for each in self.effects]


def normalizer_effects(
    corpus: Corpus,
    names: Sequence[str],
    replacements: tuple[tuple[str, str], ...],
    progress: Progress,
) -> Effects:
    """What each normalizer, and the user's own replacements, would change on its own."""
    trials, effects = [Settings(normalize=(name,)) for name in names], []
    if replacements:
        trials.append(Settings(normalize=(), replacements=replacements))
    casing, _ = casing_of([(corpus, 1.0)], progress)
    for trial in trials:
        ((name, steps),) = named_normalizers(trial, casing)
        effects.append(
            effect_of(name, steps, corpus.texts(as_pipeline(steps), "all", progress), progress)
        )
    return Effects(effects)


def as_pipeline(steps: Sequence[Normalizer]) -> Pipeline:
    return Pipeline(tuple(steps), (RunSplit(dropped=r"\s"),))


def effect_of(name: str, steps: Sequence[Normalizer], texts: Texts, progress: Progress) -> Effect:
    changed = np.zeros(len(texts), np.bool_)
    for rows in texts.strings.batches():
        progress.update(f"Trying {name}", rows.start / len(texts) / 2)
        before = after = texts.strings.take(rows)
        for step in steps:
            after = normalize(step, after, texts.initial[rows])
        known = Interner()
        changed[rows] = known.add(before) != known.find(after)
    ranked = np.flatnonzero(changed)[np.argsort(-texts.counts[changed], kind="stable")]
    fitting = max(
        1, int(np.searchsorted(np.cumsum(texts.strings.lengths[ranked]), _DETAILED_BYTES))
    )
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], tuple[str, str]]()
    pipeline, complete = as_pipeline(steps), fitting >= len(ranked)
    for number, row in enumerate(ranked[:fitting].tolist()):
        if number % 200 == 0:
            progress.update(f"Trying {name}", 0.5 + number / fitting / 2)
        text = texts.strings[row]
        if len(text) > _DETAILED_BYTES:
            text, complete = text[:_DETAILED_BYTES], False
        normalized = pipeline.normalize(Aligned.of(text), bool(texts.initial[row]))
        for start, end, new in normalized.edits(text):
            key = (text[start:end], new)
            counts[key] += int(texts.counts[row])
            if key not in examples:
                example = (
                    text[max(0, start - _CONTEXT) : start].lstrip(" ")
                    + text[start : end + _CONTEXT]
                )
                examples[key] = (example, pipeline.normalize(Aligned.of(example)).text)
    strips = StripMarks() in steps
    return Effect(
        name,
        int(texts.counts[changed].sum()),
        int(texts.counts.sum()),
        "words" if as_pipeline(steps).works_on_chunks else "lines",
        [Rewrite(*key, count, *examples[key]) for key, count in counts.most_common()],
        complete,
        stripped_marks_warning(character_counts(texts.strings, texts.counts)) if strips else "",
    )
