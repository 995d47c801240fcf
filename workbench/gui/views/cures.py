"""From a fault to the page that mends it, filled in."""

from collections.abc import Sequence

from workbench.analysis.audit import Cure
from workbench.corpus import Corpus, same_language
from workbench.editing import EditRequest, why_not_editable
from workbench.gui.work.session import Session
from workbench.training import TokenizerSummary


def lead_to_cure(session: Session, summary: TokenizerSummary, corpus: Corpus, cure: Cure) -> None:
    sources, said = _to_learn_from(corpus, session.state.contents.corpora), []
    session.state.select_run(summary)
    if cure == "training" or why_not_editable(summary.algorithm):
        session.training_requested.emit(sources)
        said.append(
            f"No new entry can mend this in “{summary.name}”. Press Train for a new vocabulary "
            "with the default preset, which keeps words whole and loses no text."
        )
    elif cure == "characters":
        session.edit_requested.emit(EditRequest(missing_in=(corpus.name,)))
        return
    else:
        session.edit_requested.emit(EditRequest(learn_from=tuple(each.name for each in sources)))
    if sources[0].evaluation:
        said.append(
            f"It will learn from “{corpus.name}”, which is for evaluation and would then flatter "
            "it. Add other text in that language if you have any."
        )
    if said:
        session.told.emit(" ".join(said), False)


def _to_learn_from(corpus: Corpus, at_hand: Sequence[Corpus]) -> list[Corpus]:
    """Training text in its language if there is any, so that the corpus can judge the cure."""
    if not (corpus.evaluation and corpus.language):
        return [corpus]
    alike = (each for each in at_hand if same_language(each.language, corpus.language))
    return [each for each in alike if not each.evaluation] or [corpus]
