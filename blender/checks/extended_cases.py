"""The rest of Blender's procedural nodes."""

import itertools
from collections.abc import Iterator

from case_maker import Case, CaseMaker, node


class ExtendedCases(CaseMaker):
    def curves(self, kind: str, count: int, low: float) -> Iterator[Case]:
        for extend, handle in itertools.product(("HORIZONTAL", "EXTRAPOLATED"), ("AUTO", "AUTO_CLAMPED", "VECTOR")):
            places = [low + (1 - low) * x for x in (0.1, 0.35, 0.6, 0.9)]
            # Near the diagonal: a steeper curve can end vertically, and then extends to huge values.
            curves = [
                [{"x": x, "y": x + self.number(-0.09, 0.09), "handle_type": handle} for x in places]
                for _ in range(count)
            ]
            settings = {"extend": extend, "curves": curves}
            yield self.case(f"{extend}-{handle}", kind, settings, {"factor": 0.8}, 0.7 * (1 - low), (1 + low) / 2)

    def __iter__(self) -> Iterator[Case]:
        yield from self.modes(
            "gabor_texture",
            {"scale": 2, "frequency": self.number(1, 3), "anisotropy": self.number(0, 1)},
            gabor_type=None,
        )
        wave = {
            "scale": 0.7,
            "distortion": self.number(1, 4),
            "detail": 2.5,
            "detail_scale": 1.5,
            "detail_roughness": 0.6,
        }
        yield from self.modes("wave_texture", wave, wave_type=["BANDS"], bands_direction=None, wave_profile=None)
        yield from self.modes("wave_texture", wave, wave_type=["RINGS"], rings_direction=None)
        yield from self.modes(
            "magic_texture", {"scale": 1.5, "distortion": self.number(0.5, 1.5)}, turbulence_depth=[0, 1, 2, 5, 10]
        )
        brick = {
            "scale": 2,
            "mortar_size": 0.03,
            "mortar_smooth": 0.5,
            "bias": 0.1,
            "brick_width": 0.6,
            "row_height": 0.2,
        }
        yield from self.modes("brick_texture", brick, offset=[0.5, 0.3], squash=[1.0, 0.6], squash_frequency=[3])
        yield from self.modes("checker_texture", {"scale": 3})
        yield from self.modes("gradient_texture", {}, gradient_type=None)
        for kind in ("invert_color", "hue_saturation_value", "brightness_contrast", "gamma", "rgb_to_bw"):
            yield from self.modes(kind, {}, 0.5, 0.5)
        for kind in ("separate_color", "combine_color"):
            yield from self.modes(kind, {}, 0.3, 0.5, mode=None)
        yield from self.modes(
            "map_range", {"steps": 4}, data_type=["FLOAT"], interpolation_type=None, clamp=[False, True]
        )
        yield from self.modes("map_range", {"steps": [3, 4, 5]}, data_type=["FLOAT_VECTOR"], interpolation_type=None)
        yield from self.modes("clamp", {}, clamp_type=None)
        yield from self.modes("vector_rotate", {}, rotation_type=None, invert=[False, True])
        yield from self.curves("float_curve", 1, 0)
        yield from self.curves("rgb_curves", 4, 0)
        yield from self.curves("vector_curves", 3, -1)
        yield from self.structure()

    def structure(self) -> Iterator[Case]:
        noise = node("noise_texture", None, self.fractal())
        muted = node("mix", {"data_type": "RGBA"}, {"b": [1, 0, 0]}, a="noise.color") | {"muted": True}
        nodes = {"noise": noise, "mix": muted, "n": node("reroute", input="mix.result")}
        yield "muted-and-rerouted", {"version": 1, "nodes": nodes}, ["n.output"]

        grain = {
            "inputs": [{"id": "size", "type": "float", "default": 3.0}],
            "outputs": [{"id": "grain", "type": "color"}],
            "nodes": {
                "in": node("group_input"),
                "noise": node("noise_texture", scale="in.size"),
                "out": node("group_output", grain="noise.color"),
            },
        }
        nodes = {
            "fine": node("group", {"group": "grain"}, {"size": self.number(4, 8)}),
            "coarse": node("group", {"group": "grain"}),
            "n": node("mix", {"data_type": "RGBA"}, {"factor": 0.3}, a="fine.grain", b="coarse.grain"),
        }
        yield "group-used-twice", {"version": 1, "groups": {"grain": grain}, "nodes": nodes}, ["n.result"]

        nodes = {
            "noise": noise,
            "paint": node("principled_bsdf", None, {"base_color": self.triple(0, 1), "roughness": 0.7}),
            "metal": node("principled_bsdf", None, {"metallic": 1, "roughness": 0.2}, base_color="noise.color"),
            "worn": node("mix_shader", factor="noise.factor", shader="paint.bsdf", shader_2="metal.bsdf"),
            "lift": node("displacement", None, {"scale": self.number(0.1, 0.4)}, height="noise.factor"),
            "out": node("material_output", surface="worn.shader", displacement="lift.displacement"),
        }
        yield (
            "mix_shader-and-displacement",
            {"version": 1, "nodes": nodes},
            ["base_color", "metallic", "roughness", "normal"],
        )
