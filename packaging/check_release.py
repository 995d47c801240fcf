"""Install a release outside the checkout, and use it as a person would. For Linux.

    python packaging/check_release.py [FOLDER [wheel] [git] [standalone]]

FOLDER holds what release.py built. `git` installs the checkout's last commit. Each install is made
read-only and gets an empty home folder and an empty PATH. It must then train, inspect and export
in the window and on the command line, with the same results.
"""

import codecs
import json
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from openpyxl import Workbook
from remote_window import RemoteWindow, running, virtual_screen

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ("Xvfb", "xdotool", "dbus-daemon", "desktop-file-validate", "appstreamcli", "gio")
WORD = "unbookishness"
SIZE = 3500  # that the sample proposes
# For each preset, the formats that can hold it. Together they are all of them.
EXPORTS = {
    "gpt2": ("tokenizer-json", "transformers", "gpt2", "tiktoken"),
    "bert": ("bert",),
    "sentencepiece": ("sentencepiece",),
    "subword-nmt": ("subword-nmt",),
}
# Root may write anywhere, unless it gives that right up.
AS_A_USER = [shutil.which("setpriv") or "setpriv", "--bounding-set=-dac_override"] * (
    sys.platform == "linux" and os.geteuid() == 0
)
failures: list[str] = []


@dataclass(frozen=True)
class Install:
    programs: Path
    home: Path
    verifies: bool  # whether it has the libraries that check an export

    @property
    def environment(self) -> dict[str, str]:
        return {"HOME": str(self.home), "PATH": str(self.home / "nothing"), "LANG": "C.UTF-8"}

    @property
    def cache(self) -> Path:
        return self.home / ".cache" / "subword-workbench"

    def workbench(self, *arguments: str | Path, **environment: str) -> Any:
        command = [*AS_A_USER, self.programs / "workbench", *arguments, "--json"]
        return json.loads(output_of(command, cwd=self.home, env=self.environment | environment))

    @contextmanager
    def window(self, screen: dict[str, str], *arguments: str) -> Iterator[RemoteWindow]:
        command = [*AS_A_USER, str(self.programs / "subword-workbench"), *arguments]
        with running(command, cwd=self.home, env=self.environment | screen) as process:
            window = RemoteWindow(screen)
            yield window
            window.quit()
            expect(process.wait(120) == 0, "the window closes cleanly")


def output_of(command: list[Any], **options: Any) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", **options)
    if done.returncode:
        raise SystemExit(f"FAILED with status {done.returncode}: {command}\n{done.stdout}")
    return str(done.stdout)


def expect(holds: object, what: str) -> None:
    print(f"  {'ok' if holds else 'FAILED'}: {what}", flush=True)
    failures.extend([] if holds else [what])


def only(folder: Path, pattern: str) -> Path:
    found = list(folder.glob(pattern))
    if len(found) != 1:
        raise SystemExit(f"FAILED: {folder} holds {len(found)} of {pattern}, and should hold one.")
    return found[0]


def install(kind: str, release: Path, folder: Path) -> Install:
    place, home = folder / "the نصب", folder / "home"  # a space, and more than ASCII
    home.mkdir()
    if kind == "standalone":
        place.mkdir()
        output_of(["tar", "-xf", only(release, "subword-workbench-*-linux-*"), "-C", place])
        programs = place / "subword-workbench"
    else:
        venv.create(place, with_pip=True, symlinks=True)
        programs = place / "bin"
        wanted = f"{only(release, '*.whl')}[verify]" if kind == "wheel" else f"git+{ROOT.as_uri()}"
        constraints = ROOT / "packaging" / "constraints.txt"
        output_of([programs / "python", "-I", "-m", "pip", "install", "-qqc", constraints, wanted])
    output_of(["chmod", "-R", "a-w", place])
    return Install(programs, home, verifies=kind != "git")


def check_first_launch(installed: Install, screen: dict[str, str]) -> None:
    began = time.monotonic()
    with installed.window(screen) as window:
        window.find("button", "Open the sample")
        shown = time.monotonic() - began
        expect(not any(installed.cache.rglob("kernels-ready")), "the window answers at once")
        window.click("button", "Open the sample")
        window.find("label", r"\d+ serious")
        early = not any(installed.cache.rglob("kernels-ready"))
        expect(early, f"the sample's findings show after {time.monotonic() - began:.1f} s")
        window.wait("the kernels", lambda: any(installed.cache.rglob("kernels-ready")))
        ready = time.monotonic() - began
        window.focus("Subword Workbench$")
        window.press("ctrl+t")
        window.click("button", "^Train$")
        print(
            f"  window after {shown:.1f} s; kernels after {ready:.1f} s; "
            f"load {os.getloadavg()[0]:.1f}"
        )
        project = only(installed.home, ".local/share/subword-workbench/*.workbench")
        (run,) = window.wait(
            "the run", lambda: installed.workbench("list", project)["tokenizers"][2:]
        )
        expect(run["size"] == SIZE, f"the window trains “{run['name']}”")
        tokens = installed.workbench("inspect", project, run["name"], WORD)["tokens"]
        window.focus("Subword Workbench$")
        window.press("ctrl+l")
        window.type(WORD)
        window.wait("the word's cut", lambda: shows_cut(window, tokens))
        expect(len(tokens) > 1, f"the inspector shows the command line's cut, {' '.join(tokens)}")
        window.click("button", "^Export…")
        window.focus("^Export")
        window.click("text", "Where to write it")
        window.type(str(installed.home / "window.json"))
        window.press("Return")
        told = window.find("label", "agrees on").name
        expect(("loads it" in told) == installed.verifies, f"the window exports: {told}")
        window.press("Escape")
        libraries = Path(f"/proc/{window.pid}/maps").read_text()
        if not (installed.programs / "python").exists():
            pythons = [line for line in libraries.splitlines() if "python" in line.lower()]
            inside = [str(installed.programs) in line for line in pythons]
            expect(inside and all(inside), "it loads no Python but its own")


def shows_cut(window: RemoteWindow, tokens: list[str]) -> bool:
    """A drawing's description lists its texts, with ids and other figures between the tokens."""
    for widget in window.widgets():
        texts = iter(widget.description.split())
        if all(token in texts for token in tokens):
            return True
    return False


def check_command_line(installed: Install) -> None:
    workbench, home, project = installed.workbench, installed.home, "نمونه 1.workbench"
    workbench("sample", project)
    workbench("train", project, "--name", "bpe", "--size", str(SIZE), "--hold-out")  # as the window
    workbench("export", project, "bpe", "--out", "command.json")
    same = (home / "command.json").read_bytes() == (home / "window.json").read_bytes()
    expect(same, "the command line trains and exports the very file that the window did")
    for preset, formats in EXPORTS.items():
        workbench("train", project, "--name", preset, "--preset", preset, "--size", "4000")
        for name in formats if installed.verifies else formats[:1]:
            told = workbench("export", project, preset, "--format", name, "--out", name)
            outside = "own reader" not in told["checked_with"]
            agreed = told["checked_lines"] and not told["mismatches"]
            expect(agreed and outside >= installed.verifies, f"{name}, in {told['checked_with']}")
    workbench("import", project, "sentencepiece", "--name", "back")
    cuts = [workbench("inspect", project, name, "도서관에서") for name in ("sentencepiece", "back")]
    expect(cuts[0]["ids"] == cuts[1]["ids"], "an export comes back and cuts Korean alike")


def check_late_imports(installed: Install) -> None:
    """Libraries that load late, with files of their own, are what a stand-alone build may lack."""
    workbench, home = installed.workbench, installed.home
    project, korean = only(home, "*.workbench"), ROOT / "resources" / "sample" / "ko.txt"
    (home / "old.txt").write_text(korean.read_text("utf-8"), "cp949", errors="ignore")
    (file,) = workbench("add", project, "old.txt")["files"]
    expect(codecs.lookup(file["encoding"]).name in ("cp949", "euc_kr"), "it recognises an encoding")
    book = Workbook()
    book.active.append(["کتاب", 7])
    book.save(home / "counts.xlsx")
    words = workbench("add", project, "counts.xlsx", "--format", "counts")["words"]
    expect(words == 7, "it reads a spreadsheet")
    columns: dict[str, Any] = {"text": Array(["one line", "another"], DataType.string())}
    write_parquet(Table.from_pydict(columns), home / "rows.parquet")
    expect(workbench("add", project, "rows.parquet")["lines"] == 2, "it reads Parquet")
    (hausa,) = workbench("languages", project, "English-only", "--language", "Hausa")
    expect("ƙ" in hausa["split_letters"], "it knows the alphabets of languages")
    gold = "Turkish, model-labelled"
    guiding = ("--size", "600", "--corpus", "Turkish", "--guide", gold)
    workbench("train", project, "--name", "guided", *guiding)
    expect(workbench("morphology", project, "guided", "--gold", gold)["morfessor"], "it is guided")
    for name, sign in (("report.html", b"data:image/png"), ("report.pdf", b"%PDF")):
        workbench("report", project, "bpe", "--out", name)
        expect(sign in (home / name).read_bytes(), f"it writes {name}")


def check_desktop(installed: Install, screen: dict[str, str]) -> None:
    project = only(installed.home, "*.workbench")
    with installed.window(screen, project.name) as window:
        expect(window.find("frame", project.stem), "the window opens the project that it is given")
    tools = {"PATH": os.environ["PATH"]}
    files = list(map(Path, installed.workbench("desktop", **tools)["files"]))
    entry, metainfo = (next(f for f in files if end in f.name) for end in (".desktop", ".metainfo"))
    expect(not output_of(["desktop-file-validate", entry]), "the desktop entry is valid")
    expect(output_of(["appstreamcli", "validate", "--no-net", metainfo]), "so is the metainfo")
    # What a file manager does on a double click.
    desktop = installed.environment | screen | tools
    subprocess.run([*AS_A_USER, "gio", "open", project], env=desktop, check=True)
    window = RemoteWindow(screen)
    expect(window.find("frame", project.stem), "the desktop opens a project with it")
    window.quit()
    installed.workbench("desktop", "--remove", **tools)
    expect(not any(map(Path.exists, files)), "the entry is removed again")


def check(kind: str, release: Path) -> None:
    print(kind, flush=True)
    with TemporaryDirectory() as name, virtual_screen(Path(name)) as screen:
        installed = install(kind, release, Path(name))
        check_first_launch(installed, screen)
        compiled = {file: file.stat().st_mtime_ns for file in installed.cache.rglob("*.nbc")}
        check_command_line(installed)
        check_late_imports(installed)
        check_desktop(installed, screen)
        now = {file: file.stat().st_mtime_ns for file in Path(name).rglob("*.nbc")}
        expect(now and now == compiled, f"{len(now)} kernels, compiled once, in the user's cache")
        logs = installed.home.rglob("workbench.log")
        expect(not any(log.stat().st_size for log in logs), "no fault was logged")


def main() -> None:
    release = Path(sys.argv[1]).absolute() if sys.argv[1:] else ROOT / "dist"
    kinds = ("wheel", "git", "standalone")
    if not set(sys.argv[2:]) <= set(kinds):
        raise SystemExit(__doc__)
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        raise SystemExit(f"Install {', '.join(missing)}; see resources/manual/installing.md.")
    for kind in sys.argv[2:] or kinds:
        check(kind, release)
    sys.exit(f"{len(failures)} failed." if failures else 0)


if __name__ == "__main__":
    main()
