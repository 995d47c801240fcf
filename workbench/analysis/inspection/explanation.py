"""Why words are cut as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from workbench.analysis.inspection.entries import tree_json, tree_text
from workbench.core.result import Result
from workbench.core.table import Table, name_column, number_column
from workbench.core.unicode.display import plain_text
from workbench.core.wording import percent
from workbench.corpus.gold.boundaries import analysis_json, with_bars
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.columns import spelled_cut
from workbench.tokenizer.models.base import Cutter, LookUp, Node
from workbench.tokenizer.models.lattice import Lattice
from workbench.tokenizer.pipeline import Word
from workbench.tokenizer.sampling import (
    Alternative,
    Alternatives,
    Randomness,
    alternatives,
    sample_cuts,
)
from workbench.tokenizer.tokenizer import Encoding, Tokenizer

_MAX_TREE_DEPTH = 100


@dataclass(frozen=True)
class Explanation:
    trees: list[Node] = field(default_factory=list)  # BPE: one for each token
    lattices: list[Lattice] = field(default_factory=list)  # Unigram: one for each word
    attempts: list[list[LookUp]] = field(default_factory=list)  # WordPiece: for each word
    # Unigram: by offset in the original text, wherever one character ends and the next begins.
    cut_probabilities: dict[int, float] = field(default_factory=dict)


def explain(tokenizer: Tokenizer, words: list[Word], randomness: Randomness) -> Explanation:
    model, why = tokenizer.model, Explanation()
    for number, word in enumerate(words):
        aligned = word.aligned
        if model.scores is not None and number and aligned.starts[0]:
            why.cut_probabilities[aligned.starts[0]] = 1.0
        if word.added:
            why.trees.extend(map(Node, tokenizer.cut(word) if model.by_merges else ()))
            continue
        trees, lattice, look_ups = model.explain(aligned.text, randomness.amount)
        why.trees.extend(map(_shallow, trees))
        if look_ups is not None:
            why.attempts.append(list(look_ups))
        if lattice:
            why.lattices.append(lattice)
            for at, probability in enumerate(lattice.cut_probabilities(), 1):
                if 0 < aligned.ends[at - 1] <= aligned.starts[at]:
                    why.cut_probabilities[aligned.starts[at]] = probability
    return why


def _shallow(node: Node, depth: int = _MAX_TREE_DEPTH) -> Node:
    """Deeper trees are of no use to a reader, and would overflow the stack when walked."""
    return node._replace(parts=tuple(_shallow(part, depth - 1) for part in node.parts if depth))


@dataclass(frozen=True, eq=False)
class Inspection(Result):
    """How a text is cut, why, and how else it could be."""

    tokenizer: Tokenizer
    encoding: Encoding
    why: Explanation
    others: Alternatives
    samples: list[list[int]]
    gold: Sequence[tuple[str, Analysis]]  # with the name of each one's gold set

    def sentences(self) -> Iterator[str]:
        tokenizer, ids = self.tokenizer, self.encoding.ids
        yield f"tokens  {spelled_cut(tokenizer, ids)}"
        yield f"ids     {' '.join(map(str, ids))}"
        yield from (f"gold    {with_bars(row.morphemes)}  ({name})" for name, row in self.gold)
        if self.why.trees:
            yield "merges  " + " ".join(tree_text(tokenizer, tree) for tree in self.why.trees)
        for tried in self.why.attempts:
            yield "tried   " + " ".join(
                plain_text(tokenizer.word_surface(each.token)) + ("✗" if each.id is None else "✓")
                for each in tried
            )

    def tables(self) -> Iterator[Table]:
        likeliest, spelled = self.others.likeliest, partial(spelled_cut, self.tokenizer)
        if len(likeliest) > 1 or self.others.unexplored:
            cuts = [spelled(token.id for token in other.tokens) for other in likeliest]
            odds = number_column("Probability", "", (o.probability for o in likeliest), "{:.4g}")
            yield Table(len(cuts), [odds, name_column("Tokens", cuts)])
        yield Table(len(self.samples), [name_column("Samples", list(map(spelled, self.samples)))])

    def cautions(self) -> list[str]:
        lost = self.others.unexplored
        return [f"{percent(lost)} of the probability was left unexplored."] if lost else []

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        tokenizer, why = self.tokenizer, self.why

        def alternative(other: Alternative) -> dict[str, Any]:
            ids = [token.id for token in other.tokens]
            return {
                "tokens": tokenizer.spell(ids),
                "ids": ids,
                "probability": other.probability,
                "score": other.score,
            }

        return vars(self.encoding) | {
            "alternatives": list(map(alternative, self.others.likeliest)),
            "unexplored": self.others.unexplored,
            "samples": list(map(tokenizer.spell, self.samples)),
            "cut_probabilities": [
                {"offset": at, "probability": p} for at, p in why.cut_probabilities.items()
            ],
            "attempts": [
                [{"token": a.token, "found": a.id is not None} for a in tried]
                for tried in why.attempts
            ],
            "gold": [{"gold": name} | analysis_json(row) for name, row in self.gold],
            "trees": [tree_json(tokenizer, tree) for tree in why.trees],
        }


def inspect_text(
    tokenizer: Tokenizer,
    text: str,
    randomness: Randomness,
    best: int,
    samples: int,
    seed: int,
    cutter: Cutter | None = None,
    gold: Sequence[tuple[str, Analysis]] = (),
) -> Inspection:
    """A `cutter` fixes the cut, and leaves nothing to explain."""
    words = tokenizer.words(text)
    drawn = [
        [t.id for t in cut] for cut in sample_cuts(tokenizer, words, randomness, samples, seed)
    ]
    others = alternatives(tokenizer, words, best, randomness, cutter=cutter)
    why = Explanation() if cutter else explain(tokenizer, words, randomness)
    return Inspection(tokenizer, tokenizer.encode(text, cutter=cutter), why, others, drawn, gold)
