"""The add-on's commands that run the program: Bake, the library, and images for the nodes that Blender lacks."""

import json
import math
import time
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

import reference
from noiseloom import boxed, program
from props import BLENDER, PROGRAM, Nodes, json_of, needs_program, run
from support import data_counts, exported, imported

pytestmark = needs_program


@pytest.fixture(autouse=True)
def program_at_hand(monkeypatch):
    monkeypatch.setenv("NOISELOOM", str(PROGRAM))
    monkeypatch.setenv("NOISELOOM_BLENDER", str(BLENDER))


@pytest.fixture
def crate():
    """It is selected, and the plane beside it is not."""
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 5))
    thing = bpy.context.object
    thing.name = "crate"
    nodes = Nodes("wood")
    nodes.tree.links.new(nodes.add("TexNoise")["Color"], nodes.shader.inputs["Base Color"])
    thing.data.materials.append(nodes.material)
    thing.modifiers.new("bevel", "BEVEL")
    return thing


def test_bake_adds_a_copy_with_images_and_leaves_the_original(crate, tmp_path):
    graph = exported(crate.active_material, tmp_path)
    assert bpy.ops.noiseloom.bake(size="256") == {"FINISHED"}

    [copy] = bpy.data.collections["crate baked"].objects
    images = [node.image for node in copy.active_material.node_tree.nodes if node.type == "TEX_IMAGE"]
    assert images
    assert all(image.packed_file and tuple(image.size) == (256, 256) for image in images)
    assert len(copy.data.polygons) > 6
    assert copy.matrix_world.translation.x + copy.delta_location.x > 2
    assert (crate.name, len(crate.data.polygons), len(crate.modifiers)) == ("crate", 6, 1)
    assert exported(crate.active_material, tmp_path) == graph
    assert not bpy.data.filepath


def test_bake_writes_an_engines_files_and_adds_nothing(crate, tmp_path):
    counts = data_counts()
    assert bpy.ops.noiseloom.bake(result="godot", size="256", folder=str(tmp_path)) == {"FINISHED"}
    assert {"crate.glb", "crate.tres", "crate_orm.png"} <= {file.name for file in tmp_path.iterdir()}
    assert [node["name"] for node in json_of(tmp_path / "crate.glb")["nodes"]] == ["crate"]
    assert data_counts() == counts


def test_selecting_everything_bakes_only_what_renders(crate, tmp_path):
    bpy.data.objects["Plane"].hide_render = True
    bpy.ops.object.light_add()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.noiseloom.bake(result="gltf", size="256", folder=str(tmp_path))
    assert [node["name"] for node in json_of(tmp_path / "crate.glb")["nodes"]] == ["crate"]


def test_bake_says_why_it_failed_and_adds_nothing(crate):
    tree = crate.active_material.node_tree
    picture = tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.new("lost", 1, 1)
    picture.image.source, picture.image.filepath = "FILE", "/nowhere/lost.png"
    tree.links.new(picture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    counts = data_counts()
    with pytest.raises(RuntimeError, match="lost"):
        bpy.ops.noiseloom.bake(size="256")
    assert data_counts() == counts


def test_a_cancelled_run_writes_nothing(tmp_path):
    # With a height map, no file would be opened until its range had been measured.
    arguments = ["bake", "library:rust", "--size=32768", "--maps=base_color", "--progress", "--out=."]
    bake = program.Run(arguments, tmp_path)
    while not bake.is_done() and not any(tmp_path.iterdir()):
        time.sleep(0.01)
    bake.cancel()
    assert bake.process.returncode != 0
    assert not list(tmp_path.iterdir())


def test_a_library_material_goes_on_the_active_object_and_the_old_one_is_kept(crate):
    old = crate.active_material
    assert bpy.ops.noiseloom.add_from_library(material="rust") == {"FINISHED"}
    assert crate.active_material.name == "rust"
    assert old.use_fake_user


def test_a_tiling_material_of_the_library_stands_on_a_wall_as_noiseloom_lays_it(tmp_path):
    wall = bpy.context.object
    wall.data.transform(Matrix.Rotation(math.pi / 2, 4, "X"))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "wall.glb"))
    options = ["--mesh=wall.glb", "--size=256", "--maps=base_color", "--format=exr", "--out=."]
    assert run(tmp_path, "bake", "library:cobbles", *options).returncode == 0

    bpy.ops.noiseloom.add_from_library(material="cobbles")
    material = wall.active_material
    reference.show_channel(material.node_tree, "base_color")
    ours = reference.read_image(tmp_path / "cobbles_base_color.exr")
    assert np.corrcoef(reference.bake(material, 256).ravel(), ours.ravel())[0, 1] > 0.9


def test_no_shader_or_normal_of_a_tiling_material_would_have_to_become_an_image():
    graphs = [json.loads(file.read_text()) for file in (Path(__file__).parents[2] / "graphs").glob("*.json")]
    tiling = [graph for graph in graphs if graph.get("projection") == "box"]
    assert len(tiling) > 50
    for graph in tiling:
        links = [
            link
            for node in graph["nodes"].values()
            if node["type"] in boxed.KEPT
            for link in node.get("links", {}).items()
        ]
        for key, address in links:
            if key in {"surface", "shader", "shader_2", "normal", "coat_normal", "displacement"}:
                assert graph["nodes"][address.rpartition(".")[0]]["type"] in boxed.KEPT, (graph["name"], key)


def test_a_node_that_blender_lacks_arrives_as_an_image_and_goes_back_whole(tmp_path):
    nodes = {
        "uv": {"type": "texture_coordinate"},
        "axes": {"type": "separate_xyz", "links": {"vector": "uv.uv"}},
        "soft": {"type": "blur", "inputs": {"radius": 0.01}, "links": {"input": "axes.x"}},
        "glow": {"type": "emission", "links": {"color": "soft.result"}},
        "out": {"type": "material_output", "links": {"surface": "glow.emission"}},
    }
    material, warnings = imported({"version": 1, "nodes": nodes})
    assert "has come as an image" in warnings[0]
    assert exported(material, tmp_path)[0]["nodes"]["soft"]["type"] == "blur"
    # Away from its ends, a ramp is the same when blurred.
    assert np.allclose(reference.bake(material, 8)[4, :, 0], (np.arange(8) + 0.5) / 8, atol=2e-3)
