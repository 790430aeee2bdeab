"""Gives a place to nodes that have none."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from .graph_file import GraphError, Json

COLUMN_WIDTH = 300
ROW_HEIGHT = 340


def arrange(specs: Json) -> None:
    """Columns by distance from the outputs, below any nodes that have a position. Refuses a cycle."""
    readers: dict[str, list[str]] = {node_id: [] for node_id in specs}
    for node_id, spec in specs.items():
        for source in spec["links"].values():
            readers.get(source.rpartition(".")[0], []).append(node_id)
    columns: dict[str, int] = {}
    try:
        for node_id in TopologicalSorter(readers).static_order():
            columns[node_id] = max((columns[reader] + 1 for reader in readers[node_id]), default=0)
    except CycleError as error:
        raise GraphError(f"the links form a cycle: {' → '.join(reversed(error.args[1]))}") from None

    top = max((spec["position"][1] + ROW_HEIGHT for spec in specs.values() if "position" in spec), default=0)
    rows: dict[int, int] = defaultdict(int)
    for node_id, column in columns.items():
        if "position" not in specs[node_id] and specs[node_id]["type"] != "frame":
            specs[node_id]["position"] = [-column * COLUMN_WIDTH, top + rows[column] * ROW_HEIGHT]
            rows[column] += 1
