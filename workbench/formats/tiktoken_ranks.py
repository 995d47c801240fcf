"""tiktoken's ranks: an entry's bytes in base64 and its rank, which is also its id, on each line.

The pattern and the special tokens go in a file beside it, as arguments of `tiktoken.Encoding`.
"""

from base64 import b64decode, b64encode
from itertools import count, pairwise
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.formats import any_split, fitting
from workbench.formats.entries import GAP, merge_rows
from workbench.formats.interface import Choices, Imported, Request, Unfit, Written, json_bytes
from workbench.formats.kinds import SETTINGS_SUFFIX, settings_path
from workbench.formats.reading import Node, at_line, check_size, filled_lines, quoted, read_json
from workbench.formats.splits import NAMED, WHOLE_TEXT, chosen_splitters
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.patterns import means_the_same
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.settings import REGEX_PREFIX
from workbench.tokenizer.spelling import BYTE_SYMBOLS, bytes_to_symbols, symbols_to_bytes
from workbench.tokenizer.splitters import PatternSplit, RegexSplitter, Splitter
from workbench.tokenizer.tokenizer import Tokenizer

# The published files, by their number of lines.
_SPLIT_BY_SIZE = {100_256: "cl100k", 128_000: "cl100k", 151_643: "qwen", 199_998: "o200k"}
_STALE = "tiktoken keeps a copy of each file it loads, so give every new export a new name."


def read(request: Request) -> Imported:
    path, beside = request.path, settings_path(request.path)
    ranks = _read_ranks(path)
    settings = read_json(beside) if beside.is_file() else Node({}, beside)
    specials = _special_ids(settings["special_tokens"], request.choices.specials, ranks)
    check_size(path, size := max([*ranks.values(), *specials.values()]) + 1)
    tokens = [GAP] * size
    for token, token_id in (*ranks.items(), *specials.items()):
        tokens[token_id] = token
    ranked = set(ranks.values())
    vocabulary = Vocabulary(tokens, inert=[k for k in range(size) if k not in ranked])
    pairs = any_split.pairs_of(ranks, request.progress)
    merges = merge_rows((ranks[left], ranks[right], ranks[left + right]) for left, right in pairs)
    split = (
        request.choices.split or _stored_split(settings) or _SPLIT_BY_SIZE.get(len(ranks), "gpt2")
    )
    splitters = chosen_splitters(split, "Removed", "fancy")
    pipeline = Pipeline((), splitters, "bytes", tuple(map(AddedToken, specials)))
    model = Bpe(vocabulary, merges, ignore_merges=True)
    chosen = Choices(split, specials=tuple(specials))
    return Imported(Tokenizer(pipeline, model, Decoder(byte_level=True)), chosen)


def _read_ranks(path: Path) -> dict[str, int]:
    ranks, taken = dict[str, int](), set[int]()
    for number, line in filled_lines(path):
        try:
            encoded, digits = line.split()
            token, rank = bytes_to_symbols(b64decode(encoded, validate=True)), int(digits)
        except ValueError:
            raise at_line(path, number, "base64, a space and a rank are expected here.") from None
        if rank < 0 or not token:
            raise at_line(path, number, "an entry has at least one byte, and a rank from 0 up.")
        if rank in taken or token in ranks:
            twice = f"the rank {rank}" if rank in taken else quoted(token)
            raise at_line(path, number, f"{twice} is on an earlier line too.")
        ranks[token] = rank
        taken.add(rank)
    for byte, symbol in sorted(BYTE_SYMBOLS.items()):
        if symbol not in ranks:
            raise WorkbenchError(f"{path}: no line has the byte 0x{byte:02X}. Was it cut short?")
    return ranks


def _special_ids(
    node: Node, chosen: tuple[str, ...] | None, ranks: dict[str, int]
) -> dict[str, int]:
    """Those without a stored id take the lowest free ones."""
    taken, stored = set(ranks.values()), {}
    for text in node.of(dict, {}):
        if (token_id := node.at(text).of(int)) < 0 or token_id in taken or not text:
            raise node.at(text).error(f"the id {token_id} is not free.")
        stored[text] = token_id
        taken.add(token_id)
    free = (token_id for token_id in count() if token_id not in taken)
    wanted = stored if chosen is None else chosen
    if clash := next((text for text in wanted if text in ranks), None):
        raise WorkbenchError(f"The special token {quoted(clash)} is an ordinary entry too.")
    return {text: stored[text] if text in stored else next(free) for text in wanted}


def _stored_split(settings: Node) -> str | None:
    if not (pattern := settings["pat_str"].of(str, "")):
        return None
    names = (name for name, (_, splitters) in NAMED.items() if _plain_pattern(splitters) == pattern)
    return next(names, REGEX_PREFIX + pattern)


def _plain_pattern(splitters: tuple[Splitter, ...]) -> str:
    if not splitters:
        return WHOLE_TEXT
    if len(splitters) > 1 or not isinstance(splitters[0], RegexSplitter):
        raise Unfit("It splits text by one pattern, and this tokenizer takes several steps.")
    return splitters[0].pattern


def _pattern(splitters: tuple[Splitter, ...]) -> str:
    """tiktoken drops the text that its pattern misses."""
    pattern = _plain_pattern(splitters)
    splitter = splitters[0] if splitters else None
    if not isinstance(splitter, PatternSplit) or splitters == NAMED["o200k"][1]:
        return pattern
    if means_the_same(pattern, splitter.syntax, "fancy"):
        if splitter.behavior == "Removed" and splitter.invert:
            return pattern
        if splitter.behavior == "Isolated":
            return rf"(?:{pattern})|(?:(?!{pattern})[\s\S])+"
    raise Unfit(f"It cannot split by {quoted(pattern)} as this tokenizer does.")


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    model, pattern = fitting.byte_bpe(tokenizer), _pattern(tokenizer.pipeline.splitters)
    ids, added = model.vocabulary.ids, tokenizer.added
    for byte, symbol in sorted(BYTE_SYMBOLS.items()):
        if symbol not in ids or symbol in added:
            raise Unfit(f"It needs an ordinary entry for every byte, and 0x{byte:02X} has none.")
    if any(a > b for a, b in pairwise(dict.fromkeys(model.results))):
        raise Unfit("An entry's id is also its turn to merge, and these ids are in another order.")
    for token in added.values():
        if token.lstrip or token.rstrip or token.single_word:
            raise Unfit(f"It cannot treat the text around {quoted(token.text)} as this one does.")
    tokens = [token for token in model.vocabulary.findable_tokens if token and token not in added]
    _check_whole_words(model, tokens)
    any_split.priorities_of(model, tokens, "tiktoken", progress)
    lines = (b"%b %d\n" % (b64encode(symbols_to_bytes(token)), ids[token]) for token in tokens)
    settings = {"name": "subword-workbench", "pat_str": pattern}
    specials = {"special_tokens": {text: ids[text] for text in added}}
    files = {"": b"".join(lines), SETTINGS_SUFFIX: json_bytes(settings | specials, ascii_only=True)}
    return Written(files, (_STALE, *fitting.template_notes(tokenizer)))


def _check_whole_words(model: Bpe, tokens: list[str]) -> None:
    ranks = {token: model.vocabulary.ids[token] for token in tokens}
    for token in () if model.ignore_merges else tokens:
        if len(token) > 1 and not any_split.last_cut(token, ranks):
            raise Unfit(f"It would take the word {quoted(token)} whole, which the merges do not.")
