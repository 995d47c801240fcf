"""The language that a file's name states. The text is never asked."""

import re
from collections.abc import Sequence

from workbench.corpus.languages import tag_named, tag_or_none
from workbench.corpus.readers.paragraphs import tag_names

_CODE = re.compile(r"([a-z]{2,3})((?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|419))?)")
_WITH_SCRIPT = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})(?:_\w+)?")  # a Glottocode may follow
# Codes that are likelier to be a word, a person or an abbreviation, if they stand first or alone.
_WORDS = tag_names(
    "aa ab am an as be ch co cv ie ii io is li lo mr ms my na oh or os ps rm sh so st to ts aka "
    "arg arm ava ave bam ben bis bod bos bur cat cha che chi cor cos dan div est ewe fao fry geo "
    "gre hat her ice ido ina ind jav kan kat kin kit lat lav lim lin lit lug mac mal mar may mon "
    "nav nob nor oss pan per pol pus que ron rum run sag san sin sme sot sun tam tat tel ter tib "
    "ton ven vie vol wel"
)
_ARTICLES = tag_names("af av da de el en es et eu id it la na no se si")
_ENDINGS = tag_names("bak bin gz rm sh xz")
# Languages without a code of two letters, whose code is nothing else.
_PLAIN_CODES = tag_names(
    "apc arb arz ary azb azj bho cak ceb chr ckb cmn fil grc gsw haw hmn hsb ilo kab kek khk kmr "
    "lkt myv nds nso pcm pes prs quc quy quz sah scn shn swh szl tpi tzm tzo uzn yua yue zsm"
)


def language_of_file(name: str) -> str | None:
    """As in `fa.txt.gz`, `news.fas.txt`, `pes_Arab.devtest`, `wiki_fa.txt` and `Persian.docx`."""
    stem, *rest = name.split(".")
    for part in reversed(rest):
        if part not in _ENDINGS and (tag := _sure_tag(part)):
            return tag
    if stem not in _WORDS and (tag := _sure_tag(stem) or language_called(stem)):
        return tag
    if language_pair(name):
        return None
    first, *others = re.split(r"[-_ ]", stem)
    edges = [first] if first not in _ARTICLES else []
    edges += others[-1:]
    tags = {_sure_tag(word) or language_called(word) for word in edges if word not in _WORDS}
    tags.discard(None)
    return tags.pop() if len(tags) == 1 else None


def languages_of_files(names: Sequence[str]) -> list[str | None]:
    """Among files that are mostly named for languages, any code in the same place is one too."""
    sure = list(map(language_of_file, names))
    places = [
        (len(parts), at)
        for parts, tag in zip((name.split(".") for name in names), sure, strict=True)
        for at, part in enumerate(parts)
        if tag and _any_tag(part) == tag
    ]
    if len(set(filter(None, sure))) < 2 or 2 * len(places) <= len(names):
        return sure
    length, at = max(sorted(set(places)), key=places.count)
    return [
        tag or (_any_tag(parts[at]) if len(parts := name.split(".")) == length else None)
        for name, tag in zip(names, sure, strict=True)
    ]


def language_pair(name: str) -> tuple[str, str] | None:
    """As in `news.en-fa.tsv`."""
    for found in re.finditer(r"(?<![^\W_])(?=([a-z]{2,3})[-_]([a-z]{2,3})(?![^\W_]))", name):
        first, second = _sure_tag(found[1]), _sure_tag(found[2])
        if first and second and first != second:
            return first, second
    return None


def language_of_heading(heading: str) -> str | None:
    """Of a column: `fa`, `pes_Arab`, `sentence_pes_Arab`, `translation.fa`, `Persian`."""
    word = re.sub(r"(?i)^(sentence|text|translation)[._ ]", "", heading.strip())
    word = word.lower() if word.isupper() else word
    return None if word in ("id", "no", "nr") else _sure_tag(word) or language_called(word)


def language_called(word: str) -> str | None:
    """Only well-known languages: some small one is called almost anything, such as Even or Male."""
    tag = tag_named(word) if len(word) > 3 else None
    return tag if tag and (len(tag) == 2 or tag in _PLAIN_CODES) else None


def _any_tag(part: str) -> str | None:
    if found := _WITH_SCRIPT.fullmatch(part):
        return tag_or_none(found[1])
    return tag_or_none(part) if _CODE.fullmatch(part) else None


def _sure_tag(part: str) -> str | None:
    """Nearly half of all strings of three letters are codes, among them `new`, `old` and `the`."""
    if not (tag := _any_tag(part)):
        return None
    known = len(tag.partition("-")[0]) == 2 or part[:3] in _PLAIN_CODES or part == "tgl"
    return tag if known or re.search("[-_][A-Z][a-z]{3}", part) else None
