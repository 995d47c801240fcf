"""Scores, mistakes and gold rows, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.morphology.blame import Culprit
from workbench.analysis.morphology.cuts import Attempt, paced
from workbench.analysis.morphology.evaluation import Morphology, Standard
from workbench.analysis.morphology.scores import Scores, out_of_100
from workbench.core.arrays import Floats
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.table import Column, Numbers, Table, Words
from workbench.core.unicode.display import display_text, isolated, plain_text
from workbench.core.wording import counted
from workbench.corpus.gold.boundaries import why_left_out
from workbench.corpus.gold.reading import Analysis

CUT_EVERYWHERE, MORFESSOR = "cut everywhere", "Morfessor"
FIGURES = {
    "Boundary precision": "Of its cuts inside words, the share that are at a gold boundary.",
    "Boundary recall": "Of the gold boundaries, the share at which it cuts.",
    "Boundary F1": "The harmonic mean of boundary precision and recall.",
    "Morpheme precision": "Of its pieces, the share that are gold morphemes, in the right order.",
    "Morpheme recall": "Of the gold morphemes, the share that are among its pieces.",
    "Morpheme F1": "The harmonic mean of those two: the measure of SIGMORPHON 2022.",
}
_BASELINES = {
    CUT_EVERYWHERE: "A cut between all characters. A tokenizer should do better than this.",
    MORFESSOR: "Morfessor Baseline, which learns morphemes from these words without any analysis.",
}
_EXAMPLES = 8


@dataclass(frozen=True, eq=False)
class Sheet:
    """One tokenizer's audit, ready to be shown."""

    found: Morphology
    words: Table
    blame: Table


@dataclass(frozen=True, eq=False)
class ScoreLine:
    """A row of the scores. The baseline's has no sheet."""

    name: str
    scores: Scores
    sheet: Sheet | None = None
    run_id: int | None = None
    unguided: bool = False  # only the words that its guide lacks

    @property
    def figures(self) -> Floats:
        both = (self.scores.boundaries, self.scores.morphemes)
        shares = [share for s in both for share in (s.precision, s.recall, s.f1)]
        return 100 * np.array(shares, np.float64)

    @property
    def warnings(self) -> list[str]:
        return self.sheet.found.warnings if self.sheet and not self.unguided else []

    @property
    def held_out(self) -> bool:
        guided = self.sheet.found.guided if self.sheet else None
        return bool(guided and guided.held_out and self.unguided)

    @property
    def flattered(self) -> bool:
        return bool(self.sheet and self.sheet.found.guided and not self.unguided)


def lines_of(name: str, run_id: int | None, sheet: Sheet) -> list[ScoreLine]:
    """The words that did not guide it come first."""
    guided = sheet.found.guided
    lines = [ScoreLine(f"{name} (guided)" if guided else name, sheet.found.scores, sheet, run_id)]
    if guided and guided.others:
        title = f"{name}, {'held-out' if guided.held_out else 'other'} words"
        lines.insert(0, ScoreLine(title, guided.others, sheet, run_id, unguided=True))
    return lines


def baseline_lines(standard: Standard) -> list[ScoreLine]:
    lines = [ScoreLine(MORFESSOR, standard.morfessor)] if standard.morfessor else []
    return [*lines, ScoreLine(CUT_EVERYWHERE, standard.baseline)]


def verdict(line: ScoreLine, standard: Standard, corpus: str = "") -> str:
    """Its boundary F1 beside the baselines', and its cost in tokens on that corpus."""
    if not line.sheet or line.scores.boundaries.f1 is None:
        return ""
    others = ", ".join(
        f"{each.name} {out_of_100(each.scores.boundaries.f1)}" for each in baseline_lines(standard)
    )
    scores, guided = line.scores, line.sheet.found.guided
    words = counted(scores.rows - scores.left_out, "held-out word" if line.held_out else "word")
    if guided and not line.held_out:
        words += " that its guide lacks" if line.unguided else ", some or all of which guided it"
    said = f"Boundary F1 is {out_of_100(scores.boundaries.f1)} on {words} ({others})"
    cost = line.sheet.found.tokens_per_word
    return f"{said}, at {cost:.2f} tokens per word of “{corpus}”." if cost else f"{said}."


def scores_table(lines: Sequence[ScoreLine]) -> Table:
    def shown(row: int) -> str:
        return ("⚠ " if lines[row].warnings else "") + lines[row].name

    def about(row: int) -> str:
        line = lines[row]
        return "\n\n".join([line.name, *line.warnings]) if line.sheet else _BASELINES[line.name]

    names = Strings.of(line.name for line in lines)
    figures = np.array([line.figures for line in lines]).T
    columns: list[Column] = [Words("Tokenizer", "Selected or ticked.", names, None, shown, about)]
    columns += [
        Numbers(title.replace(" ", "\n"), meaning, values, "{:.1f}")
        for (title, meaning), values in zip(FIGURES.items(), figures, strict=True)
    ]
    costs = np.array([line.sheet and line.sheet.found.tokens_per_word for line in lines], float)
    if not np.isnan(costs).all():
        meaning = "In running text. Better boundaries usually cost more tokens."
        columns.append(Numbers("Tokens\nper word", meaning, costs, "{:.2f}"))
    return Table(len(lines), columns)


def sheet_of(found: Morphology, progress: Progress) -> Sheet:
    return Sheet(found, _words_table(found, progress), _blame_table(found.blame))


def _words_table(found: Morphology, progress: Progress) -> Table:
    worst = found.worst
    errors = [(a.missed, a.extra) for a in paced(worst, progress, "Listing the words")]
    missed, extra = np.array(errors, np.int64).reshape(-1, 2).T
    words = Strings.of(attempt.analysis.word for attempt in worst)
    about = "The gold above, this tokenizer's cut below. Wedges point at the mistakes."
    columns: list[Column] = [
        Words("Word", about, words, tip=lambda row: _both_ways(worst[row])),
        # These two are drawn in the first, and are here to be searched, copied and saved.
        Words("Gold", "", lambda: Strings.of("|".join(a.analysis.morphemes) for a in worst)),
        Words("Ours", "", lambda: Strings.of("|".join(a.readable_pieces) for a in worst)),
        Numbers("Missed", "Gold boundaries at which it does not cut.", missed),
        Numbers("Extra", "Its cuts where the gold has no boundary.", extra),
    ]
    if found.guided:
        seen = np.array([a.analysis.word in found.guided.words for a in worst], np.int64)
        about = "Whether the word was in its guide."
        columns.append(Words("Guided", about, Strings.of(["", "yes"]), seen, sample="yes"))
    return Table(len(worst), columns, ranked=True)


def _both_ways(attempt: Attempt) -> str:
    return f"Gold: {parted(attempt.analysis.morphemes)}\nOurs: {parted(attempt.pieces)}"


def parted(parts: Sequence[str]) -> str:
    return isolated(" | ".join(map(display_text, parts)))


def _blame_table(culprits: Sequence[Culprit]) -> Table:
    def shown(row: int) -> str:
        return isolated(" + ".join(map(display_text, culprits[row].parts)))

    def about(row: int) -> str:
        culprit = culprits[row]
        kind = f"Merge {culprit.rank:,}" if culprit.rank else f"Entry {culprit.id}"
        uses = f"across a boundary in {len(culprit.words):,} of its {culprit.uses:,} uses"
        return "\n".join([f"{kind}: {uses}, as in", *culprit.examples(_EXAMPLES)])

    title = "Merge" if any(culprit.rank for culprit in culprits) else "Entry"
    names = Strings.of(" + ".join(map(plain_text, culprit.parts)) for culprit in culprits)
    missed = np.array([culprit.missed for culprit in culprits], np.int64)
    shares = np.array([culprit.share for culprit in culprits])
    meaning = "Of its uses in these words, those across a boundary. Near 100% it does little good."
    return Table(
        len(culprits),
        [
            Words(title, "What joins two morphemes into one token.", names, None, shown, about),
            Numbers("Missed", "The gold boundaries that it hides.", missed),
            Numbers("Share", meaning, shares, "{:.0%}"),
        ],
        ranked=True,
    )


def gold_table(standard: Standard, progress: Progress) -> Table:
    rows = paced(standard.analyses, progress, "Listing the words")
    reasons = ["", *standard.left_out]
    codes = [reasons.index(why_left_out(row) or "") for row in rows]
    about = "Why the row is not in the boundary scores: its morphemes do not spell its word."
    left_out = Words("Left out", about, Strings.of(reasons), np.array(codes, np.int64))
    return Table(len(codes), [*analysis_columns(standard.analyses), left_out])


def analysis_columns(rows: Sequence[Analysis]) -> list[Column]:
    return [
        Words(
            "Word",
            "As the gold spells it.",
            lambda: Strings.of(row.word for row in rows),
            shown=lambda row: rows[row].word,
        ),
        Words(
            "Morphemes",
            "The gold's analysis, and any alternatives.",
            lambda: Strings.of(
                ", ".join("|".join(each.morphemes) for each in row.readings) for row in rows
            ),
            shown=lambda row: ",  ".join(parted(each.morphemes) for each in rows[row].readings),
        ),
    ]
