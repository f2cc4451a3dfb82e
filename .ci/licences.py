"""Writes LICENCES.txt from Cargo.lock. With --check, it only fails if the file is out of date."""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A wheel can only carry a file from its own folder.
COPIES = [ROOT / "LICENCES.txt", ROOT / "python" / "LICENCES.txt"]
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "wasm32-unknown-unknown",
]
PREFACE = """nimwit is licensed under MIT or Apache-2.0, as you choose.

Its binary, wheel and site embed some or all of what is listed below, and Rust's standard library,
which is licensed in the same way by the Rust Project Developers. Where there is a choice of
licences, MIT's is the one given. Text in PNG pictures is set in Ubuntu Light, copyright 2011
Canonical Ltd, which comes with the crate epaint_default_fonts.
"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def embedded() -> set[tuple[str, str]]:
    """The name and version of each crate that some target links."""
    options = ["--workspace", "--exclude=nimwit-generator", "--edges=normal,no-proc-macro"]
    tree = cargo("tree", "--prefix=none", *options, *(f"--target={target}" for target in TARGETS))
    return set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))


def texts_of(name: str, terms: str, folder: Path) -> list[str]:
    if name == "epaint_default_fonts":
        files = [folder / "fonts" / "UFL.txt"]
    else:
        is_licence = re.compile("licen[cs]e|copying|notice", re.IGNORECASE).match
        files = sorted(file for file in folder.iterdir() if is_licence(file.name))
        if " AND " not in terms:
            files = [file for file in files if "MIT" in file.name.upper()] or files
    texts = [file.read_text(encoding="utf-8").strip() for file in files]
    return texts or [f"No text comes with it. Its authors license it under {terms}."]


def licences() -> str:
    own = [(ROOT / file).read_text().strip() for file in ["LICENSE-MIT", "LICENSE-APACHE"]]
    users = {text: ["nimwit"] for text in own}
    wanted = embedded()
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    for package in sorted(packages, key=lambda it: (it["name"], it["version"])):
        name, version = package["name"], package["version"]
        if package["source"] and (name, version) in wanted:
            folder = Path(package["manifest_path"]).parent
            for text in texts_of(name, package["license"], folder):
                users.setdefault(text, []).append(f"{name} {version}")
    rule = "=" * 80
    sections = (f"\n{rule}\n{', '.join(names)}\n\n{text}\n" for text, names in users.items())
    return PREFACE + "".join(sections)


def main() -> None:
    text = licences()
    for path in COPIES:
        if sys.argv[1:] != ["--check"]:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is out of date: run python3 .ci/licences.py")


if __name__ == "__main__":
    main()
