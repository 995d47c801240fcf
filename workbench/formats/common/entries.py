"""Entries and merges as several formats list them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ids
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.progress import cancellable
from workbench.formats.common.reading import JsonNode, check_size, quoted
from workbench.tokenizer.models.vocabulary import Vocabulary

GAP = ""  # stands at an id that a file leaves out
_NUMBERED = re.compile(r"(?s)(.+)=([0-9]{1,18})")


def read_vocab(node: JsonNode) -> Vocabulary:
    """From an object of tokens and their ids."""
    ids = node.of(dict)
    if not ids:
        raise node.error("there are no entries.")
    for token, token_id in ids.items():
        if type(token_id) is not int or token_id < 0:
            raise node.at(token).error("an id is a whole number from 0 up.")
    check_size(node.path, max(ids.values()) + 1)
    tokens, empty = [GAP] * (max(ids.values()) + 1), ids.get("")
    for token, token_id in cancellable(ids.items()):
        if token and (tokens[token_id] or token_id == empty):
            raise node.at(token).error(f"{quoted(tokens[token_id])} has the id {token_id} too.")
        if token:
            tokens[token_id] = token
    return Vocabulary(tokens, inert=[k for k in unfindable(tokens) if k != empty])


def unfindable(tokens: Sequence[str]) -> list[int]:
    """The gaps, and all but the last of equal tokens."""
    last = {token: token_id for token_id, token in enumerate(tokens)}
    if len(last) == len(tokens) and GAP not in last:
        return []
    return [k for k, token in enumerate(tokens) if token == GAP or last[token] != k]


def with_extra(vocabulary: Vocabulary, extra: Mapping[str, int | None]) -> Vocabulary:
    """Added tokens that the model lacks take their ids, or else the next. It never finds them."""
    new = {token: token_id for token, token_id in extra.items() if token not in vocabulary.ids}
    if not new:
        return vocabulary
    tokens = list(vocabulary.tokens)
    for token, token_id in new.items():
        if token_id is None:
            continue
        if token_id >= MAX_VOCABULARY:
            raise WorkbenchError(
                f"{quoted(token)} has the id {token_id:,}. The limit is {MAX_VOCABULARY:,} entries."
            )
        tokens += [GAP] * (token_id + 1 - len(tokens))
        if tokens[token_id] or not is_free(vocabulary, token_id):
            owner = quoted(tokens[token_id])
            raise WorkbenchError(f"{quoted(token)} cannot have the id {token_id}: {owner} has it.")
        tokens[token_id] = token
    tokens += [token for token, token_id in new.items() if token_id is None]
    inert = [*vocabulary.inert, *range(len(vocabulary), len(tokens))]
    return replace(vocabulary, tokens=tokens, inert=inert)


def is_free(vocabulary: Vocabulary, token_id: int) -> bool:
    return token_id >= len(vocabulary) or token_id in vocabulary.gap_ids


def chosen_specials(chosen: Iterable[str], vocabulary: Vocabulary) -> dict[str, int | None]:
    """A user's special tokens, each typed as TOKEN or TOKEN=ID."""
    found = dict[str, int | None]()
    for typed in chosen:
        numbered = None if typed in vocabulary.ids else _NUMBERED.fullmatch(typed)
        token, token_id = (numbered[1], int(numbered[2])) if numbered else (typed, None)
        if token_id is not None and vocabulary.ids.get(token, token_id) != token_id:
            raise WorkbenchError(
                f"{quoted(token)} cannot have the id {token_id}: it has {vocabulary.ids[token]}."
            )
        found[token] = token_id
    return found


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
        "embeddings. Close the gaps before adding tokens there, or they may take ids in use."
    )
    return (note,) if vocabulary.gaps else ()


def listed_ids(vocabulary: Vocabulary) -> Mapping[str, int]:
    gaps = vocabulary.gap_ids
    return {token: k for k, token in enumerate(vocabulary.tokens) if k not in gaps}
