"""Times whole bakes, from start to exit, and gives their peak memory. It needs a release build, and GNU time."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

GRAPHS = Path(__file__).resolve().parent.parent / "blender" / "checks" / "graphs"


def write_graph(path: Path, nodes: dict[str, object], links: dict[str, str]) -> str:
    """The nodes, a Noise Texture called 0, and a material with these links."""
    nodes["0"] = {"type": "noise_texture"}
    nodes["bsdf"] = {"type": "principled_bsdf", "links": links}
    nodes["output"] = {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}
    path.write_text(json.dumps({"version": 1, "nodes": nodes}))
    return str(path)


def math_chain(folder: Path, length: int) -> str:
    nodes: dict[str, object] = {}
    last = "0.factor"
    for index in range(1, length + 1):
        nodes[str(index)] = {"type": "math", "settings": {"operation": "MULTIPLY_ADD"}, "links": {"value": last}}
        last = f"{index}.value"
    return write_graph(folder / f"chain{length}.json", nodes, {"roughness": last})


def bump_chain(folder: Path, length: int) -> str:
    nodes: dict[str, object] = {}
    normal: dict[str, str] = {}
    for index in range(1, length + 1):
        nodes[f"n{index}"] = {"type": "noise_texture", "inputs": {"scale": 5 + index / length}}
        nodes[str(index)] = {"type": "bump", "links": {"height": f"n{index}.factor", **normal}}
        normal = {"normal": f"{index}.normal"}
    return write_graph(folder / f"bumps{length}.json", nodes, normal)


def jobs(folder: Path) -> Iterator[tuple[str, list[str]]]:
    for path in sorted(GRAPHS.glob("*.json")):
        for options in (
            "--size 2048",
            "--size 2048 --samples 1",
            "--size 2048 --samples 1 --threads 1",
            "--size 2048 --samples 1 --seamless",
            "--size 2048 --samples 1 --smaller",
            "--size 256",
            "--size 256 --samples 1",
        ):
            yield f"{path.stem} {options}", [str(path), *options.split()]
    for size in ("4096", "16384"):
        yield f"rust --size {size}", [str(GRAPHS / "rust.json"), "--size", size]
    for length in (10_000, 99_000):
        yield f"a chain of {length} Math nodes", [math_chain(folder, length), "--size", "256"]
    for length in (30, 300):
        yield f"a chain of {length} Bumps", [bump_chain(folder, length), "--size", "256"]


def run(command: list[str]) -> tuple[float, int, int]:
    """Seconds, the peak of resident bytes, and the bytes written."""
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command, "--out", out], check=True, capture_output=True)
        seconds = time.perf_counter() - start
        return seconds, int(done.stderr.split()[-1]) * 1024, sum(file.stat().st_size for file in Path(out).iterdir())


def print_best_runs(program: str, chosen: dict[str, list[str]]) -> None:
    """Bakes with each job's options up to 20 times, or for 15 seconds."""
    runs: dict[str, list[tuple[float, int, int]]] = {name: [] for name in chosen}
    # The jobs take turns, so that a slow spell of the machine does not fall on one alone.
    for _ in range(20):
        for name, options in chosen.items():
            if sum(seconds for seconds, _, _ in runs[name]) < 15:
                runs[name].append(run([program, "bake", *options]))
    for name, results in runs.items():
        seconds, peak, written = min(results)
        print(f"{name:<48} {seconds * 1e3:8.1f} ms {peak / 1e6:5.0f} MB peak {written / 1e6:7.2f} MB written")


def main(description: str | None, jobs_in: Callable[[Path], Iterator[tuple[str, list[str]]]]) -> None:
    """`jobs_in` gives the name and the options of each job, and may keep files in the folder that it is given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="?", default="", help="a part of the jobs' names")
    parser.add_argument("--bin", default="target/release/noiseloom")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_best_runs(args.bin, {name: options for name, options in jobs_in(Path(folder)) if args.only in name})


if __name__ == "__main__":
    main(__doc__, jobs)
