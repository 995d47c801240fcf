"""From a first launch to an exported file."""

from tokenizers import Tokenizer

from tests.support.texts import sample_lines
from tests.support.window import CONTROL, Key, column_of, names_in
from workbench.core.paths import resource
from workbench.project import sample


def test_from_a_text_file_to_a_tokenizer_that_hugging_face_loads(newcomer, cli):
    user, window = newcomer, newcomer.window
    user.will_choose(cli.project)
    user.click(window.welcome.new)
    user.will_choose(resource("sample", "fa.txt"), resource("sample", "en.txt"))
    user.press(window, Key.Key_D, CONTROL)
    user.pick(user.add_dialog.grouping, "One corpus")
    user.type(user.add_dialog.name, "both")
    user.click(user.add_dialog.add)
    lines = sample_lines("fa", "en")
    assert names_in(window.sidebar.corpora) == ["both"]
    assert window.corpus.figures["Lines"].text() == str(len(lines))

    user.train(900)
    merges = cli.json("merges", "bpe-900")
    assert column_of(window.train.run.steps, "Result") == [merge["token"] for merge in merges]

    user.go("Vocabulary")
    user.type(window.vocabulary.list.filter, " the")
    user.click_row(window.vocabulary.list.view, 0)
    assert window.inspector.text.text() == "the"

    text = "Unbelievable کتاب\u200cها 🦊"
    user.type(window.inspector.text, text)
    ((cuts, _),) = window.inspector.cards.values()

    user.go("Train")
    user.click(window.train.run.export)
    assert "tokenizers 0.23" in user.export(to=cli.folder / "tokenizer.json").page.outcome.text()
    theirs = Tokenizer.from_file(str(cli.folder / "tokenizer.json"))
    assert theirs.get_vocab_size() == 900
    assert [token.id for token in cuts.tokens] == theirs.encode(text).ids
    for line in lines:
        assert user.session.state.run.tokenizer.encode(line).ids == theirs.encode(line).ids


def test_the_sample_trains_in_three_clicks_and_is_there_next_time(launch):
    user = launch()
    user.click(user.window.welcome.sample)
    user.go("Train")
    user.click(user.window.train.start)
    assert user.session.state.project.path.is_relative_to(user.folder)
    assert user.session.state.viewed.size == 3500
    assert list(user.window.train.run.watched.cuts) == user.session.state.preferences["watched"]
    assert "tokens per word" in user.window.train.run.about.text()
    assert user.window.menus.export.isEnabled()
    user.window.close()

    user = launch()
    user.click(user.window.welcome.sample)
    assert names_in(user.window.sidebar.corpora) == list(sample.LANGUAGES.values())
    assert names_in(user.window.sidebar.runs) == ["English-only", "Balanced", "bpe-3500"]


def test_every_view_fits_a_small_screen(user):
    for title in ("Corpus", "Train", "Vocabulary"):
        user.go(title)
        least = user.window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 720
    user.click_row(user.window.sidebar.runs, 1)  # Unigram has the widest columns
    tokens = user.window.vocabulary.list.view
    assert tokens.columnWidth(1) > tokens.fontMetrics().horizontalAdvance("▁unbelievable")
