"""What a normalizer would change in a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.base.progress import Progress
from workbench.text.chunks import Texts
from workbench.text.interner import Interner
from workbench.text.scripts import stripped_marks_warning
from workbench.text.string_kernels import character_counts
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.bulk.normalize import normalize
from workbench.tokenizer.normalizers import Normalizer, StripMarks
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.splitters import RunSplit

_DETAILED_BYTES = 1_000_000  # of the commonest changed words, which are looked at one by one
_CONTEXT = 12


@dataclass(frozen=True)
class Change:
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
    changes: list[Change]  # commonest first
    complete: bool  # whether `changes` counts all, or just those in the commonest words
    warning: str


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
        [Change(*key, count, *examples[key]) for key, count in counts.most_common()],
        complete,
        stripped_marks_warning(character_counts(texts.strings, texts.counts)) if strips else "",
    )
