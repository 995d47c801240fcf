"""Measuring one tokenizer on one corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from workbench.analysis.audit.counting.entry_texts import EntryTexts
from workbench.analysis.audit.counting.layout import lay_out
from workbench.analysis.audit.counting.lines import measure_lines
from workbench.analysis.audit.counting.resampling import resample
from workbench.analysis.audit.counting.sums import rows_at, weighted_counts
from workbench.analysis.audit.counting.tally import BY_CHARACTER, BY_WORD, COSTLY, BatchTally, Tally
from workbench.analysis.audit.counting.units import Units, UnknownUnit
from workbench.analysis.audit.measurement import KEPT, CostlyWord, Measurement
from workbench.core.arrays import Ints, with_room
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.tokenizer.batch.encode import EncodedTexts
from workbench.tokenizer.batch.normalize import character_images
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.batch.symbols import byte_ids
from workbench.tokenizer.tokenizer import Tokenizer

_BATCH_BYTES = 1 << 17


class Auditor:
    """One tokenizer, ready to be measured on any number of corpora."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        vocabulary = tokenizer.vocabulary
        self._pre_tokenizers = repr(tokenizer.pipeline.pre_tokenizers)
        tokenizer = replace(tokenizer, pipeline=tokenizer.line_pipeline)
        self.tokenizer, self._placer = tokenizer, Placer(tokenizer)
        self._entries, self._surface = EntryTexts(tokenizer), cache(tokenizer.surface)
        self._size = len(vocabulary) - vocabulary.gaps
        self._fallback = [k for k in byte_ids(vocabulary).tolist() if k >= 0]
        self._added = np.zeros(len(vocabulary), np.bool_)
        self._added[[vocabulary.ids[t] for t in tokenizer.added if t != vocabulary.unknown]] = True

    def encode(self, texts: Texts, progress: Progress) -> EncodedTexts:
        return self._placer.encoder.encode(texts, progress)

    def measure(self, units: Units, held_only: bool, progress: Progress) -> Measurement:
        try:
            return self._measure(units, held_only, progress)
        except UnknownUnit:
            units = Units.counted(units.lines, units.chunker, progress)
        return self._measure(units, held_only, progress)

    def _measure(self, units: Units, held_only: bool, progress: Progress) -> Measurement:
        vocabulary, counts = self.tokenizer.vocabulary, units.counts(held_only)
        inside_words, ids = self._inside_words(units, counts, progress)
        if not counts.all():  # the lines that are not measured still train the bigram model
            ids = _joined(self._ids(units.texts, progress), units.texts)
        lines = measure_lines(self._entries, units, ids, held_only, progress)
        uses, held_uses = (
            weighted_counts(ids, weights, len(vocabulary))
            for weights in (counts, units.held_counts)
        )
        unknown = [] if vocabulary.unknown is None else [vocabulary.unknown_id]
        commonest = _ranked(uses, KEPT)
        return Measurement(
            size=self._size,
            pre_tokenizers=self._pre_tokenizers,
            uses=uses[uses > 0],
            lines=units.lines.held if held_only else units.lines.total,
            bytes=int(units.texts.strings.lengths @ counts),
            unknown=int(uses[unknown].sum()),
            held_unknown=int(held_uses[unknown].sum()),
            fallback=int(uses[self._fallback].sum()),
            changed_lines=lines.changed,
            bits_per_character=lines.bits and lines.bits / units.held_characters,
            commonest=list(
                zip(map(self._surface, commonest.tolist()), uses[commonest].tolist(), strict=True)
            ),
            changed_examples=lines.examples,
            resampled_tokens=resample(lines.tokens),
            resampled_words=resample(lines.words),
            **inside_words,
        )

    def _inside_words(
        self, units: Units, counts: Ints, progress: Progress
    ) -> tuple[dict[str, Any], Rows]:
        """The fields of a measurement that need no lines, and the ids of the units that count."""
        wanted, (types, types_of_unit) = np.flatnonzero(counts), units.words
        tally = Tally(len(types))

        def work(part: slice) -> tuple[slice, BatchTally, Rows]:
            layout = lay_out(self._placer, units.texts.take(wanted[part]))
            batch = BatchTally(layout, counts[wanted[part]], self.tokenizer, self._added)
            return part, batch, layout.of_unit

        def tallied() -> Iterator[Rows]:
            parts = units.texts.strings.take(wanted).batches(_BATCH_BYTES)
            for part, batch, ids in ordered_map(work, parts):
                tally.add(batch, rows_at(types_of_unit, wanted[part]).values)
                progress.update("Explaining the cuts", part.stop / len(wanted))
                yield ids

        ids = _joined(tallied(), units.texts)
        return self._fields(tally, types, units.words.counts(counts)), ids

    def _fields(self, tally: Tally, types: Strings, word_counts: Ints) -> dict[str, Any]:
        by_word = dict(zip(BY_WORD, tally.by_word, strict=True))
        characters = {
            topic: _by_character(tally.alphabet, sums)
            for topic, sums in zip(BY_CHARACTER, tally.by_character, strict=True)
        }
        present, continued = list(characters["characters"]), by_word["continued"]
        images = character_images(self.tokenizer.pipeline.normalizers, present)
        pairs = tally.missing.rows()
        pairs = pairs[_ranked(pairs[:, 1], KEPT, pairs[:, 0])]
        return {
            "words": int(word_counts.sum()),
            "word_types": int(np.count_nonzero(word_counts)),
            "continued_types": int(
                np.count_nonzero((continued > 0) & (2 * continued >= word_counts))
            ),
            "totals": tally.totals,
            "characters": characters,
            "costly_words": {
                topic: _costly(by_word[topic], types, word_counts) for topic in COSTLY
            },
            "missing_pairs": [
                (self._surface(pair >> 32), self._surface(pair & 0xFFFFFFFF), cuts)
                for pair, cuts in pairs.tolist()
            ],
            "rewrites": {
                old: new
                for old, new in zip(present, images, strict=True)
                if old != new and not old.isspace()
            },
        }

    def _ids(self, texts: Texts, progress: Progress) -> Iterator[Rows]:
        def work(part: slice) -> tuple[slice, Rows]:
            return part, self.encode(texts.take(part), Progress()).ids()

        for part, ids in ordered_map(work, texts.strings.batches(_BATCH_BYTES)):
            progress.update("Cutting words", part.stop / len(texts))
            yield ids


def _joined(parts: Iterable[Rows], texts: Texts) -> Rows:
    """The ids of some of the texts, without holding them twice."""
    # A token for each byte is nearly always enough, and what stays unused takes no memory.
    values = np.empty(len(texts.strings.data) + len(texts), np.int32)
    bounds, rows = np.zeros(len(texts) + 1, np.int64), 0
    for part in parts:
        start = bounds[rows]
        values = with_room(values, start + len(part.values))
        values[start : start + len(part.values)] = part.values
        bounds[rows : rows + len(part) + 1] = start + part.bounds
        rows += len(part)
    return Rows(values[: bounds[rows]], bounds[: rows + 1])


def _ranked(sums: Ints, limit: int, keys: Ints | None = None) -> Ints:
    """The places of the largest sums above zero. Equals go by their key, or else their place."""
    places = np.flatnonzero(sums > 0)
    if len(places) > limit:
        own = sums[places]
        places = places[own >= np.partition(own, -limit)[-limit]]
    if keys is not None:
        places = places[np.argsort(keys[places])]
    return places[np.argsort(-sums[places], kind="stable")[:limit]]


def _by_character(alphabet: Ints, sums: Ints) -> dict[str, int]:
    order = _ranked(sums, len(sums))
    return dict(zip(map(chr, alphabet[order].tolist()), sums[order].tolist(), strict=True))


def _costly(costs: Ints, types: Strings, counts: Ints) -> list[CostlyWord]:
    words = _ranked(costs, KEPT)
    columns = pack(types.take(words)).tolist(), costs[words].tolist(), counts[words].tolist()
    return msgspec.convert(list(zip(*columns, strict=True)), list[CostlyWord])  # faster than a loop
