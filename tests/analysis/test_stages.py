"""The pipeline view."""

from random import Random

import pytest

from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings
from workbench.analysis.inspection.stages import trace_stages


@pytest.mark.parametrize("seed", range(60))
def test_the_columns_tile_the_original_and_agree_with_encoding_and_decoding(seed):
    random = Random(seed)
    given = random_settings(random)
    tokenizer = train_lines(hostile_lines(random, 60), size=650, **given).tokenizer
    for line in hostile_lines(random, 60):
        specials = random.random() < 0.8
        stages = trace_stages(tokenizer, line, specials)
        assert "".join(column.original for column in stages.columns) == line, given
        ids = [token_id for column in stages.columns for token_id in column.ids]
        assert ids == tokenizer.encode(line, template=True, specials=specials).ids, (given, line)
        decoded = tokenizer.decode(tokenizer.encode(line, specials=specials).ids)
        assert stages.decoded == decoded, (given, line)
        assert decoded == line or any(column.lossy for column in stages.columns), (given, line)
        assert ("exactly" in stages.verdict) == (decoded == line)


def test_each_stage_and_each_loss_is_shown(cli):
    cli.add("ab ab c !")
    cli.train("t", "--preset", "bert", "--normalize", "bert,lowercase", "--merges", 1)
    found = cli.json("pipeline", "t", "A\u200cb z!")
    assert (found["normalized"], found["words"]) == ("ab z!", ["ab", "z", "!"])
    assert found["with_template"] == ["[CLS]", *found["tokens"], "[SEP]"]
    assert (found["tokens"], found["decoded"]) == (["ab", "[UNK]", "!"], "ab [UNK] !")
    assert [column["original"] for column in found["columns"]] == ["", "A\u200cb", " z", "!", ""]
    losses = ["turned “A” into “a”", "normalizer deleted", "no entry for “z”"]
    assert all(loss in sentence for loss, sentence in zip(losses, found["losses"], strict=True))


@pytest.mark.parametrize("preset", ["default", "gpt2", "sentencepiece"])
def test_a_lossless_tokenizer_marks_nothing(preset):
    tokenizer = train_lines(["a b"], preset=preset, size=300).tokenizer
    stages = trace_stages(tokenizer, "  می\u200cرم,\t🦊  a ")
    assert stages.losses == []
    assert not any(column.lossy for column in stages.columns)


@pytest.mark.parametrize("row", [("_", "▁"), ("▁", "_")])
def test_a_replacement_that_holds_the_space_mark_is_a_loss_too(row):
    tokenizer = train_lines(["a b"], replacements=(row,), merges=0).tokenizer
    stages = trace_stages(tokenizer, f"a{row[0]}b")
    assert "".join(column.normalized for column in stages.columns) == f"a{row[1]}b"
    assert len(stages.losses) == 1


def test_a_space_that_decoding_puts_back_is_no_loss():
    tokenizer = train_lines(["a b"], preset="bert", merges=0).tokenizer
    assert trace_stages(tokenizer, "a b a").losses == []
    assert trace_stages(tokenizer, "a  b").losses == ["The split dropped “␣”."]
