import struct

import bpy
import numpy as np
import pytest

from noiseloom.values import short
from support import baked, exported, imported, material_with

TEXTURES = ["Noise", "Voronoi", "Gabor", "Wave", "Magic", "Brick", "Checker", "Gradient", "Image"]
MOVED = {"translation": (0.31, -0.23, 0.11), "rotation": (0.3, 0.5, -0.7), "scale": (1.3, 0.7, -1.9)}
PANELS = [
    *[MOVED | {"vector_type": kind} for kind in ("POINT", "TEXTURE", "VECTOR", "NORMAL")],
    MOVED | {"mapping_x": "Y", "mapping_y": "Z", "mapping_z": "NONE"},
    MOVED | {"use_min": True, "use_max": True, "min": (0.4, 0.4, 0.4), "max": (0.6, 0.6, 0.6), "mapping": "SPHERE"},
    {"mapping_x": "Y", "mapping_y": "Y"},
    {"mapping_x": "Y", "mapping_y": "Y", "vector_type": "NORMAL"},
    {"vector_type": "NORMAL", "scale": (1, 0, 1)},
]


def texture(kind):
    material, node = material_with(f"ShaderNodeTex{kind}")
    if kind == "Image":
        node.image = bpy.data.images.new("grid", 32, 32)
        node.image.generated_type = "COLOR_GRID"
    return material, node


def assert_mapping_survives(material, node, panel, folder):
    before = baked(material, 0)
    for name, value in panel.items():
        setattr(node.texture_mapping, name, value)
    wanted = baked(material, 0)
    assert np.abs(wanted - before).max() > 0.02
    graph, warnings = exported(material, folder)
    assert warnings == []
    np.testing.assert_allclose(baked(imported(graph, folder)[0], 0), wanted, atol=2e-4)


@pytest.mark.parametrize("kind", TEXTURES)
def test_texture_mapping_of_each_texture_becomes_nodes(kind, tmp_path):
    assert_mapping_survives(*texture(kind), MOVED, tmp_path)


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("feed", ["nothing", "object", "loose reroute", "muted mapping"])
def test_each_kind_of_texture_mapping_becomes_nodes(panel, feed, tmp_path):
    material, node = texture("Noise")
    tree = material.node_tree
    if feed == "object":
        tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Object"], node.inputs["Vector"])
    elif feed != "nothing":
        source = tree.nodes.new("NodeReroute" if feed == "loose reroute" else "ShaderNodeMapping")
        source.mute = feed == "muted mapping"
        tree.links.new(source.outputs[0], node.inputs["Vector"])
    assert_mapping_survives(material, node, panel, tmp_path)


@pytest.mark.parametrize("blend", ["MIX", "OVERLAY", "SUBTRACT"])
@pytest.mark.parametrize("factor", [0.5, 1.7])
def test_legacy_mix_becomes_mix(blend, factor, tmp_path):
    material, node = material_with("ShaderNodeMixRGB")
    tree = material.node_tree
    node.blend_type, node.use_clamp = blend, factor > 1
    node.inputs[0].default_value = factor
    node.inputs[2].default_value = (0.9, 0.1, 1.4, 1)
    tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs["Color"], node.inputs[1])
    graph, _ = exported(material, tmp_path)
    assert graph["nodes"]["n"]["type"] == "mix"
    np.testing.assert_allclose(baked(imported(graph)[0], 2), baked(material, 0), atol=1e-6)


def test_defaults_hidden_values_and_muted_links_are_left_out(tmp_path):
    material, node = material_with("ShaderNodeBump")
    tree = material.node_tree
    node.inputs["Height"].default_value = 7
    node.inputs["Strength"].default_value = 0.1
    tree.nodes.new("ShaderNodeTexNoise")
    tree.links.new(tree.nodes.new("ShaderNodeTexNoise").outputs[0], node.inputs["Distance"]).is_muted = True
    assert exported(material, tmp_path)[0]["nodes"] == {
        "n": {"type": "bump", "position": [0, 0], "inputs": {"strength": 0.1}},
        "noise_texture": {"type": "noise_texture", "position": [0, 0]},
        "noise_texture_2": {"type": "noise_texture", "position": [0, 0]},
    }


def test_a_script_is_kept_and_reported(tmp_path):
    graph, warnings = exported(material_with("ShaderNodeScript")[0], tmp_path)
    assert graph["nodes"]["n"]["type"] == "script"
    assert [text.split(";")[0] for text in warnings] == ['node "n": noiseloom has no Script node']


def test_a_link_that_blender_marks_invalid_is_dropped(tmp_path):
    material, node = material_with("ShaderNodeBsdfDiffuse")
    tree = material.node_tree
    link = tree.links.new(tree.nodes.new("ShaderNodeEmission").outputs[0], node.inputs["Color"])
    assert not link.is_valid
    assert "links" not in exported(material, tmp_path)[0]["nodes"]["n"]


def test_a_zone_that_was_made_in_blender_comes_back_with_its_names(tmp_path):
    material, end = material_with("GeometryNodeRepeatOutput")
    tree = material.node_tree
    start = tree.nodes.new("GeometryNodeRepeatInput")
    start.pair_with_output(end)
    for name in ("Zone", "Größe"):
        end.repeat_items.new("FLOAT", name)
    start.inputs["Iterations"].default_value = 3
    double = tree.nodes.new("ShaderNodeMath")
    tree.links.new(start.outputs["Zone"], double.inputs[0])
    tree.links.new(double.outputs[0], end.inputs["Zone"])
    graph, warnings = exported(material, tmp_path)
    again = imported(graph)[0]
    assert warnings == []
    assert [item.name for item in again.node_tree.nodes["n"].repeat_items] == ["Zone", "Größe"]
    assert (baked(again, "Zone") == 1.5).all()


@pytest.mark.parametrize("scale_varies", [False, True])
def test_a_texture_behind_an_unlinked_hidden_input_is_pinned_only_where_cycles_shows_it_flat(scale_varies, tmp_path):
    links = {"vector": "in.place"} | ({"scale": "at.uv"} if scale_varies else {})
    nodes = {
        "in": {"type": "group_input"},
        "at": {"type": "texture_coordinate"},
        "noise": {"type": "noise_texture", "links": links},
        "out": {"type": "group_output", "links": {"value": "noise.factor"}},
    }
    group = {
        "inputs": [{"id": "place", "type": "vector", "hide_value": True}],
        "outputs": [{"id": "value", "type": "float"}],
        "nodes": nodes,
    }
    material, _ = imported({"nodes": {"n": {"type": "group", "settings": {"group": "g"}}}, "groups": {"g": group}})
    graph, warnings = exported(material, tmp_path)
    is_flat = np.ptp(baked(material, 0)) == 0
    assert is_flat != scale_varies
    assert ("links" in graph["nodes"]["n"], len(warnings)) == (is_flat, int(is_flat))


def test_every_node_that_a_shader_can_hold_is_exported(tmp_path):
    material, _ = material_with("NodeFrame")
    tree = material.node_tree
    for name in dir(bpy.types):
        if name.startswith(("ShaderNode", "GeometryNode", "FunctionNode", "Node")):
            try:
                tree.nodes.new(name)
            except RuntimeError:
                continue
    graph, warnings = exported(material, tmp_path)
    assert len(graph["nodes"]) == len(tree.nodes) > 100
    missing = [text.split(";")[0] for text in warnings if "has no" in text]
    assert missing == ['node "Script": noiseloom has no Script node']


def test_group_sockets_get_usable_ids(tmp_path):
    material, node = material_with("ShaderNodeGroup")
    node.node_tree = group = bpy.data.node_groups.new("odd", "ShaderNodeTree")
    for name, kind in [("v1.2", "Float"), ("大", "Float"), ("小", "Vector"), ("Pick", "Menu")]:
        group.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    group.interface.items_tree["v1.2"].subtype = "FACTOR"
    group.interface.items_tree["小"].dimensions = 2
    node.inputs["小"].default_value = (1, 2)
    graph, warnings = exported(material, tmp_path)
    assert [socket["id"] for socket in graph["groups"]["odd"]["inputs"]] == ["v1_2", "socket", "socket_2", "pick"]
    assert graph["nodes"]["n"]["inputs"] == {"socket_2": [1, 2, 0]}
    assert warnings == []


@pytest.mark.parametrize(("number", "text"), [(0.1, "0.1"), (5, "5"), (1 / 3, "0.33333334"), (1e-7, "1e-07")])
def test_numbers_are_short(number, text):
    assert repr(short(struct.unpack("f", struct.pack("f", number))[0])) == text


def test_a_failed_export_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    material_with("ShaderNodeValue")
    path = tmp_path / "old.json"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(RuntimeError, match=r"No space left.*old\.json"):
        bpy.ops.noiseloom.export_material(filepath=str(path), material="made")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_unknown_material_is_named(tmp_path):
    with pytest.raises(RuntimeError, match='no material "absent"'):
        bpy.ops.noiseloom.export_material(filepath=str(tmp_path / "a.json"), material="absent")
