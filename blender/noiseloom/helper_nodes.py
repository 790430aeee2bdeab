"""Adds the nodes that it takes to say in one program what a single node says in the other."""

from .graph_file import Json
from .names import unique

STEP = 190


class HelperNodes:
    """Lines up new nodes to the left of the one that they serve, in its frame."""

    def __init__(self, specs: Json, served_id: str) -> None:
        self.specs = specs
        self.served_id = served_id
        self.added: list[Json] = []

    def add(self, purpose: str, spec: Json) -> str:
        """Returns the new node's id. Each lies to the right of the one before."""
        served = self.specs[self.served_id]
        placed = {"type": spec["type"]} | {key: served[key] for key in ("position", "parent") if key in served} | spec
        self.added.append(placed)
        if "position" in served:
            x, y = served["position"]
            for distance, helper in enumerate(reversed(self.added), 1):
                helper["position"] = [x - STEP * distance, y]
        node_id = unique(f"{self.served_id}_{purpose}", self.specs.__contains__)
        self.specs[node_id] = placed
        return node_id
