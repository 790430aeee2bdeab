"""Has headless Chromium compile every library material that exports, as WGSL and as GLSL ES."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).with_name("page.html")
SHADER_TEXELS = 20_480
FLAGS = [
    "--headless",
    "--no-sandbox",
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--enable-logging=stderr",
]


def graph_at_the_limit(folder: Path) -> str:
    """One whose only table is a grey TGA image of as many texels as a shader may hold."""
    header = bytes([0, 0, 3, *[0] * 9]) + SHADER_TEXELS.to_bytes(2, "little") + bytes([1, 0, 8, 0])
    (folder / "row.tga").write_bytes(header + bytes(index % 251 for index in range(SHADER_TEXELS)))
    nodes = {
        "image": {"type": "image_texture", "settings": {"image": "row.tga"}},
        "bsdf": {"type": "principled_bsdf", "links": {"base_color": "image.color"}},
        "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}},
    }
    (folder / "limit.json").write_text(json.dumps({"version": 1, "nodes": nodes}))
    return "limit.json"


def exported(program: Path, folder: Path) -> list[dict[str, str]]:
    listing = subprocess.run([program, "library"], check=True, capture_output=True, text=True).stdout
    for graph in [line.split()[0] for line in listing.splitlines()] + [graph_at_the_limit(folder)]:
        for language in ("wgsl", "glsl"):
            command = [str(program), "export", graph, "--to", language]
            done = subprocess.run(command, check=False, cwd=folder, capture_output=True, text=True)
            if done.returncode and "whole picture" not in done.stderr:
                sys.exit(done.stderr)
    paths = sorted(folder.glob("*.??sl"))
    return [{"name": path.stem, "language": path.suffix[1:], "source": path.read_text()} for path in paths]


def verdicts(chromium: str, folder: Path) -> list[str]:
    """The page logs a line for each shader, and then `done`."""
    command = [chromium, *FLAGS, f"--user-data-dir={folder / 'profile'}", (folder / PAGE.name).as_uri()]
    lines = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as browser:
        for logged in browser.stderr or []:
            if found := re.search(r'"verdict: (.*)", source:', logged):
                if found[1] == "done":
                    break
                lines.append(found[1])
                print(found[1], flush=True)
        browser.terminate()
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release/noiseloom"))
    parser.add_argument("--chromium", default="chromium")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        shaders = exported(args.bin.resolve(), folder)
        (folder / "shaders.js").write_text(f"const shaders = {json.dumps(shaders)};")
        (folder / PAGE.name).write_text(PAGE.read_text())
        passed = sum(line.endswith(": ok") for line in verdicts(args.chromium, folder))
    print(f"{passed} of {len(shaders)} shaders compile")
    return 0 if passed == len(shaders) else 1


if __name__ == "__main__":
    sys.exit(main())
