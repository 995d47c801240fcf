"""The classes of entries that a health check finds, and those that spelling or counts decide."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ints, Records, sum_by
from workbench.core.progress import Progress
from workbench.core.unicode.properties import class_table, members
from workbench.core.unicode.scripts import JOINED, characters_of
from workbench.core.unicode.words import WORD_PARTS
from workbench.tokenizer.spelling import SPACE_MARK


class EntryClass(NamedTuple):
    title: str
    meaning: str


CLASSES = {
    "partial": EntryClass(
        "Part of a character",
        "Its bytes begin or end in the middle of a character, so it cannot be read on its own.",
    ),
    "unreachable": EntryClass(
        "Never produced",
        "No text produces it: the normalizer, the split or another entry always gets there first.",
    ),
    "scaffold": EntryClass(
        "Only a step to longer entries",
        "A merge made it on the way to longer ones. It is hardly used on its own.",
    ),
    "unused": EntryClass(
        "Unused", "The corpus never needs it, although a larger or a different one might."
    ),
    "mixed-script": EntryClass(
        "Mixed scripts",
        "It has letters of two scripts. Han with kana or Hangul is usual, and does not count.",
    ),
    "glued": EntryClass(
        "Joined to punctuation or digits",
        "A letter touches punctuation or a digit, so one word is learned in several forms.",
    ),
    "mark-first": EntryClass(
        "Starts with a combining mark",
        "It parts an accent or a vowel sign from its letter, as many Indic suffixes rightly do.",
    ),
    "duplicate": EntryClass(
        "Duplicate", "Another entry differs from it only in case or in Unicode form (NFKC)."
    ),
    "under-trained": EntryClass(
        "Perhaps under-trained",
        "Its embedding is among the 2% that look least trained. Only a test can confirm that.",
    ),
}
# The combinations that Unicode's standard on confusable text (UTS 39) counts as one script.
_WRITTEN_TOGETHER = ({"Han", "Hiragana", "Katakana"}, {"Han", "Hangul"}, {"Han", "Bopomofo"})
_OTHER, _LETTER, _GLUE, _RIDER = range(4)
_HARDLY, _HARDLY_AMONG = 5, 1_000_000  # uses, among so many tokens
_OUTNUMBERED = 9
_BATCH = 1 << 14


def is_mixed(script_label: str) -> bool:
    scripts = set(script_label.split(JOINED))
    return len(scripts) > 1 and not any(scripts <= usual for usual in _WRITTEN_TOGETHER)


def glued(bodies: Sequence[str]) -> Flags:
    """What belongs to a word, as marks, apostrophes and tone numbers do, rides on its letter."""
    kinds = [(r"\p{L}", _LETTER), (r"\p{Nd}_", _GLUE), (WORD_PARTS, _RIDER), (r"\p{P}", _GLUE)]
    codes, owners = characters_of(bodies)
    classes = class_table(kinds, _OTHER)[codes]
    classes, owners = classes[classes != _RIDER], owners[classes != _RIDER]
    touching = (classes[:-1] + classes[1:] == _LETTER + _GLUE) & (owners[:-1] == owners[1:])
    return np.bincount(owners[1:][touching], minlength=len(bodies)) > 0


def mark_first(bodies: Sequence[str]) -> Flags:
    firsts = [ord(body.lstrip(" " + SPACE_MARK)[:1] or " ") for body in bodies]
    return members(r"\p{M}")[firsts]


def duplicates(spellings: Sequence[str], ids: Ints, progress: Progress) -> Ints:
    """For each entry, the first of `ids` that is the same but for case and Unicode form."""
    first, found = dict[str, int](), np.arange(len(spellings))
    for start in range(0, len(ids), _BATCH):
        progress.update("Looking for duplicates", start / len(ids))
        batch = ids[start : start + _BATCH].tolist()
        found[batch] = [first.setdefault(_folded(spellings[k]), k) for k in batch]
    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def uses_as_part(steps: Records, ranks: Ints, uses: Ints, longest: int) -> Ints:
    """How often each entry lies inside a used one, by the merges that first made them."""
    inside, ids = np.zeros(len(uses), np.int64), np.flatnonzero((uses > 0) & (ranks > 0))
    flow = uses[ids]
    for _ in range(longest):  # no tree is deeper
        merges = steps[ranks[ids] - 1]
        parts = sum_by(np.append(merges["left"], merges["right"]), np.tile(flow, 2), len(uses))
        inside += parts
        ids = np.flatnonzero((parts > 0) & (ranks > 0))
        flow = parts[ids]
        if not len(ids):
            break
    return inside


def scaffold(uses: Ints, as_part: Ints, least: int) -> Flags:
    """`least` is how many uses as a part it takes to rule out chance."""
    hardly = _HARDLY * max(1, int(uses.sum()) / _HARDLY_AMONG)
    return (uses < hardly) & (as_part > _OUTNUMBERED * uses) & (as_part >= least)
