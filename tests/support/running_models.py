"""Runs exported models with torch, which the tests' own process never loads.

`python -m tests.support.running_models FOLDER LINES`; FOLDER has NAME and NAME-new for each model.
"""

import json
import math
import sys
from pathlib import Path

import torch
import transformers
from transformers import AutoTokenizer

from tests.support.data import data_path


def first_lines(name, count):
    text = data_path("parallel", f"newstest2019-{name}.txt").read_text("utf-8")
    return text.split("\n")[:count]


def load(folder, auto):
    model, found = getattr(transformers, auto).from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True
    )
    assert not found["missing_keys"] and not found["mismatched_keys"], found
    return AutoTokenizer.from_pretrained(folder), model


def bits_per_byte(tokenizer, model, lines):
    nats = 0.0
    for line in lines:
        ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer(line)["input_ids"]]])
        nats += model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
    return nats / math.log(2) / sum(len(line.encode()) for line in lines)


def chatting(folder, english, persian):
    old_tokenizer, old = load(folder / "smol", "AutoModelForCausalLM")
    tokenizer, model = load(folder / "smol-new", "AutoModelForCausalLM")
    messages = [{"role": "user", "content": "What is the capital of France?"}]
    asked = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
    answer = model.generate(**asked, max_new_tokens=10, do_sample=False)[0]
    found = {
        "answer": tokenizer.decode(answer),
        "english before": bits_per_byte(old_tokenizer, old, english),
        "english": bits_per_byte(tokenizer, model, english),
        "persian": bits_per_byte(tokenizer, model, persian),
    }
    rows, before = model.get_input_embeddings().weight, old.get_input_embeddings().weight
    listed = json.loads((folder / "smol-new" / "new_ids.json").read_bytes())["new"]
    means = torch.stack([before[each["old_ids"]].mean(0) for each in listed])
    equal = rows[len(before) :] == means.bfloat16().float()
    found["rows as torch rounds them"] = equal.float().mean().item()
    rows[len(before) :] = before.mean(0)
    return found | {"persian by the overall mean": bits_per_byte(tokenizer, model, persian)}


def others(folder, english, persian):
    found = {}
    for name, auto in (("bert", "AutoModelForMaskedLM"), ("t5", "AutoModelForSeq2SeqLM")):
        logits, size = [], len(AutoTokenizer.from_pretrained(folder / name))
        for each in (name, f"{name}-new"):
            tokenizer, model = load(folder / each, auto)
            given = tokenizer(english[0], return_tensors="pt")
            logits.append(model(**given, labels=given["input_ids"]).logits)
        given = tokenizer(persian[0], return_tensors="pt")
        found[name] = {
            "english moves by": (logits[0][..., :size] - logits[1][..., :size]).abs().max().item(),
            "uses new ids": given["input_ids"].max().item() >= size,
            "persian loss": model(**given, labels=given["input_ids"]).loss.item(),
        }
    return found


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    given = (folder, first_lines("src.eng", count), first_lines("ref.fas", count))
    print(json.dumps(chatting(*given) | others(*given)))
