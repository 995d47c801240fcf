"""Measuring one tokenizer on one corpus."""

from dataclasses import replace
from functools import cache

import numpy as np

from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.counting.entry_texts import EntryTexts
from workbench.analysis.audit.counting.layout import lay_out
from workbench.analysis.audit.counting.lines import measure_lines
from workbench.analysis.audit.counting.tally import Sums, Tallier, Tally, merged
from workbench.analysis.audit.counting.units import Units
from workbench.analysis.audit.intervals import resample
from workbench.analysis.audit.measurement import KEPT, CostlyWord, Measurement
from workbench.core.arrays import Ints
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.tokenizer.batch.encode import EncodedTexts
from workbench.tokenizer.batch.normalize import character_images
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.batch.symbols import byte_ids
from workbench.tokenizer.tokenizer import Tokenizer

_BATCH_BYTES = 1 << 17
_BY_WORD = (*CAUSES, "grapheme", "torn", "swallowed", "lacking", "deleted", "blanked")


class Auditor:
    """One tokenizer, ready to be measured on any number of corpora."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        vocabulary = tokenizer.vocabulary
        self._pre_tokenizers = repr(tokenizer.pipeline.pre_tokenizers)
        tokenizer = replace(tokenizer, pipeline=tokenizer.line_pipeline)
        self.tokenizer, self._placer = tokenizer, Placer(tokenizer)
        self._entries, self._surface = EntryTexts(tokenizer), cache(tokenizer.surface)
        self._size = len(vocabulary) - vocabulary.gaps
        self._added = np.zeros(len(vocabulary), np.bool_)
        self._added[[vocabulary.ids[t] for t in tokenizer.added if t != vocabulary.unknown]] = True

    def encode(self, texts: Texts, progress: Progress) -> EncodedTexts:
        return self._placer.encoder.encode(texts, progress)

    def measure(self, units: Units, held_only: bool, progress: Progress) -> Measurement:
        tokenizer, counts = self.tokenizer, units.counts(held_only)
        vocabulary, entries = tokenizer.vocabulary, self._entries
        size, (tally, ids) = len(vocabulary), self._tally(units, counts, progress)
        if not counts.all():  # the lines that are not measured still train the bigram model
            ids = self.encode(units.texts, progress).ids()
        uses = ids.totals(counts, size)
        lines = measure_lines(entries, units, ids, held_only, progress)
        word_counts = units.words.counts(counts)
        counted_lines = units.held_lines if held_only else slice(None)
        continued, times = merged(tally.words["continued"])
        characters = {
            topic: {chr(code): n for code, n in _ranked(merged(parts), None)}
            for topic, parts in tally.things.items()
            if topic != "missing"
        }
        present = list(characters.get("characters", ()))
        images = zip(
            present, character_images(tokenizer.pipeline.normalizers, present), strict=True
        )
        unknown = [] if vocabulary.unknown is None else [vocabulary.unknown_id]
        return Measurement(
            size=self._size,
            pre_tokenizers=self._pre_tokenizers,
            uses=uses[uses > 0],
            lines=int(units.held_lines.sum()) if held_only else len(units.held_lines),
            words=int(word_counts.sum()),
            word_types=int(np.count_nonzero(word_counts)),
            bytes=int(units.texts.strings.lengths @ counts),
            unknown=int(uses[unknown].sum()),
            held_unknown=int(ids.totals(units.held_counts, size)[unknown].sum()),
            fallback=int(uses[[k for k in byte_ids(vocabulary) if k >= 0]].sum()),
            continued_types=int(np.count_nonzero(2 * times >= word_counts[continued])),
            changed_lines=lines.changed,
            bits_per_character=lines.bits and lines.bits / units.held_characters,
            totals=tally.totals,
            characters=characters,
            costly_words={
                topic: _costly(tally.words[topic], units.words.types, word_counts)
                for topic in _BY_WORD
            },
            missing_pairs=[
                (self._surface(pair >> 32), self._surface(pair & 0xFFFFFFFF), n)
                for pair, n in _ranked(merged(tally.things["missing"]), KEPT)
            ],
            commonest=[(self._surface(k), n) for k, n in _ranked((np.arange(size), uses), KEPT)],
            changed_examples=lines.examples,
            rewrites={old: new for old, new in images if old != new and not old.isspace()},
            resampled_tokens=resample(lines.tokens[counted_lines]),
            resampled_words=resample(units.words_by_line[counted_lines]),
        )

    def _tally(self, units: Units, counts: Ints, progress: Progress) -> tuple[Tally, Rows]:
        """With the ids of the units that count."""
        wanted, types = np.flatnonzero(counts), units.words.of_unit

        def work(part: slice) -> tuple[int, Tally, Rows]:
            rows = wanted[part]
            layout = lay_out(self._placer, units.texts.take(rows))
            tallier = Tallier(layout, counts[rows], types.take(rows).values)
            return part.stop, tallier.run(self.tokenizer, self._added), layout.of_unit

        whole, parts = Tally(), list[Rows]()
        batches = units.texts.strings.take(wanted).batches(_BATCH_BYTES)
        for done, tally, ids in ordered_map(work, batches):
            whole.add(tally)
            parts.append(ids)
            progress.update("Explaining the cuts", done / len(wanted))
        return whole, Rows.join([ids.values for ids in parts], [ids.lengths for ids in parts])


def _ranked(found: Sums, limit: int | None) -> list[tuple[int, int]]:
    keys, totals = (array[found[1] > 0] for array in found)
    order = np.argsort(-totals, kind="stable")[:limit]
    return list(zip(keys[order].tolist(), totals[order].tolist(), strict=True))


def _costly(parts: list[Sums], types: Strings, counts: Ints) -> list[CostlyWord]:
    words, costs = np.array(_ranked(merged(parts), KEPT), np.int64).reshape(-1, 2).T
    return list(map(CostlyWord, types.take(words), costs.tolist(), counts[words].tolist()))
