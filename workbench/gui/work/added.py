"""What the window does when corpora have been added."""

from collections.abc import Sequence

from workbench.corpus import TIER_NOTE
from workbench.gui.work.session import Session
from workbench.project import Added


def tell_added(session: Session, added: Added) -> None:
    session.state.select_corpus(added.corpus)
    said = added.sentences() if len(added.corpora) > 1 or added.gold_sets else []
    if added.gold_sets:
        session.gold_changed.emit()
        said.append("Train a tokenizer, and Check ▸ Morphology scores it against these words.")
    notes = besides_tiers(added.notes)
    if said or notes:
        session.told.emit(" ".join([*said, *notes]), False)


def besides_tiers(notes: Sequence[str]) -> list[str]:
    """The dialog's list shows which are read."""
    return [note for note in notes if TIER_NOTE not in note]
