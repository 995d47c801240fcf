"""The format `model`, and the table of new ids, on small models with random weights."""

import json
import signal

import numpy as np
import pytest
from tokenizers import Tokenizer

from tests.support.child import cap_files, in_child
from tests.support.cli import invoke
from tests.support.texts import sample_lines
from tests.support.toy_models import (
    BIAS,
    CHAT,
    INPUT,
    OUTPUT,
    SIZE,
    SPARE,
    bytes_in,
    change_tensor,
    tensors_in,
    toy_model,
)

BY_ID = (INPUT, OUTPUT, BIAS)


@pytest.fixture(autouse=True)
def without_transformers(monkeypatch):
    """Loading it takes seconds. The tests of real models check in it."""
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)


def start(cli, **options):
    folder = toy_model(cli.folder / "toy", **options)
    cli.run("import", folder)
    cli.add("\n".join(sample_lines("fa")), "fa")
    return folder


def extend(cli, name, count, parent="toy"):
    cli.run("extend", parent, "--corpus", "fa", "--add", count, "--name", name)


def exported(cli, name, kind="model"):
    out = cli.folder / f"{name}-{kind}"
    assert cli.json("export", name, "--format", kind, "--out", out)["mismatches"] == 0
    return out


def document(folder, name):
    return json.loads((folder / name).read_bytes())


def tokenizer_in(folder):
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


def check_rows(source, out, rows):
    """Against Hugging Face's own cut of each new entry."""
    old, before, after = tokenizer_in(source), tensors_in(source), tensors_in(out)
    vocab, old_ids = tokenizer_in(out).get_vocab(), old.get_vocab()
    assert document(out, "config.json")["vocab_size"] == rows and after.keys() == before.keys()
    for name, tensor in before.items():
        assert after[name].dtype == tensor.dtype
        if name not in BY_ID:
            assert np.array_equal(after[name], tensor)
            continue
        assert len(after[name]) == rows
        for token, k in vocab.items():
            pieces = (
                [old_ids[token]] if token in old_ids else [t.id for t in old.model.tokenize(token)]
            )
            mean = tensor[pieces].astype(np.float32).mean(axis=0).astype(tensor.dtype)
            assert np.array_equal(after[name][k], mean), token
    sizes = sum(tensor.nbytes for tensor in after.values())
    assert document(out, "model.safetensors.index.json")["metadata"]["total_size"] == sizes
    return before, after


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_spare_rows_come_first_and_then_the_model_grows(cli, dtype, monkeypatch):
    monkeypatch.setattr("workbench.formats.weights.safetensors.BLOCK_BYTES", 1000)
    monkeypatch.setattr("workbench.formats.weights.rewriting.BLOCK_BYTES", 1000)
    source = start(cli, dtype=dtype)
    untouched = bytes_in(source)
    extend(cli, "few", 4)
    assert {o["format"]: o["fits"] for o in cli.json("formats", "few")}["model"]
    before, after = check_rows(source, exported(cli, "few"), SIZE + SPARE)
    assert np.array_equal(after[INPUT][SIZE + 4 :], before[INPUT][SIZE + 4 :])
    extend(cli, "more", 40, "few")
    check_rows(source, out := exported(cli, "more"), SIZE + 44)
    assert bytes_in(source) == untouched
    assert (out / "LICENSE").is_file() and (out / "chat_template.jinja").read_text() == CHAT
    card = (out / "README.md").read_text("utf-8")
    assert "needs fine-tuning" in card and f"44 entries, at {SIZE} to {SIZE + 43}" in card
    assert "| fa | held out |" in card and str(cli.folder) not in card


def test_a_chain_of_removing_renumbering_and_extending(cli):
    last = SIZE - 1
    source = start(cli, eos_token_id=[0, last], suppress_tokens=[last - 2, last], pad_token_id=last)
    cli.run("edit", "toy", "--remove-id", last - 2, "--name", "gap")
    before, after = check_rows(source, exported(cli, "gap"), SIZE + SPARE)
    assert np.allclose(after[OUTPUT][last - 2], before[OUTPUT].mean(axis=0), atol=1e-6)
    cli.run("edit", "gap", "--renumber", "--name", "closed")
    check_rows(source, exported(cli, "closed"), SIZE - 1)
    extend(cli, "grown", 20, "closed")
    check_rows(source, out := exported(cli, "grown"), SIZE + 19)
    config, changes = document(out, "config.json"), document(out, "new_ids.json")
    assert (config["eos_token_id"], config["suppress_tokens"]) == ([0, last - 1], [last - 1])
    assert config["pad_token_id"] == last - 1 and changes["removed"] == [last - 2]
    assert changes["moved"] == [{"id": k - 1, "old_id": k} for k in (last - 1, last)]

    cli.run("edit", "toy", "--remove-id", last, "--name", "broken")
    refusal = cli.refused("export", "broken", "--format", "model", "--out", cli.folder / "new")
    assert "pad_token_id" in refusal


def test_new_entries_at_reused_ids_keep_the_size(cli):
    source = start(cli)
    cli.run("extend", "toy", "--corpus", "fa", "--add", 30, "--reuse-ids", "fa", "--name", "new")
    check_rows(source, out := exported(cli, "new"), SIZE + SPARE)
    changes = document(out, "new_ids.json")
    assert [each["id"] for each in changes["new"]] == changes["removed"] and not changes["moved"]


def test_an_import_that_was_cut_to_a_smaller_size(cli):
    source = start(cli)
    cli.run("shrink", "toy", "--size", 400, "--name", "small")
    check_rows(source, exported(cli, "small"), 400)
    extend(cli, "new", 20, "small")
    check_rows(source, exported(cli, "new"), 420)
    for name in ("small", "new"):
        removed = document(exported(cli, name, "transformers"), "new_ids.json")["removed"]
        assert removed == list(range(400, SIZE))


def test_a_model_that_was_exported_serves_the_next_edit(cli):
    start(cli)
    extend(cli, "one", 10)
    extend(cli, "two", 10, "one")
    tuned, out = exported(cli, "one"), cli.folder / "two"
    change_tensor(tuned, INPUT, lambda rows: rows.__imul__(2))
    cli.run("export", "two", "--format", "model", "--model", tuned, "--out", out)
    check_rows(tuned, out, SIZE + 20)
    given = ("--format", "model", "--model", tuned, "--out", cli.folder / "new")
    assert "10 entries more than" in cli.refused("export", "toy", *given)


def test_a_continuing_entry_gets_continuing_pieces(cli):
    source = start(cli, preset="bert")
    cli.run("edit", "toy", "--add", "##wkw", "--add", "wkw", "--name", "new")
    listed = document(exported(cli, "new"), "new_ids.json")["new"]
    pieces = {each["token"]: each["old_tokens"] for each in listed}
    assert pieces["##wkw"] == ["##w", "##k", "##w"]
    assert pieces["wkw"] == tokenizer_in(source).encode("wkw", add_special_tokens=False).tokens


def test_without_weights_the_table_and_the_card_are_written(cli):
    source = start(cli)
    extend(cli, "one", 10)
    extend(cli, "two", 10, "one")
    old = tokenizer_in(source)
    listed = document(out := exported(cli, "two", "transformers"), "new_ids.json")["new"]
    assert [each["id"] for each in listed] == list(range(SIZE, SIZE + 20))
    for each in listed:
        assert each["old_ids"] == [piece.id for piece in old.model.tokenize(each["token"])]
    assert "needs new rows" in (out / "README.md").read_text("utf-8")

    cli.run("remove", "tokenizer", "one")
    mine = cli.write("mine/README.md", "mine")
    cli.run("export", "two", "--format", "transformers", "--out", mine.parent)
    assert mine.read_text() == "mine" and (mine.parent / "tokenizer_card.md").is_file()
    assert document(mine.parent, "new_ids.json")["new"] == listed
    cli.run("export", "toy", "--format", "transformers", "--out", out)
    assert not {"new_ids.json", "README.md"} & bytes_in(out).keys()


def test_what_is_refused(cli):
    source = start(cli)
    extend(cli, "new", 10)

    def refusal(model=source, out=cli.folder / "out", name="new"):
        return cli.refused("export", name, "--format", "model", "--model", model, "--out", out)

    assert "does not hold the model" in refusal(toy_model(cli.folder / "german", "de"))
    swapped = toy_model(cli.folder / "swapped")
    tokenizer = document(swapped, "tokenizer.json")
    vocab = tokenizer["model"]["vocab"]
    vocab |= {token: 300 + SIZE - 1 - k for token, k in vocab.items() if k >= 300}
    (swapped / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert "other ids" in refusal(swapped)
    assert "pickle" in refusal(cli.write("old/pytorch_model.bin", "never opened").parent)
    assert "quantized" in refusal(toy_model(cli.folder / "small", quantization_config={"bits": 4}))
    assert "new folder" in refusal(out=source) and "never changed" in refusal(out=source / "new")
    cli.train("own", "--size", 500)
    assert "made here" in refusal(name="own")

    shard, index = source / "model-2.safetensors", source / "model.safetensors.index.json"
    whole = shard.read_bytes()
    for damaged in (whole[:-1], whole[:20], b"", whole.replace(b"F32", b"F16"), b"\xff" * 99):
        shard.write_bytes(damaged)
        assert "damaged, or was cut short" in refusal()
    index.write_text(index.read_text().replace("model-2", "../german/model-2"))
    assert "not a safetensors file of this folder" in refusal()
    assert "--model" in cli.refused("export", "new", "--format", "model", "--out", cli.folder / "x")


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_leaves_no_folder(cli, killed, monkeypatch):
    monkeypatch.setattr("tests.support.toy_models.WIDTH", 512)
    start(cli)
    extend(cli, "new", 10)
    arguments = ("export", cli.project, "new", "--format", "model", "--out", cli.folder / "out")

    def work():
        cap_files(1 << 20, fatal=killed)  # in the middle of the weights
        return invoke(*arguments).stderr

    ended = in_child(work)
    assert ended.signal == signal.SIGXFSZ if killed else "disk is full" in ended.value
    assert not (cli.folder / "out").exists()
    assert invoke(*arguments).exit_code == 0 and not list(cli.folder.glob(".*.partial"))


@pytest.mark.parametrize("tied", [False, True])
def test_rows_that_training_never_touched_are_suspects(cli, tied):
    source = start(cli, tied=tied)
    vocab, planted = tokenizer_in(source).get_vocab(), [480, 440, 400]
    never = [vocab[chr(byte)] for byte in (0xC0, 0xC1, *range(0xF5, 0x100))]

    def untrain(rows):
        rows[never + planted] = 1 + rows[never + planted] / 100 if tied else 0.001

    change_tensor(source, INPUT, untrain)
    cli.run("edit", "toy", "--remove-id", 480, "--renumber", "--name", "edited")
    for name, expected in (("toy", set(planted)), ("edited", {440, 400})):
        found = {each["id"] for each in cli.json("vocab", name, "--class", "under-trained")}
        assert expected <= found and len(found) <= 0.02 * SIZE and not found & set(never)
    moved = source.rename(cli.folder / "moved")
    assert "not on this computer" in cli.json("health", "toy")["classes"][-1]["why_unknown"]
    assert cli.json("health", "toy", "--model", moved)["classes"][-1]["count"]
