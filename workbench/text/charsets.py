"""Telling a text's encoding from its bytes, and knowing when they are too few to tell."""

import codecs
import re
from typing import NamedTuple

import regex

from workbench.base.errors import WorkbenchError

TITLES = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32-le": "UTF-32",
    "utf-32-be": "UTF-32, big-endian",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp866": "Cyrillic (DOS)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic and Persian (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp949": "Korean (CP949)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
}
# What Windows writes under each of these names has more characters than the standard.
_AS_WRITTEN = {
    **dict.fromkeys(("ascii", "iso8859-1"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("shift_jis", "shift_jis_2004"), "cp932"),
    **dict.fromkeys(("big5", "big5hkscs"), "cp950"),
    "iso8859-9": "cp1254",
    "euc_kr": "cp949",
    "euc_jis_2004": "euc_jp",
}
_WINDOWS = re.compile(r"cp(125.|874|9..)|gb18030")
_LATIN = ("cp1250", "cp1252", "cp1254", "cp1257")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_ASCII = bytes(range(128))
_CONTROLS = bytes([*range(9), *range(14, 27)])
_DECLARATION = re.compile(
    rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)|\s*(?=<).*?<meta[^>]*charset=["']?([\w-]+)""",
    re.I | re.S,
)
_JUNK = regex.compile(r"[^\P{C}\p{Cf}\s]")
_BEYOND_ALPHABETS = re.compile("[\u2100-\uffff]")
_LATIN_IN_UTF8 = re.compile(rb"[\xc2\xc3][\xa0-\xbf]|\xe2\x80[\x80-\xbf]")
_NATURAL = regex.compile(
    r"[^\p{Latin}\0-\x7f]{2,}|[‘’“”„«»–—…•¿¡\xa0\xad،؛؟\u3000-\uffef]|[£€§°](?= ?\d)|(?<=\d ?)[€°]|"
    r"(?<![A-Za-z])[^\p{Latin}\P{L}](?![A-Za-z])|"
    r"(?![\0-\x7fÿþýð])(?:(?<=\p{L})\p{Ll}|(?<!\p{Ll})\p{Latin}(?=\p{L})|(?<=\p{Lu})\p{Lu}|[àèé])"
)
_SAMPLE_BYTES = 1 << 16
# tests/benchmarks/recognition.py measures what these let through.
_LEAST_BYTES, _LEAST_LATIN_BYTES, _LEAST_CONFIDENCE, _LEAST_LEAD = 20, 4, 0.1, 1.15


class Guess(NamedTuple):
    encoding: str
    sure: bool


def title(encoding: str) -> str:
    return TITLES.get(encoding) or encoding.upper()


def detection_note(files: str, encoding: str) -> str:
    return (
        f"Read {files} as {title(encoding)}. If the text looks wrong, name another encoding "
        "(--encoding)."
    )


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise WorkbenchError(
            f"“{encoding}” is not a known text encoding. Try utf-8, utf-16, cp1252 or cp1256."
        ) from None
    return codecs.lookup(encoding).name


def beyond_ascii(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


def marked(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def declared(head: bytes) -> str | None:
    """The old encoding that an XML or HTML file names."""
    if not (found := _DECLARATION.match(head[:2048])):
        return None
    try:
        name = codec_name((found[1] or found[2]).decode())
    except WorkbenchError:
        return None
    return None if name.startswith("utf") else _AS_WRITTEN.get(name, name)


def looks_wide(head: bytes) -> bool:
    """Half the bytes of an alphabet in UTF-16 are NUL or another control character."""
    head = head[:4096]
    return b"\0" in head or len(head.translate(None, _CONTROLS)) < 0.7 * len(head)


def unmarked_wide(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a byte-order mark."""
    head, spaces = head[:4096], {}
    for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        try:
            text = codecs.getincrementaldecoder(name)().decode(head, final=len(head) < 4096)
        except UnicodeError:
            continue
        if len(text) > 1 and _is_ordinary(text):
            spaces[name] = sum(map(text.count, " \n\r"))
    return max(spaces, key=spaces.__getitem__, default=None)


def _is_ordinary(text: str) -> bool:
    """Any two bytes are likely to spell a character of East Asia, but seldom one in common use."""
    if len(_JUNK.findall(text)) > len(text) / 100:
        return False
    far = "".join(_BEYOND_ALPHABETS.findall(text))
    if len(far) < len(text) / 4:
        return True
    common = max(
        len(far.encode(name, "ignore")) // 2 for name in ("gb2312", "cp932", "big5", "euc_kr")
    )
    return len(far) >= 6 and common >= 0.93 * len(far) and not text.encode("utf-16-le").isascii()


def is_mostly_utf8(data: bytes) -> bool:
    """Old encodings spell a UTF-8 character now and then by chance, but never many in a row."""
    text = data.decode(errors="ignore")
    bad = len(data) - len(text.encode())
    if not bad or beyond_ascii(data) >= 3 * bad:
        return True
    lines = data.decode(errors="replace").split("\n")
    return any("\ufffd" not in line and len(line.encode()) - len(line) > 15 for line in lines)


def guess(data: bytes) -> Guess | None:
    """An old encoding for bytes that are not UTF-8."""
    sample = _not_ascii(data.splitlines(), b"\n")
    if not (readings := _readings(sample)):
        return None
    best = readings[0][0]
    if _WINDOWS.fullmatch(best):
        sure = _leads(best, [reading for reading in readings if _WINDOWS.fullmatch(reading[0])])
    else:  # the rarer ones differ from those in few letters, which whole lines would drown
        sure = _leads(best, _readings(_not_ascii(sample.split(), b" ")))
    least = _LEAST_LATIN_BYTES if best in _LATIN else _LEAST_BYTES
    enough = beyond_ascii(sample) >= least and not (best in _LATIN and _LATIN_IN_UTF8.search(data))
    return Guess(best, sure and enough and _is_natural(sample.decode(best, "ignore")))


def _is_natural(text: str) -> bool:
    """Stray bytes in an ASCII file also spell something, but in places where no one would."""
    beyond = [character for character in text if character > "\x7f"]
    recurring = len(beyond) >= 10 or len(set(beyond)) < len(beyond)
    return recurring and sum(map(len, _NATURAL.findall(text))) >= 0.85 * len(beyond)


def _leads(encoding: str, readings: list[tuple[str, float]]) -> bool:
    scores = dict(readings)
    own = scores.pop(encoding, 0)
    return own >= max(_LEAST_CONFIDENCE, _LEAST_LEAD * max(scores.values(), default=0))


def _not_ascii(parts: list[bytes], between: bytes) -> bytes:
    """What is ASCII reads the same in every encoding."""
    return between.join(part for part in parts if not part.isascii())[:_SAMPLE_BYTES]


def _readings(sample: bytes) -> list[tuple[str, float]]:
    """Encodings that give different texts, likeliest first."""
    import chardet  # slow to import, and UTF-8 never needs it

    era = chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME
    found = chardet.detect_all(sample, ignore_threshold=True, encoding_era=era, compat_names=False)
    readings: dict[str, tuple[str, float]] = {}
    for result in found:
        named = codecs.lookup(result["encoding"] or "utf-8").name
        for name in (_AS_WRITTEN.get(named, named), named):
            if (text := _decoded(sample, name)) and not name.startswith("utf"):
                first, confidence = readings.get(text, (name, result["confidence"]))
                better = _WINDOWS.fullmatch(name) and not _WINDOWS.fullmatch(first)
                readings[text] = (name if better else first, confidence)
                break
    return list(readings.values())


def _decoded(sample: bytes, encoding: str) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeError:
        return None
