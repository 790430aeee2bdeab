"""Times `noiseloom check` on graphs of many faults, to show that it grows in step with their number."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

COUNTS = (12_500, 25_000, 50_000)
NODES: dict[str, Callable[[int], dict[str, object]]] = {
    "dangling links": lambda index: {"type": "math", "links": {"value": f"gone{index}.value"}},
    "Musgraves": lambda index: {"type": "musgrave_texture", "links": {"vector": f"{index - 1}.height"}},
    "nested frames": lambda index: {"type": "frame", "parent": str(index - 1)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default="target/release/noiseloom")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.json")
        for name, node in NODES.items():
            for count in COUNTS:
                path.write_text(json.dumps({"nodes": {str(index): node(index) for index in range(count)}}))
                start = time.perf_counter()
                subprocess.run([args.bin, "check", path], check=False, capture_output=True)
                print(f"{count} {name:<16} {time.perf_counter() - start:6.2f} s")


if __name__ == "__main__":
    main()
