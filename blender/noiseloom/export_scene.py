"""Rebuilds the scene so that Blender's glTF exporter writes just what renders, and keeps all that it can of the rest.

It changes the file, so it is for a Blender that will not save that.
"""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .rendered import GEOMETRY_TYPES, Rendered, Shape

# It tells noiseloom which of a mesh's corners each vertex of the glTF is.
CORNER_ATTRIBUTE = "_NOISELOOM_CORNER"


def rebuild(found: list[Rendered], chosen: set[Any] | None) -> list[Any]:
    """Returns the object that is exported for each thing that renders."""
    scene = bpy.context.scene
    helpers = [thing for thing in bpy.context.view_layer.objects if thing.type in ("EMPTY", "ARMATURE")]
    kept = {rendered.owner for rendered in found}
    kept |= {thing for thing in helpers if not thing.hide_render and (chosen is None or thing in chosen)}
    kept |= {modifier.object for thing in kept for modifier in _armatures(thing)}
    for thing in list(kept):
        while thing := thing.parent:
            kept.add(thing)

    own: dict[Any, Rendered] = {}
    for rendered in found:
        if rendered.is_own_geometry():
            own.setdefault(rendered.owner, rendered)
    meshes = _Meshes()
    stand_ins = {}
    for thing in sorted(kept, key=lambda thing: str(thing.name)):
        stand_ins[thing] = _with_mesh(thing, meshes.of(own[thing], thing) if thing in own else None)
    exported = [
        stand_ins[rendered.owner]
        if own.get(rendered.owner) is rendered
        else _real_instance(rendered, stand_ins[rendered.owner], meshes.of(rendered, None))
        for rendered in found
    ]

    for collection in list(scene.collection.children):
        scene.collection.children.unlink(collection)
    for thing in list(scene.collection.objects):
        scene.collection.objects.unlink(thing)
    for thing in dict.fromkeys([*stand_ins.values(), *exported]):
        thing.hide_viewport = thing.hide_render = False
        scene.collection.objects.link(thing)
        thing.hide_set(False)
    return exported


def export(path: Path) -> None:
    """The materials go out as names alone, and lose their nodes."""
    for material in bpy.data.materials:
        if material.node_tree:
            material.node_tree.nodes.clear()
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        use_active_scene=True,
        # Without this, children that have been taken out of the scene come along with their parents.
        use_visible=True,
        export_attributes=True,
        export_extras=True,
        export_current_frame=True,
        export_rest_position_armature=False,
    )


def _armatures(thing: Any) -> list[Any]:
    return [one for one in thing.modifiers if one.type == "ARMATURE" and one.object and one.show_render]


class _Meshes:
    """Makes the mesh that is exported for each shape, once."""

    def __init__(self) -> None:
        self.made: dict[Shape, Any] = {}

    def of(self, rendered: Rendered, owner: Any) -> Any:
        """`owner` is the object, if this is its own geometry. Its shape keys stay if no modifier has to be applied."""
        shape = rendered.shape
        if shape not in self.made:
            has_keys = owner is not None and owner.type == "MESH" and owner.data.shape_keys is not None
            is_plain = has_keys and all(one.type == "ARMATURE" or not one.show_render for one in owner.modifiers)
            self.made[shape] = _prepared(owner.data.copy() if is_plain else shape.mesh.copy(), shape)
            if rendered.source.data:
                _take_name(self.made[shape], rendered.source.data)
        return self.made[shape]


def _prepared(mesh: Any, shape: Shape) -> Any:
    for slot, material in enumerate(shape.materials):
        if slot < len(mesh.materials):
            mesh.materials[slot] = material
        else:
            mesh.materials.append(material)
    numbers = mesh.attributes.new(CORNER_ATTRIBUTE, "FLOAT", "CORNER")
    numbers.data.foreach_set("value", np.arange(len(mesh.loops), dtype=np.float32))
    return mesh


def _take_name(taker: Any, giver: Any) -> None:
    name = giver.get("noiseloom_name", giver.name)
    if giver.is_editable:
        giver["noiseloom_name"] = name
        giver.name = "replaced"
    taker.name = name


def _with_mesh(thing: Any, mesh: Any) -> Any:
    """The object or its stand-in, with this mesh or with none, and nothing that would change or repeat that."""
    thing.instance_type = "NONE"
    if mesh is None and thing.type not in GEOMETRY_TYPES:
        return thing
    if mesh is not None and thing.type == "MESH" and thing.is_editable:
        armatures = _armatures(thing)
        for modifier in [modifier for modifier in thing.modifiers if modifier not in armatures]:
            thing.modifiers.remove(modifier)
        thing.data = mesh
        for slot in thing.material_slots:
            slot.link = "DATA"
        return thing

    # An object cannot change its type.
    stand_in = bpy.data.objects.new("stand-in", mesh)
    for key, value in thing.items():
        stand_in[key] = value
    _take_name(stand_in, thing)
    for key in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode", "matrix_basis"):
        setattr(stand_in, key, getattr(thing, key))
    for constraint in thing.constraints:
        stand_in.constraints.copy(constraint)
    if thing.animation_data and thing.animation_data.action:
        stand_in.animation_data_create().action = thing.animation_data.action
        stand_in.animation_data.action_slot = thing.animation_data.action_slot
    for child in thing.children:
        inverse = child.matrix_parent_inverse.copy()
        child.parent = stand_in
        child.matrix_parent_inverse = inverse
    return stand_in


def _real_instance(rendered: Rendered, parent: Any, mesh: Any) -> Any:
    source = rendered.source
    instance = bpy.data.objects.new(f"{source.get('noiseloom_name', source.name)} instance", mesh)
    instance.parent = parent
    instance.matrix_basis = rendered.owner_matrix.inverted_safe() @ rendered.matrix
    return instance
