"""What passes through muted nodes and through the sockets of groups."""

from collections.abc import Iterator

from case_maker import Case, CaseMaker, node, sockets_in_use
from noiseloom.graph_file import Json

MUTED: list[tuple[str, Json]] = [
    *[("mix", {"data_type": data_type}) for data_type in ("FLOAT", "VECTOR", "RGBA")],
    ("math", {}),
    ("vector_math", {"operation": "SCALE"}),
    ("vector_math", {"operation": "DOT_PRODUCT"}),
    ("map_range", {"data_type": "FLOAT_VECTOR"}),
    *[(kind, {}) for kind in ("noise_texture", "voronoi_texture", "wave_texture", "brick_texture", "checker_texture")],
    *[(kind, {}) for kind in ("color_ramp", "invert_color", "hue_saturation_value", "brightness_contrast", "gamma")],
    *[(kind, {}) for kind in ("rgb_curves", "float_curve", "vector_curves", "rgb_to_bw", "blackbody")],
    *[(kind, {}) for kind in ("separate_xyz", "combine_xyz", "separate_color", "combine_color", "map_range", "clamp")],
    *[(kind, {}) for kind in ("mapping", "vector_rotate", "bump", "displacement", "normal_map", "fresnel")],
]
SOURCES = {"float": "f_x.x", "vector": "f.vector", "color": "tint.result"}
DEFAULTS = {"float": 0.7, "int": 3, "bool": True, "vector": [0.2, -0.4, 1.7], "color": [0.9, 0.3, 0.1, 1]}


def probed(nodes: Json, outputs: list[str]) -> tuple[Json, list[str]]:
    """Reads each output of `n` through a node that shows a value of its own if nothing arrives."""
    fallback = {"vector": [0.1, 0.2, 0.3]}
    probes = {f"from_{key}": node("vector_math", None, fallback, vector=f"n.{key}") for key in outputs}
    return {"version": 1, "nodes": nodes | probes}, [f"{probe}.vector" for probe in probes]


def passing(inward: Json, outward: str) -> Json:
    return {
        "inputs": [{"id": "given"} | inward],
        "outputs": [{"id": "result", "type": outward}],
        "nodes": {"in": node("group_input"), "out": node("group_output", result="in.given")},
    }


class WiringCases(CaseMaker):
    def muted(self) -> Iterator[Case]:
        for kind, settings in MUTED:
            inputs, outputs = sockets_in_use(kind, settings)
            keys = list(inputs)
            choices = {"all": keys, "none": []} | ({"first": keys[:1], "last": keys[-1:]} if len(keys) > 1 else {})
            for label, linked in choices.items():
                nodes: Json = {}
                for key in linked:
                    nodes |= self.field(f"to_{key}", 0.4, 0.5)
                links = {key: f"to_{key}_x.x" if inputs[key] == "VALUE" else f"to_{key}.vector" for key in linked}
                nodes["n"] = node(kind, settings, None, **links) | {"muted": True}
                name = "-".join(["muted", kind, *settings.values(), label, "linked"]).lower()
                yield name, *probed(nodes, outputs)

    def through(self, name: str, group: Json, source: str | None, muted: bool = False) -> Case:
        tint = node("mix", {"data_type": "RGBA"}, {"factor": 0}, a="f.vector")
        use = node("group", {"group": "pass"}) | ({"links": {"given": SOURCES[source]}} if source else {})
        nodes = self.field("f", 2.5) | {"tint": tint, "n": use | ({"muted": True} if muted else {})}
        graph, targets = probed(nodes, ["result"])
        return name, graph | {"groups": {"pass": group}}, targets

    def groups(self) -> Iterator[Case]:
        for kind, default in DEFAULTS.items():
            for source in SOURCES:
                yield self.through(f"group-input-{source}-to-{kind}", passing({"type": kind}, "vector"), source)
                yield self.through(f"group-output-{source}-to-{kind}", passing({"type": source}, kind), source)
            yield self.through(f"group-default-{kind}", passing({"type": kind, "default": default}, "float"), None)
        yield self.through("group-muted", passing({"type": "color"}, "float"), "color", muted=True)
        for kind in ("float", "int"):
            worked = passing({"type": kind}, "vector")
            worked["nodes"] |= {
                "sum": node("vector_math", vector="in.given"),
                "out": node("group_output", result="sum.vector"),
            }
            yield self.through(f"group-input-vector-to-{kind}-into-a-node", worked, "vector")

    def __iter__(self) -> Iterator[Case]:
        yield from self.muted()
        yield from self.groups()
