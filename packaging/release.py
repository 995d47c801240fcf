"""Build the sdist, the wheel and this system's stand-alone archive.

    python packaging/release.py [FOLDER]      into dist/, unless a folder is named

It needs the extras `verify` and `build`. Use a new environment: PyInstaller packs what it finds.
"""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
NAME = "subword-workbench"


def build_packages(out: Path) -> Path:
    """The wheel is built from the sdist, which shows that the sdist lacks nothing."""
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-P", "-m", "build", "-o", folder, ROOT], check=True)
        built = {file.suffix: Path(shutil.copy(file, out)) for file in Path(folder).iterdir()}
    return built[".whl"]


def build_standalone(out: Path, version: str) -> Path:
    spec = ROOT / "packaging" / "standalone" / "workbench.spec"
    name = f"{NAME}-{version}-{platform.system()}-{platform.machine()}".lower()
    with TemporaryDirectory() as folder:
        places = ["--distpath", folder, "--workpath", str(Path(folder, "work"))]
        subprocess.run([sys.executable, "-P", "-m", "PyInstaller", *places, spec], check=True)
        if sys.platform == "win32":
            return Path(shutil.make_archive(str(out / name), "zip", folder, NAME))
        # A tar keeps links and permissions.
        with tarfile.open(archive := out / f"{name}.tar.gz", "w:gz", compresslevel=4) as tar:
            tar.add(Path(folder, NAME), NAME)
    return archive


def main() -> None:
    out = Path(sys.argv[1]).absolute() if sys.argv[1:] else ROOT / "dist"
    out.mkdir(parents=True, exist_ok=True)
    wheel = build_packages(out)
    archive = build_standalone(out, version=wheel.name.split("-")[1])
    print(f"Built {wheel.name}, its sdist and {archive.name} in {out}")


if __name__ == "__main__":
    main()
