"""Has headless Chromium compile every library material, as WGSL and as GLSL ES."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).with_name("page.html")
SHADER_TEXELS = 20_480
FLAGS = [
    "--headless",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--enable-logging=stderr",
]
# Chromium does not start as root with its sandbox.
if hasattr(os, "geteuid") and os.geteuid() == 0:
    FLAGS.append("--no-sandbox")


def graph_at_the_limit(folder: Path) -> str:
    """One with as many entries in its tables as a shader may hold: each noise has 512."""
    count = SHADER_TEXELS // 512
    nodes: dict[str, object] = {
        f"n{number}": {
            "type": "fractal_noise",
            "inputs": {"seed": number},
            "links": {"vector": f"n{number - 1}.factor"} if number else {},
        }
        for number in range(count)
    }
    nodes["bsdf"] = {"type": "principled_bsdf", "links": {"base_color": f"n{count - 1}.factor"}}
    nodes["out"] = {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}
    (folder / "limit.json").write_text(json.dumps({"version": 1, "nodes": nodes}))
    return "limit.json"


def exported(program: Path, folder: Path) -> list[dict[str, str]]:
    listing = subprocess.run([program, "library"], check=True, capture_output=True, text=True).stdout
    for graph in [line.split()[0] for line in listing.splitlines()] + [graph_at_the_limit(folder)]:
        for language in ("wgsl", "glsl"):
            command = [str(program), "export", graph, "--to", language, "--size", "64"]
            done = subprocess.run(command, check=False, cwd=folder, capture_output=True, text=True)
            if done.returncode:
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
