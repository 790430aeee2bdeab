"""What a render of the open file would show. It changes the file, so it is for a Blender that will not save that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from .graph_file import GraphError
from .mesh_arrays import Array, positions

MOST_TRIANGLES = 5_000_000
GEOMETRY_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME", "GREASEPENCIL"}
# Generated coordinates are taken from the mesh as it would be without these.
DEFORMING_MODIFIERS = {
    *("CAST", "CLOTH", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK", "LAPLACIANDEFORM", "LAPLACIANSMOOTH"),
    *("LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY"),
    *("SURFACE_DEFORM", "WARP", "WAVE"),
}


@dataclass(eq=False)
class Shape:
    """A copy of a mesh with its modifiers applied. Instances share one."""

    mesh: Any
    materials: list[Any]
    centre: Array
    half_size: Array
    undeformed: Array | None = None

    def generated(self) -> Array:
        points = positions(self.mesh) if self.undeformed is None else self.undeformed
        return np.asarray((points - self.centre) / np.where(self.half_size == 0, 1, self.half_size) * 0.5 + 0.5)


@dataclass
class Rendered:
    """An object, or one instance of one."""

    source: Any
    # The object that it is listed under: the source, or whatever instances that.
    owner: Any
    shape: Shape
    matrix: Any
    owner_matrix: Any
    # The same in any render of the same objects.
    identity: tuple[Any, ...]
    # Object Info's Random, unless that comes from the name.
    random: float | None

    def is_own_geometry(self) -> bool:
        """Blender lists the mesh of a curve or a text as an instance of that."""
        return self.random is None or (self.source == self.owner and self.source.type != "MESH")


@dataclass
class Selection:
    """The objects to bake. With none named, it is all of them."""

    objects: list[str] = field(default_factory=list)
    collections: list[str] = field(default_factory=list)

    def resolve(self) -> set[Any] | None:
        """Whatever is named is made to render. An object without geometry stands for its descendants too."""
        if not self.objects and not self.collections:
            return None
        scene = bpy.context.scene
        chosen = set()
        for name in self.objects:
            thing = _named("object", name, [one for one in scene.objects if one.type not in ("CAMERA", "LIGHT")])
            thing.hide_render = False
            if thing.name not in scene.collection.objects:
                scene.collection.objects.link(thing)
            chosen |= {thing, *([] if thing.type in GEOMETRY_TYPES else thing.children_recursive)}
        for name in self.collections:
            collection = _named("collection", name, list(scene.collection.children_recursive))
            collection.hide_render = False
            shown = bpy.data.collections.new("shown")
            shown.children.link(collection)
            scene.collection.children.link(shown)
            chosen |= set(collection.all_objects)
        return chosen


def _named(kind: str, name: str, candidates: list[Any]) -> Any:
    found = next((candidate for candidate in candidates if candidate.name == name), None)
    if found is None:
        choices = ", ".join(sorted(candidate.name for candidate in candidates)[:40]) or "none"
        raise GraphError(f'the scene has no {kind} "{name}"; choose from: {choices}')
    return found


def capture(chosen: set[Any] | None, warn: Callable[[str], None]) -> list[Rendered]:
    """Armatures are left out, since the glTF will have its bones do their work."""
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    with _without_modifiers({"ARMATURE"}):
        found = _with_render_depsgraph(lambda depsgraph: _copy_meshes(depsgraph, chosen, warn))
        if any(_is_deformed(rendered.source) for rendered in found):
            with _without_modifiers(DEFORMING_MODIFIERS), _without_shape_keys():
                _with_render_depsgraph(lambda depsgraph: _note_undeformed(depsgraph, found))
    return found


def _is_deformed(thing: Any) -> bool:
    has_keys = getattr(thing.data, "shape_keys", None) is not None
    return has_keys or any(modifier.type in DEFORMING_MODIFIERS for modifier in thing.modifiers)


@contextmanager
def _without_modifiers(types: set[str]) -> Iterator[None]:
    modifiers = [modifier for thing in bpy.data.objects for modifier in thing.modifiers]
    muted = [modifier for modifier in modifiers if modifier.type in types and modifier.show_render]
    for modifier in muted:
        modifier.show_render = False
    yield
    for modifier in muted:
        modifier.show_render = True


@contextmanager
def _without_shape_keys() -> Iterator[None]:
    keys = [block for keys in bpy.data.shape_keys for block in keys.key_blocks[1:] if not block.mute]
    for block in keys:
        block.mute = True
    yield
    for block in keys:
        block.mute = False


def _with_render_depsgraph[T](read: Callable[[Any], T]) -> T:
    """Only a render engine is shown the scene as it renders, and not as the viewport has it."""
    results: list[T] = []
    failures: list[Exception] = []

    class Reader(bpy.types.RenderEngine):
        bl_idname = "NOISELOOM_READER"
        bl_label = "noiseloom"

        def render(self, depsgraph: Any) -> None:
            # Blender would print an exception and go on.
            try:
                results.append(read(depsgraph))
            except Exception as failure:
                failures.append(failure)

    scene = bpy.context.scene
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
        scene.collection.objects.link(scene.camera)
    settings = scene.render
    settings.use_compositing = settings.use_sequencer = settings.use_multiview = False
    settings.use_border = settings.use_freestyle = False
    settings.resolution_x = settings.resolution_y = 4
    settings.resolution_percentage = 100
    bpy.context.view_layer.use = True
    bpy.utils.register_class(Reader)
    settings.engine = Reader.bl_idname
    bpy.ops.render.render(layer=bpy.context.view_layer.name)
    bpy.utils.unregister_class(Reader)
    if failures:
        raise failures[0]
    return results[0]


def _owner(instance: Any) -> Any:
    return (instance.parent if instance.is_instance else instance.object).original


def _identity(instance: Any) -> tuple[Any, ...]:
    return _owner(instance), instance.object.original, tuple(instance.persistent_id) if instance.is_instance else ()


def _is_fog(material: Any) -> bool:
    output = material and material.node_tree and material.node_tree.get_output_node("CYCLES")
    return bool(output and output.inputs["Volume"].is_linked and not output.inputs["Surface"].is_linked)


def _copy_meshes(depsgraph: Any, chosen: set[Any] | None, warn: Callable[[str], None]) -> list[Rendered]:
    found = []
    shapes: dict[tuple[Any, ...], Shape] = {}
    triangles = 0
    left_out = set()
    for instance in depsgraph.object_instances:
        thing, owner = instance.object, _owner(instance)
        is_seen = all(one.visible_camera and not one.is_holdout and not one.is_shadow_catcher for one in (thing, owner))
        if not (instance.show_self and is_seen) or (chosen is not None and owner not in chosen):
            continue
        materials = [slot.material and slot.material.original for slot in thing.material_slots]
        if thing.type in ("CURVES", "POINTCLOUD", "VOLUME") or (materials and all(map(_is_fog, materials))):
            left_out.add(owner.name)
            continue
        if thing.type != "MESH" or not thing.data.polygons:
            continue
        triangles += len(thing.data.loops) - 2 * len(thing.data.polygons)
        if triangles > MOST_TRIANGLES:
            raise GraphError(f"it is past the limit of {MOST_TRIANGLES} triangles for a model")

        key = (thing.data.as_pointer(), *materials)
        if key not in shapes:
            space = np.array(thing.data.texspace_location), np.array(thing.data.texspace_size)
            shapes[key] = Shape(bpy.data.meshes.new_from_object(thing), materials, *space)
        random = (instance.random_id % 2**32) / 2**32 if instance.is_instance else None
        matrices = instance.matrix_world.copy(), (instance.parent or thing).matrix_world.copy()
        found.append(Rendered(thing.original, owner, shapes[key], *matrices, _identity(instance), random))
    for name in sorted(left_out):
        warn(f'object "{name}": hair, points and volumes have no surface to bake onto, and are left out')
    return found


def _note_undeformed(depsgraph: Any, found: list[Rendered]) -> None:
    shapes = {rendered.identity: rendered.shape for rendered in found}
    for instance in depsgraph.object_instances:
        shape = shapes.get(_identity(instance)) if instance.object.type == "MESH" else None
        # A modifier such as Boolean may cut an undeformed mesh differently.
        if shape and shape.undeformed is None and len(instance.object.data.vertices) == len(shape.mesh.vertices):
            shape.undeformed = positions(instance.object.data)
