"""The answers about languages: all under each tokenizer, or the tokenizers ranked for one."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.audit.scorecard import FAIR_PREMIUM
from workbench.analysis.languages.catalogue import CONTINENTS, Language
from workbench.analysis.languages.coverage import (
    CHANGED,
    DELETED,
    FAULTS,
    SPLIT,
    UNKNOWN,
    Coverage,
    measure_coverage,
)
from workbench.analysis.languages.line_costs import LineCounter, Premium, measure_premiums
from workbench.analysis.languages.wording import SHORT_SAMPLES, describe_language, reasons, status
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import (
    Column,
    FigureCell,
    Figures,
    Shares,
    Table,
    name_column,
    number_column,
)
from workbench.core.unicode.display import NO_FIGURE, without_isolates
from workbench.core.wording import counted, listed, percent
from workbench.corpus.corpus import Corpus

_COUNTS = {
    UNKNOWN: ("Unknown", "Letters of its alphabet that become the unknown token."),
    DELETED: ("Deleted", "Letters that reach no token."),
    CHANGED: ("Changed", "Letters that the normalizer turns into others, apart from lower-casing."),
    SPLIT: ("In bytes", "Letters that are split into pieces of their bytes."),
}


@dataclass(frozen=True, eq=False)
class Survey(Result):
    """Some languages under one tokenizer."""

    tokenizer: str
    coverages: Sequence[Coverage]
    premiums: Mapping[str, Premium] = field(default_factory=dict)  # by language code

    def take(self, rows: Iterable[int]) -> "Survey":
        return replace(self, coverages=[self.coverages[row] for row in rows])

    def premium(self, coverage: Coverage) -> Premium | None:
        return self.premiums.get(coverage.language.code)

    def sentences(self) -> Iterator[str]:
        tried = [each for each in self.coverages if each.sample or each.language.letters]
        unread = [each.language.name for each in tried if each.unreadable]
        read = [each.letters for each in tried if not each.unreadable]
        lacking = sum(bool(own[UNKNOWN] or own[DELETED]) for own in read)
        split = sum(bool(own[SPLIT]) for own in read)
        total = counted(len(tried), "language")
        if len(tried) < len(self.coverages):
            total += " with data"
        if unread:
            such = (", such as " if len(unread) > 3 else ": ") + listed(unread[:3])
            said = f"{self.tokenizer} cannot read {len(unread):,} of {total}{such}."
        else:
            said = f"{self.tokenizer} can read {'all ' if len(tried) > 1 else ''}{total}."
        faults = (
            [f"lacks letters in {lacking:,} {'more' if unread else 'of them'}"] if lacking else []
        )
        faults += [f"splits letters into bytes in {split:,} of them"] if split else []
        if not tried:
            said = "There is no alphabet or sample for these languages."
        yield said + (f" It {listed(faults)}." if faults else "")

    def tables(self) -> list[Table]:
        rows, languages = self.coverages, [each.language for each in self.coverages]
        columns: list[Column] = [
            name_column("Language", [each.name for each in languages]),
            name_column("Verdict", list(map(status, rows))),
            number_column(
                "Tokens/char.",
                f"Tokens per character of the sample, unless it is unreadable. {SHORT_SAMPLES}",
                (each.cost for each in rows),
                "{:.2f}",
            ),
            *self._premium_column(),
            number_column("Speakers", "", (each.speakers for each in languages)),
            Shares(
                "Sample unknown",
                "The share of the sample's characters that unknown tokens swallow.",
                np.array([each.unknown_share for each in rows], np.float64),
            ),
        ]
        for fault, (title, about) in _COUNTS.items():
            counts = (len(each.letters[fault]) if each.language.letters else None for each in rows)
            columns.append(number_column(title, about, counts))
        columns += [
            name_column("Script", [each.script for each in languages]),
            name_column("Region", [_continents(each) for each in languages]),
            name_column("Code", [each.code for each in languages]),
        ]
        return [Table(len(rows), columns, title=self.tokenizer, ranked=True)]

    def _premium_column(self) -> list[Column]:
        flattered = ["Unknown tokens flatter it."]
        cells = [
            FigureCell(found.value, str(found), flattered if found.flattered else ())
            if found
            else FigureCell(None, NO_FIGURE)
            for found in map(self.premium, self.coverages)
        ]
        about = "On the project's parallel set, against its reference, with a 95% interval."
        return [Figures("Premium", about, cells)] if self.premiums else []

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [self._json(each) for each in self.coverages[:limit]]

    def _json(self, coverage: Coverage) -> dict[str, Any]:
        language, sample, premium = coverage.language, coverage.sample, self.premium(coverage)
        low, high = premium.bounds if premium and premium.bounds else (None, None)
        return {
            "tokenizer": self.tokenizer,
            "language": language.code,
            "name": language.name,
            "own_name": language.own_name or None,
            "script": language.script,
            "regions": language.regions,
            "speakers": language.speakers,
            "letters": len(language.letters),
            "missing_letters": coverage.letters[UNKNOWN],
            "deleted_letters": coverage.letters[DELETED],
            "changed_letters": coverage.letters[CHANGED],
            "split_letters": coverage.letters[SPLIT],
            "unreadable": coverage.unreadable,
            "sample": sample._asdict() if sample else None,
            "tokens_per_character": coverage.tokens_per_character,
            "unknown_share": coverage.unknown_share,
            "premium": premium.value if premium else None,
            "premium_low": low,
            "premium_high": high,
        }


def _continents(language: Language) -> str:
    return ", ".join(name for name in CONTINENTS if name in language.regions)


@dataclass(frozen=True, eq=False)
class Surveys(Result):
    surveys: Sequence[Survey]

    def sentences(self) -> list[str]:
        return [sentence for survey in self.surveys for sentence in survey.sentences()]

    def tables(self) -> list[Table]:
        return [table for survey in self.surveys for table in survey.tables()]

    def cautions(self) -> list[str]:
        return [SHORT_SAMPLES]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [row for survey in self.surveys for row in survey.to_json(limit)]


class Standing(NamedTuple):
    tokenizer: str
    coverage: Coverage
    premium: Premium | None

    @property
    def reasons(self) -> str:
        return " ".join(reasons(self.coverage, self.premium))


@dataclass(frozen=True, eq=False)
class Ranking(Result):
    """Tokenizers for one language. Losing text is worse than any number of tokens."""

    surveys: Sequence[Survey]  # of that language alone, the best first

    @classmethod
    def of(cls, surveys: Iterable[Survey], row: int) -> "Ranking":
        own = [survey.take([row]) for survey in surveys]
        return cls(sorted(own, key=lambda survey: _badness(survey.coverages[0])))

    @property
    def language(self) -> Language:
        return self.surveys[0].coverages[0].language

    @property
    def standings(self) -> list[Standing]:
        return [
            Standing(s.tokenizer, s.coverages[0], s.premium(s.coverages[0])) for s in self.surveys
        ]

    @property
    def headline(self) -> str:
        (best, *others), name = self.standings, self.language.name
        if not (self.language.letters or self.language.sample):
            return f"There is no alphabet or sample of {name}. Bring in some text to measure it."
        if best.coverage.unreadable:
            return (
                f"None of these can read {name}."
                if others
                else f"{best.tokenizer} cannot read {name}."
            )
        if not others:
            return f"{best.tokenizer} can read {name}{_drawback(best)}."
        equal = [
            each.tokenizer for each in others if _badness(each.coverage) == _badness(best.coverage)
        ]
        if equal:
            return f"{listed([best.tokenizer, *equal])} serve {name} equally."
        return f"{best.tokenizer} serves {name} best, as {_advantage(best, others[0])}."

    def sentences(self) -> Iterator[str]:
        yield self.headline
        yield describe_language(self.language)
        for place, each in enumerate(self.standings, 1):
            yield f"{place}. {each.tokenizer}: {each.reasons}"

    def cautions(self) -> list[str]:
        return [SHORT_SAMPLES] if self.language.sample else []

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            survey.to_json()[0] | {"rank": place, "why": without_isolates(standing.reasons)}
            for place, (survey, standing) in enumerate(
                zip(self.surveys, self.standings, strict=True), 1
            )
        ]


def _badness(coverage: Coverage) -> tuple[float, ...]:
    cost = math.inf if coverage.cost is None else coverage.cost
    faulty = [len(coverage.letters[fault]) for fault in FAULTS]
    return coverage.unreadable, coverage.loses_text, cost, coverage.lost_share, *faulty


def _advantage(best: Standing, second: Standing) -> str:
    ours, theirs = best.coverage, second.coverage
    if theirs.unreadable:
        return f"{second.tokenizer} cannot read it"
    if theirs.loses_text and not ours.loses_text:
        return f"{second.tokenizer} loses some of its letters"
    if ours.cost and theirs.cost and ours.cost < theirs.cost:
        fewer = percent(1 - ours.cost / theirs.cost)
        return f"it needs {fewer} fewer tokens for the sample than {second.tokenizer}"
    return f"it keeps its letters better than {second.tokenizer}"


def survey_languages(
    name: str,
    counter: LineCounter,
    languages: Sequence[Language],
    sets: Sequence[Sequence[Corpus]],
    progress: Progress,
) -> Survey:
    """`sets` are the parallel ones, each beginning with its reference."""
    progress.update("Loading", detail=name)
    coverages = measure_coverage(counter.placer, languages, progress)
    return Survey(name, coverages, measure_premiums(counter, sets, set(languages), progress))


def _drawback(standing: Standing) -> str:
    premium = standing.premium
    if standing.coverage.loses_text:
        return ", but loses some of it"
    if premium and premium.value and premium.value >= FAIR_PREMIUM:
        return f", but needs {premium.value:.1f}× the tokens of {premium.reference}"
    return ", but splits letters into bytes" if standing.coverage.letters[SPLIT] else ""
