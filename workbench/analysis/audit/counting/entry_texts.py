"""The bytes of a tokenizer's entries, and decoding many lines with them."""

from dataclasses import replace

import numpy as np

from workbench.core.arrays import Ints, byte_array
from workbench.core.packed.rows import Rows, run_together
from workbench.core.packed.string_kernels import pack, replace_rows
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.surfaces import marks_as_spaces, surfaces
from workbench.tokenizer.decoder import CLEAN_UP
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_AS_IT_IS, _STRIPPED, _SPACED = range(3)


class EntryTexts:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, decoder, vocabulary = tokenizer, tokenizer.decoder, tokenizer.vocabulary
        marked, before, after = surfaces(tokenizer)
        plain = marks_as_spaces(marked) if decoder.marked_spaces else marked
        self._forms = _forms(plain, decoder.cleans_up)
        protected = [vocabulary.ids[t.text] for t in tokenizer.added.values() if not t.special]
        self._protected = np.zeros(len(vocabulary), np.bool_)
        self._protected[protected] = True
        self._ends_word = self._protected | after
        self._begins_word = ~before & bool(vocabulary.continuation)

    def decode(self, ids: Rows) -> Rows:
        """As in `DecodeStream`, an entry decodes in one of three ways, by what it follows."""
        decoder, entries = self.tokenizer.decoder, ids.values
        first, previous = np.zeros(len(entries), np.bool_), np.roll(entries, 1)
        first[ids.bounds[:-1][ids.lengths > 0]] = True
        forms = np.full(len(entries), _AS_IT_IS)
        if decoder.strip_space:
            forms[first | decoder.strip_later & self._protected[previous]] = _STRIPPED
        if decoder.join_words:
            forms[~first & (self._ends_word[previous] | self._begins_word[entries])] = _SPACED
        text = joined(self._forms.take(forms * len(self._protected) + entries), ids.bounds)
        if not decoder.escaped_marks:
            return text
        data = text.values.tobytes().replace(ESCAPED_MARK.encode(), SPACE_MARK.encode())
        return Rows(byte_array(data), text.bounds)


def _forms(plain: Strings, cleans_up: bool) -> Strings:
    """Every entry in its first form, then in its second, then in its third."""
    stripped = replace(plain, starts=plain.starts + plain.beginning_with(b" "))
    forms = Strings.join([plain, stripped, pack(plain, " ")])
    if not cleans_up:
        return forms
    forms, rules = pack(forms), [(old.encode(), new.encode()) for old, new in CLEAN_UP]
    rows = np.flatnonzero(np.any([forms.containing(old) for old, _ in rules], axis=0))
    cleaned = list(map(forms.raw, rows.tolist()))
    for old, new in rules:
        cleaned = [form.replace(old, new) for form in cleaned]
    return replace_rows(forms, rows, Strings.of_bytes(cleaned))


def joined(parts: Strings, bounds: Ints) -> Rows:
    """The bytes of the parts between each two bounds."""
    text = run_together(parts, bounds)
    return Rows(text.data, np.append(0, text.ends))
