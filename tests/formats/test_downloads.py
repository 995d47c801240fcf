"""Downloads from a stand-in for the hub, and that nothing else opens a connection."""

import hashlib
import socket

import pytest

from tests.support import operations
from tests.support.cli import invoke
from tests.support.hub import TOKEN, connections, serving
from tests.support.texts import sample_lines
from tests.support.toy_models import INPUT, SIZE, tensors_in, toy_model
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.formats.hub_cache import list_cached
from workbench.formats.hub_download import download_tokenizer


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serving(monkeypatch, tmp_path) as hub:
        hub.revision = hub.publish("team/toy", toy_model(tmp_path / "toy"))
        yield hub


def failure(cli, name):
    result = invoke("import", cli.project, name, "--download")
    assert result.exit_code == 1 and not cli.project.exists()
    return result.stderr


def test_only_the_tokenizer_is_fetched_and_its_source_is_recorded(cli, hub):
    origin = cli.json("import", "team/toy", "--download")["origin"]
    wanted = ["chat_template.jinja", "config.json", "tokenizer.json", "tokenizer_config.json"]
    assert sorted(hub.sent) == wanted
    hashes = {name: hashlib.sha256(hub.models["team/toy"][name]).hexdigest() for name in wanted}
    assert (origin["repository"], origin["revision"]) == ("team/toy", hub.revision)
    assert origin["files"] == hashes
    shown = cli.run("show", "toy")
    assert hub.revision in shown and hashes["tokenizer.json"] in shown
    cli.run("import", "https://hub.invalid/team/toy/tree/main", "--download", "--name", "again")
    assert sorted(hub.sent) == wanted


def test_the_weights_are_fetched_only_on_request(cli, hub, monkeypatch):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    cli.run("import", "team/toy", "--download")
    cli.add("\n".join(sample_lines("fa")), "fa")
    cli.run("extend", "toy", "--corpus", "fa", "--add", 20, "--name", "new")
    given = ("export", "new", "--format", "model", "--out", out := cli.folder / "out")
    assert "--download" in cli.refused(*given)
    cli.run(*given, "--download")
    assert len(tensors_in(out)[INPUT]) == SIZE + 20 and (out / "LICENSE").is_file()
    assert 'base_model: "team/toy"' in (out / "README.md").read_text("utf-8")


def test_pickled_weights_are_not_even_fetched(cli, hub):
    files = {k: v for k, v in hub.models["team/toy"].items() if "safetensors" not in k}
    hub.models["team/old"] = files | {"pytorch_model.bin": b"never sent"}
    cli.run("import", "team/old", "--download")
    given = ("--format", "model", "--download", "--out", cli.folder / "out")
    assert "pickle" in cli.refused("export", "old", *given) and "pytorch_model.bin" not in hub.sent


def test_each_failure_has_its_own_message(cli, hub, monkeypatch):
    assert "no public model named “team/tyo”" in failure(cli, "team/tyo")
    assert "not a model's name" in failure(cli, "../team/toy")
    hub.models["team/packed"] = {"model.gguf": b"GGUF"}
    assert "its GGUF files were made from" in failure(cli, "team/packed")
    hub.status = 403
    assert "403 Forbidden" in failure(cli, "team/toy")
    hub.status, hub.gated = None, {"team/toy"}
    assert "is gated" in failure(cli, "team/toy")
    with socket.socket() as silent, monkeypatch.context() as offline:
        silent.bind(("127.0.0.1", 0))  # and does not listen
        offline.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "Check your connection" in failure(cli, "team/toy")
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    cli.run("import", "team/toy", "--download")


def test_stop_does_not_wait_for_a_silent_server(cli, hub):
    hub.stalls_at = "tokenizer.json"
    progress = Progress(lambda _: hub.stalled.is_set() and progress.cancel())
    with pytest.raises(Cancelled):
        download_tokenizer("team/toy", progress)
    hub.finish_downloads()
    assert not list_cached() and not list(cli.folder.rglob("*.incomplete"))
    assert (download_tokenizer("team/toy", Progress()) / "tokenizer.json").is_file()


@pytest.mark.slow
def test_nothing_but_a_download_opens_a_connection(cli, hub, monkeypatch, qapp):
    with connections(hub, monkeypatch, cli.folder / "first") as seen:
        cli.run("import", "team/toy", "--download")
    assert set(seen) == {hub.server_address}
    with connections(hub, monkeypatch, cli.folder / "second") as seen:
        cli.run("import", "team/toy", "--name", "cached")
        cli.refused("import", "team/other", "--name", "other")
        cli.add("\n".join(sample_lines("fa")), "fa")
        cli.run("extend", "toy", "--corpus", "fa", "--add", 5, "--name", "new")
        given = ("new", "--format", "model", "--out", cli.folder / "out")
        cli.refused("export", *given)
        done = cli.json("export", *given, "--model", cli.folder / "toy")
        for command in ("health", "audit", "show", "formats"):
            cli.run(command, "new")
        template = operations.lay_out(cli.folder / "template")
        for command in operations.OPERATIONS.values():
            operations.run(operations.renew(cli.folder / "work", template), command)
    assert done["checked_with"].startswith("transformers")
    assert seen == [] and (cli.folder / "second" / "children.log").exists()
