"""Published tokenizers, mended and exported, as tokenizers 0.23 then runs them."""

import pytest
from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.data import GPT2, MBERT, corpus_path, data_path, published
from tests.support.files import dumps
from tests.support.repairs import saved_tokenizer

PARALLEL = {"fas": "ref.fas", "kor": "ref.kor", "eng": "src.eng"}


def parallel_path(name):
    return data_path("parallel", f"newstest2019-{PARALLEL[name]}.txt")


def ids_in(tokenizer, name):
    lines = parallel_path(name).read_bytes().decode().split("\r\n")[:-1]
    return [each.ids for each in tokenizer.encode_batch_fast(lines, add_special_tokens=False)]


def project_of(folder, repository, corpus, *parallel):
    cli = Cli(folder)
    cli.run("import", published(repository), "--name", "parent")
    cli.run("add", corpus_path(corpus), "--name", corpus)
    for name in parallel:
        cli.run("add", parallel_path(name), "--name", name, "--evaluation")
    return cli


def mend(cli, name, command, *options):
    """What the command reports, its preview by corpus, and the exported tokenizer."""
    result = cli.json(command, "parent", "--name", name, *options)
    corpora = {each["corpus"]: each for each in result["preview"]["corpora"]}
    return result, corpora, Tokenizer.from_str(dumps(saved_tokenizer(cli, name)))


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    return project_of(tmp_path_factory.mktemp("gpt2"), GPT2, "fa_ud", "fas")


def test_the_first_suggestion_for_gpt2_on_persian_is_yeh(gpt2):
    result, corpora, theirs = mend(gpt2, "yeh", "extend", "--corpus", "fa_ud", "--add", 1)
    assert [(each["id"], each["text"]) for each in result["added"]] == [(50257, "ی")]
    assert corpora["fas"]["tokens"] == {"before": 272_050, "after": 255_257}
    assert sum(map(len, ids_in(theirs, "fas"))) == 255_257


def test_gpt2_learns_persian_and_keeps_its_english(gpt2):
    _, corpora, theirs = mend(gpt2, "fa", "extend", "--corpus", "fa_ud", "--add", 2000)
    parent = Tokenizer.from_file(str(published(GPT2)))
    assert corpora["fas"]["tokens"]["after"] == sum(map(len, ids_in(theirs, "fas"))) < 0.4 * 272_050
    assert theirs.get_vocab_size() == 52_257
    assert parent.get_vocab().items() <= theirs.get_vocab().items()
    assert ids_in(theirs, "eng") == ids_in(parent, "eng")


def test_multilingual_bert_loses_most_of_its_korean_unknowns(tmp_path):
    cli = project_of(tmp_path, MBERT, "ko", "kor")
    result, corpora, theirs = mend(cli, "ko", "extend", "--corpus", "ko", "--add", 200)
    sides = {"before": Tokenizer.from_file(str(published(MBERT))), "after": theirs}
    unknown = {
        side: sum(ids.count(each.token_to_id("[UNK]")) for ids in ids_in(each, "kor"))
        for side, each in sides.items()
    }
    assert len(result["added"]) == 200
    assert corpora["kor"]["unknown"] == unknown
    assert unknown["after"] < unknown["before"] / 2
