"""SubRip and WebVTT subtitles, a line for each cue."""

import html
import re
from collections.abc import Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import CorpusReader, Opening, as_lines
from workbench.corpus.readers.paragraphs import Paragraphs

_TIMES = re.compile(r"\s*-?\d+:\d[\d:.,]*\s*--?>\s*\d+:\d")
_MARKUP = re.compile(
    r"(?i)<rt>[^<]*</rt>|</?(?:[biusvc]|font|ruby|lang|span)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}"
)
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7});")


def _cues(stream: TextStream) -> Iterator[str]:
    out, timed, in_cue, web = Paragraphs(stream.name), False, False, False
    held = ""  # in SubRip, a number is text unless times follow it
    for line in map(str.strip, stream.lines()):
        web = web or (not timed and line.startswith("WEBVTT"))
        if _TIMES.match(line):
            out.write(held if web else "")
            out.end()
            timed, in_cue, held = True, True, ""
        elif not line:
            in_cue = in_cue and not web  # there, comments and the names of cues follow
        elif in_cue:
            text = _ENTITY.sub(lambda found: html.unescape(found[0]), _MARKUP.sub("", line)) + "\n"
            out.write(held)
            held = text if line.lstrip("\ufeff").isdecimal() else ""
            out.write("" if held else text)
        yield from out.drain()
    if not timed:
        raise WorkbenchError(f"{stream.name} has no times, so it is not subtitles (--format text).")
    out.write(held)
    out.end()
    yield from out.drain()


def _sniff(opening: Opening) -> bool:
    return opening.text.startswith("WEBVTT") or any(map(_TIMES.match, opening.lines[:2]))


READER = CorpusReader(
    "Subtitles", (".srt", ".vtt"), lambda stream, _: as_lines(_cues(stream)), _sniff
)
