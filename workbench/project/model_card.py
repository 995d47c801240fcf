"""The short account that goes with an edited tokenizer, for whoever will fine-tune its model."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Literal, NamedTuple

from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.formats.exporting import NEW_IDS
from workbench.formats.weights.exporting import FittedModel
from workbench.formats.weights.rows import RowPlan
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.published import published_name
from workbench.training.saved import SavedTokenizer

_MOST_CORPORA, _MOST_RANGES = 12, 6
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$]")


def model_card(
    name: str,
    run: SavedTokenizer,
    plan: RowPlan,
    model: FittedModel | None,
    corpora: Sequence[Corpus],
    progress: Progress,
) -> bytes:
    """In Markdown. Without a model, it says how to prepare one."""
    repository, revision = published_name(run.origin)
    parent = _plain(repository or PurePath(run.origin.source).name or "its parent")
    if not run.origin.source and run.origin.edits:
        parent = _plain(run.origin.edits[0].parent)
    blocks = [
        f"---\nbase_model: {json.dumps(repository)}\n---" if repository else "",
        f"# {_plain(name)}",
        f"This is {parent} with an edited tokenizer." if model else f"A tokenizer for {parent}.",
        _warning(plan, model),
        "## How it was made",
        "\n".join(f"- {fact}" for fact in _making(run, parent, revision)),
        "## Ids",
        "\n".join(f"- {fact}" for fact in _ids(plan, model)),
        *_figures(run, plan, corpora, progress),
    ]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _warning(plan: RowPlan, model: FittedModel | None) -> str:
    if not (plan.added or plan.removed):
        return "Its entries are the parent's, so the model needs no fine-tuning for them."
    if not model:
        return (
            f"**The model needs new rows, and then fine-tuning.** `{NEW_IDS}` lists the old pieces "
            "of each new id. Give it the mean of their rows in the input embeddings, and in any "
            "untied output matrix and bias. An id that has moved takes the row of its old id."
        )
    if not plan.added:
        return "**It needs fine-tuning** wherever text used to be cut into the removed entries."
    return (
        "**It needs fine-tuning.** The rows of a new entry are only the mean of the rows of its "
        "old pieces. Until it is trained on them, the model does worse than its parent on text "
        "that uses the new entries."
    )


def _making(run: SavedTokenizer, parent: str, revision: str) -> Iterator[str]:
    yield f"Parent: {parent}" + (f", revision {_plain(revision)}" if revision else "")
    for edit in run.origin.edits:
        yield f"Edit in Subword Workbench: {_plain(edit.summary)}"
    read = {each.sha256: each.name for edit in run.origin.edits for each in edit.corpora}
    for sha256, name in read.items():
        yield f"Corpus: {_plain(name)}, SHA-256 of its text {sha256}"


def _ids(plan: RowPlan, model: FittedModel | None) -> Iterator[str]:
    yield f"Ids: {len(plan.old.vocabulary):,} before, {len(plan.new.vocabulary):,} after"
    if model:
        yield f"Rows of the model: {model.weights.rows:,} before, {model.rows:,} after"
    if plan.added:
        yield f"New: {counted(len(plan.added), 'entry', 'entries')}, at {_ranges(plan.added)}"
    if plan.removed:
        yield f"Removed: {counted(len(plan.removed), 'entry', 'entries')}"
    if plan.moved:
        yield f"Moved to another id: {counted(len(plan.moved), 'entry', 'entries')}"
    if gaps := plan.new.vocabulary.gaps:
        yield f"Without an entry: {counted(gaps, 'id')}, so `len(tokenizer)` counts too few rows"
    yield f"`{NEW_IDS}` lists every change"


def _ranges(ids: list[int]) -> str:
    present = set(ids)
    firsts, lasts = ([k for k in ids if k + step not in present] for step in (-1, 1))
    if len(firsts) > _MOST_RANGES:
        return f"scattered ids from {ids[0]} to {ids[-1]}"
    return ", ".join(
        str(a) if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)
    )


def _figures(
    run: SavedTokenizer, plan: RowPlan, corpora: Sequence[Corpus], progress: Progress
) -> Iterator[str]:
    read = {sha256 for sha256, _ in run.texts_read()}
    chosen = sorted(corpora, key=lambda corpus: corpus.sha256 not in read)[:_MOST_CORPORA]
    if not chosen:
        return
    texts = [_text(run, corpus, corpus.sha256 in read) for corpus in chosen]
    before, after = (_counts(each, texts, progress) for each in (plan.old, plan.new))
    rows = ["| Text | Lines | Tokens before | After | Change | Unknown before | After |"]
    rows.append("|---|---|--:|--:|--:|--:|--:|")
    for text, old, new in zip(texts, before, after, strict=True):
        change = f"{new.tokens / old.tokens - 1:+.1%}" if old.tokens else ""
        rows.append(
            f"| {_plain(text.corpus.name)} | {text.lines} | {old.tokens:,} | {new.tokens:,} | "
            f"{change} | {old.unknown:,} | {new.unknown:,} |"
        )
    yield "## Before and after"
    yield "\n".join(rows)


class _Text(NamedTuple):
    corpus: Corpus
    part: Literal["held-out", "all"]
    lines: str  # which, in words


class _Counts(NamedTuple):
    tokens: int
    unknown: int


def _text(run: SavedTokenizer, corpus: Corpus, read: bool) -> _Text:
    split = replace(corpus, evaluation=False)
    if run.spares(corpus) and split.words("held-out") and not corpus.counts_table:
        return _Text(split, "held-out", "held out")
    return _Text(corpus, "all", "all, seen by the edit" if read else "all")


def _counts(tokenizer: Tokenizer, texts: list[_Text], progress: Progress) -> list[_Counts]:
    encoder, unknown, found = BatchEncoder(tokenizer), tokenizer.vocabulary.unknown_id, []
    for corpus, part, _ in texts:
        uses = encoder.entry_counts(corpus.texts(tokenizer.pipeline, part, progress), progress)
        found.append(_Counts(int(uses.sum()), int(uses[unknown]) if unknown >= 0 else 0))
    return found
