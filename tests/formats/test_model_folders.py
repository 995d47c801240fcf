"""What a model's folder says survives import, edits and export, as transformers reads it."""

import contextlib
import inspect
import json
import sqlite3
from types import SimpleNamespace

import pytest
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from tests.support import files
from tests.support.data import BERT, FLAN_T5, MODERN_BERT, SMOL, WHISPER, XLM_R
from tests.support.makers import model_folder
from tests.support.runs import train_lines
from tests.support.texts import sample_lines
from workbench import load_tokenizer
from workbench.formats import consumers, verification
from workbench.formats.model_folder.class_defaults import CLASSES

LINES = sample_lines("fa", "ko", "en")[::6]


def auto(folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


@pytest.fixture
def loaded(monkeypatch):
    """The check runs in this process, where transformers starts once. Gives what it loaded."""
    found, facts = [], consumers._FACTS["transformers"]

    @contextlib.contextmanager
    def consumer(kind, path, lines):
        answer = json.dumps(consumers.answer(kind.consumer, path, lines))
        yield (
            SimpleNamespace(poll=lambda: 0, returncode=0),
            SimpleNamespace(read_bytes=lambda: answer),
        )

    monkeypatch.setattr(verification, "_consumer", consumer)
    monkeypatch.setitem(consumers._FACTS, "transformers", lambda t: found.append(t) or facts(t))
    return found


def said_by(tokenizer):
    names = ("chat_template", "model_max_length", "padding_side", "model_input_names")
    return {
        "roles": tokenizer.special_tokens_map,
        "special": dict(zip(tokenizer.all_special_tokens, tokenizer.all_special_ids, strict=True)),
        "added": {k: token.content for k, token in tokenizer.added_tokens_decoder.items()},
        "text": dict(tokenizer("a house")),
        "pair": dict(tokenizer("a house", "the water")),
        **{name: getattr(tokenizer, name) for name in names},
    }


@pytest.mark.parametrize("model", [SMOL, BERT, XLM_R, FLAN_T5, MODERN_BERT, WHISPER])
@pytest.mark.slow
def test_an_extended_model_keeps_what_its_folder_said(cli, model, loaded):
    folder, out = model_folder(model, cli.folder / "model"), cli.folder / "out"
    cli.add("\n".join([*LINES[:40], *["کتابخانه‌هایمان"] * 9]))
    size = cli.json("import", folder, "--name", "t")["size"]
    cli.run("extend", "t", "--corpus", "corpus", "--add", 5, "--name", "more")
    cli.run("export", "more", "--format", "transformers", "--out", out)
    before, (after,) = auto(folder), loaded
    assert said_by(after) == said_by(before)
    assert (size, len(after)) == (len(before), len(before) + 5)
    ours = load_tokenizer(cli.project, "more")
    lines = [*LINES, "کتابخانه‌هایمان", "a  12 " + before.all_special_tokens[-1]]
    assert after(lines)["input_ids"] == [ours.encode(line, template=True).ids for line in lines]
    if model == WHISPER:
        assert after.normalize("colour") == "color" and ours.tokens[50256] == ""


def test_the_defaults_of_each_class_are_those_of_transformers():
    from transformers.models.auto import tokenization_auto as known

    for family, ours in CLASSES.items():
        if not ours.tokens:
            continue
        theirs = known.tokenizer_class_from_name(f"{family}Tokenizer")
        parents = [inspect.signature(each.__init__).parameters for each in theirs.__mro__]
        given = next(parameters for parameters in parents if "unk_token" in parameters)
        roles = {k: p.default for k, p in given.items() if k.endswith("_token") and p.default}
        assert ours.roles == roles, family
        assert ours.type_ids == ("token_type_ids" in theirs.model_input_names), family
        assert ours.pads_left == (theirs.padding_side == "left"), family
        for model_type in ours.model_types.split():
            assert known.TOKENIZER_MAPPING_NAMES[model_type] == f"{family}Tokenizer"


def small_model(cli, preset, kind, **settings):
    tokenizer = train_lines(sample_lines("fa", "en"), preset=preset, size=700).tokenizer
    folder = files.write(tokenizer, kind, cli.folder / "model")
    path = folder / "tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | settings))
    cli.add("\n".join(LINES))
    return folder


@pytest.mark.parametrize("kind", ["transformers", "gpt2", "bert"])
def test_ids_are_brought_up_to_date_and_no_code_is_named(cli, kind, loaded):
    listed = {"702": {"content": "<turn>", "special": True}}
    settings = {"eos_token": "<turn>", "padding_side": "left", "added_tokens_decoder": listed}
    unsafe = {"auto_map": {"AutoTokenizer": ["x.X", None]}, "vocab_file": "../x"}
    folder = small_model(cli, "bert" if kind == "bert" else "gpt2", kind, **settings, **unsafe)
    cli.write("model/chat_template.jinja", "{{ 'سلام' }}")
    cli.write("model/additional_chat_templates/tools.jinja", "{{ tools }}")
    cli.write("model/added_tokens.json", '{"<turn>": 702}')
    cli.run("import", folder, "--name", "t")
    assert cli.json("encode", "t", stdin="<turn>\n")["ids"] == [702]
    assert "eos <turn> (702)" in cli.json("show", "t")["stages"]["roles"]
    assert "cannot be removed" in cli.refused("edit", "t", "--remove-id", 702, "--name", "u")
    cli.run("edit", "t", "--remove-id", 699, "--renumber", "--name", "u")
    cli.run("export", "u", "--format", kind, "--out", (out := cli.folder / "out"))
    (theirs,) = loaded
    assert (theirs.eos_token, theirs.eos_token_id, theirs.padding_side) == ("<turn>", 699, "left")
    assert theirs.chat_template == {"default": "{{ 'سلام' }}", "tools": "{{ tools }}"}
    assert json.loads((out / "added_tokens.json").read_bytes()) == {"<turn>": 699}
    assert not unsafe.keys() & json.loads((out / "tokenizer_config.json").read_bytes()).keys()


def test_the_check_compares_more_than_ids(cli, loaded, monkeypatch):
    folder = small_model(cli, "gpt2", "transformers", chat_template="x", model_max_length=77)
    cli.run("import", folder / "tokenizer.json", "--name", "t")
    forgetful = {"tokenizer_config.json": b'{"tokenizer_class": "PreTrainedTokenizerFast"}'}
    monkeypatch.setattr(
        "workbench.formats.model_folder.writer.write_configuration", lambda *_: forgetful
    )
    said = cli.refused("export", "t", "--format", "transformers", "--out", cli.folder / "out")
    for name in ("chat template", "model_max_length", "eos_token"):
        assert name in said


def test_the_folder_is_checked_as_it_will_be_loaded(cli, loaded):
    cli.run("import", small_model(cli, "default", "transformers"), "--name", "t")
    out = cli.write("out/config.json", '{"model_type": "qwen2"}').parent
    assert "They differ on" in cli.refused("export", "t", "--format", "transformers", "--out", out)
    cli.write("out/config.json", '{"model_type": "llama"}')
    cli.run("export", "t", "--format", "transformers", "--out", out)
    assert auto(out)(LINES[0])["input_ids"] == cli.json("encode", "t", stdin=LINES[0])["ids"]


def test_padding_and_truncation_are_written_back(cli, loaded):
    theirs = Tokenizer.from_str(files.dumps(train_lines(LINES, size=700).tokenizer))
    theirs.enable_padding(
        direction="left", pad_id=699, pad_token=theirs.id_to_token(699), length=40
    )
    theirs.enable_truncation(7)
    cli.run("import", cli.write("t.json", theirs.to_str()), "--name", "t")
    assert "padding uses it" in cli.refused("edit", "t", "--remove-id", 699, "--name", "u")
    cli.run("edit", "t", "--remove-id", 698, "--renumber", "--name", "u")
    cli.run("export", "u", "--out", cli.folder / "u.json")
    again = Tokenizer.from_file(str(cli.folder / "u.json"))
    assert (again.padding, again.truncation) == (
        theirs.padding | {"pad_id": 698},
        theirs.truncation,
    )


@pytest.mark.parametrize("listing", ["tokenizer_config.json", "added_tokens.json"])
def test_tokens_added_to_a_sentencepiece_model_keep_their_ids(cli, listing, loaded):
    tokenizer = train_lines(LINES, size=700, normalize=()).tokenizer
    (folder := cli.folder / "model").mkdir()
    files.write(tokenizer, "sentencepiece", folder / "tokenizer.model")
    ids = {"<|im_end|>": 700, "<|im_start|>": 705}
    decoder = {k: {"content": text, "special": True} for text, k in ids.items()}
    content = ids if listing == "added_tokens.json" else {"added_tokens_decoder": decoder}
    cli.write(f"model/{listing}", json.dumps(content))
    cli.add("\n".join(sample_lines("tr")))
    cli.run("import", folder, "--name", "t")
    cli.run("extend", "t", "--corpus", "corpus", "--add", 3, "--name", "more")
    ours = load_tokenizer(cli.project, "more")
    assert ours.encode("<|im_start|><|im_end|>").ids == [705, 700] and len(ours.tokens) == 709
    cli.run("export", "more", "--format", "transformers", "--out", cli.folder / "out")
    assert loaded[0].convert_tokens_to_ids(list(ids)) == list(ids.values())


def test_a_model_file_takes_its_folders_tokens_only_where_they_fit(tmp_path):
    path = model_folder(FLAN_T5, tmp_path / "t5") / "spiece.model"
    theirs = Tokenizer.from_file(str(path.with_name("tokenizer.json"))).get_vocab()
    assert files.read(path).vocabulary.ids == theirs
    path.with_name("tokenizer.json").unlink()
    assert files.read(path).vocabulary.ids == theirs
    stranger = files.write(
        train_lines(LINES, size=700).tokenizer, "tokenizer-json", path.with_name("own.json")
    )
    path.with_name("added_tokens.json").write_text('{"<x>": 32000}')
    assert len(files.read(stranger).vocabulary) == 700 and not files.read(stranger).configuration
    shifted = {"added_tokens_decoder": {"0": {"content": "</s>"}, "32000": {"content": "<x>"}}}
    path.with_name("tokenizer_config.json").write_text(json.dumps(shifted))
    assert len(files.read(path).vocabulary) == len(SentencePieceProcessor(model_file=str(path)))


def test_a_damaged_configuration_is_noticed_on_loading(cli):
    cli.run("import", small_model(cli, "gpt2", "transformers"), "--name", "t")
    for text in ('{"roles": [["eos_token", "nowhere"]]}', '{"settings": 3}', '{"files": [[1, 2]]}'):
        with sqlite3.connect(cli.project) as db:
            db.execute("update runs set configuration = ?", [text])
        db.close()
        assert "damaged" in cli.refused("show", "t")
