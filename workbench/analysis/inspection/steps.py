"""One step of a merge run: the best pairs, and why one wins."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Column, Numbers, Table, Words, name_column, number_column
from workbench.core.unicode.display import display_text, plain_text
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.columns import spelled_cut
from workbench.training.merging.stepping import Step
from workbench.training.replay import replay_run
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import Settings

_TIE_REASONS = {
    "oldest": "its parts are the oldest entries (the smallest ids)",
    "greatest": "it comes last in code point order",
    "least": "it comes first in code point order",
    "first-seen": "it occurs first in the corpus",
}
_SCORE_NAMES = {"frequency": "count", "ratio": "ratio", "likelihood": "gain in likelihood"}


def why_it_wins(step: Step, settings: Settings) -> str:
    if not step.language:
        return _why_this_pair(step, settings)
    tokens = step.steering_tokens
    among = "" if tokens[step.language] == max(tokens.values()) else " of those with a pair left"
    return (
        f"{step.language} pays most{among}: {tokens[step.language]:,} tokens for the steering "
        f"lines, where {min(tokens, key=tokens.__getitem__)} pays {min(tokens.values()):,}. "
        f"So only its pairs are counted. {_why_this_pair(step, settings)}"
    )


def _why_this_pair(step: Step, settings: Settings) -> str:
    if not step.candidates:
        rarer = (
            f" that occurs {counted(settings.min_count, 'time')}" if settings.min_count > 1 else ""
        )
        return f"No pair is left{rarer}, so there is nothing more to merge."
    best, score = step.candidates[0], _SCORE_NAMES[settings.score]

    def worth(value: float) -> str:
        return f"{value:,.0f}" if value == round(value) else f"{value:.5g}"

    if settings.min_gain is not None and best.score < settings.min_gain:
        return (
            f"The highest {score}, {worth(best.score)}, is below the minimum gain of "
            f"{worth(settings.min_gain)}, so nothing more is merged."
        )
    if step.tied > 1:
        return (
            f"{step.tied:,} pairs share the highest {score}, {worth(best.score)}. Under the tie "
            f"rule “{settings.ties}” this one wins, because {_TIE_REASONS[settings.ties]}."
        )
    rival = f"; the next best has {worth(step.candidates[1].score)}" if step.candidates[1:] else ""
    return f"It alone has the highest {score}, {worth(best.score)}{rival}."


def candidate_table(step: Step, score: str, first: str) -> Table:
    pairs = step.candidates

    def side(title: str, ids: list[int]) -> Words:
        surfaces = [step.speller.surface(token_id) for token_id in ids]
        return Words(
            title,
            "",
            Strings.of(map(plain_text, surfaces)),
            None,
            lambda k: display_text(surfaces[k]),
        )

    columns: list[Column] = [
        side("Left", [pair.left for pair in pairs]),
        side("Right", [pair.right for pair in pairs]),
        Numbers(
            "Count", "How often the pair now occurs.", np.array([pair.count for pair in pairs])
        ),
    ]
    if score != "frequency":
        columns.append(
            Numbers("Score", f"Its {score} score.", np.array([p.score for p in pairs]), "{:.5g}")
        )
    fates = [first if k == 0 else "tied" if pair.tied else "" for k, pair in enumerate(pairs)]
    columns.append(Words("", "", Strings.of(fates), sample="wins"))
    return Table(len(pairs), columns)


@dataclass(frozen=True, eq=False)
class MergeStep(Result):
    rank: int
    merges: int
    step: Step
    settings: Settings
    why: str

    def sentences(self) -> list[str]:
        return [self.why]

    def tables(self) -> list[Table]:
        words = self.step.words
        whole = all(word.count.is_integer() for word in words)  # a corpus weight may not be
        columns = [
            number_column(
                "Count", "", (word.count for word in words), "{:,.0f}" if whole else "{:,.3f}"
            ),
            name_column("Word", [spelled_cut(self.step.speller, word.ids) for word in words]),
        ]
        return [candidate_table(self.step, self.settings.score, "wins"), Table(len(words), columns)]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        step, spell = self.step, self.step.speller.spell
        candidates = [
            asdict(each) | dict(zip(("left", "right"), spell([each.left, each.right]), strict=True))
            for each in step.candidates
        ]
        return {
            "rank": self.rank,
            "merges": self.merges,
            "tied": step.tied,
            "reason": self.why,
            "language": step.language or None,
            "candidates": candidates,
            "words": [
                {"tokens": spell(w.ids), "count": w.count, "complete": w.complete}
                for w in step.words
            ],
            "all_words": step.all_words,
        }


def merge_step(
    run: SavedTokenizer, rank: int, best: int, at_hand: Sequence[Corpus], progress: Progress
) -> MergeStep:
    """`rank` counts as the list of merges does, where a repeat in Cyrillic has one of its own."""
    stepper = replay_run(run, at_hand, progress, best).stepper
    repeats = [*run.history.steps["transliterated"].tolist(), False]
    if not 1 <= rank <= len(repeats):
        raise WorkbenchError(f"--at goes from 1 to {len(repeats)}, which is after the last merge.")
    step = stepper.at(repeats[:rank].count(False) - 1, progress)
    why = why_it_wins(step, run.settings)
    if repeats[rank - 1]:
        why = f"This merge repeats in Cyrillic the one before it, which is shown. {why}"
    return MergeStep(rank, len(repeats) - 1, step, run.settings, why)
