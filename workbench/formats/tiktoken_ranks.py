"""tiktoken's ranks: an entry's bytes in base64 and its rank, which is also its id, on each line.

The pattern and the special tokens go in a file beside it, as arguments of `tiktoken.Encoding`.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from itertools import count, pairwise
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.progress import Progress, cancellable
from workbench.formats.common import any_split, constraints
from workbench.formats.common.entries import (
    GAP,
    chosen_specials,
    is_free,
    listed_ids,
    merge_rows,
    with_extra,
)
from workbench.formats.common.reading import (
    JsonNode,
    at_line,
    check_size,
    filled_lines,
    quoted,
    read_json,
)
from workbench.formats.common.splits import NAMED, WHOLE_TEXT, chosen_pre_tokenizers, unknown_split
from workbench.formats.interface import (
    SETTINGS_SUFFIX,
    Choices,
    Consumer,
    FileFormat,
    Head,
    ReadRequest,
    ReadTokenizer,
    Unsupported,
    Written,
    json_bytes,
    settings_path,
)
from workbench.formats.model_folder.reader import ModelFolder
from workbench.formats.tiktoken_makers import MAKERS
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.normalizers import UnicodeForm
from workbench.tokenizer.patterns import means_the_same
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import (
    REGEX_PREFIX,
    PatternSplit,
    PreTokenizer,
    RegexPreTokenizer,
)
from workbench.tokenizer.spelling import BYTE_SYMBOLS, bytes_to_symbols, symbols_to_bytes
from workbench.tokenizer.tokenizer import Tokenizer

_RANK_LINE = re.compile(r"[A-Za-z0-9+/]+=* \d+")
_EMPTY = b"="  # how Whisper's file spells an entry of no bytes
_STALE = "tiktoken keeps a copy of each file it loads, so give every new export a new name."


def read(request: ReadRequest) -> ReadTokenizer:
    path, beside = request.path, settings_path(request.path)
    ranks = _read_ranks(path)
    settings = read_json(beside) if beside.is_file() else JsonNode({}, beside)
    check_size(path, size := max(ranks.values()) + 1)
    stored_split = _stored_split(settings)
    maker = None if stored_split else MAKERS.get(sha256(_lines(ranks)).hexdigest())
    if not (split := request.choices.split or stored_split or (maker and maker.split)):
        raise unknown_split(path)
    pre_tokenizers = chosen_pre_tokenizers(split, "Removed", "fancy")
    tokens, ranked = [GAP] * size, set(ranks.values())
    for token, token_id in ranks.items():
        tokens[token_id] = token
    vocabulary = Vocabulary(tokens, inert=[k for k in range(size) if k not in ranked])
    folder = ModelFolder(path)
    declared = {} if folder.misfit(vocabulary) else {t.text: k for k, t in folder.added.items()}
    known = _overlaid(maker.specials if maker else _stored_ids(settings, ranks), declared)
    specials = _special_ids(
        known, request.choices.specials, vocabulary, adding=bool(maker or declared)
    )
    vocabulary = with_extra(vocabulary, specials)
    pairs = any_split.pairs_of(ranks, request.progress)
    merges = merge_rows((ranks[left], ranks[right], ranks[left + right]) for left, right in pairs)
    steps = (UnicodeForm("NFC"),) if maker and maker.composes else ()
    added = tuple(AddedToken(text) for text in specials if text not in declared)
    model = Bpe(vocabulary, merges, ignore_merges=True)
    tokenizer = Tokenizer(
        Pipeline(steps, pre_tokenizers, "bytes", added), model, Decoder(byte_level=True)
    )
    imported = ReadTokenizer(tokenizer, Choices(split, specials=tuple(specials)))
    if maker:
        note = f"These are the ranks of {maker.name}, and its special tokens have the maker's ids."
        imported = replace(imported, notes=(f"{note} {maker.note}".strip(),), maker=maker.name)
    return folder.applied_if_fitting(imported)


def _read_ranks(path: Path) -> dict[str, int]:
    ranks, taken = dict[str, int](), set[int]()
    for number, line in filled_lines(path):
        try:
            encoded, digits = line.split()
            data = b"" if encoded == _EMPTY.decode() else b64decode(encoded, validate=True)
            token, rank = bytes_to_symbols(data), int(digits)
        except ValueError:
            raise at_line(path, number, "base64, a space and a rank are expected here.") from None
        if rank < 0:
            raise at_line(path, number, "a rank is a whole number from 0 up.")
        if rank in taken or token in ranks:
            twice = f"the rank {rank}" if rank in taken else quoted(token)
            raise at_line(path, number, f"{twice} is on an earlier line too.")
        ranks[token] = rank
        taken.add(rank)
    for byte, symbol in sorted(BYTE_SYMBOLS.items()):
        if symbol not in ranks:
            raise WorkbenchError(f"{path}: no line has the byte 0x{byte:02X}. Was it cut short?")
    return ranks


def _lines(ranks: Mapping[str, int]) -> bytes:
    ordered = cancellable(sorted(ranks, key=ranks.__getitem__))
    return b"".join(
        b"%b %d\n" % (b64encode(symbols_to_bytes(t)) or _EMPTY, ranks[t]) for t in ordered
    )


def _stored_ids(settings: JsonNode, ranks: dict[str, int]) -> dict[str, int]:
    node, taken, stored = settings["special_tokens"], set(ranks.values()), {}
    for text in node.of(dict, {}):
        token_id = node.at(text).of(int)
        if not 0 <= token_id < MAX_VOCABULARY or token_id in taken or not text or text in ranks:
            raise node.at(text).error(f"the token or its id {token_id} is not free.")
        stored[text] = token_id
        taken.add(token_id)
    return stored


def _overlaid(under: dict[str, int], over: dict[str, int]) -> dict[str, int]:
    """A token gives way to another that is given its id, as a reserved one should."""
    taken = set(over.values())
    return {text: token_id for text, token_id in under.items() if token_id not in taken} | over


def _special_ids(
    known: dict[str, int], typed: tuple[str, ...] | None, vocabulary: Vocabulary, adding: bool
) -> dict[str, int]:
    """With `adding`, the known ones all stay, and new ones follow them."""
    if typed is None:
        return known
    chosen = chosen_specials(typed, vocabulary)
    if clash := next((text for text in chosen if text in vocabulary.ids), None):
        raise WorkbenchError(f"The special token {quoted(clash)} is an ordinary entry too.")
    ids = {text: token_id for text, token_id in known.items() if adding or text in chosen}
    ids = _overlaid(ids, {text: k for text, k in chosen.items() if k is not None})
    taken = set(ids.values())
    first = max(len(vocabulary) - 1, *taken) + 1 if adding else 0
    free = (k for k in count(first) if is_free(vocabulary, k) and k not in taken)
    return ids | {text: next(free) for text in chosen if text not in ids}


def _stored_split(settings: JsonNode) -> str | None:
    if not (pattern := settings["pat_str"].of(str, "")):
        return None
    names = (
        name
        for name, (_, pre_tokenizers) in NAMED.items()
        if _plain_pattern(pre_tokenizers) == pattern
    )
    return next(names, REGEX_PREFIX + pattern)


def _plain_pattern(pre_tokenizers: tuple[PreTokenizer, ...]) -> str:
    if not pre_tokenizers:
        return WHOLE_TEXT
    if len(pre_tokenizers) > 1 or not isinstance(pre_tokenizers[0], RegexPreTokenizer):
        raise Unsupported("It splits text by one pattern, and this tokenizer takes several steps.")
    return pre_tokenizers[0].pattern


def _pattern(pre_tokenizers: tuple[PreTokenizer, ...]) -> str:
    """tiktoken drops the text that its pattern misses."""
    pattern = _plain_pattern(pre_tokenizers)
    pre_tokenizer = pre_tokenizers[0] if pre_tokenizers else None
    if not isinstance(pre_tokenizer, PatternSplit) or pre_tokenizers == NAMED["o200k"][1]:
        return pattern
    if means_the_same(pattern, pre_tokenizer.syntax, "fancy"):
        if pre_tokenizer.behavior == "Removed" and pre_tokenizer.invert:
            return pattern
        if pre_tokenizer.behavior == "Isolated":
            return rf"(?:{pattern})|(?:(?!{pattern})[\s\S])+"
    raise Unsupported(f"It cannot split by {quoted(pattern)} as this tokenizer does.")


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    model, pattern = constraints.byte_bpe(tokenizer), _pattern(tokenizer.pipeline.pre_tokenizers)
    ids, added = model.vocabulary.ids, tokenizer.added
    for byte, symbol in sorted(BYTE_SYMBOLS.items()):
        if symbol not in ids or symbol in added:
            raise Unsupported(
                f"It needs an ordinary entry for every byte, and 0x{byte:02X} has none."
            )
    if any(a > b for a, b in pairwise(dict.fromkeys(model.results))):
        raise Unsupported(
            "An entry's id is also its turn to merge, and these ids are in another order."
        )
    for token in added.values():
        if token.lstrip or token.rstrip or token.single_word:
            raise Unsupported(
                f"It cannot treat the text around {quoted(token.text)} as this one does."
            )
    tokens = [token for token in model.vocabulary.findable_tokens if token and token not in added]
    _check_whole_words(model, tokens)
    any_split.priorities_of(model, tokens, "tiktoken", progress)
    listed = listed_ids(model.vocabulary)
    ranks = {token: listed[token] for token in (*tokens, "") if token in listed}
    settings = {"name": "subword-workbench", "pat_str": pattern}
    specials = {"special_tokens": {text: ids[text] for text in added}}
    files = {"": _lines(ranks), SETTINGS_SUFFIX: json_bytes(settings | specials, ascii_only=True)}
    return Written(files, (_STALE, *constraints.template_notes(tokenizer)))


def _check_whole_words(model: Bpe, tokens: list[str]) -> None:
    ranks = {token: model.vocabulary.ids[token] for token in tokens}
    for token in () if model.ignore_merges else tokens:
        if len(token) > 1 and not any_split.last_cut(token, ranks):
            raise Unsupported(
                f"It would take the word {quoted(token)} whole, which the merges do not."
            )


def _sniff(head: Head) -> bool:
    lines = head.lines
    return len(lines) > 3 and all(map(_RANK_LINE.fullmatch, lines[:-1])) and "== " in lines[0]


FORMAT = FileFormat(
    "tiktoken",
    "tiktoken ranks",
    "OpenAI's tiktoken.",
    read,
    write,
    ".tiktoken",
    (".tiktoken",),
    _sniff,
    Consumer(
        "tiktoken",
        "import json, tiktoken, tiktoken.load\n"
        "tokenizer = tiktoken.Encoding(mergeable_ranks=tiktoken.load.load_tiktoken_bpe({path}),"
        " **json.load(open({settings})))",
        lambda tokenizer, line: tokenizer.encode(line, allowed_special="all"),
    ),
)
