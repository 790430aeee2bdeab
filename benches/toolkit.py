"""Times the costly pattern and filter nodes beside their inputs alone, at three sizes. It needs a release build."""

import json
from collections.abc import Iterator
from pathlib import Path

from jobs import main

Node = dict[str, object]

SOURCES: dict[str, Node] = {
    "noise": {"type": "noise_texture", "inputs": {"scale": 8, "detail": 4}},
    "cells": {
        "type": "voronoi_texture",
        "settings": {"voronoi_dimensions": "2D", "feature": "DISTANCE_TO_EDGE"},
        "inputs": {"scale": 32},
    },
    "dome": {"type": "shape", "settings": {"shape": "SPHERE"}},
}

# For each, the node, its output, and the output that it is fed with.
CASES: dict[str, tuple[Node, str, str]] = {
    "Slope Blur, 32 steps": (
        {"type": "slope_blur", "links": {"input": "noise.factor", "guide": "noise.factor"}},
        "result",
        "noise.factor",
    ),
    "Flood Fill, 1024 islands": (
        {"type": "flood_fill", "inputs": {"threshold": 0.05}, "links": {"mask": "cells.distance"}},
        "gradient",
        "cells.distance",
    ),
    "Scatter, 10,000 copies": (
        {"type": "scatter", "inputs": {"count": 100}, "links": {"input": "dome.factor"}},
        "result",
        "dome.factor",
    ),
    "Scatter, with a density map": (
        {"type": "scatter", "inputs": {"count": 100}, "links": {"input": "dome.factor", "density": "noise.factor"}},
        "result",
        "dome.factor",
    ),
    "Erosion": ({"type": "erosion", "links": {"height": "noise.factor"}}, "height", "noise.factor"),
}


def jobs(folder: Path) -> Iterator[tuple[str, list[str]]]:
    for number, (name, (node, output, source)) in enumerate(CASES.items()):
        path = folder / f"{number}.json"
        path.write_text(json.dumps({"version": 1, "seamless": True, "nodes": {**SOURCES, "node": node}}))
        for size in ("1024", "2048", "4096"):
            yield f"{size} {name}", [str(path), "--size", size, "--node", f"node.{output}"]
            yield f"{size} {name}: input", [str(path), "--size", size, "--node", source]


if __name__ == "__main__":
    main(__doc__, jobs)
