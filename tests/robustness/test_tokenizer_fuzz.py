"""A damaged tokenizer file is refused, or gives a tokenizer that can be kept, used and exported.

`WORKBENCH_FUZZ_SECONDS` sets how long the fuzzing goes on.
"""

import base64
import json
import struct
from collections import Counter
from random import Random

import pytest
from sentencepiece import SentencePieceNormalizer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tests.support import files
from tests.support.mutation import cases
from tests.support.runs import batch_ids, train_lines
from tests.support.texts import sample_lines
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.formats import exporting
from workbench.formats.interface import Choices
from workbench.project import importing
from workbench.project.project import Project

TEXT = ["The  lowest 12 books<s>[MASK] ", "کتاب‌های ما 도서관 ﬁ🦊 é", ""]
EXPORTS = [
    ("tokenizer-json", {"preset": "default"}),
    ("tokenizer-json", {"preset": "plain", "boundary": "suffix"}),
    ("tokenizer-json", {"algorithm": "unigram", "byte_fallback": False, "size": 120}),
    ("tokenizer-json", {"algorithm": "word", "size": 30}),
    ("transformers", {"preset": "bert"}),
    ("gpt2", {"preset": "gpt2"}),
    ("bert", {"preset": "bert"}),
    ("sentencepiece", {"preset": "sentencepiece", "byte_fallback": False, "size": 120}),
    ("sentencepiece", {"preset": "sentencepiece", "algorithm": "bpe"}),
    ("tiktoken", {"preset": "gpt2"}),
    ("subword-nmt", {"preset": "subword-nmt"}),
]
TYPED = {"pieces": "un 0.2\n##believ 0.1\n##able 0.3\na 0.1\n", "merges": "l o\nlo w\ne r</w>\n"}
VALUES = [None, True, False, 0, 1, -1, 2**31, 2**64, 0.5, 1e308, "", " ", "a", "▁", "##", [], {}]
VALUES += ["(", "(a*)*b", "\\", "[^a]", "</w>", "<0x00>", "Removed", "never", [[]], float("nan")]


def _character_map(folder):
    (rules := folder / "rules.tsv").write_text("FB01\t66 69\n65 301\tE9\n200C\t20\n")
    spec = SentencePieceNormalizer(rule_tsv=str(rules)).serialized_normalizer_spec()
    return type(ModelProto().normalizer_spec).FromString(spec).precompiled_charsmap


def _every_stage(document, character_map):
    """The components that only other libraries write."""

    def steps(key, *parts):
        return {"type": "Sequence", key: [{"type": kind, **rest} for kind, rest in parts]}

    split = {"pattern": {"Regex": r"\p{N}{1,3}|\s+(?!\S)"}, "behavior": "Isolated", "invert": False}
    return document | {
        "decoder": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"},
        "normalizer": steps(
            "normalizers",
            ("Precompiled", {"precompiled_charsmap": base64.b64encode(character_map).decode()}),
            ("Replace", {"pattern": {"Regex": " {2,}"}, "content": " "}),
            ("Replace", {"pattern": {"String": "ك"}, "content": "ک"}),
            ("Strip", {"strip_left": False, "strip_right": True}),
            ("Prepend", {"prepend": "▁"}),
            *((kind, {}) for kind in ("Nmt", "NFKD", "StripAccents", "Lowercase")),
        ),
        "pre_tokenizer": steps(
            "pretokenizers",
            ("Split", split),
            ("Digits", {"individual_digits": True}),
            ("Punctuation", {"behavior": "Contiguous"}),
            ("CharDelimiterSplit", {"delimiter": "-"}),
            ("Metaspace", {"replacement": "▁", "prepend_scheme": "first", "split": True}),
        ),
    }


@pytest.fixture
def targets(tmp_path):
    """For each file that can be damaged: the path to import, and its format."""
    found, lines = {}, sample_lines("en")[:6] + sample_lines("fa")[:3]
    character_map = _character_map(tmp_path)
    for number, (kind, given) in enumerate(EXPORTS):
        (folder := tmp_path / str(number)).mkdir()
        tokenizer = train_lines(lines, **given, **{} if "size" in given else {"merges": 25})
        out = files.write(tokenizer.tokenizer, kind, folder / "out")
        if given.get("algorithm") == "unigram":
            out.write_text(json.dumps(_every_stage(json.loads(out.read_bytes()), character_map)))
        elif kind == "sentencepiece" and "size" in given:
            model = ModelProto.FromString(out.read_bytes())
            model.normalizer_spec.precompiled_charsmap = character_map
            out.write_bytes(model.SerializeToString())
        found |= {str(path): (out, kind) for path in folder.rglob("*") if path.is_file()}
    for kind, text in TYPED.items():
        (path := tmp_path / kind).write_text(text)
        found[str(path)] = (path, kind)
    return found


def _changed_json(data, rng):
    """Damage that leaves it JSON, and so gets past the parser."""

    def places(node):
        keys = list(node if isinstance(node, dict) else range(len(node)))
        for key in keys if len(keys) < 16 else rng.sample(keys, 3):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    document = json.loads(data)
    for _ in range(rng.choice((1, 1, 2))):
        (node, key), (other, its_key) = rng.choices(list(places(document)) or [([0], 0)], k=2)
        new = rng.choice([*rng.sample(VALUES, 2), other[its_key], not node[key]])
        node[key] = json.loads(json.dumps(new))
        if rng.random() < 0.15:
            del node[key]
    return json.dumps(document).encode()


def _changed_model(data, rng):
    model = ModelProto.FromString(data)
    part = rng.choice([model.trainer_spec, model.normalizer_spec, *rng.sample(model.pieces[:], 2)])
    field = rng.choice([f for f in part.DESCRIPTOR.fields if f.default_value != []])
    old = getattr(part, field.name)
    if field.enum_type:
        new = rng.choice(field.enum_type.values).number
    elif isinstance(old, bytes):
        at = rng.randrange(0, len(old) + 1, 4)
        new = old[:at] + struct.pack("<I", rng.getrandbits(rng.choice((8, 12, 32)))) + old[at + 4 :]
    else:
        numbers = [0, 1, 5, 2**31 - 1] + [-1e38, float("inf"), float("nan")] * (type(old) is float)
        words = ["", " ", "▁", "<s>", "<0x41>", rng.choice(model.pieces).piece]
        new = not old if type(old) is bool else rng.choice(words if type(old) is str else numbers)
    setattr(part, field.name, new)
    return model.SerializeToString()


def _read(path, kind, recognised):
    if kind in TYPED:
        return importing.typed_tokenizer(importing.read_list(path), kind, {})
    kind = None if recognised else kind
    return importing.open_tokenizer(path, kind, Choices(), [], Progress()).run


def _use(project, run):
    project.tokenizers.keep("fuzzed", run)
    kept = project.tokenizers.load("fuzzed").tokenizer
    project.tokenizers.remove(project.tokenizers["fuzzed"].id)
    try:
        ids = [run.tokenizer.encode(line).ids for line in TEXT]
    except WorkbenchError as error:
        assert "time limit" in str(error)
        return
    assert batch_ids(kept, TEXT) == ids
    kept.decode([*kept.encode(TEXT[0], template=True).ids, 0, len(kept.vocabulary) - 1])
    if run.size < 10_000:
        list(exporting.offers(kept, Progress()))


def test_readers_raise_only_our_error(targets, tmp_path):
    project, tally = Project.create(tmp_path / "fuzz.workbench"), Counter()
    samples = {name: (tmp_path / name).read_bytes() for name in targets}
    for case in cases(samples, seed=7, quick=150):
        (path, kind), whole, rng = targets[case.name], samples[case.name], Random(case.number)
        data = case.data
        if rng.random() < 0.6 and (whole.startswith(b"{") or kind == "sentencepiece"):
            data = (_changed_model if kind == "sentencepiece" else _changed_json)(whole, rng)
        (tmp_path / case.name).write_bytes(data)
        try:
            try:
                run = _read(path, kind, recognised=rng.random() < 0.3)
            except WorkbenchError:
                tally["refused"] += 1
            else:
                _use(project, run)
                tally["read"] += 1
        except Exception as error:
            error.add_note(f"Case {case.number}, which is still in {case.name}")
            raise
        (tmp_path / case.name).write_bytes(whole)
    print(dict(tally))
    assert min(tally["read"], tally["refused"]) > 20
    for path, kind in set(targets.values()):
        _read(path, kind, recognised=False)
