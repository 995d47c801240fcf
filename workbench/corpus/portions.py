"""What each file gives to a corpus: all of its text, or some of its tiers."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedReader

from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.wording import counted
from workbench.corpus.decoding import TextStream
from workbench.corpus.file_languages import (
    language_of_file,
    language_of_heading,
    languages_of_files,
)
from workbench.corpus.languages import language_tag
from workbench.corpus.readers import READERS
from workbench.corpus.readers.base import Analysed, Tier, Tiers, as_lines
from workbench.corpus.readers.detection import Reading
from workbench.corpus.readers.tiers import choose_tiers, is_tier_called, tier_names
from workbench.corpus.sources import Source

TIER_NOTE = ": read the tier "
_MAX_HELD_CHARACTERS = 1 << 30


@dataclass(frozen=True)
class Portion:
    source: Source
    language: str | None = None
    format: str = ""  # none until the file has been looked into
    notes: Sequence[str] = ()
    # The rest is for text that has been read already.
    texts: Callable[[], Iterator[Texts]] | None = None
    encoding: str = ""
    detected: bool = False
    side: str = ""  # the tier's name, if the file's other portions are its translations
    analyses: Sequence[Analysed] = ()


def open_stream(
    file: BufferedReader, source: Source, reading: Reading, tick: Callable[[], object]
) -> TextStream:
    replaces = reading.replace_bad_bytes
    return TextStream(file, source.name, reading.encoding, detect=True, replace=replaces, tick=tick)


def named_languages(sources: Sequence[Source]) -> list[str | None]:
    """By the name of each file, or else of its folder."""
    own = languages_of_files([source.file_name for source in sources])
    folders = {name: language_of_file(name) for name in {source.folder for source in sources}}
    return [tag or folders[source.folder] for source, tag in zip(sources, own, strict=True)]


class Surveyor:
    """Recognises each file, and reads those with tiers."""

    def __init__(self, reading: Reading, tick: Callable[[], object]) -> None:
        self.tiers: list[Tier] = []  # of the last file that has any
        self.chosen: list[Tier] = []
        self.format = self.encoding = ""  # of the last file
        self._reading, self._tick, self._held = reading, tick, 0
        self._language = language_tag(reading.language) if reading.language else None
        self._unmet = list(reading.tiers)

    def survey(self, sources: Sequence[Source]) -> list[Portion]:
        named = zip(sources, named_languages(sources), strict=True)
        portions = [each for source, tag in named for each in self.portions_of(source, tag)]
        if self._unmet:
            raise WorkbenchError(
                f"There is no tier “{self._unmet[0]}”. Choose (--tier) from: "
                f"{tier_names(self.tiers)}."
            )
        return portions

    def portions_of(self, source: Source, named: str | None) -> list[Portion]:
        reading = self._reading
        language = self._language or language_of_heading(reading.field or "") or named
        is_pipe = source.path and not os.path.isfile(source.path)  # noqa: PTH113
        if is_pipe and not reading.tiers and not READERS[reading.format or "text"].tiers:
            return [Portion(source, language)]  # it can be read only once
        with source.open() as file:
            stream = open_stream(file, source, reading, self._tick)
            self.format = reading.format_of(source, stream)
            whole = Portion(source, language, self.format, stream.notes)
            if not (parse := READERS[self.format].tiers):
                return [whole]
            tiers = parse(stream)
        self.tiers, self.encoding = tiers.all, stream.encoding
        self.chosen = choose_tiers(tiers, reading.tiers, source.name)
        self._unmet = [name for name in self._unmet if not is_tier_called(name, tiers.all)]
        self._hold(source)
        whole = replace(whole, encoding=stream.encoding, detected=stream.detected)
        if not reading.tiers and len(self.chosen) < len(tiers.all):
            chosen = set(map(id, self.chosen))
            others = tier_names([tier for tier in tiers.all if id(tier) not in chosen])
            stream.notes.append(
                f"{source.name}{TIER_NOTE}{tier_names(self.chosen)}, not {others} (--tier)."
            )
        if tiers.in_step and len(self.chosen) > 1:
            return self._sides(whole, stream.notes)
        return self._by_language(whole, tiers)

    def _hold(self, source: Source) -> None:
        self._held += sum(len(line) for tier in self.chosen for line in tier.lines.values())
        if self._held > _MAX_HELD_CHARACTERS:
            raise WorkbenchError(
                f"With {source.name}, the tiers pass {_MAX_HELD_CHARACTERS:,} characters. Add "
                "fewer files at once."
            )

    def _sides(self, whole: Portion, notes: list[str]) -> list[Portion]:
        name, units = whole.source.name, [set(tier.lines) for tier in self.chosen]
        if self._language:
            raise WorkbenchError(
                f"{name} holds several languages, so it cannot be given one. Choose one of its "
                f"tiers (--tier): {tier_names(self.chosen)}."
            )
        if not (shared := sorted(set.intersection(*units))):
            raise WorkbenchError(
                f"{name} has no sentence in all of its languages. Choose some (--tier) from: "
                f"{tier_names(self.chosen)}."
            )
        if lacking := len(set.union(*units)) - len(shared):
            notes.append(
                f"{name}: left out {counted(lacking, 'sentence')} without a translation. One "
                "language alone is read whole (--tier)."
            )
        return [
            replace(
                whole,
                language=tier.language,
                side=tier.name,
                texts=partial(as_lines, [tier.lines[number] for number in shared]),
                notes=notes if tier is self.chosen[0] else (),
            )
            for tier in self.chosen
        ]

    def _by_language(self, whole: Portion, tiers: Tiers) -> list[Portion]:
        """The speakers of one recording make one text."""
        groups: dict[str | None, list[Tier]] = {}
        stated = {tier.language for tier in self.chosen} - {None}
        usual = stated.pop() if len(stated) == 1 else None
        for tier in self.chosen:
            # A file's name tells the language of its text, not that of a translation.
            is_text = not tiers.in_step and (tier in tiers.usual or not tiers.usual)
            language = (
                self._language or tier.language or usual or (whole.language if is_text else None)
            )
            groups.setdefault(language, []).append(tier)
        return [
            replace(
                whole,
                language=language,
                texts=partial(as_lines, [line for tier in own for line in tier.lines.values()]),
                analyses=[word for tier in own for word in tier.analyses],
                notes=() if at else whole.notes,
            )
            for at, (language, own) in enumerate(groups.items())
        ]
