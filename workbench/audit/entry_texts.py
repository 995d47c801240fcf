"""The bytes of the entries that a text uses, and decoding many lines with them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.base.arrays import Flags, Ids, Ints, byte_array
from workbench.text.display import Surface
from workbench.text.string_kernels import pack, replace_rows
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import Rows
from workbench.tokenizer.decoder import CLEAN_UP
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_AS_IT_IS, _STRIPPED, _SPACED = range(3)


@dataclass(frozen=True, eq=False)
class EntryTexts:
    tokenizer: Tokenizer
    used: Ints
    surfaces: list[Surface]

    @classmethod
    def of(cls, tokenizer: Tokenizer, ids: Ids, known: dict[int, Surface]) -> "EntryTexts":
        """`known` keeps the surfaces for the next text."""
        used = np.flatnonzero(np.bincount(ids))
        known.update((k, tokenizer.surface(k)) for k in used.tolist() if k not in known)
        return cls(tokenizer, used, [known[k] for k in used.tolist()])

    @cached_property
    def rows(self) -> Ints:
        """By id."""
        rows = np.zeros(len(self.tokenizer.vocabulary), np.int64)
        rows[self.used] = np.arange(len(self.used))
        return rows

    def strings(self, marks_as_spaces: bool) -> Strings:
        texts, mark = [surface.data for surface in self.surfaces], SPACE_MARK.encode()
        return Strings.of_bytes(
            [t.replace(mark, b" ") for t in texts] if marks_as_spaces else texts
        )

    def decode(self, ids: Rows) -> Rows:
        """The twin of `DecodeStream`: an entry decodes in one of three ways, by what it follows."""
        decoder, entries = self.tokenizer.decoder, self.rows[ids.values]
        protected, ends_word, begins_word = self._flags
        first, previous = np.zeros(len(entries), np.bool_), np.roll(entries, 1)
        first[ids.bounds[:-1][ids.lengths > 0]] = True
        stripped = decoder.strip_space & (first | decoder.strip_later & protected[previous])
        spaced = decoder.join_words & ~first & (ends_word[previous] | begins_word[entries])
        forms = np.where(spaced, _SPACED, np.where(stripped, _STRIPPED, _AS_IT_IS))
        text = joined(self._forms.take(forms * len(self.used) + entries), ids.bounds)
        if not decoder.escaped_marks:
            return text
        data = text.values.tobytes().replace(ESCAPED_MARK.encode(), SPACE_MARK.encode())
        return Rows(byte_array(data), text.bounds)

    @cached_property
    def _forms(self) -> Strings:
        plain = self.strings(self.tokenizer.decoder.marked_spaces)
        leading = (np.append(plain.data, 0)[plain.starts] == ord(" ")) & (plain.lengths > 0)
        forms = Strings.join(
            [plain, replace(plain, starts=plain.starts + leading), pack(plain, " ")]
        )
        for old, new in CLEAN_UP if self.tokenizer.decoder.cleans_up else ():
            rows = np.flatnonzero(pack(forms).containing(old.encode()))
            cleaned = [forms.raw(row).replace(old.encode(), new.encode()) for row in rows.tolist()]
            forms = replace_rows(forms, rows, Strings.of_bytes(cleaned))
        return forms

    @cached_property
    def _flags(self) -> tuple[Flags, Flags, Flags]:
        tokenizer, surfaces = self.tokenizer, self.surfaces
        strings = [text for text, token in tokenizer.added.items() if not token.special]
        protected = np.isin(self.used, [tokenizer.vocabulary.ids[text] for text in strings])
        marked = bool(tokenizer.vocabulary.continuation)
        return (
            protected,
            protected | np.array([bool(surface.after) for surface in surfaces], np.bool_),
            marked & np.array([not surface.before for surface in surfaces], np.bool_),
        )


def joined(parts: Strings, bounds: Ints) -> Rows:
    """The bytes of the parts between each two bounds."""
    packed = pack(parts)
    return Rows(packed.data, np.append(0, packed.ends)[bounds])
