"""A vocabulary as a table, and how an entry was built."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.packed.search import matching
from workbench.core.packed.strings import Strings
from workbench.core.unicode.display import SPACE_SIGN, Surface, plain_text
from workbench.core.unicode.scripts import scripts_of
from workbench.tokenizer.models.base import Node
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.spelling import BYTE_TOKENS, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import is_letter_for_byte
from workbench.training.saved import SavedTokenizer

ENTRY_KINDS = ("Learned", "Alphabet", "Byte", "Special", "Gap")
_LEARNED, _ALPHABET, _BYTE, _SPECIAL, _GAP = range(len(ENTRY_KINDS))
PARTIAL, SPECIAL = "Partial character", "Special token"
_MAX_TREE_LEAVES = 200


@dataclass(frozen=True, eq=False)
class EntryTable:
    """A row for each id."""

    run: SavedTokenizer
    texts: Strings  # to search and sort by
    lengths: Ints  # in characters and stray bytes, without boundary marks
    kinds: Ints  # into KINDS
    scripts: Ints
    script_names: list[str]
    ranks: Ints  # the merge that made it, from 1; 0 for none
    bodies: list[str]  # without ## and </w>, and with U+FFFD for stray bytes
    partial: Flags

    def of_kind(self, *kinds: str) -> Flags:
        return np.isin(self.kinds, [ENTRY_KINDS.index(kind) for kind in kinds])

    def matching(self, query: str, as_regex: bool) -> Flags:
        """A space in the query stands for ▁. Byte-level entries are found as spelled, too."""
        found = matching(self.texts, query.replace(" ", SPACE_MARK), as_regex)
        if as_regex or found.any() or is_letter_for_byte(self.run.tokenizer, query):
            return found
        if SPACE_SIGN in query:
            return self.matching(query.replace(SPACE_SIGN, " "), as_regex)
        return matching(self.spellings, query)

    @cached_property
    def spellings(self) -> Strings:
        return Strings.of(self.run.tokenizer.vocabulary.tokens)

    @cached_property
    def log_probs(self) -> Floats | None:
        return self.run.tokenizer.model.scores


def searchable_texts(tokenizer: Tokenizer) -> Strings:
    """Each entry as one would type it: spaces as ▁, stray bytes as ‹D8›."""
    return _searchable(tokenizer, _unusual_surfaces(tokenizer))


def _searchable(tokenizer: Tokenizer, surfaces: dict[int, Surface]) -> Strings:
    texts = list(tokenizer.vocabulary.tokens)
    for token_id, surface in surfaces.items():
        texts[token_id] = surface.before + surface.readable + surface.after
    return Strings.of([text.replace(" ", SPACE_MARK) for text in texts])


def _unusual_surfaces(tokenizer: Tokenizer) -> dict[int, Surface]:
    """Those of all entries that may stand for something other than their spelling."""
    vocabulary = tokenizer.vocabulary
    ids: Iterable[int] = range(len(vocabulary))
    if not (tokenizer.decoder.byte_level or vocabulary.continuation or vocabulary.suffix):
        ids = _byte_entries(vocabulary)
    return {token_id: tokenizer.surface(token_id) for token_id in ids}


def entry_table(run: SavedTokenizer) -> EntryTable:
    tokenizer, vocabulary = run.tokenizer, run.tokenizer.vocabulary
    bodies, partial = list(vocabulary.tokens), np.zeros(run.size, np.bool_)
    surfaces = _unusual_surfaces(tokenizer)
    for token_id, surface in surfaces.items():
        bodies[token_id] = surface.data.decode(errors="replace")
        partial[token_id] = bodies[token_id].encode() != surface.data
    kinds = np.full(run.size, _LEARNED)
    kinds[[k for k in range(run.history.start_size) if _is_letter(vocabulary, k)]] = _ALPHABET
    kinds[_byte_entries(vocabulary)] = _BYTE
    kinds[[k for k in vocabulary.inert if not vocabulary.tokens[k]]] = _GAP
    kinds[[vocabulary.ids[text] for text in tokenizer.added]] = _SPECIAL
    scripts, names = scripts_of(bodies)
    scripts[partial], scripts[kinds == _SPECIAL] = len(names), len(names) + 1
    used, scripts = np.unique(scripts, return_inverse=True)
    names = [[*names, PARTIAL, SPECIAL][index] for index in used.tolist()]
    lengths = np.array([len(body) - body.startswith((" ", SPACE_MARK)) for body in bodies])
    texts = _searchable(tokenizer, surfaces)
    return EntryTable(run, texts, lengths, kinds, scripts, names, run.merge_ranks, bodies, partial)


def _byte_entries(vocabulary: Vocabulary) -> list[int]:
    tokens = BYTE_TOKENS if vocabulary.byte_fallback else ()
    return [vocabulary.ids[token] for token in tokens if token in vocabulary.ids]


def _is_letter(vocabulary: Vocabulary, token_id: int) -> bool:
    """Whether an entry is one character, or one byte where bytes are the alphabet."""
    token = vocabulary.tokens[token_id]
    body = token.removeprefix(vocabulary.continuation) or token
    return len(body.removesuffix(vocabulary.suffix)) <= 1


def build_tree(run: SavedTokenizer, token_id: int) -> Node:
    """The merges that first made an entry. Very long entries are opened only so far."""
    steps, ranks = run.history.steps, run.merge_ranks

    def node(entry: int, leaves: int) -> Node:
        if not ranks[entry] or leaves < 1:
            return Node(Piece(entry, 0, 0))
        rank = int(ranks[entry]) - 1
        parts = [int(steps[rank][side]) for side in ("left", "right")]
        lengths = [len(run.tokenizer.vocabulary.tokens[part]) for part in parts]
        shares = [(leaves - 1) * length // sum(lengths) for length in lengths]
        return Node(Piece(entry, 0, 0), rank, tuple(map(node, parts, shares)))

    return node(token_id, _MAX_TREE_LEAVES)


def tree_json(tokenizer: Tokenizer, node: Node) -> dict[str, Any]:
    return {
        "id": node.piece.id,
        "token": tokenizer.vocabulary.tokens[node.piece.id],
        "rank": node.rank + 1 if node.parts else None,
        "parts": [tree_json(tokenizer, part) for part in node.parts],
    }


def tree_text(tokenizer: Tokenizer, node: Node) -> str:
    """`((l o)₁ w)₂`: each merge in brackets, with its rank."""

    if not node.parts:
        return plain_text(tokenizer.surface(node.piece.id))
    rank = str(node.rank + 1).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    return f"({' '.join(tree_text(tokenizer, part) for part in node.parts)}){rank}"
