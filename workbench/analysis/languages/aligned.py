"""The same sentence in each language, and where the difference in tokens is largest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.languages.line_costs import LineCounter
from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Column, Numbers, Table, Words, name_column, number_column
from workbench.core.unicode.display import or_dash
from workbench.core.wording import first_few, listed
from workbench.corpus.corpus import Corpus, check_parallel
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.columns import spelled_cut
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan


class Translation(NamedTuple):
    corpus: str
    text: str
    tokens: list[TokenSpan]


@dataclass(frozen=True, eq=False)
class LineRatios:
    """By line: the translation that takes the most tokens, over the reference."""

    corpora: Sequence[Corpus]  # the reference first
    reference_tokens: Ints
    worst_tokens: Ints
    worst: Ints  # places in `corpora`
    unread: list[str]  # left out, because unknown tokens hide what they cost

    @cached_property
    def ratios(self) -> Floats:
        """NaN where a line is empty."""
        both = (self.reference_tokens > 0) & (self.worst_tokens > 0)
        return np.where(both, self.worst_tokens / np.maximum(self.reference_tokens, 1), np.nan)

    def worst_first(self) -> Ints:
        return np.argsort(-self.ratios, kind="stable")

    def headline(self, tokenizer: str) -> str:
        reference, *others = (corpus.name for corpus in self.corpora)
        known = self.ratios[~np.isnan(self.ratios)]
        if not len(known):
            lost = [reference] if reference in self.unread else self.unread
            if not lost:
                return "No line has tokens in two languages."
            return (
                f"{tokenizer} cannot read {listed(first_few(lost))}, so its tokens give no ratio."
            )
        which = others[0] if len(others) == 1 else f"the longest of {len(others):,} translations"
        return (
            f"With {tokenizer}, {which} takes {np.median(known):,.1f}× the tokens of {reference} "
            f"on the median line, and {known.max():,.1f}× on the worst."
        )

    def cautions(self) -> list[str]:
        if not self.unread or np.isnan(self.ratios).all():
            return []
        return [f"The ratios leave out what it cannot read: {listed(first_few(self.unread))}."]


def measure_ratios(
    counter: LineCounter, corpora: Sequence[Corpus], progress: Progress
) -> LineRatios:
    """The first corpus is the reference."""
    check_parallel(corpora)
    base = counter.costs(corpora[0], progress)
    most, worst = np.zeros_like(base.tokens), np.ones_like(base.tokens)
    unread = [corpora[0].name] if base.unread else []
    for place, corpus in enumerate(corpora[1:], 1):
        progress.update("Counting each line's tokens", place / len(corpora), corpus.name)
        if (own := counter.costs(corpus, progress)).unread:
            unread.append(corpus.name)
        elif not base.unread:
            worst[own.tokens > most] = place
            most = np.maximum(most, own.tokens)
    return LineRatios(corpora, base.tokens, most, worst, unread)


def ratio_table(measured: Mapping[str, LineRatios], lines: Ints) -> Table:
    """By the names of tokenizers. The counts are the first one's."""
    name, first = next(iter(measured.items()))
    reference, translation, *more = first.corpora
    columns: list[Column] = [Numbers("Line", "Its number in each corpus.", lines + 1)]
    for title, own in measured.items():
        about = f"The translation's tokens over those of {reference.name}, with {title}."
        columns.append(Numbers(title, about, own.ratios[lines], "{:,.2f}×"))
    about = f"Its tokens, with {name}."
    columns += [
        Numbers(f"{reference.name}, tokens", about, first.reference_tokens[lines]),
        Numbers(
            "Most tokens" if more else f"{translation.name}, tokens",
            about,
            first.worst_tokens[lines],
            blank=0,
        ),
    ]
    if more and first.worst_tokens.any():
        names = Strings.of(corpus.name for corpus in first.corpora)
        columns.append(
            Words("Taken by", "The translation with the most tokens.", names, first.worst[lines])
        )
    return Table(len(lines), columns)


def translations_at(placer: Placer, corpora: Sequence[Corpus], line: int) -> list[Translation]:
    """Lines count from 0."""
    lines = pack(Strings.join([pack(corpus.lines_at(line, 1)) for corpus in corpora]))
    if len(lines) != len(corpora):
        raise WorkbenchError("One of the corpora is no longer in the project.")
    names = [corpus.name for corpus in corpora]
    return list(map(Translation, names, lines, token_spans(placer, lines)))


def token_spans(placer: Placer, lines: Strings) -> list[list[TokenSpan]]:
    ids, starts, ends = placer.lines(lines)
    tokens = list(map(TokenSpan, ids.values.tolist(), starts.tolist(), ends.tolist()))
    return [tokens[first:end] for first, end in pairwise(ids.bounds.tolist())]


def choose_aligned(sets: Sequence[Sequence[Corpus]], named: Sequence[Corpus]) -> list[Corpus]:
    """The reference first: that of their set, or else the first that is named."""
    holding = next((own for own in sets if all(corpus in own for corpus in named)), None)
    if holding and len(named) < 2:
        return list(holding) if list(named) in ([], [holding[0]]) else [holding[0], *named]
    if len(named) < 2:
        raise WorkbenchError(
            "There are no translations to set side by side. Mark corpora as parallel, or name two "
            "with the same number of lines."
        )
    return sorted(named, key=lambda corpus: not (holding and corpus == holding[0]))


@dataclass(frozen=True, eq=False)
class AlignedLines(Result):
    name: str  # of the tokenizer
    tokenizer: Tokenizer
    measured: LineRatios
    lines: dict[int, list[Translation]]  # by line, the worst first

    @classmethod
    def of(
        cls,
        name: str,
        tokenizer: Tokenizer,
        corpora: Sequence[Corpus],
        limit: int,
        progress: Progress,
    ) -> "AlignedLines":
        counter, lines = LineCounter(tokenizer), {}
        measured = measure_ratios(counter, corpora, progress)
        chosen = measured.worst_first()[:limit].tolist()
        for done, line in enumerate(chosen):
            progress.update("Cutting the lines", done / len(chosen))
            lines[line] = translations_at(counter.placer, corpora, line)
        return cls(name, tokenizer, measured, lines)

    def _ratio(self, line: int) -> float | None:
        ratio = float(self.measured.ratios[line])
        return None if np.isnan(ratio) else ratio

    def sentences(self) -> list[str]:
        return [self.measured.headline(self.name)]

    def tables(self) -> Iterator[Table]:
        for line, own in self.lines.items():
            cuts = [spelled_cut(self.tokenizer, (t.id for t in each.tokens)) for each in own]
            columns = [
                name_column("Corpus", [each.corpus for each in own]),
                number_column("Tokens", "", (len(each.tokens) for each in own)),
                name_column("Cut", cuts),
            ]
            title = f"Line {line + 1:,}: {or_dash(self._ratio(line), '{:,.2f}×'.format)}"
            yield Table(len(own), columns, title=title)

    def cautions(self) -> list[str]:
        return self.measured.cautions()

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        def entry(each: Translation) -> dict[str, Any]:
            pieces = self.tokenizer.spell(token.id for token in each.tokens)
            return {
                "corpus": each.corpus,
                "text": each.text,
                "tokens": pieces,
                "count": len(pieces),
            }

        return [
            {"line": line + 1, "ratio": self._ratio(line), "corpora": list(map(entry, own))}
            for line, own in self.lines.items()
        ]
