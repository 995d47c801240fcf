"""The stand-alone build, for PyInstaller. `packaging/release.py` runs it."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
# Their versions are asked for: by the kernel cache, and by the check of an export.
VERSIONED = ("numba", "sentencepiece", "subword-nmt", "tiktoken", "tokenizers", "transformers")
# The check of an export runs its snippet from a string, where no import can be seen.
CONSUMERS = ["subword_nmt.apply_bpe", "tiktoken.load", "tokenizers", "transformers"]
# These import their own parts by name.
BY_NAME = ("arro3", "gflanguages", "huggingface_hub", "tokenizers")
# The models of transformers go in as plain files: it finds them by listing its folders.
UNUSED = ["transformers.models", "PySide6.QtNetwork", "hf_xet", "pytest", "readline", "tkinter"]
UNUSED += ["torch"]  # which only the tests use
# Qt for devices without a desktop, and what numba finds on a machine with a graphics toolkit.
UNUSED_LIBRARIES = re.compile(r"eglfs|evdev|linuxfb|qvnc|tuiotouch|vkkhr|Qt6Network|cudart", re.I)
# Of the system's libraries, only those that a desktop may lack. Its own GTK, fontconfig and C++
# library suit its themes, fonts and drivers better than ours would.
CARRIED = [f"lib{name}*" for name in "xcb- xkbcommon bz2 crypto ffi lzma sqlite3 ssl".split()]

modules = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in (ROOT / "workbench").rglob("*.py")
]
faces = (ROOT / "workbench").rglob("*.pyi")
analysis = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, *CONSUMERS, *(m for name in BY_NAME for m in collect_submodules(name))],
    excludes=UNUSED,
    datas=[
        (str(ROOT / "resources"), "workbench/resources"),
        (str(ROOT / "packaging" / "desktop"), "workbench/resources/desktop"),
        *((str(face), str(face.parent.relative_to(ROOT))) for face in faces),
        *collect_data_files("langcodes"),
        *collect_data_files("gflanguages", include_py_files=True),
        *collect_data_files("transformers", include_py_files=True, excludes=["**/modular_*"]),
        *(found for name in VERSIONED for found in copy_metadata(name, recursive=True)),
    ],
    # The source names the kernel cache, and gives a fault's report its lines.
    module_collection_mode={"workbench": "pyz+py"},
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(CARRIED)
binaries, datas = (
    [entry for entry in entries if not UNUSED_LIBRARIES.search(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False)
    for name, console in (("subword-workbench", False), ("workbench", True))
]
COLLECT(*programs, binaries, datas, name="subword-workbench", upx=False)
