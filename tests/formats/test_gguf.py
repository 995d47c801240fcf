"""GGUF files give the ids of llama.cpp, and damaged or unknown ones a message."""

import hashlib
import json
import random
import struct

import pytest

from tests.support import files
from tests.support.data import GPT2, parallel_lines, published
from tests.support.gguf import gguf_bytes, keys_of_sentencepiece, keys_of_tokenizer_json
from tests.support.makers import from_wheel
from tests.support.runs import batch_ids
from workbench.core.errors import WorkbenchError
from workbench.tokenizer.spelling import BYTE_TOKENS

# Of what `llama-tokenize --ids --no-bos --no-escape` (build 9222) gives for every 20th line.
DIGESTS = {
    "mistral": "6172c250ce846596",
    "gpt-2": "dac13b2d01de57f1",
    "smollm": "8b5a9ffeb98420e6",
    "llama-bpe": "4d67a3e3a658efad",
}
PIECES = ["▁", "a", "b", "ab", "▁a", "▁ab", "<end>"]
SMALL = {
    "model": "llama",
    "tokens": ["<unk>", "<s>", "</s>", *BYTE_TOKENS, *PIECES],
    "scores": [0.0] * 259 + [-9.0, -9.0, -9.0, -2.0, -1.0, -3.0, 0.0],
    "token_type": [2, 3, 3] + [6] * 256 + [1] * 6 + [4],
}


@pytest.mark.parametrize(
    "name", ["smollm", *(pytest.param(n, marks=pytest.mark.slow) for n in DIGESTS if n != "smollm")]
)
def test_the_ids_of_llama_cpp(name, tmp_path):
    if name == "mistral":
        model = from_wheel("mistral-common==1.13.1", "mistral_common/data/tokenizer.model.v1")
        keys = keys_of_sentencepiece(model)
    else:
        keys = keys_of_tokenizer_json(published(GPT2).read_bytes(), name)
    (path := tmp_path / "model.gguf").write_bytes(gguf_bytes(**keys))
    ids = batch_ids(files.read(path), parallel_lines()[::20])
    assert hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:16] == DIGESTS[name]


def test_the_weights_are_not_read_and_the_settings_are_kept(cli):
    path = cli.write("any name", metadata := gguf_bytes(chat="{{ messages }}", **SMALL))
    with path.open("ab") as file:
        file.truncate(1 << 30)  # far over the limit of a tokenizer's file
    origin = cli.json("import", path, "--name", "t")["origin"]
    path.unlink()
    assert origin["files"] == {"any name (metadata)": hashlib.sha256(metadata).hexdigest()}
    tokens = ["<s>", "▁ab", "ab", "<end>", "▁a", "</s>", "▁", "<0xC3>", "<0xA9>"]
    assert cli.tokens("t", "abab<end>a</s>é", "--template") == tokens
    assert "1 chat template" in cli.run("show", "t")
    assert "gguf" not in cli.run("formats", "t")


def test_what_cannot_be_reproduced_is_refused_by_name(cli):
    def refusal(data):
        return cli.refused("import", cli.write("m.gguf", data))

    assert "split “falcon”" in refusal(gguf_bytes(**SMALL | {"model": "gpt2", "pre": "falcon"}))
    assert "kind “rwkv”" in refusal(gguf_bytes(**SMALL | {"model": "rwkv"}))
    assert "name the first" in refusal(gguf_bytes())
    assert "cut short" in refusal(gguf_bytes(**SMALL)[:900])
    assert "version 1" in refusal(b"GGUF" + struct.pack("<IQQ", 1, 0, 0))
    assert "damaged" in refusal(b"GGUF" + struct.pack("<IQQQ", 3, 0, 1, 1 << 60))


def test_a_damaged_file_is_read_or_refused(tmp_path):
    rng, whole, refused = random.Random(1), gguf_bytes(**SMALL), 0
    for _ in range(200):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        (path := tmp_path / "m.gguf").write_bytes(data)
        try:
            files.read(path).encode("ab é<end>", template=True)
        except WorkbenchError:
            refused += 1
    assert 0 < refused < 200
