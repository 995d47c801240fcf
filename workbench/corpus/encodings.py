"""The encodings that are recognised, and their names."""

import codecs
import re
from typing import NamedTuple

from workbench.core.errors import WorkbenchError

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


# chardet's names for those that it knows under a wider one.
_WIDER = {"big5hkscs": "cp950", "euc_jis_2004": "euc_jp", "iso2022_jp_2": "iso2022_jp"}
_CANDIDATES = [*(TITLES.keys() - _WIDER.values()), *_WIDER, "utf-16", "utf-32"]
# The benchmark's row `recognition` measures what these let through.
_LEAST_CONFIDENCE, _LEAST_REPEATS = 0.1, 3
_DECLARED = 0.95  # what chardet gives to the encoding that a web page or XML file names
_FEW, _DOUBLE_BYTE = 32, ("cp9", "gb", "euc", "big5")
_SWAPPED = {"utf-16-le": "utf-16-be", "utf-16-be": "utf-16-le"}
_ASCII = bytes(range(128))


class Guess(NamedTuple):
    encoding: str
    sure: bool


def encoding_title(encoding: str) -> str:
    return TITLES.get(encoding) or encoding.upper()


def detection_note(files: str, encoding: str) -> str:
    return (
        f"Read {files} as {encoding_title(encoding)}. If the text looks wrong, name another "
        "encoding (--encoding)."
    )


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise WorkbenchError(
            f"“{encoding}” is not a known text encoding. Try utf-8, utf-16, cp1252 or cp1256."
        ) from None
    return codecs.lookup(encoding).name


def guess(data: bytes) -> Guess:
    """chardet takes UTF-8 with a stray byte for an old encoding, so UTF-8 is settled first."""
    odd, wide = data.translate(None, _ASCII), b"\0" in data or b"\x1b$" in data
    stray = len(data) - len(data.decode(errors="ignore").encode())
    if not data or (not wide and 2 * stray < len(odd)):
        return Guess("utf-8", True)
    import chardet  # slow to import, and UTF-8 never needs it

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_CANDIDATES, compat_names=False
    )
    name = found["encoding"] or "utf-8"
    # chardet tells the order of bytes by the NULs, which in Chinese may all be those of 一.
    few_nuls = 4 * data.count(0) < len(data)
    if name in _SWAPPED and few_nuls and _is_printable(data, _SWAPPED[name]):
        return Guess(name if _is_printable(data, name) else _SWAPPED[name], False)
    # The letters of a language recur. Stray bytes in ASCII hardly do.
    evident = name.startswith(("utf", "iso2022")) or len(odd) - len(set(odd)) >= _LEAST_REPEATS
    if not wide and stray < len(odd) <= _FEW and not name.startswith(_DOUBLE_BYTE):
        evident = False  # it is partly UTF-8, which so few letters hardly are by chance
    least = _LEAST_CONFIDENCE if evident else _DECLARED
    return Guess(_WIDER.get(name, name), found["confidence"] >= least)


def _is_printable(data: bytes, encoding: str) -> bool:
    text = data.decode(encoding, "replace")
    return "\ufffd" not in text and re.sub("[\t\n\r\u3000]", "", text).isprintable()
