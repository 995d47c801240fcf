"""The Train view: the settings on top, and below them the run or the rest of the settings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QStackedWidget

from workbench.core import Invalid, Progress, WorkbenchError, counted, listed
from workbench.corpus import Corpus
from workbench.gui.state.settings_draft import method_of
from workbench.gui.views.base import View
from workbench.gui.views.train.normalizer_preview import NormalizerPreview
from workbench.gui.views.train.run import RunView
from workbench.gui.views.train.settings_form import SettingsForm
from workbench.gui.views.train.settings_page import SettingsPage
from workbench.gui.views.train.trials import TrialsPage
from workbench.gui.widgets.basics import button, column, holder, label, row, set_role
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.project import languages_in
from workbench.training import (
    BALANCES,
    LEARNING,
    PRESET_NAMES,
    PRESETS,
    Language,
    Settings,
    all_options,
    name_stem,
    prepare_corpora,
    resolve,
    why_no_parity,
    with_own_defaults,
)

_MOST_NAMED = 45  # characters, for the names of the corpora


class TrainView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.smallest: int | None = None  # the smallest possible size, once it is known
        self._measured: object = None  # what `smallest` is for
        self._refusal = ""
        self._notes: tuple[str, ...] = ()  # what these settings would lose
        self._measuring = self.queue()
        self._languages: list[Language] = []
        self._no_parity = ""
        self.form = SettingsForm(self)
        self.run = RunView(session)
        self.preview = NormalizerPreview(session, self.form, self._toggle)
        self.page = SettingsPage(session, self.form, self._open_preview)
        self._below = QStackedWidget()
        self._below.addWidget(self.run)
        self._below.addWidget(self.page)
        self._below.addWidget(self.preview)
        self.more = button("More…", self._toggle, about="Show or hide the other settings.")
        self.more.setCheckable(True)
        self.start = button("Train", self.train, "primary")
        self.form.controls["size"].widget.setFixedWidth(self.fontMetrics().height() * 5 + 4)
        self.hint = label(role="muted", wrap=True)
        titles = {"preset": "Preset", "algorithm": "Algorithm", "size": "Size"}
        pairs = [row(label(t), self.form.controls[n].widget, gap=5) for n, t in titles.items()]
        self.balance = holder(row(label("Balance"), self.form.controls["balance"].widget, gap=5))
        self.use_equal = button("Use equal weights", lambda: self.form.give("balance", "equal"))
        advice = row(self.balance, self.hint, self.use_equal, grow=self.hint, gap=10)
        bar = column(row(*pairs, None, self.more, self.start, gap=10), advice, gap=5, margin=10)
        self.trials = TrialsPage(session, self.form, self.page)
        self.addWidget(holder(column(holder(bar, "panel"), self._below, grow=self._below)))
        for signal in (self.form.changed, self.page.corpora.changed, session.training_changed):
            signal.connect(self.invalidate)
        self.page.guide.changed.connect(self.invalidate)
        self._restored = self.form.settings
        session.project_changed.connect(self._restore)
        session.leaving.connect(self._remember)
        self.run.reuse_requested.connect(self._reuse)

    def prepare_fair(self, corpora: Sequence[Corpus]) -> None:
        """Fill the form in for a vocabulary that is fair to the languages of these corpora."""
        self.form.give("preset", "default")
        self.page.corpora.load({corpus.name: 1 for corpus in corpora})
        self.form.give("balance", "parity")  # the hint says what that still needs, if anything
        self.more.setChecked(False)
        self._toggle()

    def _pair_languages(self) -> None:
        contents, weights = self.session.state.contents, self.page.corpora.weights
        corpora = [corpus for corpus in contents.corpora if corpus.name in weights]
        self._languages = languages_in(contents, corpora) if corpora[1:] else []
        self._no_parity = why_no_parity(self._languages, corpora)
        if not self._languages[1:] and self.form.settings.balance != "none":
            self.form.give("balance", "none")

    def refresh(self) -> None:
        self._pair_languages()
        settings, weights = self.form.settings, self.page.corpora.weights
        corpora = [
            (c.id, weights[c.name])
            for c in self.session.state.contents.corpora
            if c.name in weights
        ]
        # The alphabet depends on neither the size nor the rules for merging.
        usual = with_own_defaults(Settings())
        learning = [name for name, option in all_options().items() if option.section == LEARNING]
        basis = settings.with_values({name: usual[name] for name in ("size", "balance", *learning)})
        if (basis, corpora) != self._measured and not self.session.state.training:
            self._measured, self.smallest, self._refusal = (basis, corpora), None, ""
            self._notes = ()
            self._measuring.drop()
            if weights:
                project = self.session.state.project

                def measure(progress: Progress) -> tuple[int, tuple[str, ...]]:
                    start = prepare_corpora(basis, project.corpora.weighted(weights), progress)
                    return len(start.alphabet.vocabulary), start.notes

                self._measuring.add(Task(measure, self._know_smallest, self._cannot_train))
        self._advise()

    def train(self) -> None:
        settings = self.form.settings
        if not self.start.isEnabled():
            return
        kind = name_stem(settings)
        automatic = self.session.state.free_run_name(kind, settings.size or settings.merges or 0)
        name = self.page.name.text().strip() or automatic
        if self.smallest is None:  # the run finds it out anyway, and needs the cores
            self._measured = None
            self._measuring.drop()
        self.page.name.clear()
        self.setFocus()  # or the disabled button would pass it on to the table's filter
        self.more.setChecked(False)
        self._toggle()
        self.session.train(name, settings, self.page.corpora.weights, self.page.guide.loader())

    def _toggle(self) -> None:
        self._below.setCurrentIndex(self.more.isChecked())

    def _open_preview(self) -> None:
        self._below.setCurrentWidget(self.preview)

    def _restore(self) -> None:
        self._measured, preferences = None, self.session.state.preferences
        self.form.load(resolve({"size": preferences.get("size", 8000), "hold_out": True}))
        if left := preferences.get("training settings"):
            with suppress(Invalid, WorkbenchError, KeyError):  # it is only a convenience
                self.form.load(Settings.from_json(left))
        self._restored = self.form.settings

    def _remember(self) -> None:
        if self.form.settings != self._restored:
            self.session.remember("training settings", self.form.settings.to_json())

    def _know_smallest(self, measured: tuple[int, tuple[str, ...]]) -> None:
        self.smallest, self._notes = measured
        self._advise()

    def _cannot_train(self, error: Exception) -> None:
        self._refusal = str(error) if isinstance(error, WorkbenchError) else ""
        self._advise()

    def _advise(self) -> None:
        settings, weights, smallest = self.form.settings, self.page.corpora.weights, self.smallest
        problem = self.form.draft.problem or self._refusal
        if not weights:
            corpora = self.session.state.contents.corpora
            problem = "Choose a corpus under “More…”." if corpora else "Add a corpus first."
            if corpora and all(each.evaluation for each in corpora):
                problem = "All corpora are for evaluation. Add more text, or choose under “More…”."
        elif settings.balance == "parity" and self._no_parity:
            problem = self._no_parity
        elif smallest and settings.size and settings.size < smallest:
            problem = (
                f"The smallest possible size is {smallest:,}, for the special tokens, bytes and "
                "alphabet. Raise the size, or lower the coverage under “More…”."
            )
        source = listed(list(weights))
        if len(weights) > 1 and len(source) > _MOST_NAMED:
            source = counted(len(weights), "corpus", "corpora")
        as_preset = replace(
            settings, size=None, hold_out=False, balance="none"
        ) == with_own_defaults(PRESETS[settings.preset])
        method = PRESET_NAMES[settings.preset] if as_preset else method_of(settings)
        several = len(self._languages) > 1
        self.balance.setVisible(several)
        self.use_equal.setVisible(several and bool(problem) and problem == self._no_parity)
        parts = [
            _balance_meaning(settings) or method.meaning,
            f"Trains on {source}.",
        ]
        if smallest and settings.size:
            parts.append(f"The smallest size is {smallest:,}.")
        if self.page.guide.chosen:
            parts.append(f"Guided by {self.page.guide.chosen}.")
        if settings.merges == 0:
            parts.append("The size does not apply.")
        elif settings.merges:
            parts.append(f"It makes {counted(settings.merges, 'merge')}, whatever the size.")
        self.hint.setText(problem or " ".join([*parts, *self._notes]))
        set_role(self.hint, "warning" if problem or self._notes else "muted")
        self.start.setEnabled(not problem and not self.session.state.training)
        self.run.empty.text.setText(
            f"{method_of(settings).meaning} Press Train to watch it happen."
            if weights
            else "Drop text files into this window, then press Train."
        )

    def _reuse(self) -> None:
        if run := self.session.state.viewed:
            self.form.load(run.settings)
            if self.session.state.summary:
                self.page.guide.take_from(self.session.state.summary)
            try:
                weighted = run.weighted_corpora(self.session.state.contents.corpora)
                self.page.corpora.load({corpus.name: weight for corpus, weight in weighted})
            except WorkbenchError as error:
                self.session.complain(error)


def _balance_meaning(settings: Settings) -> str:
    if settings.balance == "none":
        return ""
    kind = settings.balance.partition(":")[0]
    return next(choice.meaning for name, choice in BALANCES.items() if name.startswith(kind))
