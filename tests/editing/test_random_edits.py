"""Every kind of edit, on any combination of settings and on text that is hard to cut."""

from random import Random

import pytest
from tokenizers import Tokenizer

from tests.support.files import dumps
from tests.support.repairs import extended, ids_of, pruned, tokens_of
from tests.support.runs import texts_of, train_lines
from tests.support.texts import hostile_lines, random_settings
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.editing import adding, removing
from workbench.editing.draft import Draft
from workbench.editing.effects import Both, EditComparison
from workbench.formats.interface import Unsupported

FOREIGN = ["کتاب", "کتابها", "ها", "한국어", "국어", "Щи", "語", "é"]
ASCII = ["the ab's 1234, a-b AB.", "{x} `y` ~z~ abab thethe", "  a\tb  "]


def foreign_lines(random, count):
    return [" ".join(random.choices([*FOREIGN, "ab", "the"], k=6)) for _ in range(count)]


def by_hand(draft, random):
    """Each step is tried, and may be refused."""
    for _ in range(6):
        token_id = random.randrange(len(draft.vocabulary))
        text = random.choice(["", " ", "##"]) + random.choice(FOREIGN) + random.choice(["", "</w>"])
        for step in (
            lambda d, k=token_id: removing.remove(d, [k], (), True, Progress()),
            lambda d, text=text: adding.add_entries(d, [text], Progress()),
            lambda d: adding.add_characters(d, random.choice(FOREIGN), Progress()),
        ):
            try:
                draft = step(draft)
            except WorkbenchError:
                continue
    return draft


def check_preview(draft, lines):
    """Against the plain encoder, and against Hugging Face's where the file can hold it."""
    before, after = draft.parent.tokenizer, draft.tokenizer
    comparison = EditComparison(Both(before, after), draft.new_ids)
    effect = comparison.on_text(texts_of(lines), [], Progress())
    for side, tokenizer in enumerate((before, after)):
        flat = [token_id for ids in ids_of(tokenizer, lines) for token_id in ids]
        assert effect.tokens[side] == len(flat)
        assert effect.unknown[side] == flat.count(tokenizer.vocabulary.unknown_id)
    words = {w.aligned.text for line in lines for w in before.words(line) if not w.added}
    cuts = {
        tuple(tuple(t.spell(piece.id for piece in t.model.tokenize(word))) for t in (before, after))
        for word in words
    }
    old, new = effect.words.cuts
    listed = {(tuple(before.spell(old[k])), tuple(after.spell(new[k]))) for k in range(len(old))}
    assert listed == {pair for pair in cuts if pair[0] != pair[1]}
    try:
        theirs = Tokenizer.from_str(dumps(after))
    except Unsupported:
        assert after.vocabulary.suffix
    else:
        assert [theirs.encode(line, add_special_tokens=False).ids for line in lines] == ids_of(
            after, lines
        )


@pytest.mark.parametrize("seed", range(24))
def test_edits_keep_their_promises(seed):
    random = Random(seed)
    given = random_settings(random, [["bpe", "wordpiece", "unigram"][seed % 3]])
    run = train_lines(hostile_lines(random, 100), size=700, **given)
    tokens, lines = list(run.tokenizer.vocabulary.tokens), foreign_lines(random, 20)
    trial = hostile_lines(random, 20, extra=FOREIGN) + foreign_lines(random, 5)

    grown = extended(run, lines, 30, "non-ascii")
    assert grown.vocabulary.tokens[: run.size] == tokens
    assert run.size < len(grown.vocabulary) <= run.size + 30
    assert ids_of(grown.tokenizer, ASCII) == ids_of(run.tokenizer, ASCII)
    check_preview(grown, trial)

    kept = hostile_lines(random, 15, extra=[])
    kept = [line for line in kept if run.settings.unknown not in run.tokenizer.encode(line).tokens]
    smaller = pruned(Draft.of(run), kept)
    assert ids_of(smaller.tokenizer, kept) == ids_of(run.tokenizer, kept)

    loose = by_hand(smaller, random)
    edited = loose.restored()
    assert tokens_of(edited.tokenizer, trial) == tokens_of(loose.tokenizer, trial)
    assert not set(tokens) & set(edited.vocabulary.tokens[run.size :])
    assert all(new in (old, "") for old, new in zip(tokens, edited.vocabulary.tokens, strict=False))
    check_preview(edited, trial)
    closed = edited.renumbered()
    assert "" not in closed.vocabulary.tokens
    assert tokens_of(closed.tokenizer, trial) == tokens_of(edited.tokenizer, trial)
    check_preview(closed, trial[:5])
    assert run.tokenizer.vocabulary.tokens == tokens
