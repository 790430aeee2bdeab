"""Packs a release build with the manual, the Blender add-on, the Godot plug-in and the licence texts."""

import argparse
import fnmatch
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]
OWN_LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]
# Fonts have theirs in a folder of the crate, under the licence's name or the font's.
LICENCE_NAMES = ["*licen[cs]e*", "copying*", "notice*", "ofl*", "ufl*", "hack-regular.txt"]


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=REPOSITORY, check=True, capture_output=True, encoding="utf-8").stdout


def crates_in_the_program() -> list[dict[str, Any]]:
    """Other people's, on this system."""
    tree = output_of("cargo", "tree", "--locked", "-p", "noiseloom", "-e", "normal", "--prefix", "none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1"))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], f"v{crate['version']}") in used]


def is_licence(path: Path) -> bool:
    is_named_so = any(fnmatch.fnmatch(path.name.lower(), pattern) for pattern in LICENCE_NAMES)
    return (is_named_so or path.parent.name.lower() == "licenses") and path.is_file() and path.suffix != ".rs"


def licence_texts() -> str:
    """Each text once, under the crates that come with it."""
    crates_by_text: dict[str, list[str]] = {}
    for crate in crates_in_the_program():
        folder = Path(crate["manifest_path"]).parent
        files = sorted(filter(is_licence, [*folder.glob("*"), *folder.glob("*/*")]))
        texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        heading = f"{crate['name']} {crate['version']} ({crate['license']}) {crate['repository'] or ''}".strip()
        for text in texts or ["These crates come without a text. Their licences are the standard ones that they name."]:
            crates_by_text.setdefault(text, []).append(heading)
    parts = ["\n".join(["=" * 80, *crates, "-" * 80, text, ""]) for text, crates in crates_by_text.items()]
    return "\n".join(parts)


def write_add_on(path: Path) -> None:
    """As `blender --command extension build` would, with the licences."""
    source = REPOSITORY / "blender/noiseloom"
    manifest = tomllib.loads((source / "blender_manifest.toml").read_text(encoding="utf-8"))
    excluded = manifest["build"]["paths_exclude_pattern"]
    files = [file for file in sorted(source.iterdir()) if not any(file.match(pattern) for pattern in excluded)]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files + [REPOSITORY / name for name in OWN_LICENCES]:
            archive.write(file, file.name)


def fill(folder: Path, program: Path) -> None:
    shutil.copytree(REPOSITORY / "docs", folder / "docs")
    shutil.copytree(REPOSITORY / "godot", folder / "godot")
    shutil.copytree(REPOSITORY / "packaging", folder / "packaging", ignore=shutil.ignore_patterns("*.py", "check*"))
    for name in ["README.md", "CHANGELOG.md", *OWN_LICENCES]:
        shutil.copy(REPOSITORY / name, folder)
    for name in OWN_LICENCES:
        shutil.copy(REPOSITORY / name, folder / "godot/addons/noiseloom")
    shutil.copy(program, folder)
    write_add_on(folder / "blender-add-on.zip")
    (folder / "LICENSES-OF-DEPENDENCIES.txt").write_text(licence_texts(), encoding="utf-8")


def main() -> None:
    is_windows = sys.platform == "win32"
    parser = argparse.ArgumentParser(description=__doc__)
    usual_program = REPOSITORY / "target/release" / ("noiseloom.exe" if is_windows else "noiseloom")
    parser.add_argument("--bin", type=Path, default=usual_program)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the archive")
    args = parser.parse_args()

    version = output_of(str(args.bin.resolve()), "--version").split()[-1]
    name = f"noiseloom-{version}-{output_of('rustc', '--print', 'host-tuple').strip()}"
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch, name), args.bin)
        # A zip would lose the program's permission to run.
        print(shutil.make_archive(str(args.out.resolve() / name), "zip" if is_windows else "gztar", scratch, name))


if __name__ == "__main__":
    main()
