"""What Godot draws of each preset and of an exported shader."""

import math

import numpy as np
import pytest
from PIL import Image

from godot import Project, needs_godot
from program import bake, keep_picture, noiseloom, pixels, write_graph

pytestmark = needs_godot
SIDE = 256
MATERIALS = ["cobbles", "rust", "lava", "brick_wall", "ceramic_tiles", "wood_planks"]


def write_sky(path, turns):
    """A blue sky over dark ground, with one broad lamp, as a Radiance file with no compression."""
    azimuth, elevation = np.meshgrid(np.linspace(np.pi, -np.pi, 256), np.linspace(np.pi / 2, -np.pi / 2, 128))
    from_lamp = np.sin(elevation) * math.sin(0.7) + np.cos(elevation) * math.cos(0.7) * np.cos(azimuth + 2.3)
    sky = np.where(elevation[..., None] > 0, [0.5, 0.6, 0.75], [0.2, 0.18, 0.16])
    radiance = np.roll(sky + 4 * (from_lamp[..., None] > math.cos(0.5)), int(turns * 256), axis=1)
    exponent = np.floor(np.log2(radiance.max(axis=-1, keepdims=True))) + 1
    stored = np.dstack([radiance / 2**exponent * 256, exponent + 128]).astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 128 +X 256\n" + stored.tobytes())


@pytest.fixture
def project(tmp_path):
    write_sky(tmp_path / ".ours.hdr", 0)
    # Godot starts a panorama a quarter of a turn further on.
    write_sky(tmp_path / "sky.hdr", -0.25)
    return Project(tmp_path)


def our_view(folder, graph):
    options = ["--shape", "sphere", "--displacement", 0, "--environment", ".ours.hdr", "--no-tone-mapping"]
    noiseloom(folder, "render", graph, "--out", ".view.png", "--size", SIDE, *options)
    picture = pixels(folder / ".view.png", "RGBA")
    return picture[..., :3] * picture[..., 3:]


def difference(first, second):
    """The mean over the middle of the sphere, in blocks of 4 pixels and from 0 to 1 in sRGB."""
    middle = (first - second)[48:-48, 48:-48]
    return float(np.abs(middle.reshape(40, 4, 40, 4, 3).mean(axis=(1, 3))).mean())


def test_each_preset_looks_as_the_3d_view_does(project):
    kinds = {
        "png/{}.tres": ["--preset", "godot"],
        "dds/{}.tres": ["--preset", "godot", "--format", "dds"],
        "glb/{}.glb": ["--preset", "gltf"],
    }
    for kind, options in kinds.items():
        graphs = [f"library:{name}" for name in MATERIALS]
        noiseloom(project.folder, "bake", *graphs, "--size", 256, "--out", kind[:3], *options)
    assert "ERROR" not in project.import_all()
    # Parallax moves the pattern, which the 3D view does by moving the vertices.
    flat = {"heightmap_enabled": False}
    shots = iter(
        project.render([{"material": kind.format(name), "properties": flat} for name in MATERIALS for kind in kinds])
    )
    rows = [[our_view(project.folder, f"library:{name}"), *(next(shots) for _ in kinds)] for name in MATERIALS]
    keep_picture("presets", rows)
    figures = {
        name: [difference(ours, theirs) for theirs in rest] for name, (ours, *rest) in zip(MATERIALS, rows, strict=True)
    }
    print({name: np.round(values, 3).tolist() for name, values in figures.items()})
    assert max(map(max, figures.values())) < 0.05
    assert difference(rows[0][0], rows[3][1]) > 0.05, "another material would fail"


# A software adapter takes minutes to compile each of the larger ones.
@pytest.mark.parametrize("name", ["rust", "rusty_bolts", "wicker"])
def test_a_shader_gives_what_the_bake_does(project, name):
    graph = f"library:{name}"
    noiseloom(project.folder, "export", graph, "--to", "gdshader", "--size", SIDE)
    bake(project.folder, graph, "--preset", "godot", "--size", SIDE, "--samples", 1, "--out", "exact")
    bake(project.folder, graph, "--preset", "godot", "--size", 4 * SIDE)
    assert "ERROR" not in project.import_all()
    shader = f"{name}_shader.tres" if (project.folder / f"{name}_shader.tres").exists() else f"{name}.gdshader"
    # A shader has no parallax or occlusion, and gives one point for each pixel where a filter would spread a glow.
    plain = {"heightmap_enabled": False, "ao_enabled": False, "texture_filter": 0}
    unlit, lit, baked = project.render(
        [
            {"material": shader, "flat": True, "unlit": True},
            {"material": shader},
            {"material": f"baked/{name}.tres", "properties": plain},
        ]
    )
    color = pixels(project.folder / f"exact/{name}_base_color.png")
    keep_picture(f"shader_{name}", [[unlit, color, lit, baked]])
    # Unlit, a metal is black, and a glow still shows.
    is_plain = pixels(project.folder / f"exact/{name}_orm.png")[..., 2] == 0
    for glow in project.folder.glob("exact/*_emission.png"):
        is_plain &= pixels(glow).max(axis=-1) == 0
    error = np.abs(unlit - color)[is_plain].mean()
    print(f"{name}: the color is off by {error * 255:.2f} of 255, and the lit sphere by {difference(lit, baked):.3f}")
    assert error < 1 / 255
    assert difference(lit, baked) < 0.03


def test_a_shaders_uniforms_and_image_give_what_the_bake_does(project):
    folder = project.folder
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)).save(folder / "i.png")
    mix = {
        "type": "mix",
        "settings": {"data_type": "RGBA"},
        "inputs": {"factor": 0.2, "b": [0.1, 0.5, 0.9]},
        "links": {"a": "i.color"},
        "exposed": {"factor": {"name": "Step"}, "b": {"name": "Paint Color"}},
    }
    nodes = {"i": {"type": "image_texture", "settings": {"image": "i.png"}}, "mix": mix}
    graph = write_graph(folder / "m.json", links={"base_color": "mix.result"}, nodes=nodes)
    noiseloom(folder, "export", graph, "--to", "gdshader")
    bake(folder, graph, "--size", SIDE, "--samples", 1, "--out", "saved")
    bake(folder, graph, "--size", SIDE, "--samples", 1, "--set", "step=0.7", "--set", "paint_color=#ff8000")
    project.import_all()
    shot = {"material": "m_shader.tres", "flat": True, "unlit": True}
    changed = {"the_step": "0.7", "paint_color": "Color(1, 0.502, 0, 1)"}
    for picture, baked in zip(project.render([shot, shot | {"parameters": changed}]), ["saved", "baked"], strict=True):
        assert np.abs(picture - pixels(folder / baked / "m_base_color.png")).mean() < 1 / 255


def test_a_shader_follows_the_time_and_a_solid_one_the_shape(project):
    noiseloom(project.folder, "export", "library:clouds", "--to", "gdshader")
    graph = write_graph(project.folder / "m.json", links={"base_color": "noise.color"})
    noiseloom(project.folder, "export", graph, "--to", "gdshader", "--solid")
    bake(project.folder, graph, "--size", SIDE, "--samples", 1)
    project.import_all()
    shots = [{"material": name, "flat": True, "unlit": True} for name in ["clouds.gdshader"] * 2 + ["m.gdshader"]]
    early, late, solid = project.render(shots, "--fixed-fps", "8")
    assert np.abs(early - late).mean() > 0.01
    assert np.abs(solid - pixels(project.folder / "baked/m_base_color.png")).mean() < 1 / 255


def test_every_material_of_the_library_is_a_shader_that_godot_takes(project):
    names = [line.split()[0].removeprefix("library:") for line in noiseloom(project.folder, "library").splitlines()]
    for name in names:
        noiseloom(project.folder, "export", f"library:{name}", "--to", "gdshader", "--size", 16)
    assert "ERROR" not in project.import_all()
    answers = project.script("inspect", [f"{name}.gdshader" for name in names])
    assert all("uv_scale" in answer["uniforms"] for answer in answers)
