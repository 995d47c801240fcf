"""A figure that two commands give is the same in both."""

import pytest

from tests.support.cli import Cli
from tests.support.data import BERT, GPT2, T5, data_path, published

FILES = {
    "bert": (BERT, "tokenizer.json"),
    "gpt2": (GPT2, "tokenizer.json"),
    "t5": (T5, "tokenizer.json"),
    "spiece": (T5, "spiece.model"),
}
LANGUAGES = ("hin", "fas", "kor")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("figures"))
    for language in LANGUAGES:
        cli.run(
            "add",
            data_path("parallel", f"newstest2019-ref.{language}.txt"),
            "--name",
            language,
            "--evaluation",
        )
    cli.train("own", "--size", 900, "--corpus", "hin", "--no-byte-fallback", "--normalize", "nfkd")
    return cli


@pytest.mark.parametrize("name", FILES)
def test_audit_compare_sizes_previews_and_encode_agree(project, name):
    cli = project
    cli.run("import", published(*FILES[name]), "--name", name)
    preview = cli.json("edit", name, "--add", "qzqz", "--preview")["preview"]["corpora"]
    for language, previewed in zip(LANGUAGES, preview, strict=True):
        audited = cli.json("audit", name, "own", "--corpus", language)
        compared = cli.json("compare", name, "own", "--corpus", language)
        for row, side in zip(audited, (compared["first"], compared["second"]), strict=True):
            shared = row.keys() & side.keys()
            assert shared >= {"tokens", "unknown", "unknown_characters", "seen_share"}
            assert {key: row[key] for key in shared} == {key: side[key] for key in shared}
        row = audited[0]
        assert row["lines"] == compared["lines"]
        assert [row[key] for key in ("tokens", "unknown")] == [
            previewed[key]["before"] for key in ("tokens", "unknown")
        ]
        ids = cli.run("encode", name, data_path("parallel", f"newstest2019-ref.{language}.txt"))
        assert (len(ids.split()), len(set(ids.split()))) == (row["tokens"], row["types"])
    (curve,) = cli.json("sizes", "own", "--corpus", language, "--sizes", 900)["corpora"]
    assert (curve["tokens"], curve["unknown"]) == ([audited[1]["tokens"]], [audited[1]["unknown"]])
