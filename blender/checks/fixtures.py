"""Writes Cycles' own output for every built-in case, and the catalogue of nodes, for `cargo test` to compare with."""

import argparse
import json
import math
from pathlib import Path

import numpy as np

import cases
import catalog
import reference
import textures
from noiseloom.graph_file import Json

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "blender"
SEED = 0
SIZE = 6
LEAST_SLACK = 1e-6


def short(value: float, digits: int) -> float:
    rounded = float(f"{value:.{digits}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e6 else rounded


def rounded_up(slack: float) -> float:
    if slack < LEAST_SLACK:
        return 0
    step = 10.0 ** (math.floor(math.log10(slack)) - 1)
    return short(math.ceil(slack / step) * step, 2)


def image_json(bakes: list[reference.Image]) -> Json:
    """`values` runs top-down, RGB or one a texel if grey. `slack` is twice what rounding moves each texel."""
    truth, *nudged = bakes
    values = truth[:, :, 0] if (truth == truth[:, :, :1]).all() else truth
    slack = 2 * np.abs(np.array(nudged) - truth).max(axis=(0, 3))
    return {
        "values": [short(value, 6) for value in values.ravel().tolist()],
        "slack": [rounded_up(value) for value in slack.ravel().tolist()],
    }


def case_line(name: str, graph: Json, targets: list[str], folder: Path) -> str:
    images = {}
    for target in targets:
        images[target] = image_json(reference.bakes(graph, folder, target, SIZE))
        reference.forget_materials()
    case = {"name": name, "graph": graph, "size": SIZE, "images": images}
    return json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n"


def format_cases(folder: Path) -> list[tuple[str, Json, list[str]]]:
    """One for each file in `formats/`, which holds every kind of image that noiseloom reads."""

    def graph(path: Path) -> Json:
        settings = {"image": f"formats/{path.name}"}
        return {"version": 1, "nodes": {"n": {"type": "image_texture", "settings": settings}}}

    return [(path.name, graph(path), ["n.color", "n.alpha"]) for path in sorted((folder / "formats").iterdir())]


def main() -> None:
    parser = argparse.ArgumentParser(prog="fixtures", description=__doc__)
    parser.add_argument("--set", choices=[*cases.SETS, "formats", "all"], default="all", help="which cases")
    parser.add_argument("--out", type=Path, default=FOLDER)
    args = parser.parse_args()

    report = reference.take_stdout()
    folder = args.out.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    reference.reset()
    textures.write(folder)
    (folder / "nodes.json").write_text(catalog.text())
    for which in [*cases.SETS, "formats"] if args.set == "all" else [args.set]:
        if which == "formats":
            lines = [case_line(*case, FOLDER) for case in format_cases(FOLDER)]
        else:
            lines = [case_line(*case, folder) for case in cases.generate(which, SEED)]
        (folder / f"{which}.jsonl").write_text("".join(lines))
        print(f"{which}.jsonl: {len(lines)} cases", file=report)


if __name__ == "__main__":
    main()
