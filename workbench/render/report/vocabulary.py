"""The report's sections on the vocabularies themselves: morphology, health and verdicts."""

from collections.abc import Iterator

from workbench.analysis.health.check import Health
from workbench.analysis.health.classes import CLASSES
from workbench.analysis.morphology.evaluation import Morphology
from workbench.analysis.morphology.tables import (
    CUT_EVERYWHERE,
    ScoreLine,
    lines_of,
    scores_table,
    sheet_of,
)
from workbench.core.progress import current_progress
from workbench.core.unicode.display import display_text
from workbench.core.wording import counted, percent
from workbench.project.report import Report, Subject
from workbench.render.drawing import flow
from workbench.render.morphemes import draw_aligned
from workbench.render.report.blocks import (
    Block,
    Box,
    Heading,
    Paragraph,
    Picture,
    ReportTable,
    text_room,
)
from workbench.render.report.parts import by_tokenizer, colour_of, footnotes, table_blocks

_WORST, _BLAMED, _EXAMPLES, _SCRIPTS = 5, 5, 5, 10


def morphology(report: Report) -> Iterator[Block]:
    for gold, results in report.morphology.items():
        standard = next(iter(results.values())).standard
        yield Heading(gold, 3)
        yield Paragraph(
            f"{counted(len(standard.analyses), 'word')}, scored from 0 to 100. A tokenizer that "
            "does not beat a cut between all characters has learned no morphology.",
            "muted",
            introduces=True,
        )
        lines = [
            line
            for name, each in results.items()
            for line in lines_of(name, None, sheet_of(each, current_progress()))
        ]
        yield from table_blocks(
            scores_table([*lines, ScoreLine(CUT_EVERYWHERE, standard.baseline)])
        )
        yield from (Paragraph(text, "warning") for text in standard.warnings)
        notes: dict[str, list[str]] = {}
        for name, each in results.items():
            for text in each.warnings:
                notes.setdefault(text, []).append(name)
        yield from footnotes(notes)
        for name, each in results.items():
            yield from _errors(name, each)


def _errors(name: str, result: Morphology) -> Iterator[Block]:
    if not (worst := result.worst[:_WORST]):
        return
    blamed = ", ".join(
        f"{' + '.join(map(display_text, culprit.parts))} ({culprit.missed:,})"
        for culprit in result.blame[:_BLAMED]
    )
    hiding = f"The most boundaries are hidden by {blamed}." if blamed else ""
    yield Paragraph(hiding, lead=f"The worst words of {name}.", introduces=True)
    drawings = [draw_aligned(attempt) for attempt in worst]
    words = " ".join(attempt.analysis.word for attempt in worst)
    yield Picture(flow(drawings, [0] * len(worst), False, text_room(), 18, 8), words)


def health(report: Report) -> Iterator[Block]:
    names = list(report.subjects)

    def members(key: str, name: str) -> Box:
        count, size = report.health[name].classes[key].count, report.health[name].size
        return (
            Box("–") if count is None else Box(f"{count:,}", percent(count / size) if count else "")
        )

    yield Paragraph("Entries of each class, and their share of all.", "muted", introduces=True)
    rows = [(title, key) for key, (title, _) in CLASSES.items()]
    yield from by_tokenizer("Class", rows, names, members, 1.5)
    yield from _scripts(report)
    for name, subject in report.subjects.items():
        if examples := _examples(subject, report.health[name]):
            yield Heading(f"Examples from {name}", 3)
            yield ReportTable((), examples, [0.27, 0.73])


def _scripts(report: Report) -> Iterator[Block]:
    shares = {n: {s.script: s for s in each.scripts} for n, each in report.health.items()}
    written = {s.script: s.character_share or 0 for own in shares.values() for s in own.values()}
    weight = {
        script: max(share, *(own[script].entry_share for own in shares.values() if script in own))
        for script, share in written.items()
    }
    scripts = sorted(weight, key=lambda script: -weight[script])

    def box(script: str, name: str) -> Box:
        share = shares[name][script].entry_share if script in shares[name] else 0
        bar = share / weight[scripts[0]] if share else None
        return Box(percent(share), bar=bar, colour=colour_of(report.card, name))

    yield Heading("Entries by script", 3)
    largest = f" Only the {_SCRIPTS} largest are shown." if len(scripts) > _SCRIPTS else ""
    about = f"Beside each script is its share of the corpora's characters.{largest}"
    yield Paragraph(about, "muted", introduces=True)
    rows = [(f"{script} ({percent(written[script])})", script) for script in scripts[:_SCRIPTS]]
    yield from by_tokenizer("Script", rows, list(shares), box, 1.5)


def _examples(subject: Subject, found: Health) -> list[list[Box]]:
    surface = subject.tokenizer.surface
    return [
        [Box(each.title), Box("    ".join(display_text(surface(k)) for k in ids))]
        for each in found.classes.values()
        if each.count and (ids := each.examples[: _EXAMPLES + (each.key == "duplicate")])
    ]


def verdicts(report: Report) -> Iterator[Block]:
    marked = {name: subject for name, subject in report.subjects.items() if subject.marked}
    for name, subject in marked.items():
        yield Heading(name, 3)
        rows, plain = [], dict[str, list[str]]()
        for entry in subject.marked:
            shown = display_text(subject.tokenizer.surface(entry.id))
            if entry.note:
                rows.append([Box(entry.verdict), Box(shown), Box(" ".join(entry.note.split()))])
            else:
                plain.setdefault(entry.verdict, []).append(shown)
        if rows:
            yield ReportTable(["Verdict", "Entry", "Note"], rows, [0.16, 0.24, 0.6])
        for verdict, entries in plain.items():
            yield Paragraph("    ".join(entries), lead=f"{verdict} ({len(entries):,}):")
