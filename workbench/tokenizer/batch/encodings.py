"""Many lines' ids, tokens and offsets as JSON Lines. The reference is `Tokenizer.encode`."""

import json
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.packed.rows import Rows, run_together
from workbench.core.packed.string_kernels import code_points, pack
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.places import PlacedLines
from workbench.tokenizer.batch.samples import line_placer
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.tokenizer import Tokenizer, outer_spaces

_COMMA = ", "
_HALVES = ("[{}" + _COMMA, "{}]" + _COMMA)  # of a pair of offsets
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class EncodingWriter:
    """Any thread may call it."""

    def __init__(
        self, tokenizer: Tokenizer, template: bool, sampler: Sampler | None = None
    ) -> None:
        self._tokenizer, tokens = tokenizer, tokenizer.vocabulary.tokens
        self._place = line_placer(
            replace(tokenizer, pipeline=tokenizer.pipeline.for_offsets), sampler
        )
        self._start, self._end = tokenizer.template_ids if template else ([], [])
        self._ids = Strings.of(f"{token_id}{_COMMA}" for token_id in range(len(tokens)))
        self._tokens = Strings.of(_as_json(token) + _COMMA for token in tokens)
        self._spaces = np.array([outer_spaces(t) for t in tokens if tokenizer.pipeline.trims])
        self._added = np.zeros(len(tokens), np.bool_)
        self._added[[tokenizer.vocabulary.ids[text] for text in tokenizer.added]] = True

    def __call__(self, lines: Strings, first: int = 0) -> bytes:
        placed = self._with_template(self._as_offsets(lines, self._place(lines, first)))
        ids, bounds = placed.ids.values, placed.ids.bounds
        pairs = np.stack([2 * placed.starts, 2 * placed.ends + 1], axis=1).ravel()
        present = np.bincount(pairs) > 0
        halves = Strings.of(_HALVES[k % 2].format(k // 2) for k in np.flatnonzero(present).tolist())
        halves = halves.take((np.cumsum(present) - 1)[pairs])
        lists = [
            _listed('{"ids": [', self._ids.take(ids), bounds),
            _listed('], "tokens": [', self._tokens.take(ids), bounds),
            pack(_listed('], "offsets": [', halves, 2 * bounds), "]}\n", after=True),
        ]
        by_line = np.arange(len(lists) * len(lines)).reshape(len(lists), -1).T.ravel()
        return pack(Strings.join(lists).take(by_line)).data.tobytes()

    def _as_offsets(self, lines: Strings, placed: PlacedLines) -> PlacedLines:
        ids, starts, trims = placed.ids, placed.starts, self._tokenizer.pipeline.trims
        # Hugging Face gives an inserted mark the offsets of the character after it.
        sizes = np.repeat(np.diff(code_points(lines)[1]), ids.lengths)
        ends = np.where(starts < placed.ends, placed.ends, np.minimum(starts + 1, sizes))
        if not trims:
            return PlacedLines(ids, starts, ends)
        spaces, added = self._spaces[ids.values], np.flatnonzero(self._added[ids.values])
        text_of = lru_cache(1)(lines.__getitem__)
        for at, row in zip(added, ids.bounds.searchsorted(added, "right") - 1, strict=True):
            spaces[at] = outer_spaces(text_of(row)[starts[at] : ends[at]])
        leading, trailing = spaces.T
        spared = (trims == "later") & (starts == 0) & (leading == 1)
        starts = np.where(spared, starts, np.minimum(starts + leading, ends))
        return PlacedLines(ids, starts, np.maximum(ends - trailing, starts))

    def _with_template(self, placed: PlacedLines) -> PlacedLines:
        ids, bounds, template = placed.ids.values, placed.ids.bounds, self._start + self._end
        if not template:
            return placed
        edges = [bounds[:-1]] * len(self._start) + [bounds[1:]] * len(self._end)
        places = np.stack(edges, axis=1).ravel()
        ids = np.insert(ids, places, np.tile(template, len(placed.ids)))
        starts, ends = np.insert(placed.starts, places, 0), np.insert(placed.ends, places, 0)
        return PlacedLines(Rows(ids, bounds + len(template) * np.arange(len(bounds))), starts, ends)


def _listed(opening: str, items: Strings, bounds: Ints) -> Strings:
    """The items between each two bounds, less the comma after the last."""
    lists = run_together(items, bounds)
    ends = np.maximum(lists.ends - len(_COMMA), lists.starts)
    return pack(Strings(lists.data, lists.starts, ends), opening)
