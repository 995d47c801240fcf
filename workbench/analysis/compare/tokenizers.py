"""Two tokenizers on one corpus: their tokens, their entries, and the words that differ."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.analysis.audit.scorecard import MANY_UNKNOWN
from workbench.analysis.audit.train_overlap import (
    HELD_OUT,
    TrainOverlap,
    fairest_part,
    measure_overlap,
)
from workbench.analysis.compare.bootstrap import CONFIDENCE, RESAMPLES, Interval, paired_interval
from workbench.analysis.compare.differences import Differences, compare_lines, compare_texts
from workbench.analysis.compare.overlap import ABSENT, Overlap, overlap
from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import (
    Column,
    Numbers,
    Table,
    Words,
    name_column,
    number_column,
    word_column,
)
from workbench.core.unicode.display import display_text, in_quotes
from workbench.core.wording import contained, counted, percent
from workbench.corpus.corpus import Corpus
from workbench.corpus.text_measure import TextMeasure
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.columns import Cuts
from workbench.tokenizer.normalizers import Normalizer, Prepend, Replace
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.training.naming import differing_settings
from workbench.training.saved import NamedTokenizer, SavedTokenizer

FEW_LINES = 30
_MATCHING = {
    "start": "▁ is the start of a word, however each tokenizer spells it.",
    "end": "</w> is the end of a word.",
    "none": "They do not mark the same edge of a word, so entries are matched by text alone.",
}

_SIDES = ("shared", "only_first", "only_second")


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    names: tuple[str, str]
    runs: tuple[SavedTokenizer, SavedTokenizer]
    corpus: str
    held_out: bool  # only the held-out lines were measured
    train_overlaps: tuple[TrainOverlap, TrainOverlap]
    lines: int  # none in a table of counts
    measure: TextMeasure
    entries: Overlap
    differences: Differences
    interval: Interval | None
    seed: int
    resamples: int

    @property
    def tokens(self) -> list[int]:
        return [usage.tokens for usage in self.differences.usage]

    @property
    def difference(self) -> int:
        return self.tokens[1] - self.tokens[0]

    @property
    def relative(self) -> float | None:
        return self.difference / self.tokens[0] if self.tokens[0] else None

    @cached_property
    def entry_uses(self) -> list[Ints]:
        """How often each tokenizer uses each row of `entries` in this text."""
        return [self.entries.uses(k, u.entry_counts) for k, u in enumerate(self.differences.usage)]

    def entry_rows(self, side: int) -> Ints:
        """The shared entries or either's own, the most used first."""
        rows = np.flatnonzero(self.entries.sides == side)
        return rows[np.argsort(-np.add(*self.entry_uses)[rows], kind="stable")]

    @property
    def sentence(self) -> str:
        first, second = map(in_quotes, self.names)
        if self.relative is None:
            return f"{first} makes no tokens of this text, and {second} {self.tokens[1]:,}."
        times = self.relative >= 1  # “366% more” is hard to picture
        if not self.difference:
            found = f"{second} needs as many tokens as {first}"
        elif times:
            found = f"{second} needs {1 + self.relative:,.2f} times as many tokens as {first}"
        else:
            found = f"{second} needs {_change(self.relative)} tokens than {first}"
        if self.interval is None:
            why = "One line is too little" if self.lines else "A table of counts has no lines"
            return f"{found}. {why} to resample, so there is no interval."
        low, high = self.interval.relative_low, self.interval.relative_high
        if low == high == 0:
            return f"{found}, line for line."
        chance = "may be chance" if low <= 0 <= high else "is more than chance"
        if times:
            ends = f"{1 + low:,.2f} to {1 + high:,.2f}"
        elif low * high > 0:
            near, far = sorted((low, high), key=abs)
            ends = f"{_share(near)} to {_change(far)}"
        else:
            ends = f"{_change(low)} to {_change(high)}"
        verdict = f", so the difference {chance}" if self.lines >= FEW_LINES else ""
        return f"{found} ({CONFIDENCE:.0%} interval: {ends}){verdict}."

    @property
    def basis(self) -> str:
        """Which text was measured, and who had seen it."""
        text = counted(self.lines, "held-out line" if self.held_out else "line")
        said = f"Measured on {text if self.lines else 'the words'} of {in_quotes(self.corpus)}"
        states = [
            f"{e} from"
            if e.label == HELD_OUT
            else f"{'perhaps seen' if e.share is None else e} in training by"
            for e in self.train_overlaps
        ]
        if states[0] == states[1]:
            return f"{said}: {states[0]} both."
        each = (
            f"{state} {in_quotes(name)}" for state, name in zip(states, self.names, strict=True)
        )
        return f"{said}: {', '.join(each)}."

    @property
    def settings(self) -> str:
        """What sets their training apart."""
        parts = [
            f"{label.lower()} ({contained(first)} against {contained(second)})"
            for label, first, second in differing_settings(*self.runs)
        ]
        return f"They differ in {', '.join(parts)}." if parts else ""

    @property
    def matching(self) -> str:
        """How entries were matched, and why their numbers may fall short of the sizes."""
        folded = (
            f"{in_quotes(name)} has {count:,} more that repeat another's text"
            for name, count in zip(self.names, self.entries.repeats, strict=True)
            if count
        )
        repeats = "; ".join(folded)
        return _MATCHING[self.entries.marking] + (f" {repeats}." if repeats else "")

    @property
    def warnings(self) -> list[str]:
        found = []
        for name, usage in zip(self.names, self.differences.usage, strict=True):
            if (share := usage.swallowed / max(self.measure.characters, 1)) >= MANY_UNKNOWN:
                found.append(
                    f"{in_quotes(name)} looks better than it is: it cannot read {percent(share)} "
                    "of the characters, and writes them as "
                    f"{counted(usage.unknown, 'unknown token')}."
                )
        if self.train_overlaps[0].label != self.train_overlaps[1].label:
            for name, seen in zip(self.names, self.train_overlaps, strict=True):
                if seen.flatters:
                    found.append(seen.meaning.replace("It", in_quotes(name), 1))
        if stages := _differing_stages(*self.runs):
            found.append(
                f"Their {stages} differ, so not all of the difference is the vocabularies' doing."
            )
        if self.interval and self.lines < FEW_LINES:
            found.append(f"With only {self.lines} lines, the interval is too narrow to trust.")
        return found

    def sentences(self) -> list[str]:
        unusual = any(self.entries.repeats) or self.entries.marking == "none"
        return [self.sentence, self.basis, self.settings, self.matching if unusual else ""]

    def cautions(self) -> list[str]:
        return self.warnings

    def tables(self) -> list[Table]:
        usage = self.differences.usage
        shared, *own = self.entries.sizes
        tokens = np.array(self.tokens)
        columns = [
            name_column("Tokenizer", self.names),
            Numbers("Tokens", "", tokens),
            Numbers(f"Per {self.measure.unit}", "", tokens / self.measure.units, "{:.4f}"),
            number_column("Unknown", "", (each.unknown for each in usage)),
            number_column("Shared entries", "", [shared, shared]),
            number_column("Own", "", own),
        ]
        return [Table(2, columns), self.word_table()]

    def word_table(self) -> Table:
        found = self.differences
        about = "Between two cuts that both make. Text without spaces falls into short stretches."
        effect = "The second's tokens less the first's, times the count. These add up to the whole."
        columns = [
            word_column("Word", about, found.words, "m" * 8),
            Numbers("Count", "Its occurrences that are cut like this.", found.counts),
            *(
                Cuts.of(name, f"How {name} cuts it.", found.words, ids, run.tokenizer)
                for name, ids, run in zip(self.names, found.cuts, self.runs, strict=True)
            ),
            Numbers("Difference", effect, found.effects, "{:+,}"),
        ]
        return Table(len(found.words), columns, ranked=True)

    def entry_table(self, side: int) -> Table:
        entries, rows = self.entries, self.entry_rows(side)

        def texts() -> Strings:
            surfaces = map(entries.surface, rows.tolist())
            return Strings.of([surface.readable + surface.after for surface in surfaces])

        def shown(at: int) -> str:
            return display_text(entries.surface(rows.item(at)))

        columns: list[Column] = [Words("Entry", "What it stands for.", texts, None, shown)]
        for name, ids, uses in zip(self.names, entries.ids, self.entry_uses, strict=True):
            if np.all(ids[rows] != ABSENT):
                columns += [
                    Numbers(f"Id in {name}", "", ids[rows], "{}"),
                    Numbers(f"Uses by {name}", "How often it is a token of this text.", uses[rows]),
                ]
        return Table(len(rows), columns, ranked=True)

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        found, entries, keys = self.differences, self.entries, ("first", "second")
        spell = [run.tokenizer.spell for run in self.runs]

        def listed(side: int) -> list[dict[str, Any]]:
            return [
                {
                    key: spell[k]([ids[row]])[0] if ids[row] >= 0 else None
                    for k, (key, ids) in enumerate(zip(keys, entries.ids, strict=True))
                }
                for row in self.entry_rows(side)[:limit].tolist()
            ]

        sides = {
            key: {
                "tokenizer": self.names[k],
                "tokens": found.usage[k].tokens,
                "unknown": found.usage[k].unknown,
                "unknown_characters": found.usage[k].swallowed,
                **self.train_overlaps[k].to_json(),
                "repeated_entries": entries.repeats[k],
            }
            for k, key in enumerate(keys)
        }
        words = [
            {"word": found.words[row], "count": int(found.counts[row]), "difference": effect}
            | {key: spell[k](found.cuts[k][row]) for k, key in enumerate(keys)}
            for row, effect in enumerate(found.effects[:limit].tolist())
        ]
        interval = asdict(self.interval) if self.interval else None
        if interval and self.relative is None:
            interval |= {"relative_low": None, "relative_high": None}
        return sides | {
            "settings": [
                dict(zip(("setting", *keys), each, strict=True))
                for each in differing_settings(*self.runs)
            ],
            "corpus": self.corpus,
            "held_out": self.held_out,
            "lines": self.lines,
            "difference": self.difference,
            "relative": self.relative,
            "interval": interval,
            "sentence": self.sentence,
            "warnings": self.warnings,
            "entries": dict(zip(_SIDES, entries.sizes, strict=True)) | {"marking": entries.marking},
            "listed_entries": {key: listed(side) for side, key in enumerate(_SIDES)},
            "differing_words": len(found.words),
            "words": words,
            "seed": self.seed,
            "resamples": self.resamples,
        }


def compare_tokenizers(
    first: NamedTokenizer,
    second: NamedTokenizer,
    corpus: Corpus,
    held_out: bool | None,
    at_hand: Sequence[Corpus],
    progress: Progress,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Comparison:
    """On the held-out lines or on all; unless told, on the fairest."""
    runs = (first[1], second[1])
    tokenizers, measured = [run.tokenizer for run in runs], fairest_part(runs, corpus)
    if held_out is not None:
        measured = "held-out" if held_out else "all"
    if not (words := corpus.words(measured)) or (corpus.counts_table and measured != "all"):
        what = "words" if measured == "all" else "held-out lines. Compare on all of it"
        raise WorkbenchError(f"{in_quotes(corpus.name)} has no {what}.")
    lines, interval, placers = 0, None, list(map(Placer, tokenizers))
    if corpus.counts_table:
        texts = corpus.texts(tokenizers[0].pipeline, measured, progress)
        differences = compare_texts(placers, texts.take(texts.strings.lengths > 0), progress)
    else:
        read = partial(corpus.lines, measured)
        whole = measured == "all" or corpus.evaluation
        lines = corpus.sizes.lines if whole else corpus.sizes.held_out_lines
        texts, differences, by_line = compare_lines(placers, read, lines, progress)
        if lines and not by_line.size:
            raise WorkbenchError(f"{in_quotes(corpus.name)} was removed while it was compared.")
        interval = paired_interval(by_line, resamples, seed, progress) if lines > 1 else None
    seen = [measure_overlap(run, corpus, measured, at_hand, progress) for run in runs]
    return Comparison(
        (first[0], second[0]),
        runs,
        corpus.name,
        measured == "held-out",
        (seen[0], seen[1]),
        lines,
        TextMeasure.of(texts, words),
        overlap(tokenizers, progress),
        differences,
        interval,
        seed,
        resamples,
    )


def _share(relative: float) -> str:
    return f"{abs(relative):,.{2 if 0 < abs(relative) < 0.01 else 1}%}"


def _change(relative: float) -> str:
    return f"{_share(relative)} {'fewer' if relative < 0 else 'more'}"


def _differing_stages(first: SavedTokenizer, second: SavedTokenizer) -> str:
    splits = [
        (run.settings.split, run.settings.split_digits, not run.settings.span_words_from)
        for run in (first, second)
    ]
    same_split = splits[0] == splits[1] and bool(first.settings.split)  # an import names none
    same_split |= (
        first.tokenizer.pipeline.pre_tokenizers == second.tokenizer.pipeline.pre_tokenizers
    )
    stages = [] if same_split else ["pre-tokenizers"]
    if _rewriting(first) != _rewriting(second):
        stages.append("normalizers")
    return " and ".join(stages)


def _rewriting(run: SavedTokenizer) -> list[Normalizer]:
    """The normalizers that do more than mark spaces."""
    return [
        step
        for step in run.tokenizer.pipeline.normalizers
        if not isinstance(step, Prepend)
        and not (isinstance(step, Replace) and SPACE_MARK in (step.old, step.new))
    ]
