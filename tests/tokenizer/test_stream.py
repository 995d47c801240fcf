"""Lines written through the memo of chunks, against lines encoded one by one."""

import io
from random import Random

import pytest

from tests.support.runs import train_lines
from tests.support.texts import SPECIALS, hostile_lines, random_settings
from workbench.corpus import decoding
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
    monkeypatch.setattr(line_encoding, "_BATCH_BYTES", random.choice([500, 1 << 20]))
    monkeypatch.setattr(stream, "_MEMO_BYTES", random.choice([5000, 1 << 20]))
    monkeypatch.setattr(stream, "_MEMO_PARTS", random.choice([50, 10_000]))
    monkeypatch.setenv("WORKBENCH_THREADS", random.choice("1234"))
    as_tokens, template = random.random() < 0.5, random.random() < 0.5

    texts = ["".join(f"{line}\n" for line in lines).encode() for lines in blocks]
    written = b"".join(line_encoding.encode_to_text(tokenizer, texts, as_tokens, template))

    plain = [tokenizer.encode(line, template=template) for lines in blocks for line in lines]
    expected = [" ".join(each.tokens if as_tokens else map(str, each.ids)) for each in plain]
    assert written.decode().split("\n") == [*expected, ""], given


@pytest.mark.parametrize("seed", range(10))
def test_input_that_is_partly_passed_on_undecoded(seed, monkeypatch):
    random = Random(seed)
    common = [text.encode() for text in "abé語🦊\n"] * 6
    rare = [b"\r", b"\r\n", b"\0", b"\xff", b"\xe8\xaa", b"\xed\xa0\x80", "\ufeff".encode()]
    for size in range(4, 12):
        monkeypatch.setattr(decoding, "_READ_SIZE", size)
        data = b"text" + b"".join(random.choices(common + rare, k=200)) + b"\n"
        file = io.BufferedReader(io.BytesIO(data))
        blocks = decoding.TextStream(file, "It", "utf-8", replace=True)
        expected = io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace").read()
        assert b"".join(blocks).decode() == expected.replace("\0", "\ufffd")
