"""What the inspector can say about a word. Each page is worked out on another thread."""

from dataclasses import dataclass
from functools import cached_property

from workbench.analysis.inspection import explain
from workbench.core import Ints, display_text, percent, starts_right_to_left
from workbench.gui.widgets.figure import Draw
from workbench.render import (
    MAX_ARCS,
    MAX_LINES,
    MAX_SYMBOLS,
    CutText,
    Drawing,
    cut_text,
    draw_attempts,
    draw_chips,
    draw_lattice,
    draw_ranking,
    draw_trees,
    stack,
)
from workbench.tokenizer import (
    Cutter,
    Randomness,
    Tokenizer,
    TokenSpan,
    Word,
    alternatives,
    place,
    sample_cuts,
    thresholded,
)

_BEST, _SAMPLES = 6, 6
_DROPOUT_BUDGET = 150_000  # about a tenth of a second

Answer = tuple[Draw | None, str]  # a figure and its caption


@dataclass(frozen=True)
class Case:
    """Everything that a page is worked out from, captured on the window's thread."""

    tokenizer: Tokenizer
    text: str
    words: list[Word]
    before: list[TokenSpan]  # the tokens before those words
    randomness: Randomness
    seed: int

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].aligned.starts[0], self.words[-1].aligned.ends[-1]

    @property
    def mirrored(self) -> bool:
        return starts_right_to_left(self.text[slice(*self.span)])

    def tokens(self, cutter: Cutter | None = None) -> list[TokenSpan]:
        cut = self.tokenizer.cut
        return [token for word in self.words for token in place(word, cut(word, cutter))]

    def shown(self, tokens: list[TokenSpan]) -> CutText:
        start, end = self.span
        moved = [TokenSpan(token.id, token.start - start, token.end - start) for token in tokens]
        return cut_text(self.tokenizer, self.text[start:end], moved, self._first_fill)

    @cached_property
    def _first_fill(self) -> int:
        """So that a token has the colour here that it has in the whole text."""
        return len(cut_text(self.tokenizer, self.text[: self.span[0]], self.before).groups)


def trees(case: Case) -> Answer:
    tokenizer = case.tokenizer
    tokens = case.tokens()
    found = explain(tokenizer, case.words, case.randomness).trees

    def draw(width: float) -> Drawing:
        fills = [token.fill for group in case.shown(tokens).groups for token in group.tokens]
        return draw_trees(tokenizer, found[: len(fills)], fills, case.mirrored, width)

    if not any(tree.parts for tree in found):
        return draw, "No merge applies: no two neighbours here were learned as a pair."
    return draw, "The merges, from the bottom up. Lower ranks apply first."


def ranking(case: Case) -> Answer:
    found = alternatives(case.tokenizer, case.words, _BEST, case.randomness, _DROPOUT_BUDGET)

    def about(probability: float, score: float | None) -> str:
        return f"Probability {probability:.4g}" + ("" if score is None else f"; score {score:.2f}")

    def draw(width: float) -> Drawing:
        rows = [
            (case.shown(o.tokens), o.probability, about(o.probability, o.score))
            for o in found.likeliest
        ]
        return draw_ranking(rows, width)

    rest = 1 - sum(other.probability for other in found.likeliest)
    caption = (
        f"All other cuts together: {percent(rest)}." if rest > 1e-12 else "There is no other cut."
    )
    if found.unexplored > 1e-12:
        caption += f" Of that, {percent(found.unexplored)} was too scattered to work out."
    return draw, caption


def samples(case: Case) -> Answer:
    drawn = list(sample_cuts(case.tokenizer, case.words, case.randomness, _SAMPLES, case.seed))

    def draw(width: float) -> Drawing:
        return stack([draw_chips(case.shown(tokens), width, ids=False) for tokens in drawn], gap=4)

    return draw, "Drawn at random, as when training a model. A seed always gives the same."


def lattices(case: Case) -> Answer:
    found = explain(case.tokenizer, case.words, case.randomness).lattices
    if sum(len(lattice.word) for lattice in found) > MAX_SYMBOLS:
        return None, f"A lattice is drawn for words of up to {MAX_SYMBOLS} symbols."

    def draw(width: float) -> Drawing:
        return stack([draw_lattice(case.tokenizer, x, case.mirrored, width) for x in found], gap=10)

    crowded = any(len(lattice.edges) - len(lattice.word) > MAX_ARCS for lattice in found)
    which = f"The {MAX_ARCS} likeliest pieces" if crowded else "Every piece that fits"
    return draw, f"{which}, the best path in blue. Bars: the chance of a cut there."


def tries(case: Case) -> Answer:
    words = explain(case.tokenizer, case.words, case.randomness).attempts
    caption = "From the left, the longest entry that fits. Each line tries ever shorter spellings."
    if not all(words):
        return None, "The word is longer than this model accepts, so it is unknown."
    if any(word[-1].id is None for word in words):
        caption = "One part has no entry, so the whole word is unknown: WordPiece never goes back."
    if sum(tried.id is not None for word in words for tried in word) > MAX_LINES:
        caption += f" The first {MAX_LINES} pieces are drawn."
    return lambda width: draw_attempts(case.tokenizer, words, case.mirrored, width), caption


def rule(case: Case) -> Answer:
    """For the baselines, which only look a word up."""
    model, tokens = case.tokenizer.model, case.tokens()
    unknown = any(token.id == model.vocabulary.unknown_id for token in tokens)
    if model.stride and len(tokens) > len(case.words):
        caption = f"It is not on the shortlist, so it is cut into stretches of {model.stride}."
        if unknown:
            caption += " Those that training did not keep are unknown."
    else:
        caption = (
            "It is not among the commonest, so it is unknown."
            if unknown
            else "It is an entry, so it stays whole."
        )
    return lambda width: draw_chips(case.shown(tokens), width), caption


def threshold(case: Case, counts: Ints, least: int, corpus: str) -> Answer:
    tokens = case.tokens(thresholded(case.tokenizer.model, counts, least))
    rare = [token.id for token in case.tokens() if counts[token.id] < least]
    uses = ", ".join(
        f"{display_text(case.tokenizer.surface(k))}\u200e ({counts[k]:,})" for k in rare[:6]
    )
    caption = f"Rarer than that in {corpus}, and so undone where it is a merge: {uses}."
    if not rare:
        caption = f"Each of its tokens is at least that common in {corpus}, so nothing is undone."
    return lambda width: draw_chips(case.shown(tokens), width), caption
