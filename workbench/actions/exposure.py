"""Whether a tokenizer was made from the text that it is measured on."""

from typing import Literal

from workbench.actions.corpus_text import Part
from workbench.project.corpora import Corpus
from workbench.project.runs import RunSummary
from workbench.training.run import Run

Exposure = Literal["held out", "seen", "unknown"]
MEANINGS: dict[Exposure, str] = {
    "held out": "It was not trained on these lines.",
    "seen": "It was trained on this text, which flatters it.",
    "unknown": "It was imported, so what it was trained on is not known.",
}


def exposure(run: Run | RunSummary, corpus: Corpus, part: Part) -> Exposure:
    if any(use.sha256 == corpus.sha256 for use in run.corpora):
        spared = run.settings.hold_out and part == "held-out" and not corpus.evaluation
        return "held out" if spared else "seen"
    return "unknown" if run.origin.kind == "imported" else "held out"
