"""Which writing system characters and tokens belong to."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import regex

from workbench.core.arrays import Ints, bounds_of
from workbench.core.unicode.properties import CODE_POINTS, members

# Living scripts first: classifying stops once no character is left.
_SCRIPTS = """
    Latin Arabic Hangul Han Hiragana Katakana Cyrillic Devanagari Greek Hebrew Thai Armenian
    Bengali Bopomofo Ethiopic Georgian Gujarati Gurmukhi Kannada Khmer Lao Malayalam Mongolian
    Myanmar Oriya Sinhala Tamil Telugu Thaana Tibetan Adlam Balinese Bamum Batak Buginese
    Canadian_Aboriginal Chakma Cham Cherokee Hanifi_Rohingya Javanese Kayah_Li Lepcha Limbu Lisu
    Mandaic Meetei_Mayek Miao New_Tai_Lue Newa Nko Ol_Chiki Osage Pahawh_Hmong Saurashtra
    Sundanese Syloti_Nagri Syriac Tagalog Tai_Le Tai_Tham Tai_Viet Tifinagh Vai Yi Avestan Brahmi
    Braille Coptic Cuneiform Egyptian_Hieroglyphs Glagolitic Gothic Imperial_Aramaic
    Inscriptional_Pahlavi Linear_B Manichaean Ogham Old_Italic Old_Persian Old_Turkic Phags_Pa
    Phoenician Runic Samaritan Sogdian Tangut Ugaritic
"""
SPACE, DIGITS, PUNCTUATION, SYMBOLS = "White space", "Digits", "Punctuation", "Symbols"
JOINERS, MARKS, INVISIBLE, OTHER = "Joiners", "Marks", "Invisible", "Other scripts"
# Shared by all scripts, from the most telling to the least.
NEUTRAL = (DIGITS, SYMBOLS, PUNCTUATION, MARKS, JOINERS, INVISIBLE, SPACE)
JOINED = " + "  # between the scripts of one text
SPACELESS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LONGEST_WORDS = 6  # letters for each space; Chinese that someone has segmented has about two

_MARK = regex.compile(r"\p{M}")
_CLASSES = [
    (SPACE, r"[\s▁]"),
    (DIGITS, r"\p{N}"),
    (PUNCTUATION, r"\p{P}"),
    (SYMBOLS, r"\p{S}"),
    (JOINERS, "[\u200c\u200d]"),
    (INVISIBLE, r"\p{C}"),
    (MARKS, r"\p{Script=Inherited}"),
    # Letters that Unicode files under no script, although only one writes them.
    ("Katakana", "[ーｰﾞﾟ]"),
    ("Arabic", "ـ"),
    *((name.replace("_", " "), rf"\p{{Script={name}}}") for name in _SCRIPTS.split()),
    (SYMBOLS, r"\p{Script=Common}"),
]


def classify(characters: Iterable[str]) -> dict[str, str]:
    """The script of each character, or its kind if it belongs to none."""
    rest = "".join(set(characters))
    found: dict[str, str] = {}
    for name, pattern in _CLASSES:
        if not rest:
            break
        found.update(dict.fromkeys(regex.findall(pattern, rest), name))
        rest = regex.sub(pattern, "", rest)
    return found | dict.fromkeys(rest, OTHER)


def script_counts(character_counts: Ints) -> list[tuple[str, int]]:
    """Counts by code point, summed by script, largest first."""
    present = [chr(code) for code in np.flatnonzero(character_counts)]
    scripts = classify(present)
    totals: Counter[str] = Counter()
    for character in present:
        totals[scripts[character]] += int(character_counts[ord(character)])
    return totals.most_common()


def lacks_spaces(codes: Ints, counts: Ints, words: int) -> bool:
    """Whether a text with these counts of code points puts no spaces between its words."""
    letters = members(r"\p{L}")[codes]
    spaceless = counts[letters & members(SPACELESS)[codes]].sum()
    return bool(2 * spaceless > counts[letters].sum() > _LONGEST_WORDS * words)


def stripped_marks_warning(character_counts: Ints) -> str:
    """What stripping accents deletes, by script; nothing if it deletes none."""
    marks = {
        character: int(character_counts[ord(character)]) * found
        for character in map(chr, np.flatnonzero(character_counts))
        if (found := len(_MARK.findall(unicodedata.normalize("NFD", character))))
    }
    totals: Counter[str] = Counter()
    for character, script in sorted(classify(marks).items()):
        owner = "Arabic" if "\u064b" <= character <= "\u0670" else script
        totals["separate marks" if owner in NEUTRAL else owner] += marks[character]
    if not totals:
        return ""
    listed = ", ".join(f"{script} {count:,}" for script, count in totals.most_common())
    beyond = bool(set(totals) - {"Latin", "Greek", "separate marks"})
    caution = " Outside Latin and Greek these are often vowels, or make a letter of its own."
    return f"Stripping accents deletes marks ({listed}).{caution * beyond}"


def scripts_of(texts: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each text's index into a list of labels such as `Latin` or `Han + Hiragana`."""
    if not texts:
        return np.empty(0, np.int64), []
    # The space after each text keeps `reduceat` away from empty runs.
    codes = np.frombuffer((" ".join(texts) + " ").encode("utf-32-le"), "<u4")
    starts = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)[:-1]
    scripts = classify(map(chr, np.flatnonzero(np.bincount(codes))))
    names = list(dict.fromkeys([*NEUTRAL, OTHER, *scripts.values()]))[:63]
    bit_of = {name: 1 << bit for bit, name in enumerate(names)}
    bits = np.zeros(CODE_POINTS, np.int64)
    bits[list(map(ord, scripts))] = [bit_of.get(s, bit_of[OTHER]) for s in scripts.values()]
    masks, rows = np.unique(np.bitwise_or.reduceat(bits[codes], starts), return_inverse=True)
    named = [_label([name for name in names if mask & bit_of[name]]) for mask in masks.tolist()]
    labels = sorted(set(named))
    return np.array([labels.index(name) for name in named])[rows], labels


def _label(names: list[str]) -> str:
    return JOINED.join(sorted(name for name in names if name not in NEUTRAL)) or names[0]


def characters_of(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """All the code points in one array, and the text that each belongs to."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4").astype(np.int64)
    return codes, np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), np.int64))


def main_scripts(texts: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each text's index into a list of single scripts.

    It is the script of most of its letters, or among equals the one that it starts with. A text
    without letters goes by its most telling character.
    """
    codes, owners = characters_of(texts)
    scripts = classify(map(chr, np.flatnonzero(np.bincount(codes))))
    names = list(dict.fromkeys([*NEUTRAL, *scripts.values()]))
    table = np.zeros(CODE_POINTS, np.int64)
    table[list(map(ord, scripts))] = list(map(names.index, scripts.values()))
    pairs, first, counts = np.unique(
        owners * len(names) + table[codes], return_index=True, return_counts=True
    )
    owners, found = np.divmod(pairs, len(names))
    order = np.lexsort((first, np.where(found < len(NEUTRAL), found, -counts), owners))
    best = order[np.diff(owners[order], prepend=-1) > 0]
    main = np.full(len(texts), names.index(SPACE))
    main[owners[best]] = found[best]
    return main, names
