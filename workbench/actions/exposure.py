"""Whether a tokenizer was made from the text that it is measured on."""

from typing import Literal

from workbench.actions.corpus_text import Part
from workbench.project.corpora import Corpus
from workbench.project.runs import RunSummary
from workbench.training.run import Run

Exposure = Literal["held out", "seen", "maybe seen"]
MEANINGS: dict[Exposure, str] = {
    "held out": "It was not trained on these lines.",
    "seen": "It was trained on this text, which flatters it.",
    "maybe seen": "It was imported, so what it was trained on is not known.",
}


def exposure(run: Run | RunSummary, corpus: Corpus, part: Part) -> Exposure:
    """An edit that consulted a corpus has seen it, just as training has."""
    edits = run.origin.edits
    trained = run.corpora[: edits[0].inherited] if edits else run.corpora
    spared = [run.settings.hold_out for use in trained if use.sha256 == corpus.sha256]
    spared += [read.hold_out for e in edits for read in e.corpora if read.sha256 == corpus.sha256]
    if spared and not (all(spared) and part == "held-out" and not corpus.evaluation):
        return "seen"
    return "maybe seen" if run.origin.kind == "imported" else "held out"
