"""A text after each stage of the pipeline, in columns that line up with the original."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from workbench.core.result import Result
from workbench.core.table import Table, name_column
from workbench.core.unicode.display import plain_text
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.columns import spelled_cut
from workbench.tokenizer.normalizers import Prepend, Replace
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

_MARKING = (
    Prepend(" "),
    Prepend(SPACE_MARK),
    Replace(" ", SPACE_MARK),
    Replace(SPACE_MARK, ESCAPED_MARK),
)


@dataclass
class StageColumn:
    """A stretch of the original with what was dropped before it, or one token of the template."""

    original: str = ""
    normalized: str = ""
    words: list[str] = field(default_factory=list)  # as the model sees them
    ids: list[int] = field(default_factory=list)
    decoded: list[str] = field(default_factory=list)  # what each id adds to a streamed text
    template: bool = False

    @property
    def lossy(self) -> bool:
        return not self.template and "".join(self.decoded) != self.original


@dataclass(frozen=True)
class StageTrace(Result):
    tokenizer: Tokenizer
    columns: list[StageColumn]
    losses: list[str]  # in sentences
    decoded: str  # without the template

    @property
    def verdict(self) -> str:
        if self.decoded == "".join(column.original for column in self.columns):
            return "Decoding gives back exactly the original."
        return "Decoding does not give back the original."

    def sentences(self) -> list[str]:
        return [" ".join([*self.losses, self.verdict])]

    def tables(self) -> list[Table]:
        tokenizer = self.tokenizer
        stages: dict[str, Callable[[StageColumn], str]] = {
            "Original": lambda c: plain_text(c.original),
            "Normalized": lambda c: plain_text(c.normalized),
            "Split": lambda c: " ".join(plain_text(tokenizer.word_surface(w)) for w in c.words),
            "Cut": lambda c: spelled_cut(tokenizer, c.ids),
            "Ids": lambda c: " ".join(map(str, c.ids)),
            "Decoded": lambda c: plain_text("".join(c.decoded)),
            "": lambda c: "changed" if c.lossy else "",
        }
        columns = [
            name_column(title, list(map(stage, self.columns))) for title, stage in stages.items()
        ]
        return [Table(len(self.columns), columns)]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        columns, spell = self.columns, self.tokenizer.spell
        ids = [token_id for column in columns for token_id in column.ids]
        return {
            "original": "".join(column.original for column in columns),
            "normalized": "".join(column.normalized for column in columns),
            "words": [word for column in columns for word in column.words],
            "tokens": spell(k for column in columns if not column.template for k in column.ids),
            "with_template": spell(ids),
            "ids": ids,
            "decoded": self.decoded,
            "losses": self.losses,
            "columns": [asdict(column) | {"lossy": column.lossy} for column in columns],
        }


def trace_stages(tokenizer: Tokenizer, text: str, specials: bool = True) -> StageTrace:
    columns, ends, kept = list[StageColumn](), list[int](), set[int]()
    stream, unknown = tokenizer.stream(), list[str]()
    for word in tokenizer.words(text, specials=specials):
        start, end = word.aligned.span(0, len(word.aligned.text))
        # Words that share a character of the original, as the parts of ½ do, share a column.
        if not ends or (start >= ends[-1] and columns[-1].original):
            columns.append(StageColumn())
            ends.append(end)
        ends[-1] = max(ends[-1], end)
        columns[-1].original = text[ends[-2] if len(ends) > 1 else 0 : ends[-1]]
        columns[-1].words.append(word.aligned.text)
        kept.update(range(start, end))
        for piece in tokenizer.cut(word):
            columns[-1].ids.append(piece.id)
            columns[-1].decoded.append(stream.feed(piece.id))
            if piece.id == tokenizer.vocabulary.unknown_id and not word.added:
                unknown.append(text[slice(*word.aligned.span(piece.start, piece.end))].strip(" "))
    if rest := text[ends[-1] if ends else 0 :]:
        columns.append(StageColumn(rest))
        ends.append(len(text))
    normalized, dropped = _normalized(tokenizer, text, specials), Counter[str]()
    for character, start in zip(normalized.text, normalized.starts, strict=True):
        columns[bisect_right(ends, start)].normalized += character
        dropped[character] += start not in kept
    # A space that the split drops is no loss where decoding puts it back.
    for column, begins in zip(columns, [0, *ends], strict=False):
        restored = column.normalized[:1] == " " == "".join(column.decoded)[:1]
        dropped[" "] -= restored and begins not in kept
    losses = [
        *_sentences(
            Counter(_edit(text[start:end], new) for start, end, new in normalized.edits(text))
        ),
        *_sentences(Counter({f"The split dropped {_quoted(c)}": n for c, n in (+dropped).items()})),
        *_sentences(Counter(f"There is no entry for {_quoted(part)}" for part in unknown)),
    ]
    before, after = (
        [StageColumn(ids=[k], template=True) for k in ids] for ids in tokenizer.template_ids
    )
    decoded = "".join(part for column in columns for part in column.decoded)
    return StageTrace(tokenizer, [*before, *columns, *after], losses, decoded)


def _normalized(tokenizer: Tokenizer, text: str, specials: bool) -> Aligned:
    """Without the steps that only mark spaces, which decoding undoes."""
    steps = tuple(step for step in tokenizer.pipeline.normalizers if step not in _MARKING)
    pipeline = replace(tokenizer.pipeline, normalizers=steps)
    parts = [
        s.aligned if s.added else pipeline.normalize(s.aligned)
        for s in pipeline.segments(text, specials)
    ]
    return Aligned(
        "".join(part.text for part in parts),
        [at for part in parts for at in part.starts],
        [at for part in parts for at in part.ends],
    )


def _quoted(text: str) -> str:
    return f"“{plain_text(text)}”"


def _edit(old: str, new: str) -> str:
    if not new:
        return f"The normalizer deleted {_quoted(old)}"
    return f"The normalizer turned {_quoted(old)} into {_quoted(new)}"


def _sentences(counts: Counter[str]) -> list[str]:
    return [f"{text}{f' ({count} times)' if count > 1 else ''}." for text, count in counts.items()]
