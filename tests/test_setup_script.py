"""The set-up script's decisions, with every real installation replaced by a record of it."""

import importlib.util
import re
import sys
import tomllib
from pathlib import Path

import pytest

PACKAGING = Path(__file__).resolve().parent.parent / "packaging"


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def system(monkeypatch, tmp_path):
    """system_packages.py on a machine with no libraries and no fonts."""
    module = load(PACKAGING / "system_packages.py")
    module.commands = []
    module.succeeds = lambda command: module.commands.append(command) or True
    module.has_library = lambda name: False
    module.FONT_FOLDERS = (tmp_path / "fonts",)
    monkeypatch.setitem(sys.modules, "system_packages", module)
    return module


@pytest.fixture
def script(system, tmp_path):
    """run.py in an empty project; `steps` lists the environments made and extras installed."""
    (tmp_path / "packaging").mkdir()
    (tmp_path / "packaging/run.py").write_bytes((PACKAGING / "run.py").read_bytes())
    (tmp_path / "packaging/constraints.txt").touch()
    (tmp_path / "pyproject.toml").touch()
    module = load(tmp_path / "packaging/run.py")
    module.steps = []

    def make_environment():
        module.steps.append("venv")
        module.PROGRAMS.mkdir(parents=True, exist_ok=True)
        module.PYTHON.touch()

    module.make_environment = make_environment
    module.install = lambda extras: module.steps.append(",".join(extras))
    return module


def test_pip_runs_only_for_new_extras(script):
    for extras in [(), (), ("test",), (), ("lint", "test"), ("test",)]:
        script.set_up(*extras)
    assert script.steps == ["venv", "verify", "test,verify", "lint,test,verify"]


@pytest.mark.parametrize("name", ["pyproject.toml", "packaging/constraints.txt"])
def test_changed_requirements_update_the_same_environment(script, name):
    script.set_up("test")
    (script.ROOT / name).write_text("# changed")
    script.set_up()
    assert script.steps == ["venv", "test,verify", "test,verify"]


@pytest.mark.parametrize("mishap", ["no stamp", "torn stamp", "no python", "new python", "moved"])
def test_an_unusable_environment_is_remade(script, monkeypatch, mishap):
    script.set_up()
    match mishap:
        case "no stamp":
            script.STAMP.unlink()
        case "torn stamp":
            script.STAMP.write_text('{"place": ')
        case "no python":
            script.PYTHON.unlink()
        case "new python":
            monkeypatch.setattr(sys, "version", "3.99.0")
        case "moved":
            script.ROOT = script.ROOT / "elsewhere"
            script.ROOT.mkdir()
            (script.ROOT / "pyproject.toml").touch()
    script.set_up()
    assert script.steps == ["venv", "verify", "venv", "verify"]


def test_a_failed_install_is_reported_and_not_stamped(script, capsys):
    def install(extras):
        raise script.SetupError("pip failed")

    script.install = install
    assert script.main(["--version"]) == 1
    assert capsys.readouterr() == ("", "pip failed\n")
    assert script.read_stamp() is None


@pytest.mark.parametrize(
    ("arguments", "windows"),
    [([], [True]), (["open", "a.workbench"], [True]), (["test"], [False]), (["--help"], [])],
)
def test_only_the_window_and_the_tests_need_qt(script, monkeypatch, tmp_path, arguments, windows):
    monkeypatch.chdir(tmp_path)
    asked = []
    script.provide_qt = lambda window: asked.append(window)
    script.hand_over = lambda *arguments: 7
    assert script.main(arguments) == 7
    assert asked == windows


def test_a_python_without_ensurepip_names_the_package(script, system, monkeypatch):
    system.root_prefix = lambda: None
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(script.SetupError, match=r"apt-get install python3\.\d+-venv"):
        script.require_venv_module()


def test_only_absent_packages_are_missing(system, tmp_path):
    system.has_library = lambda name: name not in {"libEGL.so.1", "libxcb-cursor.so.0"}
    (tmp_path / "fonts/noto").mkdir(parents=True)
    (tmp_path / "fonts/noto/NotoSansArabic-Regular.ttf").touch()

    def missing(window):
        return [package.apt for package in system.missing_packages(window=window)]

    assert missing(window=False) == ["libegl1", "fonts-noto-cjk"]
    assert missing(window=True) == ["libegl1", "libxcb-cursor0", "fonts-noto-cjk"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux needs system packages")
def test_without_root_the_commands_are_printed(system, capsys):
    system.root_prefix = lambda: None
    system.has_library = lambda name: name not in {"libEGL.so.1", "libGL.so.1"}
    system.has_font = lambda pattern: True
    system.provide_qt(window=True)
    out, err = capsys.readouterr()
    assert (out, system.commands) == ("", [])
    assert "sudo apt-get install libegl1 libgl1\n" in err
    assert "sudo dnf install libglvnd-egl libglvnd-glx\n" in err
    assert "sudo pacman -S --needed libglvnd\n" in err


def test_apt_updates_first_and_asks_nothing(system, monkeypatch):
    monkeypatch.setattr(system.shutil, "which", lambda name: name)
    system.root_prefix = lambda: ["sudo", "-n"]
    assert system.apt_install(["libegl1"])
    update, install = system.commands
    assert update[-1] == "update"
    assert install[:4] == ["sudo", "-n", "env", "DEBIAN_FRONTEND=noninteractive"]
    assert install[-4:] == ["install", "-y", "--no-install-recommends", "libegl1"]


def test_every_direct_dependency_is_pinned():
    project = tomllib.loads((PACKAGING.parent / "pyproject.toml").read_text("utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {re.match(r"[\w-]+", line)[0] for group in groups for line in group}
    pins = (PACKAGING / "constraints.txt").read_text("utf-8")
    assert set(re.findall(r"^([\w-]+)==", pins, re.MULTILINE)) == declared
