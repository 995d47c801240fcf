"""Lines written through the memo of chunks, against lines encoded one by one."""

from random import Random

import pytest

from tests.support.runs import train_lines
from tests.support.texts import SPECIALS, hostile_lines, random_settings
from workbench.tokenizer import line_encoding
from workbench.tokenizer.batch import stream


@pytest.mark.parametrize("seed", range(30))
def test_blocks_of_hostile_text_on_any_number_of_threads(seed, monkeypatch):
    random = Random(seed)
    given = random_settings(random) if seed % 3 else {"start_token": "<s>", "end_token": "</s>"}
    tokenizer = train_lines(hostile_lines(random, 100), size=600, **given).tokenizer
    blocks = [hostile_lines(random, size, [*SPECIALS, *"Щ語\0"]) for size in (1, 40, 40, 1, 40)]
    blocks += [[""], blocks[1], ["", " ", ""]]
    monkeypatch.setattr(line_encoding, "_SMALL_BYTES", 100)
    monkeypatch.setattr(stream, "_MEMO_BYTES", random.choice([5000, 1 << 20]))
    monkeypatch.setattr(stream, "_MEMO_PARTS", random.choice([50, 10_000]))
    monkeypatch.setenv("WORKBENCH_THREADS", random.choice("1234"))
    as_tokens, template = random.random() < 0.5, random.random() < 0.5

    texts = ["".join(f"{line}\n" for line in lines).encode() for lines in blocks]
    written = b"".join(line_encoding.encode_to_text(tokenizer, texts, as_tokens, template))

    plain = [tokenizer.encode(line, template=template) for lines in blocks for line in lines]
    expected = [" ".join(each.tokens if as_tokens else map(str, each.ids)) for each in plain]
    assert written.decode().split("\n") == [*expected, ""], given
