"""Faults in a corpus that would make a tokenizer learn one word in several spellings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import regex

from workbench.core.arrays import Ints
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.unicode.display import CONTROLS, name_of, with_controls_named
from workbench.core.unicode.properties import graphemes
from workbench.core.unicode.scripts import SPACELESS
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.corpus.mojibake import find_garbled

Lines = Callable[[], Iterator[Strings]]
_CONTEXT = 24
_ARABIC_SCRIPT = re.compile("[ء-ي]")
# Yeh before a hamza is how ئ decomposes, in Persian too.
ARABIC_LETTERS = re.compile("[\u064a\u0643](?![\u064b-\u0652]*\u0654)")
PERSIAN_LETTERS = re.compile("[پچژگ\u06a9\u06cc]")
# Pashto, Uyghur, Sindhi and Jawi have ي.
_OTHER_LANGUAGES = re.compile("[ټډړږښڼېۍۆۇۈۋڭٻڀٺٽڄڃڏڪڠڽݢڬ]")
# Where no space does, the zero-width space parts words and the word joiner holds one together.
_WORD_CONTROLS = "\u200b\u2060"
_UNSPACED = (
    rf"[{SPACELESS}\p{{Line_Break=SA}}\p{{Javanese}}\p{{Balinese}}\p{{Buginese}}\p{{Batak}}"
    r"\p{Yi}\p{Mongolian}\p{Phags_Pa}]"
)
BETWEEN_WORDS = regex.compile(rf"[{_WORD_CONTROLS}](?:(?<={_UNSPACED}.)|(?={_UNSPACED}))")
OTHER_CONTROLS = re.compile(f"(?![{_WORD_CONTROLS}]){CONTROLS.pattern}")
_WORD = re.compile(r"\S{1,40}")


@dataclass(frozen=True)
class FaultExample:
    line: int | None  # a table of counts has none
    match: str
    shown: str  # with some context, and with what cannot be seen named
    remark: str


@dataclass(frozen=True)
class CorpusFault:
    kind: str
    title: str
    count: int
    unit: str  # `line`, or `word` in a table of counts
    advice: str
    examples: tuple[FaultExample, ...]


@dataclass
class _Tally:
    limit: int
    count: int = 0
    examples: list[FaultExample] = field(default_factory=list)

    def add(self) -> bool:
        """Whether an example is still wanted."""
        self.count += 1
        return len(self.examples) < self.limit

    def show(self, line: int | None, text: str, start: int, end: int, remark: str) -> None:
        first, last = max(0, start - _CONTEXT), min(end, start + 2 * _CONTEXT) + _CONTEXT
        shown = with_controls_named(text[first:last])
        shown = ("…" if first > 0 else "") + shown + ("…" if last < len(text) else "")
        self.examples.append(FaultExample(line, text[start:end][:200], shown, remark))


class _Checker:
    """Each test looks at a whole batch first, and at its lines only if that finds something."""

    def __init__(self, unit: str, limit: int) -> None:
        self._unit = unit
        self._forms, self._controls, self._garbled = _Tally(limit), _Tally(limit), _Tally(limit)
        self._arabic, self._arabic_in_persian = _Tally(limit), _Tally(limit)
        self._characters, self._other_controls = Counter[str](), _Tally(limit)
        self._parts_words, self._other_lines = False, 0
        self._composed, self._script_lines, self._persian_lines = False, 0, 0

    def add(self, lines: list[str], first: int) -> None:
        whole = "\n".join(lines)
        numbers = range(first, first + len(lines)) if self._unit == "line" else [None] * len(lines)
        tests = [self._control] if CONTROLS.search(whole) else []
        if not whole.isascii():
            self._composed = self._composed or not unicodedata.is_normalized("NFD", whole)
            if not unicodedata.is_normalized("NFC", whole):
                tests.append(self._form)
            if _ARABIC_SCRIPT.search(whole):
                tests.append(self.letters)
            if find_garbled(whole):
                tests.append(self._mojibake)
        for test in tests:
            for number, line in zip(numbers, lines, strict=True):
                test(number, line)

    def _form(self, number: int | None, line: str) -> None:
        if not unicodedata.is_normalized("NFC", line) and self._forms.add():
            words = (w for w in _WORD.finditer(line) if not unicodedata.is_normalized("NFC", w[0]))
            word = next(words, None)
            self._forms.show(number, line, *(word.span() if word else (0, 1)), _change(word))

    def letters(self, number: int | None, line: str) -> None:
        if not _ARABIC_SCRIPT.search(line):
            return
        other = bool(_OTHER_LANGUAGES.search(line))
        persian = bool(PERSIAN_LETTERS.search(line)) and not other
        self._other_lines += other
        self._script_lines += 1
        self._persian_lines += persian
        if found := ARABIC_LETTERS.search(line):
            remark = "Arabic yeh" if found[0] == "\u064a" else "Arabic kaf"
            for tally in [self._arabic, self._arabic_in_persian][: 1 + persian]:
                if tally.add():
                    tally.show(number, line, *_word_at(line, found.start()), remark)

    def _control(self, number: int | None, line: str) -> None:
        self._characters.update(CONTROLS.findall(line))
        self._parts_words = self._parts_words or bool(BETWEEN_WORDS.search(line))
        for tally, pattern in ((self._controls, CONTROLS), (self._other_controls, OTHER_CONTROLS)):
            if (found := pattern.search(line)) and tally.add():
                name = unicodedata.name(found[0], "control character").lower()
                tally.show(number, line, *found.span(), name)

    def _mojibake(self, number: int | None, line: str) -> None:
        if (found := find_garbled(line)) and self._garbled.add():
            self._garbled.show(number, line, *found)

    @property
    def mostly_persian(self) -> bool:
        return self._persian_lines > self._script_lines * (0.5 if self._unit == "line" else 0.15)

    def findings(self, repeats: _Tally) -> list[CorpusFault]:
        # Among lines that are mostly Arabic, only those that have Persian letters too are at fault.
        arabic = self._arabic if self.mostly_persian else self._arabic_in_persian
        if self._other_lines > self._persian_lines:  # the rest only happen to lack its letters
            arabic = _Tally(0)
        # A replacement would take them all, so if any parts words, none is a fault.
        needed = _WORD_CONTROLS if self._parts_words else ""
        stray = [(c, n) for c, n in self._characters.most_common() if c not in needed]
        commonest = (f"{name_of(c)} {n:,}" for c, n in stray[:4])
        kinds = {
            "normalization": (
                self._forms,
                "Mixed normalization forms" if self._composed else "Decomposed letters",
                "Letters that look the same can be spelled in two ways, and would get different "
                "tokens. Train with the normalizer NFC, as the default preset does.",
            ),
            "arabic-letters": (
                arabic,
                "Arabic letters in Persian text",
                "Arabic yeh and kaf stand in for the Persian letters, so a word can have two "
                "spellings. Train with the normalizer “Persian letters”.",
            ),
            "controls": (
                self._other_controls if needed else self._controls,
                "Stray control characters",
                f"They cannot be seen, but become tokens or part words: {', '.join(commonest)}. "
                "Remove them from the files, or with a replacement when you train.",
            ),
            "mojibake": (
                self._garbled,
                "Likely mojibake",
                "This text was read in the wrong encoding, here or before it was saved. Add it "
                "again in another encoding, or from a better copy.",
            ),
            "repeats": (
                repeats,
                "Repeated lines",
                "These repeat an earlier line, and training counts each again. Keep them in "
                "parallel text, which they hold in step.",
            ),
        }
        return [
            CorpusFault(kind, title, tally.count, self._unit, advice, tuple(tally.examples))
            for kind, (tally, title, advice) in kinds.items()
            if tally.count
        ]


@dataclass(frozen=True)
class CorpusCheck(Result):
    faults: list[CorpusFault]

    def sentences(self) -> Iterator[str]:
        for fault in self.faults:
            yield f"{fault.title}: {counted(fault.count, fault.unit)}"
            yield f"  {fault.advice}"
            for example in fault.examples:
                place = f"line {example.line:,}: " if example.line else ""
                yield f"  {place}{example.shown}  ({example.remark})"
        if not self.faults:
            yield "The corpus check found nothing."

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return list(map(asdict, self.faults))


def check_corpus(corpus: Corpus, limit: int, progress: Progress) -> CorpusCheck:
    """Each fault has up to `limit` examples."""
    if corpus.counts_table:
        words = corpus.chunks().strings
        faults = check_lines(
            lambda: map(words.take, words.batches(1 << 16)), len(words), "word", limit, progress
        )
    else:
        faults = check_lines(
            lambda: corpus.lines(blocks=2), corpus.sizes.lines, "line", limit, progress
        )
    return CorpusCheck(faults)


def check_lines(
    lines: Lines, total: int, unit: str, limit: int, progress: Progress
) -> list[CorpusFault]:
    checker, hashes, done = _Checker(unit, limit), [np.empty(0, np.int64)], 0
    for batch in lines():
        progress.update("Checking the corpus", done / max(total, 1))
        texts = list(batch)
        checker.add(texts, done + 1)
        if unit == "line":
            hashes.append(np.array([hash(text) if text.strip() else 0 for text in texts], np.int64))
        done += len(texts)
    return checker.findings(_repeats(np.concatenate(hashes), lines, limit, progress))


def letters_are_persian(lines: Iterable[str], are_words: bool) -> bool:
    """Whether the text in the Arabic script is mostly Persian."""
    checker = _Checker("word" if are_words else "line", 0)
    for line in lines:
        checker.letters(None, line)
    return checker.mostly_persian


def _repeats(hashes: Ints, lines: Lines, limit: int, progress: Progress) -> _Tally:
    """Blank lines, whose hash is 0, are not repeats. The commonest are the examples."""
    values, counts = np.unique(hashes[hashes != 0], return_counts=True)
    tally = _Tally(limit, int(counts.sum()) - len(counts))
    repeated = np.flatnonzero(counts > 1)
    places = np.flatnonzero(np.isin(hashes, values[repeated]))
    _, first = np.unique(hashes[places], return_index=True)
    order = np.lexsort((places[first], -counts[repeated]))[:limit]
    wanted, times = places[first][order].tolist(), counts[repeated][order].tolist()
    texts, done = dict[int, str](), 0
    for batch in lines() if wanted else ():
        progress.check()
        texts |= {at: batch[at - done] for at in wanted if done <= at < done + len(batch)}
        if (done := done + len(batch)) > max(wanted):
            break
    for at, count in zip(wanted, times, strict=True):
        tally.show(at + 1, texts[at], 0, len(texts[at]), counted(count, "time"))
    return tally


def _word_at(line: str, at: int) -> tuple[int, int]:
    words = _WORD.finditer(line, max(0, at - 39))
    return next(word.span() for word in words if word.end() > at)


def _change(word: re.Match[str] | None) -> str:
    """`0627 0653 for 0622`."""
    for letter in graphemes(word[0]) if word else ():
        if (composed := unicodedata.normalize("NFC", letter)) != letter:
            old, new = (" ".join(f"{ord(c):04X}" for c in text[:4]) for text in (letter, composed))
            return f"{old} for {new}"
    return "not NFC"
