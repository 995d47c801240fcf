"""Parsing JSON in steps gives the values and the errors of `json.loads`."""

import json
from random import Random

from workbench.formats.json_parsing import parse_json

DOCUMENT = (
    ' {"a": [1, -2.5e3, null], "model" : {"vocab": {"x": 0, "\\u00e9": 1, "x": 2}, "b": {},\n'
    '"merges": [["a", "b"], "c d", [], [{"deep": [true, NaN]}]]}, "c": [ ]} '
)


def outcome(parse, text):
    try:
        return repr(parse(text))
    except json.JSONDecodeError as error:
        return error.msg, error.pos


def test_a_document_cut_short_or_changed_anywhere():
    random, texts = Random(0), [DOCUMENT[:end] for end in range(len(DOCUMENT) + 1)]
    for at in range(len(DOCUMENT)):
        for new in ("", *random.sample('[]{}",:\\ 1e\n', 4)):
            texts.append(DOCUMENT[:at] + new + DOCUMENT[at + 1 :])
    for text in texts:
        assert outcome(parse_json, text) == outcome(json.loads, text), text
