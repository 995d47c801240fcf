"""The limit on nesting is checked in slices, which may end anywhere."""

import json
import random

import pytest

from workbench.core.errors import WorkbenchError
from workbench.formats.common import reading


def nested(depth, rng):
    """One level on each line, beside a string that is full of brackets, quotes and escapes."""
    texts = (json.dumps("".join(rng.choices('\\"[]{}ژ', k=rng.randrange(9)))) for _ in range(depth))
    return "".join(f"[{text},\n" for text in texts) + "0" + "]" * depth


@pytest.mark.parametrize("characters", [1, 2, 3, 7, 1000])
def test_the_limit_does_not_depend_on_where_a_slice_ends(tmp_path, monkeypatch, characters):
    monkeypatch.setattr(reading, "_SLICE", characters)
    path, rng = tmp_path / "nested.json", random.Random(characters)
    path.write_text(text := nested(64, rng), "utf-8")
    assert reading.read_json(path).value == json.loads(text)
    path.write_text(nested(65, rng), "utf-8")
    with pytest.raises(WorkbenchError, match="line 65: it is nested over 64 deep"):
        reading.read_json(path)
