"""subword-nmt's codes: a merge on each line. Version 0.2 fuses </w> to a word's last character.

Codes have no ids, so an export lists its entries in a file beside them.
"""

from dataclasses import replace
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.formats.common import constraints
from workbench.formats.common.entries import listed_ids, read_vocab, resolve_merges
from workbench.formats.common.reading import at_line, check_size, filled_lines, quoted, read_json
from workbench.formats.interface import (
    SETTINGS_SUFFIX,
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
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import RunSplit
from workbench.tokenizer.spelling import END_OF_WORD
from workbench.tokenizer.tokenizer import Tokenizer

Pairs = dict[tuple[str, str], int]  # with their lines
_SPLIT = (RunSplit(dropped=" "),)
_BOUNDARIES = {"0.1": "suffix-separate", "0.2": "suffix"}
_OWN_IDS = (
    "Codes have no ids or alphabet. The entries are the characters of the codes and of the "
    "project's corpora, then the merges; any other character is unknown."
)


def read(request: ReadRequest) -> ReadTokenizer:
    path, lines = request.path, filled_lines(request.path)
    version = "0.1"
    if lines and lines[0][1].startswith("#version:"):
        version = lines.pop(0)[1].removeprefix("#version:").strip()
    if version not in _BOUNDARIES:
        raise at_line(path, 1, f"the version is {quoted(version)}. Only 0.1 and 0.2 are known.")
    pairs, beside = _read_pairs(path, lines), settings_path(path)
    notes = []
    if repeats := len(lines) - len(pairs):
        notes.append(f"{counted(repeats, 'repeated merge')} left out: the first counts.")
    if beside.is_file():
        vocabulary, specials = _stored_entries(beside, _BOUNDARIES[version])
    else:
        vocabulary, specials = _new_entries(request, pairs, _BOUNDARIES[version]), []
        notes.append(_OWN_IDS)
    numbers = list(pairs.values())
    merges = resolve_merges(
        pairs,
        vocabulary,
        lambda at, cause: at_line(path, numbers[at], f"by {beside.name}, {cause}"),
    )
    pipeline = Pipeline((), _SPLIT, added=tuple(map(AddedToken, specials)))
    made = {result: rank for rank, result in enumerate(merges[:, 2].tolist())}
    late = (
        made.get(part, -1) > rank for rank, row in enumerate(merges.tolist()) for part in row[:2]
    )
    model = Bpe(vocabulary, merges, at_once=any(late))
    tokenizer = Tokenizer(pipeline, model, Decoder(join_words=True))
    return ReadTokenizer(tokenizer, notes=tuple(notes))


def _read_pairs(path: Path, lines: list[tuple[int, str]]) -> Pairs:
    pairs = Pairs()
    for number, line in lines:
        parts = line.strip("\r ").split(" ")
        if len(parts) != 2:
            raise at_line(path, number, "a merge is two parts with a space between them.")
        pairs.setdefault((parts[0], parts[1]), number)
    if not pairs:
        raise WorkbenchError(f"{path} has no merges.")
    return pairs


def _new_entries(request: ReadRequest, pairs: Pairs, boundary: str) -> Vocabulary:
    bodies = {part.removesuffix(END_OF_WORD) for pair in pairs for part in pair}
    letters = ({body for body in bodies if len(body) == 1} | set(request.characters())) - {" "}
    ends = {letter + END_OF_WORD for letter in letters} if boundary == "suffix" else {END_OF_WORD}
    tokens, unknown = [*sorted(letters | ends), *map("".join, pairs)], "<unk>"
    tokens += [
        part for pair in pairs for part in pair
    ]  # learn-bpe can name one that it never makes
    while unknown in tokens:
        unknown = f"<{unknown}>"
    check_size(request.path, len(tokens) + 1)
    return Vocabulary([unknown, *dict.fromkeys(tokens)], unknown, False, boundary)


def _stored_entries(path: Path, boundary: str) -> tuple[Vocabulary, list[str]]:
    settings = read_json(path)
    unknown = settings["unk_token"].of(str)
    vocabulary = replace(read_vocab(settings["vocab"]), unknown=unknown, boundary=boundary)
    specials = [node.of(str) for node in settings["special_tokens"].items()]
    for token in (unknown, *specials, *([END_OF_WORD] if vocabulary.separate_suffix else [])):
        if not token or token not in vocabulary.ids:
            raise settings["vocab"].error(f"{quoted(token)} is not among the entries.")
    return vocabulary, specials


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    if not isinstance(model, Bpe) or not vocabulary.suffix or tokenizer.pipeline.respell:
        raise Unsupported("It holds only BPE over characters, with </w>.")
    constraints.none_match(
        tokenizer.spell(model.results), r"[ \r\n]", "holds a space or a line break"
    )
    constraints.no_normalizer(tokenizer)
    constraints.no_protected_strings(tokenizer)
    if tokenizer.pipeline.pre_tokenizers != _SPLIT:
        raise Unsupported("subword-nmt splits text at ordinary spaces, and nowhere else.")
    if not len(model.merges):
        raise Unsupported("subword-nmt cannot load a file without merges.")
    if (
        vocabulary.byte_fallback
        or not vocabulary.unknown
        or model.fuse_unknown
        or model.ignore_merges
    ):
        raise Unsupported(
            "subword-nmt cuts by its merges alone, and leaves each other character a piece."
        )
    settings = {
        "unk_token": vocabulary.unknown,
        "special_tokens": list(tokenizer.added),
        "vocab": listed_ids(vocabulary),
    }
    codes = constraints.merge_lines(model, header=not vocabulary.separate_suffix)
    notes = ((constraints.NO_SPECIALS,) if tokenizer.added else ()) + constraints.template_notes(
        tokenizer
    )
    return Written({"": codes, SETTINGS_SUFFIX: json_bytes(settings)}, notes)


def _sniff(head: Head) -> bool:
    path, _, text, lines = head
    versioned = lines[0].startswith("#version:")
    paired = sum(line.strip(" ").count(" ") == 1 for line in lines) > 0.9 * len(lines)
    if (versioned or paired) and (END_OF_WORD in text or settings_path(path).is_file()):
        return True
    return versioned and not path.name.endswith("merges.txt") and "Ġ" not in text


FORMAT = FileFormat(
    "subword-nmt",
    "subword-nmt codes",
    "subword-nmt, in machine translation.",
    read,
    write,
    ".codes",
    sniff=_sniff,
    consumer=Consumer(
        "subword-nmt",
        "from subword_nmt.apply_bpe import BPE\n"
        "tokenizer = BPE(open({path}, encoding='utf-8', newline='\\n'))",
        lambda tokenizer, line: list(filter(None, tokenizer.segment(line).split(" "))),
        specials=False,
        pieces=True,
    ),
)
