"""DDS files, as Pillow decodes them."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from program import bake, pixels, write_graph

HEADER_BYTES = 148
# DXGI's numbers, with the bytes of a block.
BC4, BC5, BC7, BC7_SRGB = 80, 83, 98, 99
BLOCK_BYTES = {BC4: 8, BC5: 16, BC7: 16, BC7_SRGB: 16}


def format_of(path):
    return struct.unpack_from("<I", path.read_bytes(), 128)[0]


def levels(path):
    """Pillow reads only the first level of a file, so it is given each as a file of its own."""
    data = path.read_bytes()
    height, width = struct.unpack_from("<II", data, 12)
    start = HEADER_BYTES
    for _ in range(struct.unpack_from("<I", data, 28)[0]):
        end = start + -(-width // 4) * -(-height // 4) * BLOCK_BYTES[format_of(path)]
        alone = data[:12] + struct.pack("<II", height, width) + data[20:HEADER_BYTES] + data[start:end]
        yield np.asarray(Image.open(io.BytesIO(alone)), np.float32) / 255
        start, width, height = end, max(width // 2, 1), max(height // 2, 1)
    assert start == len(data)


def test_each_map_has_its_compression_and_the_values_of_the_png(tmp_path):
    for kind in ("png", "dds"):
        bake(tmp_path, "library:cobbles", "--size", 256, "--format", kind, "--out", ".")
    for name, expected, channels in [("base_color", BC7_SRGB, 3), ("roughness", BC4, 1), ("normal", BC5, 2)]:
        path = tmp_path / f"cobbles_{name}.dds"
        chain = list(levels(path))
        assert (format_of(path), len(chain)) == (expected, 9)
        error = np.atleast_3d(chain[0])[..., :channels] - pixels(path.with_suffix(".png"))[..., :channels]
        assert np.abs(error).mean() < 3 / 255


def test_stripes_keep_their_light(tmp_path):
    stripes = {"type": "checker_texture", "inputs": {"scale": 64, "color1": [1, 1, 1], "color2": [0, 0, 0]}}
    graph = write_graph(tmp_path / "m.json", links={"base_color": "c.color"}, nodes={"c": stripes})
    bake(tmp_path, graph, "--size", 64, "--samples", 1, "--maps", "base_color", "--format", "dds")
    for level in list(levels(tmp_path / "baked/m_base_color.dds"))[1:]:
        assert level[..., :3] == pytest.approx(0.7354, abs=0.01), "half the light is 0.7354 in sRGB"


def test_a_normal_of_any_level_points_as_the_mean_of_those_that_it_covers(tmp_path):
    steep = {"type": "displacement", "inputs": {"scale": 2}, "links": {"height": "sum.value"}}
    slope = {"type": "math", "links": {"value": "noise.factor", "value_2": "xyz.x"}}
    graph = write_graph(tmp_path / "m.json", displacement="sum.value", nodes={"lift": steep, "sum": slope})
    for kind in ("png", "dds"):
        bake(tmp_path, graph, "--size", 256, "--maps", "normal", "--format", kind)
    full = pixels(tmp_path / "baked/m_normal.png") * 2 - 1
    for level in list(levels(tmp_path / "baked/m_normal.dds"))[1:]:
        side = len(level)
        mean = full.reshape(side, 256 // side, side, 256 // side, 3).mean(axis=(1, 3))
        expected = mean / np.linalg.norm(mean, axis=-1, keepdims=True)
        assert np.abs(level[..., :2] * 2 - 1 - expected[..., :2]).mean() < 0.05
    assert np.abs(mean - expected)[..., :2].max() > 0.15, "a mean that is not made whole again would fail"


@pytest.mark.parametrize("share", [0.2, 0.8])
@pytest.mark.parametrize("maps", [["--preset", "godot"], ["--maps", "alpha"]])
def test_a_cut_out_covers_as_much_at_every_level(tmp_path, share, maps):
    nodes = {
        "many": {"type": "math", "settings": {"operation": "MULTIPLY"}, "inputs": {"value_2": 25.6}},
        "each": {"type": "math", "settings": {"operation": "FRACT"}, "links": {"value": "many.value"}},
        "wire": {"type": "math", "settings": {"operation": "LESS_THAN"}, "inputs": {"value_2": share}},
    }
    nodes["many"]["links"] = {"value": "xyz.x"}
    nodes["wire"]["links"] = {"value": "each.value"}
    graph = write_graph(tmp_path / "m.json", links={"alpha": "wire.value", "base_color": "noise.color"}, nodes=nodes)
    first = bake(tmp_path, graph, "--size", 256, "--format", "dds", *maps)["files"][0]["path"]
    for level in list(levels(tmp_path / first))[:-2]:
        assert (np.atleast_3d(level)[..., -1] > 0.5).mean() == pytest.approx(share, abs=0.02)


def test_an_alpha_that_blends_keeps_its_mean(tmp_path):
    graph = write_graph(tmp_path / "m.json", inputs={"alpha": 0.3})
    bake(tmp_path, graph, "--size", 16, "--format", "dds", "--maps", "alpha")
    for level in levels(tmp_path / "baked/m_alpha.dds"):
        assert level == pytest.approx(0.3, abs=0.01)
