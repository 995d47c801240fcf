"""The Languages view: how the chosen tokenizers treat each language, with no corpus."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from workbench.analysis.languages import (
    SHORT_SAMPLES,
    Coverage,
    Language,
    LanguageFilter,
    LineCounter,
    Ranking,
    Survey,
    all_languages,
    known_regions,
    known_scripts,
    language_of,
    measure_coverage,
    measure_premiums,
)
from workbench.core import Progress, Table, counted
from workbench.gui.views.compared import Compared, ComparedView
from workbench.gui.views.languages.detail import LanguageDetail
from workbench.gui.views.languages.pictures import CostPlot, HeatMap
from workbench.gui.widgets.basics import column, field, holder, label, narrow_box, row, split, tip
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task

_FORMS = ("Chart", "Heat map", "Table")
_SPEAKERS = {
    "Any size": 0,
    "Over 100,000": 10**5,
    "Over 1 million": 10**6,
    "Over 10 million": 10**7,
}
_WIDE = 1000  # pixels, from which the language stands beside the picture


class LanguagesView(ComparedView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._coverages = WeakKeyDictionary[LineCounter, list[Coverage]]()
        self._surveys: dict[Compared, Survey] = {}  # of all languages
        self._rows: list[int] = []  # those that pass the filter
        self._language: Language | None = None
        self._filtering, self._pricing = self.queue(), self.queue()
        self.headline = label(bold=True, wrap=True)
        self.search = field("Find a language by name or code")
        self.script, self.region = _choice("Script", "Any script"), _choice("Region", "Any region")
        self.speakers = _choice("Speakers", *_SPEAKERS)
        self.forms, self._stack = QTabBar(drawBase=False), QStackedWidget()
        self.forms.setAccessibleName("Form")
        self.forms.setProperty("role", "pages")
        self.chart, self.heat_map, self.list = CostPlot(), HeatMap(), self.table("Languages")
        self.list.filter.hide()
        for title, form in zip(_FORMS, (self.chart, self.heat_map, self.list), strict=True):
            self.forms.addTab(title)
            self._stack.addWidget(form)
        self.detail = LanguageDetail(self)
        self.note = label(SHORT_SAMPLES, "muted", 0.88, wrap=True)
        self.detail.hide()
        self._parts = split((self._stack, 1), (self.detail, 1), vertical=True)
        filters = row(self.search, self.script, self.region, self.speakers, grow=self.search, gap=6)
        top = row(self.headline, self.forms, grow=self.headline)
        self.build(holder(column(filters, top, self._parts, self.note, grow=self._parts, gap=4)))
        self.search.textChanged.connect(self._searched)
        for box in (self.script, self.region, self.speakers):
            box.activated.connect(lambda: self._filter())
        self.forms.currentChanged.connect(self._stack.setCurrentIndex)
        self.chart.clicked.connect(self._choose)
        self.heat_map.clicked.connect(self._choose)
        self.list.row_selected.connect(lambda row: self._choose(all_languages()[self._rows[row]]))

    def forget(self) -> None:
        super().forget()
        self._surveys, self._language = {}, None
        self.detail.rows.clear()
        self.search.clear()
        for box in (self.script, self.region, self.speakers):
            box.setCurrentIndex(0)

    def refresh(self) -> None:
        self.work.drop()
        self._filtering.drop()
        self._pricing.drop()
        if not (selected := self.needs_tokenizer()):
            self._surveys = {}
            return
        compared, sets, known = self.compared(), self.parallel_sets(), self._coverages
        if list(self._surveys) != compared:
            self._surveys = {}
            self.say(f"Trying {selected.name} on a thousand languages…")
        state = self.session.state
        wanted = state.preferences.get("language", "")
        usual = state.corpus.language if state.corpus else None

        def try_samples(progress: Progress) -> tuple[dict[Compared, Survey], Language | None]:
            progress.update("Reading the list of languages")
            for each in compared:
                if each.counter not in known:
                    known[each.counter] = measure_coverage(
                        each.counter.placer, all_languages(), progress
                    )
            found = LanguageFilter(wanted).rows() if wanted else []
            language = all_languages()[found[0]] if found else language_of(usual)
            return {each: Survey(each.name, known[each.counter]) for each in compared}, language

        def add_premiums(progress: Progress) -> dict[Compared, Survey]:
            everything = set(all_languages())
            return {
                each: Survey(
                    each.name,
                    known[each.counter],
                    measure_premiums(each.counter, sets, everything, progress),
                )
                for each in compared
            }

        def tried(found: tuple[dict[Compared, Survey], Language | None]) -> None:
            self._language = found[1]
            self._take(found[0])
            if sets:
                self.work.add(Task(add_premiums, self._take, self.working.halt))

        self.work.add(Task(try_samples, tried, self.working.halt))

    def _take(self, surveys: dict[Compared, Survey]) -> None:
        self._surveys = surveys
        if self.script.count() == 1:
            self.script.addItems(known_scripts())
            self.region.addItems(known_regions())
        self.say("")
        self._filter()
        self._choose(self._language)

    def _searched(self, text: str) -> None:
        if text:
            self.forms.setCurrentIndex(self._stack.indexOf(self.list))
        self._filter(follow=bool(text))

    def _filter(self, follow: bool = False) -> None:
        """With `follow`, the best match becomes the chosen language."""
        if (selected := self.selected()) not in self._surveys:
            return
        script, region = (
            box.currentText() if box.currentIndex() else "" for box in (self.script, self.region)
        )
        chosen = LanguageFilter(
            self.search.text(), script, region, _SPEAKERS[self.speakers.currentText()]
        )
        whole, surveys = self._surveys[selected], list(self._surveys.values())

        def work(_: object) -> tuple[list[int], Table, str]:
            own = whole.take(rows := chosen.rows())
            return (
                rows,
                own.tables()[0],
                " ".join(own.sentences()) if rows else "No language matches.",
            )

        def done(found: tuple[list[int], Table, str]) -> None:
            self._rows, table, headline = found
            self.headline.setText(headline)
            self.chart.show_survey(whole.take(self._rows))
            self.heat_map.show_surveys([survey.take(self._rows) for survey in surveys])
            self.list.title.setText(f"{counted(table.rows, 'language')} under {whole.tokenizer}")
            self.list.show_data(table, "Try its English name, its own name or a code such as ha.")
            if follow and self._rows:
                self._choose(all_languages()[self._rows[0]])

        self._filtering.replace(Task(work, done, kernels=False))

    def _choose(self, language: Language | None) -> None:
        self._language = language
        self._pricing.drop()
        self.detail.setVisible(language is not None)
        self.chart.mark_language(language.code if language else "")
        if language and self._surveys:
            ranking = Ranking.of(self._surveys.values(), all_languages().index(language))
            self.detail.show_ranking(ranking, list(self._surveys))
            self.session.remember("language", language.code)
            self._price(language)

    def _price(self, language: Language) -> None:
        """Its premium, ahead of those of all the other languages."""
        surveys, sets = dict(self._surveys), self.parallel_sets()
        if not sets or any(survey.premiums for survey in surveys.values()):
            return

        def work(progress: Progress) -> Ranking:
            priced = (
                replace(survey, premiums=measure_premiums(each.counter, sets, [language], progress))
                for each, survey in surveys.items()
            )
            return Ranking.of(priced, all_languages().index(language))

        self._pricing.add(Task(work, lambda found: self.detail.show_ranking(found, list(surveys))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = event.size().width() >= _WIDE
        orientation = Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical
        if orientation != self._parts.orientation():
            self._parts.setOrientation(orientation)
            self.detail.whole.setChecked(wide and len(self.compared()) < 2)


def _choice(name: str, *items: str) -> QComboBox:
    box = narrow_box(name)
    box.setToolTip(tip(name))
    box.view().setMinimumWidth(220)
    box.addItems(items)
    return box
