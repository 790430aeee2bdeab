"""What a material reads of a model, baked from a .blend by noiseloom and by Cycles."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

import reference
from props import Nodes, bake_file, needs_program

SIZE = 48
pytestmark = needs_program


def modified(kind, **settings):
    def add(thing):
        modifier = thing.modifiers.new(kind, kind)
        for key, value in settings.items():
            setattr(modifier, key, value)

    return add


def sheared(thing):
    parent = bpy.data.objects.new("parent", None)
    bpy.context.collection.objects.link(parent)
    parent.scale = 1.5, 0.7, 1
    parent.rotation_euler = 0.3, 0.2, 0.9
    thing.parent = parent
    thing.matrix_parent_inverse = Matrix.Shear("XY", 4, (0.3, 0.1))


def mirrored(thing):
    thing.scale.x *= -1


def with_shape_key(thing):
    thing.shape_key_add()
    key = thing.shape_key_add()
    key.value = 0.8
    for point in key.data:
        point.co.z += point.co.x * 0.5


def moved_by_nodes(thing):
    tree = bpy.data.node_groups.new("move", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, move, end = (tree.nodes.new(kind) for kind in ("NodeGroupInput", "GeometryNodeTransform", "NodeGroupOutput"))
    move.inputs["Scale"].default_value = 1, 2, 0.5
    tree.links.new(start.outputs[0], move.inputs[0])
    tree.links.new(move.outputs[0], end.inputs[0])
    thing.modifiers.new("move", "NODES").node_group = tree


def own_texture_space(thing):
    thing.data.use_auto_texspace = False
    thing.data.texspace_size = 3, 2, 1


def painted(thing):
    mesh = thing.data
    for entry, vertex in zip(
        mesh.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data, mesh.vertices, strict=True
    ):
        entry.color = *(abs(axis) for axis in vertex.co), 0.5
    for number, entry in enumerate(mesh.color_attributes.new("bytes", "BYTE_COLOR", "CORNER").data):
        entry.color = number % 2, 0.2, 0.5, 1
    for number, entry in enumerate(mesh.attributes.new("age", "FLOAT", "FACE").data):
        entry.value = number % 5 / 5
    mesh.color_attributes.default_color_name = "paint"
    for turned, own in zip(mesh.uv_layers.new(name="turned").uv, mesh.uv_layers[0].uv, strict=True):
        turned.vector = own.vector.y * 2, 1 - own.vector.x
    thing["wear"] = 0.3
    thing.color = 0.1, 0.6, 0.3, 0.7
    thing.pass_index = 3


def smooth(thing):
    thing.data.shade_smooth()


def beside_a_wall(thing):
    bpy.ops.mesh.primitive_cube_add(location=thing.location, size=0.1)
    bpy.context.object.scale = 1, 30, 30


def bumped(nodes, height):
    return nodes.add("Bump", Height=height, Distance=0.2)["Normal"]


def displaced(nodes):
    noise = nodes.add("TexNoise", Vector=nodes.add("TexCoord")["Object"], Scale=1, Detail=0)["Factor"]
    nodes.tree.links.new(nodes.add("Displacement", Height=noise, Scale=0.3)[0], nodes.output.inputs["Displacement"])
    return nodes.add("NewGeometry")["Normal"]


def coordinates(output):
    return lambda nodes: nodes.add("TexCoord")[output]


def geometry(output):
    return lambda nodes: nodes.add("NewGeometry")[output]


def transformed(kind, start, end):
    return lambda nodes: nodes.add("VectorTransform", vector_type=kind, convert_from=start, convert_to=end)[0]


def mapped(**settings):
    return lambda nodes: nodes.add("NormalMap", Color=(0.7, 0.35, 0.9, 1), **settings)[0]


def from_an_empty(nodes):
    empty = bpy.data.objects.new("empty", None)
    bpy.context.collection.objects.link(empty)
    empty.location, empty.rotation_euler, empty.scale = (1, 2, 3), (0.4, 0.5, 0.6), (20, 30, 40)
    return nodes.add("TexCoord", object=empty)["Object"]


SUBDIVIDED = modified("SUBSURF", levels=0, render_levels=1)
# Cycles shades each triangle of a flat polygon by itself, where an exported mesh has the polygon's normal.
TRIANGULATED = modified("TRIANGULATE")
# Cycles bakes a little off each texel's centre, so smooth normals are compared on a mesh where they turn slowly.
# For each case: the mesh, what is done to its object, and the socket that is looked at.
EXACT = {
    "generated": ("monkey", [], coordinates("Generated")),
    "generated_subdivided": ("monkey", [SUBDIVIDED], coordinates("Generated")),
    "generated_twisted": ("monkey", [modified("SIMPLE_DEFORM"), SUBDIVIDED], coordinates("Generated")),
    "generated_displaced": ("monkey", [SUBDIVIDED, modified("DISPLACE")], coordinates("Generated")),
    "generated_shape_key": ("monkey", [with_shape_key], coordinates("Generated")),
    "generated_nodes": ("monkey", [moved_by_nodes], coordinates("Generated")),
    "generated_own_space": ("monkey", [own_texture_space, SUBDIVIDED], coordinates("Generated")),
    "object_sheared": ("monkey", [sheared], coordinates("Object")),
    "object_shape_key": ("monkey", [with_shape_key], coordinates("Object")),
    "object_of_an_empty": ("monkey", [], from_an_empty),
    "object_normal": ("uv_sphere", [smooth, sheared], coordinates("Normal")),
    "position_sheared": ("monkey", [sheared], geometry("Position")),
    "normal_sheared": ("uv_sphere", [smooth, sheared], geometry("Normal")),
    "normal_mirrored": ("uv_sphere", [smooth, mirrored], geometry("Normal")),
    "true_normal_mirrored": ("cube", [mirrored], geometry("True Normal")),
    "tangent": ("uv_sphere", [smooth], geometry("Tangent")),
    "pointiness": ("monkey", [SUBDIVIDED], geometry("Pointiness")),
    "islands": ("monkey", [], geometry("Random Per Island")),
    "random": ("cube", [], lambda nodes: nodes.add("ObjectInfo")["Random"]),
    "location": ("cube", [sheared], lambda nodes: nodes.add("ObjectInfo")["Location"]),
    "object_color": ("cube", [painted], lambda nodes: nodes.add("ObjectInfo")["Color"]),
    "object_index": ("cube", [painted], lambda nodes: nodes.add("ObjectInfo")["Object Index"]),
    "colors": ("monkey", [painted, SUBDIVIDED], lambda nodes: nodes.add("VertexColor")["Color"]),
    "alpha": ("monkey", [painted], lambda nodes: nodes.add("VertexColor")["Alpha"]),
    "byte_colors": ("cube", [painted], lambda nodes: nodes.add("VertexColor", layer_name="bytes")["Color"]),
    "face_attribute": ("monkey", [painted], lambda nodes: nodes.add("Attribute", attribute_name="age")["Factor"]),
    "property": ("cube", [painted], lambda n: n.add("Attribute", attribute_type="OBJECT", attribute_name="wear")[0]),
    "uv_by_name": ("monkey", [painted], lambda nodes: nodes.add("UVMap", uv_map="turned")[0]),
    "point_to_object": ("cube", [sheared], transformed("POINT", "WORLD", "OBJECT")),
    "vector_to_world": ("cube", [sheared], transformed("VECTOR", "OBJECT", "WORLD")),
    "normal_to_world": ("cube", [sheared], transformed("NORMAL", "OBJECT", "WORLD")),
    "normal_map": ("cube", [painted], mapped(uv_map="turned")),
    "object_normal_map": ("cube", [], mapped(space="OBJECT")),
    "bump_of_generated": ("cube", [sheared], lambda nodes: bumped(nodes, nodes.add("TexCoord")["Generated"])),
    "bump_of_colors": (
        "monkey",
        [painted, TRIANGULATED],
        lambda nodes: bumped(nodes, nodes.add("VertexColor")["Color"]),
    ),
    "displacement": ("cube", [], displaced),
}
# Cycles gives these with grain.
BEVELS = {
    "bevel": ("cube", [], lambda nodes: nodes.add("Bevel", Radius=0.5, samples=128)[0]),
    "bevel_dense": ("monkey", [SUBDIVIDED, TRIANGULATED], lambda nodes: nodes.add("Bevel", Radius=0.5, samples=128)[0]),
}
OCCLUSIONS = {
    "occlusion": ("monkey", [beside_a_wall], lambda nodes: nodes.add("AmbientOcclusion", samples=128)["AO"]),
    "local": ("monkey", [beside_a_wall], lambda n: n.add("AmbientOcclusion", samples=128, only_local=True)["AO"]),
    "varying_reach": (
        "monkey",
        [],
        lambda n: n.add("AmbientOcclusion", samples=128, inside=True, Distance=n.add("TexCoord")["Generated"])["AO"],
    ),
}


def add_case(number, name, shape, changes, look_at):
    """Its emission is the socket's value plus an amount that makes it positive."""
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")(
        location=(number % 6 * 8, number // 6 * 8, 1), rotation=(0.2, 0.5, 1)
    )
    thing = bpy.context.object
    thing.name = name
    thing.scale = 1.2, 0.8, 0.6
    nodes = Nodes(name)
    thing.data.materials.append(nodes.material)
    for change in changes:
        change(thing)
    nodes.emit(nodes.add("VectorMath", look_at(nodes), (100, 100, 100))[0])
    return thing


def baked_by_cycles(thing, seed):
    """A texel that lies off the mesh is 0."""
    bpy.context.scene.cycles.seed = seed
    nodes = thing.active_material.node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = bpy.data.images.new("bake", SIZE, SIZE, float_buffer=True, is_data=True)
    bpy.ops.object.select_all(action="DESELECT")
    thing.select_set(True)
    bpy.context.view_layer.objects.active = thing
    bpy.ops.object.bake(type="EMIT", margin=0, uv_layer="UVMap")
    return reference.pixels(nodes.active.image)


@pytest.fixture(scope="module")
def bakes(tmp_path_factory):
    """For each case, the texels of the mesh: ours, Cycles', and Cycles' with other random numbers."""
    reference.reset()
    bpy.ops.object.delete()
    things = [
        add_case(number, name, *case) for number, (name, case) in enumerate((EXACT | BEVELS | OCCLUSIONS).items())
    ]
    folder = tmp_path_factory.mktemp("inputs")
    bake_file(folder, f"--size={SIZE}", "--samples=1", "--format=exr", "--maps=emission", "--sets=object", "--keep-uvs")
    found = {}
    for thing in things:
        ours = reference.read_image(folder / f"prop_{thing.name}_emission.exr")
        theirs = [baked_by_cycles(thing, seed) for seed in range(2 if thing.name in BEVELS else 1)]
        is_covered = theirs[0][:, :, 0] > 0
        assert is_covered.mean() > 0.25
        found[thing.name] = [image[is_covered] for image in (ours, *theirs)]
    return found


def difference(first, second):
    return np.abs(first - second).max(axis=1)


@pytest.mark.parametrize("name", EXACT)
def test_an_input_has_cycles_values(bakes, name):
    # A texel on the very edge of a face may go to either side.
    assert np.mean(difference(*bakes[name]) < 2e-3) > 0.98


@pytest.mark.parametrize("name", OCCLUSIONS)
def test_occlusion_is_cycles_but_for_the_grain(bakes, name):
    assert difference(*bakes[name]).mean() < 0.04


@pytest.mark.parametrize("name", BEVELS)
def test_a_bevel_is_as_near_to_cycles_as_that_is_to_itself(bakes, name):
    ours, theirs, again = bakes[name]
    assert difference(ours, theirs).mean() < difference(again, theirs).mean()
