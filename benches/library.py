"""Times default bakes of a folder of graphs for an engine, beside those of another build. It needs release builds."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# It is a volume, which no map can hold.
LEFT_OUT = {"cloud_volume"}


def seconds(binary: str, graph: Path, size: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        command = [binary, "bake", str(graph), "--preset", "gltf", "--size", str(size), "--out", out]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default=str(ROOT / "target" / "release" / "noiseloom"))
    parser.add_argument("--baseline", help="the build to compare with")
    parser.add_argument("--graphs", type=Path, default=ROOT / "graphs")
    parser.add_argument("--size", type=int, default=1024)
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    args = parser.parse_args()

    binaries = [args.bin, *([args.baseline] if args.baseline else [])]
    rows = []
    for graph in sorted(path for path in args.graphs.glob("*.json") if path.stem not in LEFT_OUT):
        # They take turns, so that a slow spell of the machine falls on both.
        runs = [[seconds(binary, graph, args.size) for binary in binaries] for _ in range(args.runs)]
        best = [min(times) for times in zip(*runs, strict=True)]
        rows.append(best)
        comparison = f"  baseline {best[-1]:6.2f} s  {best[-1] / best[0]:4.1f}x" if args.baseline else ""
        print(f"{graph.stem:18} {best[0]:6.2f} s{comparison}", flush=True)

    print(f"median {statistics.median(row[0] for row in rows):.2f} s")
    if args.baseline:
        ratios = [row[1] / row[0] for row in rows]
        print(f"baseline's median {statistics.median(row[1] for row in rows):.2f} s")
        print(f"{statistics.geometric_mean(ratios):.2f}x in the geometric mean, and {min(ratios):.2f}x at the least")


if __name__ == "__main__":
    main()
