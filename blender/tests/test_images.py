import shutil

import bpy
import numpy as np
import pytest

from support import FIXTURES, baked, exported, imported, material_with


def showing(image):
    material, node = material_with("ShaderNodeTexImage")
    node.image = image
    return material


def assert_survives(material, folder):
    wanted = [baked(material, output) for output in ("Color", "Alpha")]
    graph, warnings = exported(material, folder)
    again, more_warnings = imported(graph, folder)
    assert warnings + more_warnings == []
    np.testing.assert_allclose([baked(again, output) for output in ("Color", "Alpha")], wanted, atol=1e-3)
    return graph["nodes"]["n"]["settings"]


def test_a_file_is_referred_to_from_the_graph(tmp_path):
    (tmp_path / "graphs").mkdir()
    image = bpy.data.images.load(str(shutil.copy(FIXTURES / "texture.png", tmp_path)))
    image.colorspace_settings.name, image.alpha_mode = "Non-Color", "CHANNEL_PACKED"
    settings = assert_survives(showing(image), tmp_path / "graphs")
    assert settings == {"image": "../texture.png", "color_space": "Non-Color", "alpha_mode": "CHANNEL_PACKED"}


@pytest.mark.parametrize("suffix", [".png", ".exr"])
def test_a_packed_image_is_written_beside_the_graph_under_a_safe_name(suffix, tmp_path):
    image = bpy.data.images.load(str(FIXTURES / f"texture{suffix}"))
    image.pack()
    image.name = "../up: a"
    assert assert_survives(showing(image), tmp_path)["image"] == f"out__up_a{suffix}"
    assert (tmp_path / f"out__up_a{suffix}").read_bytes() == (FIXTURES / f"texture{suffix}").read_bytes()


@pytest.mark.parametrize("is_float", [False, True])
@pytest.mark.parametrize("is_data", [False, True])
def test_a_painted_image_is_written_as_it_is_in_memory(is_float, is_data, tmp_path):
    image = bpy.data.images.new("paint", 4, 4, alpha=True, float_buffer=is_float, is_data=is_data)
    image.pixels = np.random.default_rng(0).uniform(0.2, 1, 64).tolist()
    assert_survives(showing(image), tmp_path)
    assert (image.filepath, image.source) == ("", "GENERATED")


def test_a_format_that_noiseloom_cannot_read_is_converted(tmp_path):
    source = bpy.data.images.new("grid", 16, 16)
    source.generated_type, source.file_format = "COLOR_GRID", "IRIS"
    source.save(filepath=str(tmp_path / "grid.rgb"))
    assert assert_survives(showing(bpy.data.images.load(str(tmp_path / "grid.rgb"))), tmp_path)["image"].endswith(
        ".png"
    )


def test_a_missing_image_is_reported_and_keeps_its_path(tmp_path):
    material, warnings = imported(
        {"nodes": {"n": {"type": "image_texture", "settings": {"image": "gone.png"}}}}, tmp_path
    )
    graph, more_warnings = exported(material, tmp_path)
    assert ["gone.png" in text for text in warnings + more_warnings] == [True, True]
    assert graph["nodes"]["n"]["settings"] == {"image": "gone.png"}


@pytest.mark.parametrize("name", ["rgba.tga", "rgb.tif", "rgb.webp", "aces_ap0.exr", "interop_ap1.exr", "xyz.exr"])
def test_a_file_that_noiseloom_reads_as_blender_does_is_used_as_it_is(name, tmp_path):
    image = bpy.data.images.load(str(shutil.copy(FIXTURES / "formats" / name, tmp_path)))
    settings = assert_survives(showing(image), tmp_path)
    assert (settings["image"], "color_space" in settings) == (name, False)


def test_a_read_only_graph_is_not_replaced(tmp_path):
    (tmp_path / "out.json").write_text("locked")
    (tmp_path / "out.json").chmod(0o444)
    with pytest.raises(PermissionError):
        exported(showing(None), tmp_path)
    assert (tmp_path / "out.json").read_text() == "locked"
