"""Why words are cut as they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.tokenizer.alternatives import Randomness, check_work
from workbench.tokenizer.models.bpe import Bpe, Node
from workbench.tokenizer.models.unigram import Lattice, Unigram
from workbench.tokenizer.models.wordpiece import Attempt, WordPiece
from workbench.tokenizer.pipeline import Word
from workbench.tokenizer.tokenizer import Placed, Tokenizer, place

_MAX_TREE_DEPTH = 100


@dataclass(frozen=True)
class Explanation:
    trees: list[Node] = field(default_factory=list)  # BPE: one for each token
    lattices: list[Lattice] = field(default_factory=list)  # Unigram: one for each word
    attempts: list[list[Attempt]] = field(default_factory=list)  # WordPiece: for each word
    # Unigram: by offset in the original text, wherever one character ends and the next begins.
    cut_probabilities: dict[int, float] = field(default_factory=dict)


def explain(tokenizer: Tokenizer, words: list[Word], randomness: Randomness) -> Explanation:
    model, why = tokenizer.model, Explanation()
    for number, word in enumerate(words):
        aligned = word.aligned
        if isinstance(model, Bpe):
            whole = [Node(piece) for piece in tokenizer.cut(word)] if word.added else None
            why.trees.extend(_shallow(tree) for tree in whole or model.trace(aligned.text))
        elif isinstance(model, WordPiece) and not word.added:
            why.attempts.append(list(model.attempts(aligned.text)))
        elif isinstance(model, Unigram):
            if number and aligned.starts[0]:
                why.cut_probabilities[aligned.starts[0]] = 1.0
            if not word.added:
                why.lattices.append(model.lattice(aligned.text, randomness.smoothing))
                for at, probability in enumerate(why.lattices[-1].cut_probabilities(), 1):
                    if 0 < aligned.ends[at - 1] <= aligned.starts[at]:
                        why.cut_probabilities[aligned.starts[at]] = probability
    return why


def _shallow(node: Node, depth: int = _MAX_TREE_DEPTH) -> Node:
    """Deeper trees are of no use to a reader, and would overflow the stack when walked."""
    return node._replace(parts=tuple(_shallow(part, depth - 1) for part in node.parts if depth))


def sample_cuts(
    tokenizer: Tokenizer, words: list[Word], randomness: Randomness, count: int, seed: int
) -> Iterator[list[Placed]]:
    check_work(words, count, "samples (--samples)")
    cutter = randomness.sampler(tokenizer.model, seed)
    for _ in range(count):
        yield [token for word in words for token in place(word, tokenizer.cut(word, cutter))]
