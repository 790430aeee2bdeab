"""Turns a Musgrave Texture into a Noise Texture, as Blender 4.1 did."""

from .graph_file import Json, field, located
from .helper_nodes import HelperNodes
from .values import LARGEST, number, option

Operand = float | str  # a constant, or the NODE.SOCKET that gives it

RENAMED_SETTINGS = {"musgrave_type": "noise_type", "musgrave_dimensions": "noise_dimensions"}
TYPES = ["MULTIFRACTAL", "RIDGED_MULTIFRACTAL", "HYBRID_MULTIFRACTAL", "FBM", "HETERO_TERRAIN"]
OUTPUTS = ("height", "fac", "factor")
DEFAULT = 2  # of Detail, Dimension and Lacunarity alike
LEAST = 1e-5
MOST_DETAIL = 14


def convert_all(specs: Json) -> None:
    for node_id in [node_id for node_id, spec in specs.items() if spec["type"] == "musgrave_texture"]:
        with located(f'node "{node_id}"'):
            _Conversion(specs, node_id).run()


def _feed(spec: Json, key: str, operand: Operand) -> None:
    spec["links" if isinstance(operand, str) else "inputs"][key] = operand


class _Conversion:
    def __init__(self, specs: Json, node_id: str) -> None:
        self.specs = specs
        self.node_id = node_id
        self.spec = specs[node_id]
        self.helpers = HelperNodes(specs, node_id)

    def run(self) -> None:
        settings = {RENAMED_SETTINGS.get(key, key): value for key, value in field(self.spec, "settings", dict).items()}
        kind = option(settings.get("noise_type", "FBM"), TYPES, 'the setting "musgrave_type"')
        self.spec.update(type="noise_texture", settings=settings | {"normalize": False})
        old_outputs = [f"{self.node_id}.{key}" for key in OUTPUTS]
        readers = [
            (spec, key)
            for spec in self.specs.values()
            for key, source in spec["links"].items()
            if source in old_outputs
        ]

        detail, dimension, lacunarity = (self.take(key) for key in ("detail", "dimension", "lacunarity"))
        lacunarity = self.at_least(lacunarity)
        _feed(self.spec, "lacunarity", lacunarity)
        _feed(self.spec, "roughness", self.roughness(lacunarity, self.at_least(dimension)))
        is_terrain = kind in ("HETERO_TERRAIN", "RIDGED_MULTIFRACTAL")
        _feed(self.spec, "detail", self.detail(detail, is_terrain))
        height = f"{self.node_id}.factor"
        if not is_terrain and not self.spec.get("muted"):
            height = self.faded(height, detail, towards=int(kind == "MULTIFRACTAL"))
        for spec, key in readers:
            spec["links"][key] = height

    def take(self, key: str) -> Operand:
        value = number(self.spec["inputs"].pop(key, DEFAULT), f'the input "{key}"')
        source: str | None = self.spec["links"].pop(key, None)
        return source or value

    def math(self, operation: str, *operands: Operand, clamp: bool = False) -> str:
        spec = {"type": "math", "settings": {"operation": operation, "use_clamp": clamp}, "inputs": {}, "links": {}}
        for key, operand in zip(("value", "value_2", "value_3"), operands, strict=False):
            _feed(spec, key, operand)
        return self.helpers.add(operation.lower(), spec) + ".value"

    def at_least(self, operand: Operand) -> Operand:
        """The sign of the limit for a link is Blender's own."""
        return self.math("MAXIMUM", operand, -LEAST) if isinstance(operand, str) else max(operand, LEAST)

    def roughness(self, lacunarity: Operand, dimension: Operand) -> Operand:
        exponent = self.math("MULTIPLY", dimension, -1) if isinstance(dimension, str) else -dimension
        if isinstance(lacunarity, str) or isinstance(exponent, str):
            return self.math("POWER", lacunarity, exponent)
        try:
            return min(float(lacunarity**exponent), LARGEST)
        except OverflowError:
            return LARGEST

    def detail(self, detail: Operand, is_terrain: bool) -> Operand:
        if not isinstance(detail, str):
            return min(detail - 1, MOST_DETAIL) if detail >= 1 else detail if is_terrain else 0
        lowering = self.math("GREATER_THAN", detail, 1) if is_terrain else 1
        return self.math("MINIMUM", self.math("SUBTRACT", detail, lowering), MOST_DETAIL)

    def faded(self, height: str, detail: Operand, towards: int) -> str:
        """Under one octave of Detail, Musgrave faded to a constant."""
        if not isinstance(detail, str):
            return height if detail >= 1 else self.math("MULTIPLY_ADD", height, detail, towards * (1 - detail))
        share = self.math("ADD", detail, 0, clamp=True)
        return self.math("MULTIPLY_ADD", height, share, self.math("SUBTRACT", 1, share) if towards else 0)
