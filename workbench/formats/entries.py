"""Entries and merges as several formats list them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.base.arrays import Ids
from workbench.base.errors import WorkbenchError
from workbench.base.progress import cancellable
from workbench.formats.reading import Node, check_size, quoted
from workbench.tokenizer.models.vocabulary import Vocabulary

GAP = ""  # stands at an id that a file leaves out


def read_vocab(node: Node) -> list[str]:
    """From an object of tokens and their ids."""
    ids = node.of(dict)
    if not ids:
        raise node.error("there are no entries.")
    for token, token_id in ids.items():
        if type(token_id) is not int or token_id < 0:
            raise node.at(token).error("an id is a whole number from 0 up.")
    check_size(node.path, max(ids.values()) + 1)
    tokens = [GAP] * (max(ids.values()) + 1)
    for token, token_id in cancellable(ids.items()):
        if tokens[token_id]:
            raise node.at(token).error(f"{quoted(tokens[token_id])} has the id {token_id} too.")
        tokens[token_id] = token
    return tokens


def unfindable(tokens: Sequence[str]) -> list[int]:
    """The gaps, and all but the last of equal tokens."""
    last = {token: token_id for token_id, token in enumerate(tokens)}
    if len(last) == len(tokens) and GAP not in last:
        return []
    return [k for k, token in enumerate(tokens) if token == GAP or last[token] != k]


def with_extra(vocabulary: Vocabulary, extra: Iterable[str]) -> Vocabulary:
    """Added tokens that the model lacks get the next ids, and the model never finds them."""
    new = [token for token in dict.fromkeys(extra) if token not in vocabulary.ids]
    if not new:
        return vocabulary
    inert = [*vocabulary.inert, *range(len(vocabulary), len(vocabulary) + len(new))]
    return replace(vocabulary, tokens=vocabulary.tokens + new, inert=inert)


def resolve_merges(
    pairs: Iterable[Sequence[str]],
    vocabulary: Vocabulary,
    error: Callable[[int, str], WorkbenchError],
) -> Ids:
    """A repeated pair takes its last rank, as in Hugging Face. `error` gets the pair's index."""
    ids, mark = vocabulary.findable, len(vocabulary.continuation)
    rows: dict[tuple[int, int], int] = {}
    for index, pair in cancellable(enumerate(pairs)):
        if len(pair) != 2 or not all(type(part) is str and part for part in pair):
            raise error(index, "a merge has two parts.")
        left, right = pair
        try:
            key, result = (ids[left], ids[right]), ids[left + right[mark:]]
        except KeyError as missing:
            raise error(index, f"{quoted(missing.args[0])} is not in the vocabulary.") from None
        rows.pop(key, None)
        rows[key] = result
    return merge_rows((*key, result) for key, result in rows.items())


def merge_rows(rows: Iterable[tuple[int, int, int]]) -> Ids:
    return np.array(list(rows), np.int32).reshape(-1, 3)


def gap_notes(vocabulary: Vocabulary) -> tuple[str, ...]:
    """For the formats whose readers count entries, not ids."""
    note = (
        f"Its ids have gaps, so the library may count too few. A model needs {len(vocabulary):,} "
        "embeddings. Renumber it before adding tokens there, or they may take ids that are in use."
    )
    return (note,) * (GAP in vocabulary.ids)


def listed_ids(vocabulary: Vocabulary) -> Mapping[str, int]:
    return {token: token_id for token, token_id in vocabulary.ids.items() if token != GAP}
