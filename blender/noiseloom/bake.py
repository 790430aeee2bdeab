"""The Bake command. noiseloom works on a saved copy of the file, so nothing that is open can come to harm."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from . import program
from .graph_file import GraphError

RESULTS = [
    ("COPY", "A Copy with Image Materials", "Add baked copies beside the objects, with their images packed"),
    ("gltf", "glTF", "One .glb file with everything in it"),
    ("godot", "Godot", "The model, its maps and .tres materials"),
    ("unity-urp", "Unity URP", "The model, and maps that are packed for the Universal Render Pipeline"),
    ("unity-hdrp", "Unity HDRP", "The model, and maps that are packed for the High Definition Render Pipeline"),
    ("unreal", "Unreal", "The model, and maps that are named and packed for Unreal"),
    ("usd", "USD", "A .usda file of the model, with its maps beside it"),
    ("materialx", "MaterialX", "The model, its maps and a .mtlx file of OpenPBR materials"),
]
SIZES = [(str(side), str(side), f"{side} by {side} texels") for side in (256, 512, 1024, 2048, 4096, 8192)]
SETS = [
    ("prop", "All Objects", "One set of maps for everything"),
    ("material", "Each Material", "A set of maps for each material"),
    ("object", "Each Object", "A set of maps for each object"),
]
SECONDS_BETWEEN_LOOKS = 0.1


class Bake(bpy.types.Operator):
    """Bake the materials of the selected objects to images, for an engine or on a copy. Esc cancels it"""

    bl_idname = "noiseloom.bake"
    bl_label = "Bake with noiseloom"
    bl_options = {"UNDO"}  # noqa: RUF012

    result: EnumProperty(name="Result", items=RESULTS)  # type: ignore[valid-type]
    size: EnumProperty(name="Size", items=SIZES, default="2048")  # type: ignore[valid-type]
    sets: EnumProperty(name="One Set For", items=SETS)  # type: ignore[valid-type]
    keep_uvs: BoolProperty(  # type: ignore[valid-type]
        name="Never Unwrap", description="Keep the UVs even if some are missing or overlap"
    )
    folder: StringProperty(  # type: ignore[valid-type]
        name="Folder", default="//baked", subtype="DIR_PATH", options={"PATH_SUPPORTS_BLEND_RELATIVE"}
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the objects to bake, in Object Mode")
        return context.mode == "OBJECT" and bool(context.selected_objects)

    def invoke(self, context: Any, event: Any) -> Any:
        if program.find() is None:
            self.report({"WARNING"}, "Say where the noiseloom program is, and then bake again")
            bpy.ops.noiseloom.locate("INVOKE_DEFAULT")
            return {"CANCELLED"}
        return context.window_manager.invoke_props_dialog(self, width=340, confirm_text="Bake")

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        for key in ("result", "size", "sets", "keep_uvs", *([] if self.result == "COPY" else ["folder"])):
            self.layout.prop(self, key)

    def execute(self, context: Any) -> set[str]:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        try:
            self.run = program.Run(self.prepare(context, Path(self.scratch.name)), Path(self.scratch.name))
        except (GraphError, OSError, RuntimeError) as error:
            return self.give_up(str(error))
        # A script expects the result to be there when the call returns.
        if bpy.app.background or not self.options.is_invoke:
            return self.finish(context)
        self.timer = context.window_manager.event_timer_add(SECONDS_BETWEEN_LOOKS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def prepare(self, context: Any, scratch: Path) -> list[str]:
        """Saves the copy, and returns the program's arguments."""
        if self.result != "COPY" and self.folder.startswith("//") and not bpy.data.filepath:
            raise GraphError("Save the file first, or choose a folder that does not start with //")
        folder = scratch if self.result == "COPY" else Path(bpy.path.abspath(self.folder)).absolute()
        selected = _those_that_render(context.selected_objects, context.scene)
        self.title = bpy.path.clean_name((context.object if context.object in selected else selected[0]).name)
        self.width = _width_of(selected)
        copy = scratch / f"{self.title}.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True)
        for image in bpy.data.images:
            if image.is_dirty:
                self.report({"WARNING"}, f'The image "{image.name}" is baked as it was last saved or packed')

        preset = "gltf" if self.result == "COPY" else self.result
        arguments = ["bake", str(copy), "--progress", f"--out={folder}", f"--preset={preset}", f"--size={self.size}"]
        arguments += [f"--sets={self.sets}", f"--keep-uvs={str(self.keep_uvs).lower()}"]
        # The user has these images open already.
        files = [image for image in bpy.data.images if image.filepath and not image.packed_file]
        folders = {Path(bpy.path.abspath(image.filepath, library=image.library)).parent for image in files}
        return arguments + [f"--allow={path}" for path in folders] + [f"--object={one.name}" for one in selected]

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, "The bake was cancelled, and nothing was changed")
            return {"CANCELLED"}
        if event.type == "TIMER" and self.run.is_done():
            self.stop_watching(context)
            return self.finish(context)
        stage = f"{self.run.percent}%" if self.run.percent else "preparing"
        context.workspace.status_text_set(f"noiseloom is baking {self.title}: {stage}. Esc cancels")
        return {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender also calls this when the dialog is dismissed, another file is loaded, or it quits."""
        if not hasattr(self, "timer"):
            return
        self.run.cancel()
        self.stop_watching(context)
        self.scratch.cleanup()

    def stop_watching(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self.timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def give_up(self, reason: str) -> set[str]:
        self.report({"ERROR"}, self.without_scratch(reason))
        self.scratch.cleanup()
        return {"CANCELLED"}

    def without_scratch(self, message: str) -> str:
        return message.replace(f"{Path(self.scratch.name) / getattr(self, 'title', '')}.blend: ", "").removeprefix(
            "error: "
        )

    def finish(self, context: Any) -> set[str]:
        try:
            files = self.run.finish()
        except GraphError as error:
            return self.give_up(str(error))
        for message in self.run.messages:
            self.report({"INFO"}, self.without_scratch(message))
        if self.result == "COPY":
            _add_copy(context, next(file for file in files if file.suffix == ".glb"), self.title, self.width * 1.1)
            self.report({"INFO"}, f"Added a baked copy of {self.title}")
        else:
            self.report({"INFO"}, f"Wrote {len(files)} files to {files[0].parent}")
        self.scratch.cleanup()
        return {"FINISHED"}


def _those_that_render(objects: list[Any], scene: Any) -> list[Any]:
    """Selecting everything takes in lamps and cutters too. If none renders, they are what the user means."""
    rendering = set()
    pending = [scene.collection]
    while pending:
        collection = pending.pop()
        rendering |= {thing for thing in collection.objects if not thing.hide_render}
        pending += [child for child in collection.children if not child.hide_render]
    solid = [thing for thing in objects if thing.type not in ("CAMERA", "LIGHT")]
    if not solid:
        raise GraphError("Select an object that has faces")
    return [thing for thing in solid if thing in rendering] or solid


def _width_of(objects: list[Any]) -> float:
    """Along the world's X."""
    rows = [(thing.matrix_world[0], corner) for thing in objects for corner in thing.bound_box]
    places = [row.dot((*corner, 1)) for row, corner in rows]
    return float(max(places) - min(places))


def _add_copy(context: Any, model: Path, name: str, offset: float) -> None:
    """Into a collection of its own, this far along X."""
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    collection = bpy.data.collections.new(f"{name} baked")
    context.scene.collection.children.link(collection)
    active = context.view_layer.active_layer_collection
    context.view_layer.active_layer_collection = context.view_layer.layer_collection.children[collection.name]
    try:
        bpy.ops.import_scene.gltf(filepath=str(model), import_pack_images=True, merge_vertices=True)
    finally:
        context.view_layer.active_layer_collection = active
    for root in (thing for thing in collection.all_objects if thing.parent is None):
        # Unlike the location, it is never animated.
        root.delta_location.x += offset
