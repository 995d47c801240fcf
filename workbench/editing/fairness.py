"""How evenly an extension serves its languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.table import Column, Table, name_column, number_column
from workbench.editing.effects import Both, EditComparison
from workbench.training.steering import Language, scoring_lines, worst_over_best

_MANY_UNKNOWN = 0.05  # of a language's tokens: their number then says nothing


@dataclass(frozen=True)
class Fairness:
    """The tokens of each language on the parallel lines that never steer."""

    languages: Sequence[Language]
    tokens: Both[list[int]]
    readable: Both[bool]  # no language has many unknowns
    entries: Sequence[int]  # by language, if the budget was shared out
    seen: bool  # new entries were learned from those very lines

    @classmethod
    def measure(
        cls,
        comparison: EditComparison,
        languages: Sequence[Language],
        entries: Sequence[int],
        seen: bool,
    ) -> "Fairness":
        lines = [scoring_lines(each.parallel) for each in languages if each.parallel]
        tokens, readable = [], []
        for tokenizer, encoder in zip(comparison.tokenizers, comparison.encoders, strict=True):
            ids = [encoder.line_ids(each).values for each in lines]
            unknown = tokenizer.vocabulary.unknown_id
            tokens.append(list(map(len, ids)))
            readable.append(
                all((each == unknown).sum() <= _MANY_UNKNOWN * len(each) for each in ids)
            )
        return cls(languages, Both(*tokens), Both(*readable), entries, seen)

    @property
    def ratios(self) -> Both[float | None]:
        sides = zip(self.tokens, self.readable, strict=True)
        return Both(*(worst_over_best(tokens) if readable else None for tokens, readable in sides))

    @property
    def sentence(self) -> str:
        before, after = self.ratios
        if after is None:
            return "Too much of one language is still unknown to say how fair it is."
        lines = "that it learned from" if self.seen else "that are new to it"
        earlier = "" if before is None else f" (before: {before:.2f}×)"
        return (
            f"On parallel lines {lines}, the worst-served of these languages takes {after:.2f}× "
            f"the tokens of the best{earlier}."
        )

    def table(self) -> Table:
        columns: list[Column] = [
            name_column("Language", [each.name for each in self.languages]),
            number_column("Tokens before", "On parallel lines that did not steer.", self.tokens[0]),
            number_column("Tokens after", "On the same lines.", self.tokens[1]),
        ]
        if self.entries:
            columns.append(number_column("New entries", "Its share of them.", self.entries))
        return Table(len(self.languages), columns)

    def to_json(self) -> dict[str, Any]:
        languages = [
            {
                "language": each.name,
                "parallel": each.parallel and each.parallel.name,
                "tokens": Both(*(side[k] for side in self.tokens))._asdict(),
                "entries": self.entries[k] if self.entries else None,
            }
            for k, each in enumerate(self.languages)
        ]
        return {"worst_over_best": self.ratios._asdict(), "seen": self.seen, "languages": languages}
