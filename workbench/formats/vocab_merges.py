"""GPT-2's vocab.json and merges.txt. They store no split, normalizer or special tokens."""

import re
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.formats.common import constraints
from workbench.formats.common.entries import (
    gap_notes,
    listed_ids,
    read_vocab,
    resolve_merges,
)
from workbench.formats.common.reading import at_line, filled_lines, read_json
from workbench.formats.common.splits import chosen_pre_tokenizers, unknown_split
from workbench.formats.interface import (
    AUTO_TOKENIZER,
    Choices,
    FileFormat,
    ReadRequest,
    ReadTokenizer,
    Unsupported,
    Written,
    json_bytes,
)
from workbench.formats.model_folder import writer
from workbench.formats.model_folder.reader import ModelFolder, with_chosen, with_specials
from workbench.formats.tokenizer_json import document
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.normalizers import UnicodeForm
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import GptSplit, PrefixSpace
from workbench.tokenizer.spelling import BYTE_SYMBOLS, END_OF_WORD
from workbench.tokenizer.tokenizer import Tokenizer

VOCAB, MERGES = "vocab.json", "merges.txt"
_PAIRS = ((VOCAB, MERGES), ("encoder.json", "vocab.bpe"))
_LOOKS_SPECIAL = re.compile(r"<.+>|\[.+\]")
_SYMBOLS = frozenset(BYTE_SYMBOLS.values())
_GPT2_MERGES = "04e3597d7996f292ca9b8b7285ca4d58a6ae171ac47d73fc7140ceb0c7a6bbc0"  # RoBERTa's too
_MOST_UNMADE = 0.02  # of the entries; published vocabularies have a handful


def pair_at(path: Path) -> tuple[Path, Path] | None:
    """Both files, given one of them or their folder. Their names may share a prefix."""
    for names in _PAIRS:
        if path.is_dir() and all((path / name).is_file() for name in names):
            return path / names[0], path / names[1]
        for name in filter(path.name.endswith, names):
            vocab, merges = (path.with_name(path.name.removesuffix(name) + n) for n in names)
            if vocab.is_file() and merges.is_file():
                return vocab, merges
    return None


def read(request: ReadRequest) -> ReadTokenizer:
    if not (paths := pair_at(request.path)):
        raise WorkbenchError(f"{request.path}: this format needs both {VOCAB} and {MERGES}.")
    vocabulary, choices = read_vocab(read_json(paths[0])), request.choices
    tokens = vocabulary.tokens
    if len(_SYMBOLS.intersection(tokens)) < 200 or any(
        t[:-4] in _SYMBOLS for t in tokens if t.endswith(END_OF_WORD)
    ):
        raise WorkbenchError(
            f"{paths[0]} is not a plain vocabulary of bytes as GPT-2's is, and it does not say how "
            "its text is prepared. Import the model's tokenizer.json instead."
        )
    lines = [line for line in filled_lines(paths[1]) if not line[1].startswith("#version")]
    merges = resolve_merges(
        (line.split(" ") for _, line in lines),
        vocabulary,
        lambda at, cause: at_line(paths[1], lines[at][0], cause),
    )
    folder, made = ModelFolder(paths[0]), set(merges[:, 2].tolist())
    added = {token.text for token in folder.added.values()}
    unmade = [t for k, t in enumerate(tokens) if len(t) > 1 and k not in made and t not in added]
    specials = [t for t in unmade if _LOOKS_SPECIAL.fullmatch(t)]
    if (idle := len(unmade) - len(specials)) > max(3, _MOST_UNMADE * len(tokens)):
        raise at_line(
            paths[1],
            lines[-1][0] if lines else 1,
            f"the file ends here, but no merge makes {idle:,} of the entries. It was cut short.",
        )
    if choices.specials is None:
        folder.check_fit(vocabulary)
    published = sha256("\n".join(line for _, line in lines).encode()).hexdigest() == _GPT2_MERGES
    tokenizer, split = _assembled(request, folder, Bpe(vocabulary, merges), published)
    if not added and choices.specials is None:
        tokenizer = with_specials(tokenizer, dict.fromkeys(specials))
    never = f"Never used, as no merge makes them: {counted(idle, 'entry', 'entries')}."
    imported = folder.applied_if_fitting(ReadTokenizer(tokenizer, notes=(never,) if idle else ()))
    return with_chosen(imported, Choices(split, specials=choices.specials))


def _assembled(
    request: ReadRequest, folder: ModelFolder, model: Bpe, published: bool
) -> tuple[Tokenizer, str | None]:
    """With the split's name, unless a tokenizer.json of the same merges gives the steps."""
    decoder, split = Decoder(byte_level=True), request.choices.split
    if folder.sibling and not split:
        with suppress(WorkbenchError):
            whole = document.read(replace(request, path=folder.sibling)).tokenizer
            if isinstance(whole.model, Bpe) and np.array_equal(whole.model.merges, model.merges):
                steps = Pipeline(whole.pipeline.normalizers, whole.pipeline.pre_tokenizers, "bytes")
                alike = replace(whole.model, vocabulary=model.vocabulary)
                return Tokenizer(steps, alike, decoder), None
    if not (split := split or folder.defaults.split or ("gpt2" if published else "")):
        raise unknown_split(folder.source)
    pre_tokenizers = chosen_pre_tokenizers(split, "Isolated", "python")
    if folder.settings["add_prefix_space"].of(bool, False):
        pre_tokenizers = (PrefixSpace(), *pre_tokenizers)
    normalizers = (UnicodeForm("NFC"),) if folder.defaults.composes else ()
    return Tokenizer(Pipeline(normalizers, pre_tokenizers, "bytes"), model, decoder), split


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    if isinstance(tokenizer.model, Bpe):
        made = tokenizer.spell(tokenizer.model.results)
        constraints.none_match(made, r"[ \r\n]", "holds a space or a line break")
    model, pre_tokenizers = constraints.byte_bpe(tokenizer), tokenizer.pipeline.pre_tokenizers
    spaced = pre_tokenizers[:1] == (PrefixSpace(),)
    if pre_tokenizers[spaced:] != (GptSplit("gpt2"),):
        raise Unsupported("Its readers always split text by GPT-2's pattern, and by nothing else.")
    if model.ignore_merges:
        raise Unsupported("It cannot say that a word which is an entry is taken whole.")
    if model.vocabulary.unknown and not _SYMBOLS.issubset(model.vocabulary.ids):
        raise Unsupported("It has no unknown token for the bytes that this vocabulary lacks.")
    files = {
        VOCAB: json_bytes(listed_ids(model.vocabulary)),
        MERGES: constraints.merge_lines(model, header=True),
        **writer.write_configuration(tokenizer, "GPT2Tokenizer", add_prefix_space=spaced),
    }
    framed = any(map(tokenizer.configuration.settings.get, ("add_bos_token", "add_eos_token")))
    notes = () if framed else constraints.template_notes(tokenizer)
    return Written(files, notes + gap_notes(model.vocabulary))


FORMAT = FileFormat(
    "gpt2",
    "vocab.json + merges.txt",
    "code for GPT-2 and RoBERTa, and transformers.",
    read,
    write,
    endings=(VOCAB, MERGES),
    consumer=replace(
        AUTO_TOKENIZER,
        encode=lambda tokenizer, line: tokenizer(line, add_special_tokens=False)["input_ids"],
        template=False,
    ),
)
