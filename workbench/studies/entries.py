"""A vocabulary as a table, and how an entry was built."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.base.arrays import Flags, Floats, Ints
from workbench.studies.search import matching
from workbench.text.scripts import scripts_of
from workbench.text.strings import Strings
from workbench.tokenizer.models.bpe import Node
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Piece
from workbench.tokenizer.spelling import BYTE_TOKEN, SPACE_MARK
from workbench.training.run import Run

KINDS = ("Learned", "Alphabet", "Byte", "Special")
PARTIAL, SPECIAL = "Partial character", "Special token"
_MAX_TREE_LEAVES = 200


@dataclass(frozen=True, eq=False)
class EntryTable:
    """A row for each id."""

    run: Run
    texts: Strings  # to search and sort by: spaces as ▁, stray bytes as ‹D8›
    lengths: Ints  # in characters and stray bytes, without boundary marks
    kinds: Ints  # into KINDS
    scripts: Ints
    script_names: list[str]
    ranks: Ints  # the merge that made it, from 1; 0 for none

    def matching(self, query: str, as_regex: bool) -> Flags:
        """A space in the query stands for ▁. Byte-level entries are found as spelled, too."""
        found = matching(self.texts, query.replace(" ", SPACE_MARK), as_regex)
        if query and not as_regex and not found.any():
            return matching(self.spellings, query)
        return found

    @cached_property
    def spellings(self) -> Strings:
        return Strings.of(self.run.tokenizer.vocabulary.tokens)

    @cached_property
    def log_probs(self) -> Floats | None:
        model = self.run.tokenizer.model
        return model.scores if isinstance(model, Unigram) else None


def entry_table(run: Run) -> EntryTable:
    tokenizer, vocabulary = run.tokenizer, run.tokenizer.vocabulary
    kinds = np.where(np.arange(run.size) < run.history.start_size, 1, 0)
    texts, bodies = list(vocabulary.tokens), list(vocabulary.tokens)
    partial = np.zeros(run.size, np.bool_)
    plain = not (tokenizer.decoder.byte_level or vocabulary.continuation or vocabulary.suffix)
    for token_id in range(run.history.start_size if plain else run.size):
        surface = tokenizer.surface(token_id)
        body = surface.data.decode(errors="replace")
        partial[token_id] = body.encode() != surface.data
        shown = surface.readable.replace(" ", SPACE_MARK)
        texts[token_id], bodies[token_id] = surface.before + shown + surface.after, body
        if vocabulary.byte_fallback and BYTE_TOKEN.fullmatch(vocabulary.tokens[token_id]):
            kinds[token_id] = 2
    kinds[[vocabulary.ids[text] for text in tokenizer.added]] = 3
    scripts, names = scripts_of(bodies)
    scripts[partial], scripts[kinds == 3] = len(names), len(names) + 1
    marks = (" ", SPACE_MARK)
    lengths = [len(body) - body.startswith(marks) for body in bodies]
    ranks = np.zeros(run.size, np.int64)
    steps = run.history.steps
    ranks[steps["result"][::-1]] = np.arange(len(steps), 0, -1)
    ranks[: run.history.start_size] = 0
    used, scripts = np.unique(scripts, return_inverse=True)
    names = [[*names, PARTIAL, SPECIAL][index] for index in used.tolist()]
    searchable = Strings.of([text.replace(" ", SPACE_MARK) for text in texts])
    return EntryTable(run, searchable, np.array(lengths), kinds, scripts, names, ranks)


def build_tree(run: Run, token_id: int) -> Node:
    """The merges that first made an entry. Very long entries are opened only so far."""
    steps, sizes, start_size = run.history.steps, run.history.sizes, run.history.start_size

    def node(entry: int, leaves: int) -> Node:
        if entry < start_size or not len(steps) or leaves < 1:
            return Node(Piece(entry, 0, 0))
        rank = int(np.searchsorted(sizes, entry + 1)) - 1
        parts = [int(steps[rank][side]) for side in ("left", "right")]
        lengths = [len(run.tokenizer.vocabulary.tokens[part]) for part in parts]
        shares = [(leaves - 1) * length // sum(lengths) for length in lengths]
        return Node(Piece(entry, 0, 0), rank, tuple(map(node, parts, shares)))

    return node(token_id, _MAX_TREE_LEAVES)
