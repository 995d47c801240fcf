"""The window's pages, arranged by what a user has come to do."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.gui.widgets.basics import subviews, tip


class Page(NamedTuple):
    title: str
    view: str  # the window's attribute that holds it
    manual: str


class Topic(NamedTuple):
    about: str
    pages: tuple[Page, ...]


TOPICS = {
    "Check": Topic(
        "How does a tokenizer treat my language, and why?",
        (
            Page("Findings", "audit.findings", "audit"),
            Page("Languages", "languages", "languages"),
            Page("Scorecard", "audit.scorecard", "audit"),
            Page("Aligned lines", "aligned", "languages"),
            Page("Spelling", "audit.variants", "audit"),
            Page("Morphology", "morphology", "morphology"),
            Page("Health", "health", "health"),
            Page("Compare", "compare.tokenizers", "comparing"),
        ),
    ),
    "Build": Topic(
        "Train a vocabulary on your own text.",
        (
            Page("Train", "train", "training"),
            Page("Try several", "train.trials", "comparing"),
            Page("Annotate", "annotate", "guiding"),
            Page("Choose a size", "compare.sizes", "comparing"),
        ),
    ),
    "Improve": Topic("Add to a vocabulary, or clear it out.", (Page("Mend", "mend", "mending"),)),
    "Vocabulary": Topic(
        "Every entry of the selected tokenizer.", (Page("Vocabulary", "vocabulary", "inspecting"),)
    ),
    "Text": Topic(
        "Look into your corpora.",
        (
            Page("Corpus", "corpus", "corpora"),
            Page("Read", "read", "languages"),
            Page("Shared words", "compare.corpora", "comparing"),
        ),
    ),
    "Learn": Topic(
        "See how a tokenizer is learned, and what it does to a sentence.",
        (Page("Steps", "steps", "inspecting"), Page("Pipeline", "pipeline", "inspecting")),
    ),
}
PAGES = {page.title: page for topic in TOPICS.values() for page in topic.pages}


class Pages(QTabWidget):
    def __init__(self, find_view: Callable[[str], QWidget]) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Topics")
        self.views = {title: find_view(page.view) for title, page in PAGES.items()}
        self.rows: dict[str, QTabWidget] = {}  # the second row of tabs, by topic
        for title, topic in TOPICS.items():
            row = subviews(*((self.views[page.title], page.title) for page in topic.pages))
            row.setTabBarAutoHide(True)
            row.tabBar().setAccessibleName(f"Pages of {title}")
            self.rows[title] = row
            self.setTabToolTip(self.addTab(row, title), tip(topic.about))

    @property
    def page(self) -> Page:
        title = self.tabText(self.currentIndex())
        return TOPICS[title].pages[self.rows[title].currentIndex()]

    def turn_to(self, title: str) -> None:
        """A page, or a topic at the page where it was left."""
        topic = topic_of(title)
        if title in PAGES:  # first, so that the topic's last page does not start work
            self.rows[topic].setCurrentWidget(self.views[title])
        self.setCurrentWidget(self.rows[topic])


def topic_of(title: str) -> str:
    if title in TOPICS:
        return title
    return next(name for name, topic in TOPICS.items() if PAGES[title] in topic.pages)
