"""What the user chooses about a report."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

REPORT_KINDS = {".pdf": "PDF", ".html": "Web page"}


class ReportSection(NamedTuple):
    title: str
    about: str
    usual: bool = True


# In order. The summary comes before them, and the methods and sources after.
REPORT_SECTIONS = {
    "findings": ReportSection("Findings", "What goes wrong, by cause, with examples."),
    "scorecard": ReportSection("Scorecard", "The main figures for every corpus."),
    "causes": ReportSection("Why words are cut", "The share of each cause among the cuts."),
    "samples": ReportSection("One line, as each cuts it", "It quotes a line of each corpus."),
    "variants": ReportSection("Spelling variants", "What another spelling costs."),
    "comparisons": ReportSection(
        "Comparisons", "The first tokenizer against each of the others, word by word.", False
    ),
    "sizes": ReportSection(
        "Size curves", "Each tokenizer at other sizes. Some must be trained again for it.", False
    ),
    "fairness": ReportSection("Fairness", "How evenly each tokenizer serves the languages."),
    "repairs": ReportSection("Repairs", "What was changed in an edited tokenizer."),
    "morphology": ReportSection("Morphology", "The cuts against each gold set."),
    "health": ReportSection("Vocabulary health", "Broken, unreachable and unused entries."),
    "notes": ReportSection("Your verdicts and notes", "The entries that you have marked."),
    "figures": ReportSection("All figures", "Every metric, and the baselines."),
    "definitions": ReportSection("Definitions", "What each figure and term means."),
}
USUAL_SECTIONS = tuple(key for key, section in REPORT_SECTIONS.items() if section.usual)


@dataclass(frozen=True)
class ReportRequest:
    title: str = ""  # by default, it names the tokenizers
    sections: Collection[str] = USUAL_SECTIONS
