"""The answer before the details: a verdict on each tokenizer, and the findings by their cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.analysis.audit.findings import LEVELS, MINOR, Finding, find_faults
from workbench.analysis.audit.scorecard import FAIR_PREMIUM, Cell, Scorecard
from workbench.core.wording import counted, first_few, listed

GOOD = "good"
FLATTERED = "Some of this text trained or balanced it, which flatters it."
_DEAR = 1.5  # a premium
_SYMPTOMS = ("premium", "low-premium")  # the other findings say why

# What would help: missing characters, more entries, or a vocabulary made anew.
Cure = Literal["characters", "entries", "training"]


class _Kind(NamedTuple):
    title: str
    cure: Cure
    advice: str


_REBUILD = "No new entry can undo this. Build a vocabulary with the default preset."
_UNKNOWN = _Kind("Characters are unknown", "characters", "Add the missing characters.")
_LOST = _Kind("Characters are lost", "training", _REBUILD)
_DEARER = _Kind(
    "Some languages pay more",
    "entries",
    "Add entries for those languages, or build a vocabulary that is balanced by parity.",
)
_KINDS = {
    "illusion": _UNKNOWN,
    "lacking": _UNKNOWN,
    "bytes": _Kind("Letters are split into bytes", "entries", "Add entries for the language."),
    "deleted": _LOST,
    "blanked": _LOST,
    "parted": _Kind("Characters are taken apart", "training", _REBUILD),
    "torn": _Kind("Words are torn at marks and joiners", "training", _REBUILD),
    "missing": _Kind("Words fall into many pieces", "entries", "Add entries for the language."),
    "premium": _DEARER,
    "low-premium": _DEARER,
    "rewritten": _Kind("Characters are rewritten", "training", _REBUILD),
}


@dataclass(frozen=True, eq=False)
class Verdict:
    tokenizer: str
    level: str  # that of its worst finding, or `GOOD`
    headline: str
    reason: str
    chief: Finding | None  # the fault to mend first

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.reason}"


@dataclass(frozen=True, eq=False)
class Cause:
    """The findings of one kind, over all tokenizers and corpora, worst first."""

    title: str
    advice: str
    findings: list[Finding]

    @property
    def level(self) -> str:
        return self.findings[0].level

    @property
    def sentence(self) -> str:
        tokenizers = _some([finding.cell.tokenizer for finding in self.findings])
        return f"Under {tokenizers}, in {_some([each.cell.corpus for each in self.findings])}."


class Diagnosis(NamedTuple):
    verdicts: list[Verdict]
    causes: list[Cause]
    findings: list[Finding]  # worst first


def diagnose(card: Scorecard, corpus: str | None = None) -> Diagnosis:
    """Of all its corpora, or of one."""
    if corpus is None:
        found = find_faults(card)
    else:
        card = card.of_corpus(corpus)
        found = [each for each in find_faults(card) if each.cell.corpus == corpus]
    return Diagnosis(verdicts(card, found), grouped(found), found)


def cure_for(finding: Finding) -> Cure:
    return _KINDS[finding.kind].cure


def grouped(findings: Sequence[Finding]) -> list[Cause]:
    """Given worst first, they come back so."""
    groups: dict[_Kind, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(_KINDS[finding.kind], []).append(finding)
    return [Cause(kind.title, kind.advice, found) for kind, found in groups.items()]


def verdicts(card: Scorecard, findings: Sequence[Finding] | None = None) -> list[Verdict]:
    found = find_faults(card) if findings is None else findings
    return [
        _verdict(card, name, [each for each in found if each.cell.tokenizer == name])
        for name in card.tokenizers
    ]


def _verdict(card: Scorecard, name: str, own: list[Finding]) -> Verdict:
    cells = [card.cells[name, corpus] for corpus in card.corpora]
    faults = [each for each in own if each.level != MINOR]
    level = min((each.level for each in faults), key=LEVELS.index, default=GOOD)
    priced = [cell for cell in cells if card.premium(cell) and card.translations(cell)[0] != cell]
    worst = max(priced, key=lambda cell: card.premium(cell) or 0, default=None)

    parts = []
    if unread := [cell for cell in cells if cell.unread]:
        parts.append(f"cannot read {_some([cell.corpus for cell in unread])}")
    if worst and not (unread and (card.premium(worst) or 0) < FAIR_PREMIUM):
        parts.append(_price(card, worst, priced))
    if not parts and faults:
        parts.append(f"has trouble with {_some([each.cell.corpus for each in faults])}")
    headline = f"{name} {', and '.join(parts) or f'has no trouble with {_some(card.corpora)}'}."

    fair = not unread and worst is not None and (card.premium(worst) or 0) < FAIR_PREMIUM
    causes = [each for each in faults if each.kind not in _SYMPTOMS]
    concerned: Sequence[Cell | None] = unread if unread else [worst]
    chief = next((each for each in causes if each.cell in concerned), None)
    chief = chief or next(iter(causes or faults), None)
    reason = _reason(chief, own, fair)
    if (fair or level == GOOD) and any(cell.train_overlap.flatters for cell in cells):
        reason += f" {FLATTERED}"
    return Verdict(name, level, headline, reason, chief)


def _price(card: Scorecard, worst: Cell, priced: list[Cell]) -> str:
    premium, reference = card.premium(worst) or 0, card.translations(worst)[0].corpus
    if premium < FAIR_PREMIUM and len(priced) == 1:
        return f"is fair to {worst.corpus}, which needs {premium:.2f}× the tokens of {reference}"
    if premium < FAIR_PREMIUM:
        most = f"more than {premium:.2f}× the tokens of" if premium > 1 else "more tokens than"
        return f"is fair: no language needs {most} {reference}"
    price = f"needs {premium:.1f}× the tokens for {worst.corpus} that it needs for {reference}"
    if bounds := card.premium_bounds(worst):
        price += f" [{bounds.text('{:.1f}')}]"
    if others := sum((card.premium(cell) or 0) >= _DEAR for cell in priced if cell != worst):
        price += f", and over {_DEAR}× for {counted(others, 'other language')}"
    return price


def _reason(chief: Finding | None, own: list[Finding], fair: bool) -> str:
    if chief is None:
        rest = f", apart from {counted(len(own), 'minor finding')}" if own else ""
        return f"Nothing is unknown, lost or broken{rest}."
    if chief.kind == "illusion":
        return f"In {chief.cell.corpus}, {chief.detail}"
    if chief.kind in _SYMPTOMS:
        return "No letter is at fault: it has fewer entries for that language."
    told = chief.headline.removeprefix(chief.cell.tokenizer)
    opening = "Still" if fair else "Worst of all"
    return f"{opening}, its{told[2:]}" if told.startswith("'s") else f"{opening}, it{told}"


def _some(names: Sequence[str]) -> str:
    return listed(first_few(list(dict.fromkeys(names))))
