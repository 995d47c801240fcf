"""What a tokenizer does to text, stage by stage, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from workbench.analysis.inspection.history import round_table
from workbench.core.result import Result
from workbench.core.table import Table, name_column
from workbench.core.wording import counted
from workbench.formats.common.reading import quoted
from workbench.tokenizer import normalizers as rewriting
from workbench.tokenizer import pre_tokenizers as splitting
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.origin import Origin
from workbench.training.published import import_facts
from workbench.training.saved import SavedTokenizer, TokenizerSummary

_SPLITS: dict[splitting.PreTokenizer, str] = {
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
    more = f" and {len(added) - _MOST_NAMED:,} more" if len(added) > _MOST_NAMED else ""
    framed = " ".join([*pipeline.start, "…", *pipeline.end])
    splits = list(map(_pre_tokenizer, pipeline.pre_tokenizers))
    splits += [f"its bytes {_pre_tokenizer(step)}" for step in tokenizer.model.inner_splits]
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
    return facts + ([("Earlier edits", before)] if earlier else [])


def _model(tokenizer: Tokenizer) -> str:
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    base = "bytes" if tokenizer.pipeline.respell == "bytes" else "characters"
    parts = [f"{model.label} over {base}"]
    gaps = vocabulary.gaps
    parts.append(counted(len(vocabulary) - gaps, "entry", "entries"))
    if gaps:
        parts.append(f"{counted(gaps, 'gap')} in the ids")
    parts += [counted(len(model.merges), "merge")] if model.by_merges else []
    return ", ".join(parts + (["byte fallback"] if vocabulary.byte_fallback else []))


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
            done = ["deletes joiners and controls"] if cleans else []
            if ideographs:
                done.append("spaces out ideographs")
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
            return "by SentencePiece's character map" + (
                ", which turns ZWNJ into a space" if blanks else ""
            )
    raise TypeError(step)


def _pre_tokenizer(step: splitting.PreTokenizer) -> str:
    if isinstance(step, splitting.Metaspace):
        return "marks spaces with ▁" + (" and cuts before each" if step.splits else "")
    if step not in _SPLITS and isinstance(step, splitting.RegexPreTokenizer):
        return f"by the pattern {step.pattern[:80]}{'…' if len(step.pattern) > 80 else ''}"
    return _SPLITS[step]


@dataclass(frozen=True, eq=False)
class Description(Result):
    """How a tokenizer was made, and what it does."""

    summary: TokenizerSummary
    run: SavedTokenizer

    def sentences(self) -> Iterator[str]:
        run, summary = self.run, self.summary
        corpora = ", ".join(f"{use.name}:{use.weight:g}" for use in run.corpora)
        source = corpora or run.origin.source or "a typed list"
        notes = (
            run.notes[1:] if run.origin.edits else run.notes
        )  # an edit's first note follows below
        yield " ".join([f"{summary.name}: {run.size:,} entries, from {source}.", *notes])
        facts = [*lineage(run.origin, summary.parent), *import_facts(run.origin)]
        yield from (f"{title}: {text}" for title, text in facts)

    def tables(self) -> list[Table]:
        run = self.run
        if not run.origin.made_here:
            return [_pairs("Stage", "What it does", describe(run.tokenizer))]
        settings = [
            (name, " ".join(map(str, value)) if isinstance(value, tuple) else str(value))
            for name, value in run.settings.to_json().items()
            if value
        ]
        return [_pairs("Setting", "Value", settings), round_table(run.history)]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return self.summary.to_json() | {
            "unicode_version": self.run.unicode_version,
            "rounds": list(map(asdict, self.run.history.rounds)),
            "stages": {heading.lower(): text for heading, text in describe(self.run.tokenizer)},
        }


def _pairs(first: str, second: str, rows: Sequence[tuple[str, str]]) -> Table:
    names, values = zip(*rows, strict=True)
    return Table(len(rows), [name_column(first, names), name_column(second, values)])
