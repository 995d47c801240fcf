"""GGUF files without tensors, written as llama.cpp's converter lays them out."""

import json
import struct

from sentencepiece import sentencepiece_model_pb2 as schema

_CODES = {bool: (7, "<?"), int: (5, "<i"), float: (6, "<f")}
# What llama.cpp asks of any model before it will tokenize.
_ARCHITECTURE = {"general.architecture": "llama", "general.name": "test"}


def _kind(value):
    return {str: 8, list: 9}.get(type(value)) or _CODES[type(value)][0]


def _packed(value):
    if isinstance(value, str):
        return struct.pack("<Q", len(value.encode())) + value.encode()
    if isinstance(value, list):
        return struct.pack("<IQ", _kind(value[0]), len(value)) + b"".join(map(_packed, value))
    return struct.pack(_CODES[type(value)][1], value)


def gguf_bytes(chat=None, **keys):
    values = _ARCHITECTURE | {f"tokenizer.ggml.{key}": value for key, value in keys.items()}
    values |= {"tokenizer.chat_template": chat} if chat else {}
    parts = [b"GGUF", struct.pack("<IQQ", 3, 0, len(values))]
    for key, value in values.items():
        kind = 4 if key.endswith("_id") else _kind(value)  # ids are unsigned
        parts += [_packed(key), struct.pack("<I", kind), _packed(value)]
    return b"".join(parts)


def keys_of_sentencepiece(data):
    pieces = schema.ModelProto.FromString(data).pieces
    return {
        "model": "llama",
        "tokens": [piece.piece for piece in pieces],
        "scores": [piece.score for piece in pieces],
        "token_type": [piece.type for piece in pieces],
    }


def keys_of_tokenizer_json(data, split):
    document = json.loads(data)
    vocab, added = document["model"]["vocab"], {t["id"] for t in document["added_tokens"]}
    return {
        "model": "gpt2",
        "pre": split,
        "tokens": sorted(vocab, key=vocab.get),
        "token_type": [3 if k in added else 1 for k in range(len(vocab))],
        "merges": [m if isinstance(m, str) else " ".join(m) for m in document["model"]["merges"]],
        "bos_token_id": min(added),
        "eos_token_id": min(added),
    }
