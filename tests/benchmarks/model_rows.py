"""Exporting a model: its memory, and its weights against copying them."""

import json
import os
import shutil
from pathlib import Path

from tests.benchmarks.frame import Line, call, timed, timing, workbench

GIGABYTES, WIDTH = 4, 4096


def large_model(folder):
    """SmolLM2's tokenizer, with untied BF16 embeddings as wide as an 8B model's, in one file."""
    from tests.support.data import SMOL
    from tests.support.makers import model_folder

    rows = json.loads((model_folder(SMOL, folder) / "config.json").read_bytes())["vocab_size"]
    shapes = {"model.embed_tokens.weight": [rows, WIDTH], "lm_head.weight": [rows, WIDTH]}
    layers = int(GIGABYTES * 1e9 - 4 * rows * WIDTH) // (8 * WIDTH * WIDTH)
    shapes |= {f"model.layers.{k}.mlp.weight": [4 * WIDTH, WIDTH] for k in range(layers)}
    header, at = {}, 0
    for name, shape in shapes.items():
        offsets = [at, at := at + 2 * shape[0] * shape[1]]
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
    text, block = json.dumps(header).encode(), bytes(b & 0x3F for b in os.urandom(1 << 20))
    with (folder / "model.safetensors").open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        file.writelines(block for _ in range(at >> 20))
    return folder


def _flush(folder):
    with Path(folder, "model.safetensors").open("ab") as file:
        os.fsync(file.fileno())


def writing(project, out):
    from workbench import open_project
    from workbench.core.progress import Progress
    from workbench.formats.weights.rewriting import write_weights
    from workbench.project.exporting import model_for

    model = model_for(open_project(project).tokenizers.load("new"), None, Progress())
    Path(out).mkdir()
    with timed():
        write_weights(model.weights, model.plan, Path(out), Progress())
        _flush(out)
    shutil.rmtree(out)


def copying(source, out):
    Path(out).mkdir()
    with timed():
        shutil.copy(Path(source, "model.safetensors"), out)
        _flush(out)
    shutil.rmtree(out)


def model(bench):
    from tests.support.data import corpus_path

    source, out = large_model(bench.scratch / "large"), bench.scratch / "exported"
    project = bench.fresh("model.workbench")
    _flush(source)
    workbench("add", project, corpus_path("fa_ud"), "--name", "fa")
    workbench("import", project, source)
    workbench("extend", project, "large", "--corpus", "fa", "--add", 2000, "--name", "new")
    ours, theirs = bench.in_turn(
        lambda: call(writing, project, out), lambda: call(copying, source, out)
    )
    yield timing(f"{GIGABYTES} GB of weights, 2,000 new rows", ours, "copying", theirs, 3)
    whole = workbench("export", project, "new", "--format", "model", "--out", out)
    notes = f"{whole.seconds:.1f} s, with the check in transformers"
    yield Line("the whole export", whole.megabytes, "MB", limit=500, notes=notes)
    for folder in (source, out):
        shutil.rmtree(folder)


ROWS = {"model": model}
