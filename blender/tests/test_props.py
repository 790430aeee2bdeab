"""`noiseloom bake FILE.blend`: what renders comes out as a .glb that looks the same."""

import bpy
import pytest
from mathutils import Matrix

import prop
import studio
from props import Nodes, bake_file, json_of, needs_program, run

pytestmark = needs_program


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.data.batch_remove(bpy.data.objects)


def spotted():
    """It shows where an object is in the world, its own coordinates, and which instance it is."""
    nodes = Nodes("spotted")
    own = nodes.add("VectorMath", nodes.add("TexCoord")["Object"], nodes.add("NewGeometry")["Position"])[0]
    spots = nodes.add("TexVoronoi", Vector=own, Scale=0.7)["Color"]
    hue = nodes.add("HueSaturation", Hue=nodes.add("ObjectInfo")["Random"], Color=spots)[0]
    nodes.tree.links.new(hue, nodes.shader.inputs["Base Color"])
    return nodes.material


def added(operator, name="thing", **settings):
    operator(**settings)
    thing = bpy.context.object
    thing.name = name
    if hasattr(thing.data, "materials"):
        thing.data.materials.append(bpy.data.materials.get("spotted") or spotted())
    return thing


def cube(name="cube", **settings):
    return added(bpy.ops.mesh.primitive_cube_add, name, **settings)


def curve_and_text():
    added(bpy.ops.curve.primitive_bezier_circle_add, location=(0, 0, -0.5)).data.bevel_depth = 0.3
    text = added(bpy.ops.object.text_add, rotation=(1.5, 0, 0), location=(-1, 0, 0))
    text.data.body, text.data.size, text.data.extrude = "HI", 2.5, 0.2


def collection_instances():
    collection = bpy.data.collections.new("parts")
    collection.objects.link(part := cube(location=(0, 0, 0.5)))
    bpy.context.collection.objects.unlink(part)
    for side in (-1, 1):
        bpy.ops.object.collection_instance_add(collection="parts", location=(side * 1.5, 0, 0))
        bpy.context.object.scale.x = side


def node_instances():
    tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    start, copies, end = map(tree.nodes.new, kinds)
    copies.inputs["Scale"].default_value = 0.7, 0.7, 0.7
    for socket in ("Points", "Instance"):
        tree.links.new(start.outputs[0], copies.inputs[socket])
    tree.links.new(copies.outputs[0], end.inputs[0])
    cube().modifiers.new("scatter", "NODES").node_group = tree


def linked_and_sheared():
    parent = cube("parent", location=(-1.5, 0, 0))
    child = bpy.data.objects.new("child", parent.data)
    bpy.context.collection.objects.link(child)
    child.parent = parent
    child.matrix_parent_inverse = Matrix.Translation((3, 0, 0)) @ Matrix.Shear("XY", 4, (0.6, 0.2))


def render_only():
    cube("hidden", size=2.5).hide_render = True
    shown = cube(size=2.4)
    shown.hide_viewport = True
    shown.modifiers.new("round", "SUBSURF").show_viewport = False
    cube("frame", location=(2, 0, 0))


def children_that_are_left_out():
    body = cube()
    cutter = cube("cutter", location=(1, -1, 1), size=1.5)
    cutter.hide_render = True
    body.modifiers.new("cut", "BOOLEAN").object = cutter
    # A text is exported as a stand-in, which leaves the original behind.
    label = added(bpy.ops.object.text_add, "label", location=(-1, -1.1, -1), rotation=(1.57, 0, 0))
    cutter.parent = label.parent = body
    body.hide_set(True)


def bare_faces_and_no_uvs():
    mesh = cube().data
    mesh.uv_layers.remove(mesh.uv_layers[0])
    mesh.materials.append(None)
    for face in mesh.polygons[3:]:
        face.material_index = 1
    cube("bare", location=(2.5, 0, 0)).data.materials.clear()


def painted_but_unread():
    for entry in cube().data.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data:
        entry.color = 1, 0, 0, 1


def rigged():
    rig = added(bpy.ops.object.armature_add, "rig")
    thing = cube()
    thing.parent = rig
    thing["weight"] = 3
    thing.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    thing.modifiers.new("rig", "ARMATURE").object = rig
    thing.shape_key_add()
    thing.shape_key_add(name="tall").data[1].co.z += 1
    for frame, angle in ((1, 0), (10, 1)):
        rig.pose.bones[0].rotation_quaternion.x = angle
        rig.pose.bones[0].keyframe_insert("rotation_quaternion", frame=frame)
    bpy.context.scene.frame_set(7)


SCENES = [
    *(curve_and_text, collection_instances, node_instances, linked_and_sheared),
    *(render_only, children_that_are_left_out, bare_faces_and_no_uvs, painted_but_unread, rigged),
]


@pytest.mark.parametrize("make", SCENES)
def test_the_glb_looks_like_the_blend(make, tmp_path):
    make()
    bake_file(tmp_path, "--preset=gltf", "--size=256", "--samples=1")
    before, after = prop.before_and_after(tmp_path / "prop.blend", tmp_path / "prop.glb")
    assert studio.difference(before, after) < studio.ALIKE


def test_a_rig_keeps_its_skin_keys_extras_and_animation(tmp_path):
    rigged()
    bake_file(tmp_path, "--preset=gltf", "--size=16")
    gltf = json_of(tmp_path / "prop.glb")
    node = next(node for node in gltf["nodes"] if node["name"] == "cube")
    assert "skin" in node
    assert node["extras"] == {"weight": 3}
    assert gltf["meshes"][node["mesh"]]["extras"]["targetNames"] == ["tall"]
    assert len(gltf["animations"]) == 1


@pytest.mark.parametrize(("option", "wanted"), [("--object=b", ["b"]), ("--collection=pair", ["a", "c"])])
def test_a_bake_is_narrowed_by_name(option, wanted, tmp_path):
    pair = bpy.data.collections.new("pair")
    bpy.context.scene.collection.children.link(pair)
    for number, name in enumerate("abc"):
        thing = cube(name, location=(number * 3, 0, 0))
        if name != "b":
            pair.objects.link(thing)
    bake_file(tmp_path, "--preset=gltf", "--size=16", option)
    assert sorted(node["name"] for node in json_of(tmp_path / "prop.glb")["nodes"]) == wanted


def test_a_box_of_fog_is_left_out(tmp_path):
    nodes = Nodes("fog")
    nodes.tree.nodes.remove(nodes.shader)
    nodes.tree.links.new(nodes.add("VolumeScatter")[0], nodes.output.inputs["Volume"])
    cube("crate")
    cube("air", size=9).active_material = nodes.material
    assert 'object "air"' in bake_file(tmp_path, "--size=16")
    assert [node["name"] for node in json_of(tmp_path / "prop.glb")["nodes"]] == ["crate"]


def test_true_displacement_is_warned_of(tmp_path):
    nodes = Nodes("rock")
    nodes.tree.links.new(nodes.add("Displacement")[0], nodes.output.inputs["Displacement"])
    cube().active_material = nodes.material
    assert "outline" not in bake_file(tmp_path, "--size=16")
    nodes.material.displacement_method = "BOTH"
    assert "outline" in bake_file(tmp_path, "--size=16")


def test_a_wrong_name_lists_the_right_ones_and_the_blend_is_left_alone(tmp_path):
    cube("crate")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "prop.blend"), copy=True)
    saved = (tmp_path / "prop.blend").read_bytes()
    done = run(tmp_path, "bake", "prop.blend", "--object=crates")
    assert done.returncode == 1
    assert 'no object "crates"; choose from: crate' in done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["prop.blend"]
    assert (tmp_path / "prop.blend").read_bytes() == saved
