"""Noise, Voronoi, White Noise, Mapping, Color Ramp, Mix, Bump, and what it takes to wire them."""

import itertools
from collections.abc import Iterator

from case_maker import Case, CaseMaker, node, options
from noiseloom.graph_file import Json

DIMENSIONS = ["1D", "2D", "3D", "4D"]


class CoreCases(CaseMaker):
    def noise(self) -> Iterator[Case]:
        def values() -> Json:
            # Offset and gain are high enough that the last octave still shows.
            terrain = {"offset": self.number(0.8, 1.2), "gain": self.number(1.2, 2.5)}
            return self.fractal() | terrain | {"distortion": self.number(0, 1)}

        yield from self.modes("noise_texture", values(), noise_dimensions=DIMENSIONS, noise_type=None)
        yield from self.modes("noise_texture", values(), noise_dimensions=DIMENSIONS, normalize=[False])
        edges: list[tuple[str, float]] = [("detail", x) for x in (-1, 0, 1, 2, 15, 20)]
        edges += [("roughness", x) for x in (-0.5, 0, 1, 1.5)]
        edges += [("lacunarity", 0), ("scale", 0), ("scale", -3), ("distortion", 0), ("distortion", -2)]
        for noise_type, (key, value) in itertools.product(options("noise_texture", "noise_type"), edges):
            inputs = values() | {"roughness": 0.45, "lacunarity": 2, key: value}
            if inputs["roughness"] >= 1:  # every octave magnifies rounding, so keep them few
                inputs |= {"detail": 1.5, "distortion": 0}
            yield self.case(f"{noise_type}-{key}={value}", "noise_texture", {"noise_type": noise_type}, inputs)
        linked = {"scale": 2, "lacunarity": 2, "distortion": 0}
        yield self.case("linked-detail-and-roughness", "noise_texture", {}, linked, centre=0.9)

    def voronoi(self) -> Iterator[Case]:
        shape = {"smoothness": self.number(0.2, 1), "exponent": self.number(0.8, 3), "randomness": self.number(0.5, 1)}
        single = self.fractal() | shape | {"detail": 0}
        yield from self.modes("voronoi_texture", single, voronoi_dimensions=DIMENSIONS, feature=None)
        layered = self.fractal() | shape
        yield from self.modes(
            "voronoi_texture", layered, voronoi_dimensions=DIMENSIONS, feature=None, normalize=[False, True]
        )
        metrics = ["MANHATTAN", "CHEBYCHEV", "MINKOWSKI"]
        features = ["F1", "F2", "SMOOTH_F1"]
        yield from self.modes(
            "voronoi_texture",
            layered,
            voronoi_dimensions=DIMENSIONS[1:],
            feature=features,
            distance=metrics,
            normalize=[True],
        )
        for key, value in [("randomness", 0), ("randomness", 2), ("smoothness", 0), ("scale", -3), ("roughness", 0)]:
            yield self.case(f"{key}={value}", "voronoi_texture", {"feature": "SMOOTH_F1"}, layered | {key: value})

    def white_noise(self) -> Iterator[Case]:
        # It hashes the bits of its input, so the input is snapped to values that are exact.
        for dimensions in DIMENSIONS:
            nodes = self.field("f", 6) | {
                "cell": node("vector_math", {"operation": "FLOOR"}, vector="f.vector"),
                "point": node("vector_math", {"operation": "SCALE"}, {"scale": 0.375}, vector="cell.vector"),
                "w": node("separate_xyz", vector="point.vector"),
                "n": node("white_noise_texture", {"noise_dimensions": dimensions}, vector="point.vector", w="w.y"),
            }
            yield f"white_noise_texture-{dimensions.lower()}", {"version": 1, "nodes": nodes}, ["n.value", "n.color"]

    def ramps(self) -> Iterator[Case]:
        def stops(positions: list[float]) -> list[Json]:
            return [{"position": p, "color": [*self.triple(0, 1), self.number(0, 1)]} for p in positions]

        spread = stops(sorted(self.number(0.05, 0.95) for _ in range(5)))
        kinds = [{"interpolation": x} for x in ("LINEAR", "EASE", "CARDINAL", "B_SPLINE", "CONSTANT")]
        kinds += [
            {"color_mode": m, "hue_interpolation": h} for m in ("HSV", "HSL") for h in ("NEAR", "FAR", "CW", "CCW")
        ]
        for kind in kinds:
            yield self.case("-".join(kind.values()), "color_ramp", kind | {"stops": spread}, {}, 0.7, 0.5)
        for label, positions in [("one-stop", [0.4]), ("close-stops", [0.49, 0.51]), ("same-place", [0, 0.5, 0.5, 1])]:
            yield self.case(label, "color_ramp", {"stops": stops(positions)}, {}, 0.7, 0.5)

    def surfaces(self) -> Iterator[Case]:
        def graph(bsdf: Json, **nodes: Json) -> Json:
            fixed = {"height": node("noise_texture", None, self.fractal()), "bsdf": node("principled_bsdf", **bsdf)}
            return {"version": 1, "nodes": fixed | nodes | {"out": node("material_output", surface="bsdf.bsdf")}}

        def bump(invert: bool = False, height: str = "height.factor", **links: str) -> Json:
            values = {"strength": self.number(0.3, 1), "distance": self.number(0.1, 0.5)}
            return node("bump", {"invert": invert}, values, height=height, **links)

        wired = {"base_color": "height.color", "roughness": "height.color", "metallic": "height.factor"}
        yield "principled_bsdf-maps", graph(wired), ["base_color", "metallic", "roughness", "normal"]
        yield "principled_bsdf-defaults", graph({}), ["base_color", "metallic", "roughness"]
        bumped = {"normal": "bump.normal"}
        for invert in (False, True):
            yield f"bump-invert-{invert}".lower(), graph(bumped, bump=bump(invert)), ["normal"]
        cells = node("voronoi_texture", None, {"scale": 3})
        chained = graph(bumped, cells=cells, first=bump(height="cells.distance"), bump=bump(normal="first.normal"))
        yield "bump-chained", chained, ["normal"]

    def __iter__(self) -> Iterator[Case]:
        coords = {"version": 1, "nodes": {"n": node("texture_coordinate")}}
        yield "texture_coordinate", coords, ["n.generated", "n.uv", "n.object", "n.normal"]
        for kind, output in [
            ("noise_texture", "factor"),
            ("voronoi_texture", "distance"),
            ("white_noise_texture", "value"),
        ]:
            yield f"{kind}-defaults", {"version": 1, "nodes": {"n": node(kind)}}, [f"n.{output}"]
        yield from self.noise()
        yield from self.voronoi()
        yield from self.white_noise()
        yield from self.ramps()
        yield from self.modes("mapping", {"scale": self.triple(0.5, 2)}, vector_type=None)
        yield self.case("zero-scale", "mapping", {"vector_type": "TEXTURE"}, {"scale": [0, 1, 2]})
        yield from self.modes("mix", {}, data_type=["FLOAT"], clamp_factor=[False, True], centre=0.5)
        yield from self.modes("mix", {}, data_type=["VECTOR"], factor_mode=None, centre=0.5)
        yield from self.modes("mix", {}, 0.6, 0.5, data_type=["RGBA"], blend_type=None, clamp_result=[False, True])
        yield from self.modes("math", {}, 1.5, operation=None)
        yield from self.modes("math", {}, 1.5, use_clamp=[True])
        for operation in ("DIVIDE", "POWER", "LOGARITHM", "MODULO", "FLOORED_MODULO", "SNAP", "PINGPONG"):
            yield self.case(f"{operation}-by-zero", "math", {"operation": operation}, {"value_2": 0})
        yield from self.modes("vector_math", {}, 1.5, operation=None)
        yield from self.modes("combine_xyz", {})
        yield from self.surfaces()
