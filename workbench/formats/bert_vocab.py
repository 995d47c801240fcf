"""BERT's vocab.txt: an entry on each line. It does not say whether text is lowercased."""

from pathlib import Path
from unicodedata import is_normalized

import regex

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.unicode.properties import characters
from workbench.core.wording import counted
from workbench.formats.common import constraints
from workbench.formats.common.entries import gap_notes, unfindable
from workbench.formats.common.reading import check_size, quoted, read_lines
from workbench.formats.interface import (
    AUTO_TOKENIZER,
    Choices,
    FileFormat,
    Head,
    ReadRequest,
    ReadTokenizer,
    Unsettled,
    Unsupported,
    Written,
)
from workbench.formats.model_folder import writer
from workbench.formats.model_folder.reader import ModelFolder, with_chosen
from workbench.formats.tokenizer_json.normalizers import bert_flags, bert_steps
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.models.wordpiece import BERT_MAX_WORD, WordPiece
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import BERT_WORDS
from workbench.tokenizer.tokenizer import Tokenizer

NAME = "vocab.txt"
_ROLES = {f"{name.lower()}_token": f"[{name}]" for name in ("PAD", "UNK", "CLS", "SEP", "MASK")}
_CAPITALISED = regex.compile(r"(?:##)?\p{L}*\p{Lu}\p{L}*")


def read(request: ReadRequest) -> ReadTokenizer:
    path = request.path / NAME if request.path.is_dir() else request.path
    white, choices = "".join(characters(r"\s")), request.choices
    tokens = [line.rstrip(white) for line in read_lines(path)]
    check_size(path, len(tokens))
    folder = ModelFolder(path)
    settings, roles = folder.settings, _ROLES | folder.roles
    vocabulary = Vocabulary(tokens, roles["unk_token"], False, "continuation", unfindable(tokens))
    if vocabulary.unknown not in vocabulary.ids:
        raise WorkbenchError(
            f"{path}: none of its {counted(len(tokens), 'line')} is the unknown token "
            f"{quoted(roles['unk_token'])}. It is not a BERT vocabulary, or it was cut short."
        )
    if choices.specials is None:
        folder.check_fit(vocabulary)
    added = {text: AddedToken(text) for text in roles.values() if text in vocabulary.ids}
    added |= {t.text: t for t in folder.added.values() if t.text in added}
    lowers = choices.lowercase
    if lowers is None:
        said = settings["do_lower_case"]
        lowers = said.of(bool) if said else _is_uncased(path, tokens)
    ideographs = settings["tokenize_chinese_chars"].of(bool, True)
    steps = bert_steps(True, ideographs, settings["strip_accents"].of(bool, lowers), lowers)
    start, end = (
        (roles[n],) if roles[n] in vocabulary.ids else () for n in ("cls_token", "sep_token")
    )
    pipeline = Pipeline(tuple(steps), (BERT_WORDS,), "", tuple(added.values()), start, end)
    decoder = Decoder(
        join_words=True, cleans_up=settings["clean_up_tokenization_spaces"].of(bool, True)
    )
    lost = counted(len(unfindable(tokens)), "line")
    notes = (f"Blank or repeated, and so never used: {lost}.",) if unfindable(tokens) else ()
    tokenizer = Tokenizer(pipeline, WordPiece(vocabulary, BERT_MAX_WORD), decoder)
    imported = folder.applied_if_fitting(ReadTokenizer(tokenizer, notes=notes))
    return with_chosen(imported, Choices(lowercase=lowers, specials=choices.specials))


def _is_uncased(path: Path, tokens: list[str]) -> bool:
    """Entries that an uncased reader could never find show that it is not one."""
    lettered = (token for token in tokens if _CAPITALISED.fullmatch(token))
    if any(token != token.lower() for token in lettered):
        return False
    if regex.search(r"\p{Mn}", "".join(tokens)) or not is_normalized("NFD", " ".join(tokens)):
        raise Unsettled(
            f"{path} has no capitals, but it has accents or other letters that an uncased model "
            "would rewrite. Is its model uncased?",
            "lowercase",
            "--lowercase or --no-lowercase",
        )
    return True


def write(tokenizer: Tokenizer, progress: Progress) -> Written:
    model, pipeline, vocabulary = tokenizer.model, tokenizer.pipeline, tokenizer.vocabulary
    if not isinstance(model, WordPiece) or not vocabulary.continuation or pipeline.respell:
        raise Unsupported("It holds only WordPiece over characters, with ##.")
    flags = bert_flags(pipeline.normalizers)
    if not flags or not flags["clean_text"]:
        raise Unsupported(
            "Its readers always clean text as BERT does, and know no other normalizer."
        )
    if pipeline.pre_tokenizers != (BERT_WORDS,) or model.max_word != BERT_MAX_WORD:
        raise Unsupported("Its readers always split text as BERT does, and by nothing else.")
    if not len(pipeline.start) == len(pipeline.end) == 1:
        raise Unsupported("Its readers always add one start token and one end token.")
    constraints.none_match(vocabulary.tokens, r"\n|\s\Z", "holds a line break or ends in a space")
    settings = writer.write_configuration(
        tokenizer,
        "BertTokenizer",
        do_lower_case=flags["lowercase"],
        strip_accents=flags["strip_accents"],
        tokenize_chinese_chars=flags["handle_chinese_chars"],
        unk_token=vocabulary.unknown,
        cls_token=pipeline.start[0],
        sep_token=pipeline.end[0],
    )
    entries = "".join(f"{token}\n" for token in vocabulary.tokens)
    return Written({NAME: entries.encode(), **settings}, gap_notes(vocabulary))


def _sniff(head: Head) -> bool:
    return "[UNK]" in head.lines and not any(" " in line.strip() for line in head.lines)


FORMAT = FileFormat(
    "bert",
    "BERT vocab.txt",
    "code for BERT, and transformers.",
    read,
    write,
    endings=(NAME,),
    sniff=_sniff,
    consumer=AUTO_TOKENIZER,
)
