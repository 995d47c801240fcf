"""Two tokenizers on one corpus, and two corpora's shared words: the results in sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.audit.comparing.bootstrap import CONFIDENCE, Interval
from workbench.audit.comparing.consistency import Consistency
from workbench.audit.comparing.differences import Differences
from workbench.audit.comparing.overlap import Overlap
from workbench.audit.exposure import HELD_OUT, Exposure
from workbench.base.arrays import Ints
from workbench.base.wording import counted, percent
from workbench.studies.text_measure import TextMeasure
from workbench.text.display import Surface, isolated
from workbench.tokenizer.normalizers import Normalizer, Prepend, Replace
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import Run

FEW_LINES = 30
MANY_UNKNOWN = 0.01  # of the characters
_FEW_WORDS = 30
_LONGEST_CUT = 60  # tokens; a line that one tokenizer cannot read may be a single word
_MATCHING = {
    "start": "▁ is the start of a word, however each tokenizer spells it.",
    "end": "</w> is the end of a word.",
    "none": "They do not mark the same edge of a word, so entries are matched by text alone.",
}


def named(name: str) -> str:
    return f"“{name if name.isascii() else isolated(name)}”"


def cut_surfaces(tokenizer: Tokenizer, ids: Sequence[int]) -> list[Surface]:
    more = [Surface("…".encode())] * (len(ids) > _LONGEST_CUT)
    return [*map(tokenizer.surface, ids[:_LONGEST_CUT]), *more]


@dataclass(frozen=True, eq=False)
class Comparison:
    names: tuple[str, str]
    runs: tuple[Run, Run]
    corpus: str
    held_out: bool  # only the held-out lines were measured
    exposures: tuple[Exposure, Exposure]
    lines: int  # none in a table of counts
    measure: TextMeasure
    entries: Overlap
    differences: Differences
    interval: Interval | None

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
        first, second = map(named, self.names)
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
        verdict = f", so the difference {chance}" * (self.lines >= FEW_LINES)
        return f"{found} ({CONFIDENCE:.0%} interval: {ends}){verdict}."

    @property
    def basis(self) -> str:
        """Which text was measured, and who had seen it."""
        text = counted(self.lines, "held-out line" if self.held_out else "line")
        said = f"Measured on {text if self.lines else 'the words'} of {named(self.corpus)}"
        states = [
            f"{e} from" if e.label == HELD_OUT else f"{e} in training by" for e in self.exposures
        ]
        if states[0] == states[1]:
            return f"{said}: {states[0]} both."
        each = (f"{state} {named(name)}" for state, name in zip(states, self.names, strict=True))
        return f"{said}: {', '.join(each)}."

    @property
    def matching(self) -> str:
        """How entries were matched, and why their numbers may fall short of the sizes."""
        folded = (
            f"{named(name)} has {count:,} more that repeat another's text"
            for name, count in zip(self.names, self.entries.repeats, strict=True)
            if count
        )
        repeats = "; ".join(folded)
        return _MATCHING[self.entries.marking] + f" {repeats}." * bool(repeats)

    @property
    def warnings(self) -> list[str]:
        found = []
        for name, usage in zip(self.names, self.differences.usage, strict=True):
            if (share := usage.swallowed / max(self.measure.characters, 1)) >= MANY_UNKNOWN:
                found.append(
                    f"{named(name)} looks better than it is: it cannot read {percent(share)} of "
                    f"the characters, and writes them as {counted(usage.unknown, 'unknown token')}."
                )
        if self.exposures[0].label != self.exposures[1].label:
            for name, seen in zip(self.names, self.exposures, strict=True):
                if seen.flatters:
                    found.append(seen.meaning.replace("It", named(name), 1))
        if stages := _differing_stages(*self.runs):
            found.append(
                f"Their {stages} differ, so not all of the difference is the vocabularies' doing."
            )
        if self.interval and self.lines < FEW_LINES:
            found.append(f"With only {self.lines} lines, the interval is too narrow to trust.")
        return found


def _share(relative: float) -> str:
    return f"{abs(relative):,.{2 if 0 < abs(relative) < 0.01 else 1}%}"


def _change(relative: float) -> str:
    return f"{_share(relative)} {'fewer' if relative < 0 else 'more'}"


def _differing_stages(first: Run, second: Run) -> str:
    splits = [(run.settings.split, run.settings.split_digits) for run in (first, second)]
    same_split = splits[0] == splits[1] and bool(first.settings.split)  # an import names none
    same_split |= first.tokenizer.pipeline.splitters == second.tokenizer.pipeline.splitters
    stages = ["pre-tokenizers"] * (not same_split)
    return " and ".join(stages + ["normalizers"] * (_rewriting(first) != _rewriting(second)))


def _rewriting(run: Run) -> list[Normalizer]:
    """The normalizers that do more than mark spaces."""
    return [
        step
        for step in run.tokenizer.pipeline.normalizers
        if not isinstance(step, Prepend)
        and not (isinstance(step, Replace) and SPACE_MARK in (step.old, step.new))
    ]


@dataclass(frozen=True, eq=False)
class SharedWords:
    corpora: tuple[str, str]
    names: tuple[str, str]
    tokenizers: tuple[Tokenizer, Tokenizer]
    measures: tuple[TextMeasure, TextMeasure]
    threshold: int
    transliterated: bool
    found: Consistency

    @property
    def sentence(self) -> str:
        found, (first, second) = self.found, map(named, self.corpora)
        if found.by_type is None:
            readable = " that can be read in both" * bool(found.unreadable)
            return f"{first} and {second} share no words{readable}."
        shared, differing = counted(len(found.alike), "word"), int((~found.alike).sum())
        return (
            f"{first} and {second} share {shared}; {percent(found.by_type)} are cut at the same "
            f"places in both, and {differing:,} {'is' if differing == 1 else 'are'} not."
        )

    @property
    def notes(self) -> list[str]:
        notes = ["Cyrillic and Latin spellings are paired by ISO 9."] * self.transliterated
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
            f"{named(corpus)} has no spaces, so only whole runs of one script count as words."
            for corpus, measure in dict(zip(self.corpora, self.measures, strict=True)).items()
            if measure.spaceless
        ]
        if unreadable := self.found.unreadable:
            found.append(f"Left out for an unknown token: {counted(unreadable, 'shared word')}.")
        if 0 < len(self.found.alike) < _FEW_WORDS:
            found.append("So few shared words say little.")
        return found
