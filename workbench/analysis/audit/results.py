"""The answers of the audit's commands."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from workbench.analysis.audit.baselines import BaselineRow
from workbench.analysis.audit.cautions import general_caution, own_cautions, shared_cautions
from workbench.analysis.audit.examples import TOPICS, Evidence, evidence, topics_for
from workbench.analysis.audit.metrics import METRICS, Metric, compared_by, metrics_of
from workbench.analysis.audit.scorecard import Cell, Scorecard
from workbench.analysis.audit.tables import (
    all_figures,
    baseline_table,
    evidence_tables,
    variant_table,
)
from workbench.analysis.audit.variants import Cost
from workbench.analysis.audit.verdicts import Diagnosis, diagnose
from workbench.core.errors import unknown_name
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.unicode.display import plain_text, without_isolates

_USUAL = ("tokens", "premium", "types", "unknown", "fertility", "characters_per_token")


def metric_named(key: str) -> Metric:
    if key not in METRICS:
        raise unknown_name("metric", key, METRICS)
    return METRICS[key]


def _names(cell: Cell) -> dict[str, Any]:
    return {"tokenizer": cell.tokenizer, "corpus": cell.corpus, "text": cell.train_overlap.label}


@dataclass(frozen=True, eq=False)
class Audit(Result):
    """The figures of each tokenizer on each corpus."""

    card: Scorecard
    keys: Sequence[str] = ()  # of the metrics that its table shows, or `all`

    @property
    def findings(self) -> "Findings":
        return Findings(diagnose(self.card))

    @cached_property
    def _metrics(self) -> list[Metric]:
        offered = metrics_of(self.card)
        usual = [metric for key in _USUAL for metric in offered if metric.key == key]
        chosen = offered if "all" in self.keys else list(map(metric_named, self.keys)) or usual
        return list(
            dict.fromkeys(each for metric in chosen for each in (compared_by(metric), metric))
        )

    def tables(self) -> list[Table]:
        return [all_figures(self.card, self._metrics)]

    def cautions(self) -> Iterator[str]:
        card, concerned = self.card, dict[str, list[str]]()
        for cell in card.cells.values():
            own = (
                text for metric in self._metrics for text in own_cautions(card, cell, metric.key)
            )
            for text in dict.fromkeys(own):
                concerned.setdefault(text, []).append(f"{cell.tokenizer} on {cell.corpus}")
        yield from (f"{', '.join(cells)}: {text}" for text, cells in concerned.items())
        warned = [m.key for m in self._metrics if self.keys or m.key in ("tokens", "premium")]
        yield from dict.fromkeys(text for key in warned for text in shared_cautions(card, key))

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [_cell_json(self.card, cell) for cell in self.card.cells.values()]


def _cell_json(card: Scorecard, cell: Cell) -> dict[str, Any]:

    measured = cell.measured
    warnings = {
        metric.key: found
        for metric in metrics_of(card)
        if (found := own_cautions(card, cell, metric.key) + shared_cautions(card, metric.key))
    }
    return {
        **_names(cell),
        **{key: metric.value(card, cell) for key, metric in METRICS.items()},
        "premium_low": card.premium_low(cell),
        "premium_high": card.premium_high(cell),
        "fertility_low": card.fertility_low(cell),
        "fertility_high": card.fertility_high(cell),
        "seen_share": cell.train_overlap.share,
        "reference": card.reference(cell.corpus),
        "lines": measured.lines,
        "words": cell.words,
        "characters": measured.totals["characters"],
        "cuts": measured.totals["cuts"],
        "causes": dict(measured.causes),
        "warnings": warnings,
    }


@dataclass(frozen=True, eq=False)
class Why(Result):
    """The ranked causes behind one figure, with the characters and words that cost most."""

    card: Scorecard
    metric: Metric

    def _evidence(self, cell: Cell) -> list[Evidence]:
        return [evidence(cell.measured, t) for t in topics_for(cell.measured, self.metric.topic)]

    def sentences(self) -> Iterator[str]:
        shown = dict.fromkeys([compared_by(self.metric), self.metric])
        for cell in self.card.cells.values():
            figures = ", ".join(f"{m.title.lower()} {m.text(self.card, cell)}" for m in shown)
            cuts = cell.measured.totals["cuts"]
            yield f"{cell.tokenizer} on {cell.corpus}: {figures}, with {cuts:,} cuts inside words"

    def tables(self) -> Iterator[Table]:
        for cell in self.card.cells.values():
            for found in (each for each in self._evidence(cell) if each.total):
                topic, tables = TOPICS[found.topic], [t for t in evidence_tables(found) if t.rows]
                title = f"{cell.tokenizer} on {cell.corpus}. {topic.title}: {found.total:,}."
                yield from (replace(t, title=f"{title} {topic.meaning}") for t in tables[:1])
                yield from tables[1:]

    def cautions(self) -> list[str]:
        return [] if compared_by(self.metric) is self.metric else [general_caution(self.metric.key)]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        def cause(found: Evidence) -> dict[str, Any]:
            items = [
                {"text": i.label, "total": i.total, "about": i.about} for i in found.items[:limit]
            ]
            words = [word._asdict() for word in found.words[:limit]]
            return {"cause": found.topic, "total": found.total, "items": items, "words": words}

        return [
            _names(cell)
            | {
                "cuts": cell.measured.totals["cuts"],
                "causes": list(map(cause, self._evidence(cell))),
            }
            for cell in self.card.cells.values()
        ]


@dataclass(frozen=True, eq=False)
class Findings(Result):
    diagnosis: Diagnosis

    def sentences(self) -> Iterator[str]:
        yield from (verdict.sentence for verdict in self.diagnosis.verdicts)
        for each in self.diagnosis.findings:
            yield f"[{each.level}] {each.sentence}"
            if each.examples:
                yield "    " + "  ".join(plain_text(word[:30]) for word in each.examples)

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            _names(each.cell)
            | {"kind": each.kind, "level": each.level, "examples": each.examples}
            | {"sentence": without_isolates(each.sentence)}
            for each in self.diagnosis.findings
        ]


@dataclass(frozen=True, eq=False)
class Baselines(Result):
    rows: dict[str, list[BaselineRow]]  # by corpus

    def tables(self) -> list[Table]:
        return [replace(baseline_table(rows), title=name) for name, rows in self.rows.items()]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [{"corpus": name, **asdict(row)} for name, rows in self.rows.items() for row in rows]


@dataclass(frozen=True, eq=False)
class Variants(Result):
    costs: dict[tuple[str, str], list[Cost]]  # by tokenizer and corpus

    def tables(self) -> Iterator[Table]:
        by_corpus: dict[str, dict[str, list[Cost]]] = {}
        for (tokenizer, corpus), costs in self.costs.items():
            by_corpus.setdefault(corpus, {})[tokenizer] = costs
        for corpus, own in by_corpus.items():
            yield replace(variant_table(own), title=f"{corpus}: the change in tokens")

    def cautions(self) -> list[str]:
        return [
            f"{tokenizer} on {corpus}, {cost.variant.key}: {cost.caution}"
            for (tokenizer, corpus), costs in self.costs.items()
            for cost in costs
            if cost.caution
        ]

    def to_json(self, limit: int | None = None) -> list[dict[str, Any]]:
        return [
            {"tokenizer": tokenizer, "corpus": corpus, **vars(cost), "change": cost.change}
            | {"variant": cost.variant.key, "worst": [w._asdict() for w in cost.worst[:limit]]}
            for (tokenizer, corpus), costs in self.costs.items()
            for cost in costs
        ]
