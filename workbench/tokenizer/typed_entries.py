"""Entries as a person types them, as the vocabulary spells them, and as text can hold them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice, product
from typing import NamedTuple

import regex

from workbench.core.errors import WorkbenchError
from workbench.core.unicode.display import (
    SPACE_SIGN,
    is_right_to_left,
    isolated,
    name_of,
    plain_text,
)
from workbench.core.unicode.properties import normalized, unescape
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import (
    BYTE_SYMBOLS,
    BYTE_TOKEN,
    BYTE_TOKENS,
    SPACE_MARK,
    bytes_to_symbols,
    symbols_to_bytes,
)
from workbench.tokenizer.tokenizer import Tokenizer

_NAMED = {name_of(each): each for each in "\u200c\u200d\t\u00a0\u00ad\u200b\u200e\u200f\ufeff"}
_NAME = regex.compile(r"\[[A-Z]{3,4}\]|\[U\+((?:10|[0-9A-F])?[0-9A-F]{4})\]")
_HEX = r"‹([0-9A-F]{2}(?: [0-9A-F]{2})*)›"
_SYMBOLS = frozenset(BYTE_SYMBOLS.values())
_SPACES = (b" ", b"\t", b"\n", b"\r")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_MOST_NAMED, _MOST_NOTES = 8, 4


class Marked(NamedTuple):
    before: str
    body: str
    after: str


class EntryReading(NamedTuple):
    """What a typed entry was taken for."""

    token: str  # as spelled in a tokenizer.json
    note: str = ""  # if it could have meant something else


def marked(vocabulary: Vocabulary, token: str) -> Marked:
    """`##ing` is `##`, `ing` and nothing."""
    before, after = vocabulary.continuation, vocabulary.suffix
    before = before if token.startswith(before) and token != before else ""
    after = after if token.endswith(after) else ""
    return Marked(before, token[len(before) : len(token) - len(after)], after)


def symbols_of(vocabulary: Vocabulary, token: str) -> list[str]:
    """What an entry is made of before any merge: `##in` is `##i` and `##n`."""
    if not (vocabulary.continuation or vocabulary.suffix):
        return list(token)
    before, body, after = marked(vocabulary, token)
    symbols = [(vocabulary.continuation if at else before) + c for at, c in enumerate(body)]
    if after and symbols and not vocabulary.separate_suffix:
        return [*symbols[:-1], symbols[-1] + after]
    return symbols + ([after] if after else [])


def joined(vocabulary: Vocabulary, first: str, *rest: str) -> str:
    return first + "".join(part[len(vocabulary.continuation) :] for part in rest)


def is_reserved(tokenizer: Tokenizer, token: str) -> bool:
    """Whether a spelling belongs to something other than a piece of a word."""
    vocabulary = tokenizer.vocabulary
    if token in tokenizer.added or token == vocabulary.unknown:
        return True
    return vocabulary.byte_fallback and BYTE_TOKEN.fullmatch(token) is not None


def split_typed(text: str) -> list[str]:
    """The entries in a list with white space between them."""
    return [match[0] for match in regex.finditer(rf"(?:{_HEX}|\S)+", text)]


def read_text(typed: str) -> str:
    r"""With `[ZWNJ]`, `[U+200C]` and `\u200c` as the character."""
    text = _NAME.sub(lambda m: chr(int(m[1], 16)) if m[1] else _NAMED.get(m[0], m[0]), typed)
    text = unescape(text)
    if regex.search(r"\p{Cs}", text):
        raise WorkbenchError("An entry cannot hold a stray byte or half of a surrogate pair.")
    return text


def spell_text(tokenizer: Tokenizer, text: str) -> str:
    if tokenizer.decoder.byte_level:
        return bytes_to_symbols(text.encode())
    return text.replace(" ", SPACE_MARK) if tokenizer.decoder.marked_spaces else text


def read_entry(tokenizer: Tokenizer, typed: str, new: bool = False) -> EntryReading:
    """The entry that a person means. Unless it may be `new`, the vocabulary must have it.

    What is typed is text. The spelling of a table or a tokenizer.json comes second: on bytes,
    `é` is the letter and not the byte E9, and `Ġthe` is ` the`, as no entry holds the text Ġthe.
    """
    ids, readings = tokenizer.vocabulary.ids, readings_of(tokenizer, typed)
    found = [token for token in readings if token in ids]
    if new:
        token = _new_entry(tokenizer, typed)
    elif found and not (found[0] == typed and is_letter_for_byte(tokenizer, typed)):
        token = found[0]
    else:
        found += ids.keys() & {_as_shown(tokenizer, " " + typed)}
        remedy = "Look for it in the vocabulary (vocab --search)."
        if found:
            remedy = f"Did you mean {quoted_entries(tokenizer, found[:1])}?"
        raise WorkbenchError(f"There is no entry “{_upright(typed)}”. {remedy}")
    others = [other for other in found if other != token and not is_reserved(tokenizer, other)]
    if _reads_as_bytes(tokenizer, typed):
        if token == typed:
            others.append(spell_text(tokenizer, typed))
        elif new and _is_text(typed) and not why_unfound(tokenizer, typed):
            others.append(typed)
    return EntryReading(token, _which(tokenizer, typed, token, others[0]) if others else "")


def find_entries(tokenizer: Tokenizer, typed: Sequence[str]) -> tuple[list[int], list[str]]:
    """Their ids, and what to tell about how they were read."""
    readings = [read_entry(tokenizer, each) for each in typed]
    return [tokenizer.vocabulary.ids[each.token] for each in readings], notes_of(readings)


def notes_of(readings: Iterable[EntryReading]) -> list[str]:
    notes = list(dict.fromkeys(each.note for each in readings if each.note))
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more entries have two readings."]
    return notes


def readings_of(tokenizer: Tokenizer, typed: str) -> list[str]:
    """Every spelling that a typed entry could stand for, the first choice first."""
    if not typed:
        raise WorkbenchError("An entry cannot be empty.")
    text = read_text(typed.replace(SPACE_SIGN, " "))
    found = [spell_text(tokenizer, form) for form in _forms(typed)]
    for mark in (" ", SPACE_MARK):
        found += [_as_shown(tokenizer, form, mark) for form in _forms(typed)]
    if text in tokenizer.added or not _SYMBOLS.issuperset(text):  # these are spelled as they are
        found.append(text)
    found.append(typed)
    data = bytes.fromhex(stray[1]) if (stray := regex.fullmatch(_HEX, typed)) else text.encode()
    if tokenizer.vocabulary.byte_fallback and len(data) == 1:
        found.append(BYTE_TOKENS[data[0]])
    return list(dict.fromkeys(found))


def is_letter_for_byte(tokenizer: Tokenizer, typed: str) -> bool:
    """Whether it is one letter, which a tokenizer.json uses for a stray byte or a control code."""
    body = marked(tokenizer.vocabulary, typed).body
    if len(body) != 1 or not body.isalpha() or not _reads_as_bytes(tokenizer, typed):
        return False
    return symbols_to_bytes(body) not in _SPACES


def _forms(text: str) -> list[str]:
    return list(dict.fromkeys([text, normalized("NFC", text), normalized("NFD", text)]))


def _as_shown(tokenizer: Tokenizer, typed: str, mark: str = " ") -> str:
    """With the signs of the tables for what they stand for, and `mark` for ▁."""
    spaced = typed.replace(SPACE_MARK, mark).replace(SPACE_SIGN, " ")
    parts = regex.split(_HEX, spaced) if tokenizer.decoder.byte_level else [spaced]
    return "".join(
        bytes_to_symbols(bytes.fromhex(part)) if at % 2 else spell_text(tokenizer, read_text(part))
        for at, part in enumerate(parts)
    )


def _reads_as_bytes(tokenizer: Tokenizer, typed: str) -> bool:
    """Whether it would mean other bytes in a tokenizer.json than it does as text."""
    in_symbols = tokenizer.decoder.byte_level and _SYMBOLS.issuperset(typed)
    return in_symbols and not typed.isascii() and typed not in tokenizer.added


def _new_entry(tokenizer: Tokenizer, typed: str) -> str:
    """The text, composed as the tokenizer would meet it, unless nobody could mean that text."""
    ids, literal = tokenizer.vocabulary.ids, spell_text(tokenizer, typed)
    if typed in tokenizer.added:
        return typed
    if literal in ids:
        return literal
    texts = [_as_shown(tokenizer, form) for form in _forms(typed)]
    usable = next((t for t in texts if t in ids or not why_unfound(tokenizer, t)), None)
    if _reads_as_bytes(tokenizer, typed):
        if _is_copied(tokenizer, typed):
            return typed
        if not usable and _is_text(typed) and not why_unfound(tokenizer, typed):
            return typed
    return usable or texts[0]


def _is_copied(tokenizer: Tokenizer, symbols: str) -> bool:
    """Whether it must come from a tokenizer.json, as `ĊĊ`, `íķľ` and GPT-2's `Ġbook` do."""
    data = symbols_to_bytes(marked(tokenizer.vocabulary, symbols).body)
    if len(data) == 1:
        return False
    if data.isspace() or (data.startswith(b" ") and symbols in tokenizer.vocabulary.ids):
        return True
    if data.isascii() or not _is_text(symbols):
        return False
    # A real word's letters hardly ever form UTF-8. Where they do, scripts mix: PÓŁ would be Pӟ.
    text = data.decode()
    return not (regex.search("[A-Za-z]", text) and _OTHER_LETTER.search(text))


def _is_text(symbols: str) -> bool:
    data = symbols_to_bytes(symbols)
    return data.decode(errors="ignore").encode() == data


def _which(tokenizer: Tokenizer, typed: str, taken: str, other: str) -> str:
    """Says which reading was taken, and how to type the other."""
    read = "text" if taken == spell_text(tokenizer, typed) else quoted_entries(tokenizer, [taken])
    surface = tokenizer.word_surface(other)
    way = plain_text(surface)
    if normalized("NFC", way) == normalized("NFC", typed):
        coded = regex.sub(r"[^!-~]", lambda found: f"[U+{ord(found[0]):04X}]", surface.text)
        way = surface.before + coded + surface.after
    return f"“{_upright(typed)}” was read as {read}. For its other reading, type “{_upright(way)}”."


def read_characters(tokenizer: Tokenizer, typed: str) -> str:
    """Typed characters. A letter and its accent are one, if the tokenizer meets them so."""
    found = []
    for text in map(read_text, typed.split()):
        forms = sorted(_forms(text), key=len)
        usable = (
            form
            for form in forms
            if not any(why_unfound(tokenizer, spell_text(tokenizer, c)) for c in set(form))
        )
        found.append(next(usable, text) if len(forms) > 1 else text)
    return "".join(found)


def quoted_entries(tokenizer: Tokenizer, tokens: Collection[str]) -> str:
    """The first few entries, for a sentence."""
    more = f" and {len(tokens) - _MOST_NAMED:,} more" if len(tokens) > _MOST_NAMED else ""
    return _quoted(tokenizer, islice(tokens, _MOST_NAMED)) + more


def _quoted(tokenizer: Tokenizer, tokens: Iterable[str]) -> str:
    texts = (plain_text(tokenizer.word_surface(token))[:60] for token in tokens)
    return ", ".join(f"“{_upright(text)}”" for text in texts)


def _upright(text: str) -> str:
    return isolated(text) if is_right_to_left(text) else text


def why_unfound(tokenizer: Tokenizer, token: str) -> str:
    """Why no word could ever hold an entry, if none could."""
    surface = tokenizer.word_surface(token)
    if surface.partial:
        return ""
    text = (
        surface.text.replace(SPACE_MARK, " ") if tokenizer.decoder.marked_spaces else surface.text
    )
    for left, right in product(("", text[:1], "a"), ("", text[-1:], "a")):
        words = tokenizer.words(left + text + right)
        if any(not w.added and _holds(tokenizer.vocabulary, w.aligned.text, token) for w in words):
            return ""
    found = [word.aligned.text for word in tokenizer.words(text)]
    kept = "".join(tokenizer.word_surface(word).text for word in found).replace(SPACE_MARK, " ")
    if "".join(kept.split()) != "".join(text.split()):
        fate = (
            f"rewrites it as {quoted_entries(tokenizer, found)}" if kept.strip() else "deletes it"
        )
        return f"the normalizer {fate}"
    if len(found) > 1:
        parts = quoted_entries(tokenizer, found)
        return f"the text is first split into {parts}, and no entry spans a split"
    if kept.strip() != text:
        return "this tokenizer drops the spaces between words"
    return "it never stands at that place in a word"


def _holds(vocabulary: Vocabulary, word: str, token: str) -> bool:
    before, body, after = marked(vocabulary, token)
    if vocabulary.continuation:
        return body in word[1:] if before else word.startswith(body)
    if after:
        return word.endswith(body)
    return body in (word[:-1] if vocabulary.boundary == "suffix" else word)
