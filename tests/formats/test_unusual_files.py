"""Files that their libraries load, and that are easy to read a little differently."""

import json
from random import Random

import pytest
from subword_nmt.apply_bpe import BPE
from tokenizers import Regex, Tokenizer, models, trainers
from tokenizers import pre_tokenizers as pre

from tests.support import files
from tests.support.data import FLAN_T5, published
from tests.support.runs import batch_ids, check_places, train_lines
from tests.support.texts import hostile_lines, sample_lines
from workbench import load_tokenizer
from workbench.core.errors import WorkbenchError
from workbench.formats.interface import Unsupported
from workbench.tokenizer.models.dropout import outcomes

LINES = [*sample_lines("fa", "ko", "en")[::9], *["किताबें 1234567 x², ½ 20245"] * 9]


def over_bytes(*steps):
    """It learns from unsplit text, so its merges span every kind of cut."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre.ByteLevel(False, use_regex=False)
    trainer = trainers.BpeTrainer(vocab_size=700, initial_alphabet=pre.ByteLevel.alphabet())
    tokenizer.train_from_iterator(LINES, trainer)
    tokenizer.pre_tokenizer = pre.Sequence(list(steps))
    return tokenizer


def ids_in(tokenizer, lines):
    return [each.ids for each in tokenizer.encode_batch(lines, add_special_tokens=False)]


def test_an_empty_entry_is_no_gap(cli):
    document = json.loads(over_bytes(pre.ByteLevel(False)).to_str())
    document["model"]["vocab"][""] = 700
    theirs = Tokenizer.from_str(json.dumps(document))
    theirs.add_special_tokens(["<end>"])
    cli.run("import", cli.write("t.json", theirs.to_str()), "--name", "t")
    assert cli.json("encode", "t", stdin="a<end>\n")["ids"] == theirs.encode("a<end>").ids
    assert cli.json("vocab", "t")[700]["kind"] != "gap"
    cli.run("edit", "t", "--remove-id", 699, "--renumber", "--name", "u")
    assert load_tokenizer(cli.project, "u").tokens[699:] == ["", "<end>"]
    cli.run("export", "t", "--out", cli.folder / "again.json")
    assert Tokenizer.from_file(str(cli.folder / "again.json")).get_vocab() == theirs.get_vocab()


@pytest.mark.parametrize("single", [False, True])
def test_splits_after_the_bytes_are_spelled(cli, single):
    triples = pre.Split(Regex("[0-9][0-9][0-9]"), "isolated")
    steps = (pre.Punctuation("contiguous"), pre.ByteLevel(False), pre.Digits(single), triples)
    theirs, lines = over_bytes(*steps), LINES + hostile_lines(Random(0), 100)
    ours = files.read_and_keep(path := cli.write("t.json", theirs.to_str()), cli.folder)
    expected = ids_in(theirs, lines)
    assert batch_ids(ours, lines) == [ours.encode(line).ids for line in lines] == expected
    assert ids_in(Tokenizer.from_str(files.dumps(ours)), lines) == expected
    check_places(ours, lines)
    (likeliest, _), *_ = outcomes(ours.model, "1234567", 1e-9, 1)[0]
    assert [piece.id for piece in likeliest] == theirs.encode("1234567").ids
    cli.add("\n".join(["भाषा 987654"] * 20))
    cli.run("import", path, "--name", "t")
    cli.run("extend", "t", "--corpus", "corpus", "--add", 20, "--name", "more")
    new = load_tokenizer(cli.project, "more").tokens[700:]
    assert new and all(ours.model.parts(token) == [token] for token in new)


@pytest.mark.parametrize("seed", range(12))
def test_codes_in_any_order_cut_as_in_subword_nmt(seed, tmp_path):
    """learn-bpe writes such codes for text with no-break spaces."""
    random, symbols, merges = Random(seed), ["a", "\xa0"], []
    for _ in range(14):
        left, right = random.choices(symbols[:6], k=2)
        merges.append(f"{left} {right}{random.choice(['', '', '</w>'])}\n")
        symbols.append(left + right)
    random.shuffle(merges)
    (path := tmp_path / "t.codes").write_text("#version: 0.2\n" + "".join(merges), "utf-8")
    ours = files.read_and_keep(path, tmp_path)
    words = ["".join(random.choices("a\xa0", k=random.randint(1, 12))) for _ in range(200)]
    with path.open(encoding="utf-8") as file:
        theirs = BPE(file)
    for word, ids in zip(words, batch_ids(ours, words), strict=True):
        assert ours.encode(word).ids == ids
        pieces = [piece.removesuffix("@@") for piece in theirs.segment_tokens([word])]
        assert [token.removesuffix("</w>") for token in ours.spell(ids)] == pieces


def test_scores_are_read_and_written_as_the_library_reads_them():
    def scores(tokenizer):
        return [score for _, score in json.loads(tokenizer.to_str())["model"]["vocab"]]

    path, lines = published(FLAN_T5), [mark * n for mark in "-=.*" for n in range(1, 40)]
    ours, theirs = files.read(path), Tokenizer.from_file(str(path))
    assert ours.model.scores.tolist() == scores(theirs)
    assert batch_ids(ours, lines) == ids_in(theirs, lines)
    assert scores(Tokenizer.from_str(files.dumps(ours))) == scores(theirs)
    own = train_lines(LINES, algorithm="unigram", size=900, byte_fallback=False).tokenizer
    assert scores(Tokenizer.from_str(files.dumps(own))) == own.model.scores.tolist()


UNPORTABLE = r"""
\X \N \pL \m \xc3\xa9 a{,} a{e<=1} a(?i)b|c (?i:ss) (?i:[a-z]) (?i:\p{Lu}) [a-c--b]
[[:digit:]] \p{Word} \p{XDigit}
"""


@pytest.mark.parametrize("pattern", UNPORTABLE.split())
def test_what_the_two_engines_read_differently_is_refused(pattern, tmp_path):
    theirs = Tokenizer(models.BPE({"a": 0}, []))
    theirs.pre_tokenizer = pre.Split(Regex(pattern), "isolated")
    theirs.save(str(tmp_path / "t.json"))
    with pytest.raises(WorkbenchError, match=r"its .+ means something else"):
        files.read(tmp_path / "t.json")


def test_a_users_pattern_keeps_its_meaning_or_is_not_exported():
    lines = [*LINES, "می\u200cخوانم x²"]
    for pattern in (r"\w+", r"[\w']+|\W", r"\b.\B"):
        ours = train_lines(lines, split=f"regex:{pattern}", size=700).tokenizer
        assert ids_in(Tokenizer.from_str(files.dumps(ours)), lines) == batch_ids(ours, lines)
    with pytest.raises(Unsupported, match=r"\\X"):
        files.dumps(train_lines(lines, split=r"regex:\X", size=700).tokenizer)
