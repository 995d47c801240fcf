"""Small models' folders with random weights, written and read by the safetensors library."""

import json
from functools import cache

import numpy as np
from safetensors.numpy import load_file, save_file

from tests.support import files
from tests.support.runs import train_lines
from tests.support.texts import sample_lines

SIZE, SPARE, WIDTH = 500, 6, 8
INPUT, OUTPUT, BIAS = "model.embed_tokens.weight", "lm_head.weight", "lm_head.bias"
WIDE = "model.layers.0.mlp.up_proj.weight"  # as long as the vocabulary, by chance
CHAT = "{% for m in messages %}{{ m.content }}{% endfor %}"


@cache
def _tokenizer(language, preset):
    return train_lines(sample_lines(language), preset=preset, size=SIZE).tokenizer


def toy_model(folder, language="en", preset="gpt2", tied=False, dtype=np.float32, **config):
    """In two files, with spare rows."""
    files.write(_tokenizer(language, preset), "transformers", folder)
    rng, rows = np.random.default_rng(1), SIZE + SPARE

    def random(*shape):
        return rng.normal(size=shape).astype(dtype)

    first = {INPUT: random(rows, WIDTH), WIDE: random(rows, WIDTH), "steps": np.arange(3)}
    second = {"model.norm.weight": random(WIDTH)}
    second |= {} if tied else {OUTPUT: random(rows, WIDTH), BIAS: random(rows)}
    places = {}
    for number, tensors in enumerate((first, second), 1):
        save_file(tensors, folder / f"model-{number}.safetensors", {"format": "pt"})
        places |= dict.fromkeys(tensors, f"model-{number}.safetensors")
    documents = {
        "model.safetensors.index.json": {"metadata": {"total_size": 0}, "weight_map": places},
        "config.json": {"model_type": "llama", "vocab_size": rows} | config,
    }
    for name, document in documents.items():
        (folder / name).write_text(json.dumps(document))
    (folder / "chat_template.jinja").write_text(CHAT)
    (folder / "LICENSE").write_text("Free to all.")
    return folder


def tensors_in(folder):
    return {k: v for path in folder.glob("*.safetensors") for k, v in load_file(path).items()}


def change_tensor(folder, name, change):
    (path,) = (path for path in folder.glob("*.safetensors") if name in load_file(path))
    tensors = {key: value.copy() for key, value in load_file(path).items()}
    change(tensors[name])
    save_file(tensors, path, {"format": "pt"})


def bytes_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
