"""Nodes that read the surface, the view or an image, and those that shape the normal."""

import itertools
from collections.abc import Iterator

import textures
from case_maker import Case, CaseMaker, node, options
from noiseloom.graph_file import Json


def shaded(nodes: Json, normal: str | None = None, displacement: str | None = None) -> Json:
    bsdf = {"type": "principled_bsdf"} | ({"links": {"normal": normal}} if normal else {})
    links = {"surface": "bsdf.bsdf"} | ({"displacement": displacement} if displacement else {})
    return {"version": 1, "nodes": nodes | {"bsdf": bsdf, "out": {"type": "material_output", "links": links}}}


class SurfaceCases(CaseMaker):
    def blackbody(self) -> Iterator[Case]:
        for low, high in [(500, 2000), (2000, 6500), (6500, 13000)]:
            slope = [(high - low) * 6 / 7, (high - low) / 7, 0]  # no two texels of a fixture are alike
            nodes = {
                "coords": node("texture_coordinate"),
                "rise": node("vector_math", {"operation": "DOT_PRODUCT"}, {"vector_2": slope}, vector="coords.uv"),
                "kelvin": node("math", None, {"value_2": low}, value="rise.value"),
                "n": node("blackbody", temperature="kelvin.value"),
            }
            yield f"blackbody-{low}-to-{high}", {"version": 1, "nodes": nodes}, ["n.color"]

    def view(self) -> Iterator[Case]:
        for kind, key, values in [("fresnel", "ior", [1.45, 0.7, 0]), ("layer_weight", "blend", [0, 0.2, 0.5, 0.8, 1])]:
            for value in values:
                yield self.case(f"{key}={value}", kind, {}, {key: value}, 0.6, 0.3)
            yield self.case("linked", kind, {}, {}, 0.8, 0.6)
        yield "fresnel-defaults", {"version": 1, "nodes": {"n": node("fresnel")}}, ["n.factor"]
        yield "layer_weight-defaults", {"version": 1, "nodes": {"n": node("layer_weight")}}, ["n.fresnel", "n.facing"]

    def normal_maps(self) -> Iterator[Case]:
        kinds = [{"space": space} for space in options("normal_map", "space")]
        kinds += [{"space": space, "convention": "DIRECTX"} for space in ("TANGENT", "OBJECT")]
        for settings, strength in itertools.product(kinds, (0.6, 1.7)):
            blue = 0.15 if settings["space"].startswith("BLENDER") else 0.85
            placement = {"location": [0.5, 0.5, blue], "rotation": self.triple(-0.4, 0.4), "scale": [0.25] * 3}
            nodes = {
                "coords": node("texture_coordinate"),
                "color": node("mapping", None, placement, vector="coords.object"),
                "n": node("normal_map", settings, {"strength": strength}, color="color.vector"),
            }
            name = f"normal_map-{'-'.join(settings.values())}-strength={strength}".lower()
            yield name, shaded(nodes, normal="n.normal"), ["normal", "n.normal"]

    def displacements(self) -> Iterator[Case]:
        yield from self.modes("displacement", {}, space=None)
        for space in options("displacement", "space"):
            values = {"midlevel": self.number(0, 1), "scale": self.number(0.1, 0.4)}
            nodes = {
                "height": node("noise_texture", None, self.fractal()),
                "n": node("displacement", {"space": space}, values, height="height.factor"),
            }
            yield f"displacement-{space}-as-bump".lower(), shaded(nodes, displacement="n.displacement"), ["normal"]

    def image(self, label: str, settings: Json) -> Case:
        """The graph's image path is relative to wherever the case is saved, so it is added last."""
        name, graph, targets = self.case(label, "image_texture", {}, {}, 1.2, 0.5)
        graph["nodes"]["n"]["settings"] = settings
        return name, graph, targets

    def images(self) -> Iterator[Case]:
        png, exr = {"image": textures.PNG}, {"image": textures.EXR, "color_space": "Non-Color"}
        interpolations, extensions = options("image_texture", "interpolation"), options("image_texture", "extension")
        for interpolation, extension in itertools.product(interpolations, extensions):
            yield self.image(
                f"{interpolation}-{extension}", png | {"interpolation": interpolation, "extension": extension}
            )
        for projection in options("image_texture", "projection"):
            yield self.image(projection, png | {"projection": projection, "projection_blend": 0.3})
        for alpha_mode in ("STRAIGHT", "PREMUL", "CHANNEL_PACKED", "NONE"):
            yield self.image(f"png-{alpha_mode}", png | {"alpha_mode": alpha_mode})
            yield self.image(f"exr-{alpha_mode}", {"image": textures.EXR, "alpha_mode": alpha_mode})
        yield self.image("png-non-color", png | {"color_space": "Non-Color"})
        yield self.image("exr-non-color", exr)
        yield self.image("exr-cubic", exr | {"interpolation": "Cubic"})
        yield self.image("exr-defaults", {"image": textures.EXR})
        yield self.image("exr-srgb", {"image": textures.EXR, "color_space": "sRGB"})
        unlinked = {"version": 1, "nodes": {"n": node("image_texture", png)}}
        yield "image_texture-unlinked", unlinked, ["n.color", "n.alpha"]
        nodes = {
            "image": node("image_texture", png),
            "n": node("mix", {"data_type": "RGBA"}, a="image.color", factor="image.alpha"),
        }
        yield "image_texture-color-and-alpha", {"version": 1, "nodes": nodes}, ["n.result"]

    def directions(self) -> Iterator[Case]:
        yield from self.modes("vector_displacement", {}, space=None)
        yield from self.modes("vector_transform", {}, vector_type=None, convert_from=None, convert_to=None)
        yield self.case("plain", "normal", {"direction": self.triple(-1, 1)}, {})
        for settings in [{"axis": axis} for axis in "XYZ"] + [{"direction_type": "UV_MAP"}]:
            # On a level plane, the rings round X and Y have no direction. So it is given a slope.
            slope = node("vector_math", {"operation": "DOT_PRODUCT"}, {"vector_2": [0.3, -0.2, 0]}, vector="at.object")
            nodes = {"at": node("texture_coordinate"), "slope": slope, "n": node("tangent", settings)}
            nodes["lift"] = node("displacement", None, {"scale": 1}, height="slope.value")
            name = f"tangent-{'-'.join(settings.values())}".lower()
            yield name, shaded(nodes, displacement="lift.displacement"), ["n.tangent"]

    def radial_tilings(self) -> Iterator[Case]:
        for normalize, sides, roundness in itertools.product((False, True), (5, self.number(3, 9)), (0, 0.4, 1)):
            label = f"normalize={normalize}-sides={sides}-roundness={roundness}"
            yield self.case(label, "radial_tiling", {"normalize": normalize}, {"sides": sides, "roundness": roundness})

    def spectrum(self) -> Iterator[Case]:
        for centre in range(400, 800, 70):
            yield self.case(f"near-{centre}", "wavelength", {}, {}, 40, centre)

    def stand_ins(self) -> Iterator[Case]:
        """Nodes that ask for more than a bake knows, and that give what Cycles does on a bare plane."""
        for kind in ("color_attribute", "curves_info", "particle_info", "point_info", "volume_info", "ies_texture"):
            yield from self.modes(kind, {})
        yield from self.modes("attribute", {}, attribute_name=["UVMap", "position", "unknown"])
        yield self.case("plain", "light_falloff", {}, {"strength": 3, "smooth": 0.5})
        for kind, value in {"integer": -4, "boolean": True, "vector": self.triple(-1, 1)}.items():
            yield self.case("plain", kind, {kind: value}, {})

    def panoramas(self) -> Iterator[Case]:
        for projection in options("environment_texture", "projection"):
            name, graph, targets = self.case(projection, "environment_texture", {}, {})
            graph["nodes"]["n"]["settings"] = {"image": textures.EXR, "projection": projection}
            yield name, graph, targets

    def __iter__(self) -> Iterator[Case]:
        yield from self.blackbody()
        yield from self.view()
        for kind in ("light_path", "geometry", "uv_map", "object_info"):
            yield from self.modes(kind, {})
        yield from self.normal_maps()
        yield from self.displacements()
        yield from self.images()
        yield from self.directions()
        yield from self.radial_tilings()
        yield from self.spectrum()
        yield from self.stand_ins()
        yield from self.panoramas()
