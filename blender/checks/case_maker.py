"""The means to write a case: a small graph around one node, with input values drawn from a seed."""

import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

import material
from noiseloom import node_types
from noiseloom.graph_file import Json

Case = tuple[str, Json, list[str]]  # name, graph, the sockets or maps to compare


def options(kind: str, setting: str) -> list[str]:
    rna = getattr(bpy.types, node_types.classes()[kind]).bl_rna
    return [item.identifier for item in rna.properties[setting].enum_items]


def node(kind: str, settings: Json | None = None, inputs: Json | None = None, **links: str) -> Json:
    parts = {"type": kind, "settings": settings, "inputs": inputs, "links": links}
    return {name: part for name, part in parts.items() if part}


def sockets_in_use(kind: str, settings: Json) -> tuple[Json, list[str]]:
    """The node's inputs (key to socket type) and outputs under these settings."""
    built, nodes = material.build({"nodes": {"n": node(kind, settings)}}, Path())
    inputs = {k: s.type for k, s in nodes["n"].inputs.items() if not s.is_unavailable}
    outputs = [k for k, s in nodes["n"].outputs.items() if not s.is_unavailable]
    bpy.data.materials.remove(built)
    return inputs, outputs


class CaseMaker:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def number(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 3)

    def triple(self, low: float, high: float) -> list[float]:
        return [self.number(low, high) for _ in range(3)]

    def field(self, key: str, reach: float = 1.0, centre: float = 0.0) -> Json:
        """Nodes giving a vector (KEY.vector) and a float (KEY_x.x) that sweep through both signs."""
        tilt = [self.number(0.4, 0.8), self.number(-0.8, -0.4), self.number(-3, 3)]
        placement = {"location": [centre + x for x in self.triple(-0.2, 0.2)], "rotation": tilt}
        return {
            "coords": node("texture_coordinate"),
            key: node("mapping", None, placement | {"scale": [reach] * 3}, vector="coords.object"),
            f"{key}_x": node("separate_xyz", vector=f"{key}.vector"),
        }

    def case(
        self, label: str, kind: str, settings: Json, inputs: Json, reach: float = 1.0, centre: float = 0.0
    ) -> Case:
        """Tests one node. Each input in use that `inputs` leaves out is driven by its own field."""
        in_use, outputs = sockets_in_use(kind, settings)
        nodes: Json = {}
        links = {}
        for key, socket_type in in_use.items():
            if key not in inputs:
                nodes |= self.field(f"to_{key}", reach, centre)
                links[key] = f"to_{key}_x.x" if socket_type == "VALUE" else f"to_{key}.vector"
        values = {key: value for key, value in inputs.items() if key in in_use}
        nodes["n"] = node(kind, settings, values, **links)
        return f"{kind}-{label}".lower(), {"version": 1, "nodes": nodes}, [f"n.{key}" for key in outputs]

    def modes(self, kind: str, inputs: Json, reach: float = 1.0, centre: float = 0.0, **choices: Any) -> Iterator[Case]:
        """A case for each combination of settings; None stands for all of a setting's options."""
        lists = [choice or options(kind, name) for name, choice in choices.items()]
        for values in itertools.product(*lists):
            label = "-".join(map(str, values)) or "plain"
            yield self.case(label, kind, dict(zip(choices, values, strict=True)), inputs, reach, centre)

    def fractal(self) -> Json:
        return {
            "scale": self.number(1, 4),
            "detail": self.number(1, 3.9),
            "roughness": self.number(0.3, 0.7),
            "lacunarity": self.number(1.5, 2.5),
        }
