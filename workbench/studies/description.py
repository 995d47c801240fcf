"""What a tokenizer does to text, stage by stage, in words."""

from workbench.base.wording import counted
from workbench.formats.reading import quoted
from workbench.tokenizer import normalizers as rewriting
from workbench.tokenizer import splitters as splitting
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.settings import CHOICES
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import Origin

_SPLITS: dict[splitting.Splitter, str] = {
    splitting.GptSplit("gpt2"): "by GPT-2's pattern",
    splitting.GptSplit("cl100k"): "by GPT-4's pattern",
    splitting.GptSplit("qwen"): "by Qwen's pattern",
    splitting.WHITE_SPACE: "at white space",
    splitting.RunSplit(dropped=" "): "at spaces",
    splitting.BERT_WORDS: "at white space and around punctuation",
    splitting.AT_MARKS: "before each ▁",
    splitting.SINGLE_DIGITS: "around each digit",
    splitting.DIGIT_RUNS: "around numbers",
    splitting.PrefixSpace(): "after adding a leading space",
}
_MOST_NAMED = 6
_SHOWN = ("model_max_length", "padding_side", "truncation_side", "model_input_names")


def describe(tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """Headings with their text."""
    pipeline, added = tokenizer.pipeline, list(tokenizer.added)
    more = f" and {len(added) - _MOST_NAMED:,} more" * (len(added) > _MOST_NAMED)
    framed = " ".join([*pipeline.start, "…", *pipeline.end])
    splits = list(map(_splitter, pipeline.splitters))
    if isinstance(tokenizer.model, Bpe):
        splits += [f"its bytes {_splitter(step)}" for step in tokenizer.model.inner_splits]
    return [
        ("Model", _model(tokenizer)),
        ("Normalizes", "; ".join(map(_normalizer, pipeline.normalizers)) or "nothing"),
        ("Splits", "; ".join(splits) or "nowhere"),
        ("Special tokens", " ".join(added[:_MOST_NAMED]) + more or "none"),
        ("Template", framed if pipeline.start or pipeline.end else "none"),
        *_kept(tokenizer),
    ]


def _kept(tokenizer: Tokenizer) -> list[tuple[str, str]]:
    """What the model's folder said, and an export says again."""
    kept, ids = tokenizer.configuration, tokenizer.vocabulary.ids
    roles = [f"{role.removesuffix('_token')} {token} ({ids[token]})" for role, token in kept.roles]
    if kept.extra_specials:
        roles.append(counted(len(kept.extra_specials), "additional special token"))
    others = [f"{key} {str(kept.settings[key])[:80]}" for key in _SHOWN if key in kept.settings]
    if kept.chat_templates:
        others.insert(0, counted(len(kept.chat_templates), "chat template"))
    others += [name for name in ("padding", "truncation") if getattr(kept, name)]
    facts = [
        ("Model type", kept.model_type),
        ("Roles", ", ".join(roles)),
        ("Kept for export", "; ".join([*others, *(name for name, _ in kept.files)])),
    ]
    return [fact for fact in facts if fact[1]]


def lineage(origin: Origin, parent: str | None) -> list[tuple[str, str]]:
    """The edits that made a tokenizer. `parent` is the present name of the last one's, if kept."""
    if not origin.edits:
        return []
    *earlier, last = origin.edits
    facts = [
        ("Parent", parent or f"{last.parent}, which is no longer in the project"),
        ("Changes", last.summary),
    ]
    before = "\n".join(f"from “{edit.parent}”: {edit.summary}" for edit in reversed(earlier))
    return facts + [("Earlier edits", before)] * bool(earlier)


def _model(tokenizer: Tokenizer) -> str:
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    base = "bytes" if tokenizer.pipeline.respell == "bytes" else "characters"
    parts = [f"{CHOICES['algorithm'][model.algorithm].label} over {base}"]
    gaps = vocabulary.gaps
    parts.append(counted(len(vocabulary) - gaps, "entry", "entries"))
    parts += [f"{counted(gaps, 'gap')} in the ids"] * bool(gaps)
    parts += [counted(len(model.merges), "merge")] if isinstance(model, Bpe) else []
    return ", ".join(parts + ["byte fallback"] * vocabulary.byte_fallback)


def _normalizer(step: rewriting.Normalizer) -> str:
    match step:
        case rewriting.UnicodeForm(form):
            return form
        case rewriting.Lowercase():
            return "lowercases"
        case rewriting.FinalSigma():
            return "turns a final Σ into ς"
        case rewriting.StripMarks():
            return "strips accents and vowel signs"
        case rewriting.NmtClean():
            return "deletes controls and blanks joiners"
        case rewriting.BertClean(cleans, ideographs):
            done = ["deletes joiners and controls"] * cleans + [
                "spaces out ideographs"
            ] * ideographs
            return "; ".join(done)
        case rewriting.Replace(old, new) | rewriting.ReplacePattern(old, new):
            shown = "a space" if old == " " else quoted(old)
            return f"turns {shown} into {quoted(new)}" if new else f"deletes {shown}"
        case rewriting.Strip():
            return "trims the text"
        case rewriting.TidySpaces():
            return "tidies white space"
        case rewriting.Prepend(prefix):
            return f"puts {quoted(prefix)} first"
        case CharsMap():
            blanks = step.rules.single.get(0x200C) == " "
            return "by SentencePiece's character map" + ", which turns ZWNJ into a space" * blanks
    raise TypeError(step)


def _splitter(step: splitting.Splitter) -> str:
    if isinstance(step, splitting.Metaspace):
        return "marks spaces with ▁" + " and cuts before each" * step.splits
    if step not in _SPLITS and isinstance(step, splitting.RegexSplitter):
        return f"by the pattern {step.pattern[:80]}{'…' * (len(step.pattern) > 80)}"
    return _SPLITS[step]
