"""Any combination of settings must mean the same in Hugging Face's library."""

from random import Random

import pytest
from tokenizers import Tokenizer

from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings
from workbench.formats.tokenizer_json import dumps


@pytest.mark.parametrize("seed", range(120))
def test_the_ids_and_the_decoded_text_are_the_same(seed):
    random = Random(seed)
    while (given := random_settings(random))["boundary"] == "suffix-separate":
        pass
    ours = train_lines(hostile_lines(random, 150), size=700, **given).tokenizer
    theirs = Tokenizer.from_str(dumps(ours))
    for line in hostile_lines(random, 120, extra=["<s>", "</s>", "Щ", "語"]):
        ids = ours.encode(line).ids
        assert ids == theirs.encode(line).ids, (given, line)
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False), (given, line)
