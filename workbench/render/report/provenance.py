"""The report's last sections: all that a reader needs to cite it, check it or repeat it."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import PurePath

from workbench.analysis.audit.intervals import LEVEL
from workbench.analysis.audit.scorecard import MOSTLY_UNREAD
from workbench.analysis.audit.train_overlap import HELD_OUT, MAYBE_SEEN
from workbench.analysis.inspection.description import describe, lineage
from workbench.core.paths import APPLICATION
from workbench.core.version import VERSION
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.project.report import Report, Subject
from workbench.render.report.blocks import Block, Box, Heading, Paragraph, ReportTable
from workbench.render.report.parts import fact_table, some_of
from workbench.training.published import import_facts, published_name
from workbench.training.resolution import with_own_defaults
from workbench.training.settings import Settings


def methods(report: Report) -> Iterator[Block]:
    yield Heading("Methods")
    yield Paragraph("A paragraph to quote or adapt.", "muted", introduces=True)
    yield Paragraph(" ".join([*_design(report), *_measures(report), *_overlap(report)]))


def _design(report: Report) -> Iterator[str]:
    tokenizers = [
        f"{name} ({each.tokenizer.model.label}, {counted(each.summary.size, 'entry', 'entries')})"
        for name, each in report.subjects.items()
    ]
    corpora = report.card.corpora
    cells = [report.card.cells[report.card.tokenizers[0], name].measured for name in corpora]
    lines, words = sum(each.lines for each in cells), sum(each.words for each in cells)
    sizes = [counted(lines, "line")] if lines else []
    part = "the held-out lines of " if report.card.held_only else ""
    yield (
        f"We evaluated {some_of(tokenizers)} with {APPLICATION} {VERSION}, on {part}"
        f"{some_of(corpora)} ({' and '.join([*sizes, counted(words, 'word')])} in all)."
    )
    yield (
        "Each line was encoded alone, without the tokens that a template adds, and counts were "
        "summed over a corpus before any ratio was taken."
    )


def _measures(report: Report) -> Iterator[str]:
    card = report.card
    marked = any(cell.treebank_words for cell in card.cells.values())
    treebank = ", or per word of the treebank where a corpus is one" if marked else ""
    yield f"Fertility is the number of tokens per word between white space{treebank}."
    if card.parallel:
        references = some_of([names[0] for names in card.parallel_sets])
        yield (
            "The premium of a language is its number of tokens divided by that of the same "
            f"sentences in the reference ({references}); it is withheld where over "
            f"{MOSTLY_UNREAD:.0%} of the characters are unknown to the tokenizer."
        )
    if any(
        card.fertility_bounds(cell) or card.premium_bounds(cell) for cell in card.cells.values()
    ):
        paired = ", in which a line and its translation are drawn together" if card.parallel else ""
        yield f"The {LEVEL:.0%} intervals come from a percentile bootstrap over lines{paired}."
    if report.morphology:
        yield (
            f"Cuts were compared with the gold analyses of {some_of(list(report.morphology))}, by "
            "boundaries and by the morpheme measure of SIGMORPHON 2022."
        )


def _overlap(report: Report) -> Iterator[str]:
    overlaps = {
        name: [report.card.cells[name, corpus].train_overlap for corpus in report.card.corpora]
        for name in report.card.tokenizers
    }
    seen = [name for name, own in overlaps.items() if any(each.flatters for each in own)]
    clean = [name for name, own in overlaps.items() if all(e.label == HELD_OUT for e in own)]
    unknown = [name for name, own in overlaps.items() if any(e.label == MAYBE_SEEN for e in own)]
    if clean:
        yield f"The text was held out from the training of {some_of(clean)}."
    if seen:
        yield f"Some of the text was among the training data of {some_of(seen)}."
    if unknown:
        yield f"Overlap with the training data of {some_of(unknown)} could not be checked."


def sources(report: Report) -> Iterator[Block]:
    yield Heading("Tokenizers and corpora")
    for name, subject in report.subjects.items():
        yield Heading(name, 3)
        entries = json.dumps(list(subject.tokenizer.vocabulary.tokens)).encode()
        digest = ("SHA-256 of its entries", hashlib.sha256(entries).hexdigest())
        yield fact_table([*_origin(subject), digest, *describe(subject.tokenizer)])
    yield Heading("Corpora", 3)
    rows = [
        [
            Box(c.name, c.language or ""),
            Box(f"{_files(c)}\n{c.sha256}"),
            Box(f"{c.sizes.lines:,}"),
            Box(f"{c.sizes.words:,}"),
        ]
        for c in report.corpora
    ]
    headings = ["Corpus", "Its files, and the SHA-256 of its text", "Lines", "Words"]
    yield ReportTable(headings, rows, [1.4, 7.0, 0.95, 1.15], (2, 3))


def _files(corpus: Corpus) -> str:
    return some_of([PurePath(file.path).name for file in corpus.files]) if corpus.files else "–"


def _origin(subject: Subject) -> list[tuple[str, str]]:
    summary = subject.summary
    facts = lineage(summary.origin, summary.parent)
    if summary.parent and not facts:
        facts.append(("Cut down from", summary.parent))
    if not (summary.origin.made_here or published_name(summary.origin)[0]):
        # Not its folders, which may give away more than the sender means to.
        facts.append(("Imported from", PurePath(summary.origin.source).name))
    facts += import_facts(summary.origin)
    for use in summary.corpora:
        weight = f", weight {use.weight:g}" if use.weight != 1 else ""
        facts.append(("Trained on", f"{use.name}{weight}, SHA-256 {use.sha256}"))
    if summary.origin.counted:
        usual, own = with_own_defaults(Settings()).to_json(), summary.settings.to_json()
        changed = [f"{key} {value}" for key, value in own.items() if value != usual.get(key)]
        facts.append(("Settings", "; ".join([*changed, "all else as in the preset “default”"])))
    if summary.notes:
        facts.append((counted(len(summary.notes), "note"), " ".join(summary.notes)))
    return facts
