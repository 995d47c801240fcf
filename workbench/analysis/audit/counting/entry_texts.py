"""The bytes of a tokenizer's entries, and decoding many lines with them."""

from dataclasses import replace

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ids, Ints, byte_array
from workbench.core.kernel import copy_bytes, kernel
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import pack, replace_rows
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.surfaces import marks_as_spaces, surfaces
from workbench.tokenizer.decoder import CLEAN_UP
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_AS_IT_IS, _STRIPPED, _SPACED = range(3)
_FORMS = 3


class EntryTexts:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, decoder, vocabulary = tokenizer, tokenizer.decoder, tokenizer.vocabulary
        marked, before, after = surfaces(tokenizer)
        plain = marks_as_spaces(marked) if decoder.marked_spaces else marked
        # An entry's forms lie side by side, so that those in use take few cache lines.
        by_entry = np.arange(_FORMS * len(vocabulary)).reshape(_FORMS, -1).T.ravel()
        forms = pack(_forms(plain, decoder.cleans_up).take(by_entry))
        self._forms = forms.data, np.append(0, forms.ends)
        protected = [vocabulary.ids[t.text] for t in tokenizer.added.values() if not t.special]
        self._protected = np.zeros(len(vocabulary), np.bool_)
        self._protected[protected] = True
        self._ends_word = self._protected | after
        self._begins_word = ~before & bool(vocabulary.continuation)

    def decode(self, ids: Rows, expected_bytes: int) -> Strings:
        """The texts need not be valid UTF-8."""
        decoder = self.tokenizer.decoder
        bounds, room = np.zeros(len(ids) + 1, np.int64), 2 * expected_bytes
        while True:
            data = np.empty(room, np.uint8)
            _decode(
                ids.values,
                ids.bounds,
                self._forms,
                (decoder.strip_space, decoder.strip_later, decoder.join_words),
                (self._protected, self._ends_word, self._begins_word),
                data,
                bounds,
            )
            if bounds[-1] <= room:
                break
            room = bounds[-1]
        data = data[: bounds[-1]]
        if decoder.escaped_marks:
            data = byte_array(data.tobytes().replace(ESCAPED_MARK.encode(), SPACE_MARK.encode()))
        return Strings.between(data, bounds)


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


@kernel
def _decode(
    ids: Ids,
    id_bounds: Ints,
    forms: tuple[Bytes, Ints],
    rules: tuple[bool, bool, bool],
    entries: tuple[Flags, Flags, Flags],
    out: Bytes,
    bounds: Ints,
) -> None:
    """As in `DecodeStream`, an entry decodes in one of three ways, by what it follows.

    What does not fit is only counted.
    """
    data, form_bounds = forms
    strip_space, strip_later, join_words = rules
    protected, ends_word, begins_word = entries
    size = 0
    for row in range(len(id_bounds) - 1):
        for at in range(id_bounds[row], id_bounds[row + 1]):
            first, form = at == id_bounds[row], _AS_IT_IS
            if join_words and not first and (ends_word[ids[at - 1]] or begins_word[ids[at]]):
                form = _SPACED
            elif strip_space and (first or (strip_later and protected[ids[at - 1]])):
                form = _STRIPPED
            form += _FORMS * ids[at]
            start, end = form_bounds[form], form_bounds[form + 1]
            if size + end - start <= len(out):
                copy_bytes(data, start, end, out, size)
            size += end - start
        bounds[row + 1] = size
