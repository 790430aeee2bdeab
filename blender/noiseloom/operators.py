"""The add-on's commands, and their places in Blender's menus."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper

from . import boxed, clipboard, exporter, graph_file, importer, library, program
from .bake import Bake
from .graph_file import GraphError


class Reporting:
    """Shows warnings and faults in Blender's status bar and Info editor."""

    report: Any

    def run(self, context: Any) -> str:
        """Does the work, and says what was done."""
        raise NotImplementedError

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    def execute(self, context: Any) -> set[str]:
        self.warnings: list[str] = []
        try:
            self.report({"INFO"}, self.run(context))
        except (GraphError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for text in self.warnings:
            self.report({"WARNING"}, text)
        if len(self.warnings) > 1:
            self.report({"WARNING"}, f"{len(self.warnings)} warnings: see the Info editor")
        return {"FINISHED"}


def active_material(context: Any) -> Any:
    return getattr(context.object, "active_material", None)


def edited_tree(context: Any) -> Any:
    tree = getattr(context.space_data, "edit_tree", None)
    return tree if tree and tree.bl_idname == "ShaderNodeTree" else None


def read_clipboard(context: Any) -> str:
    return str(context.window_manager.clipboard)


def write_clipboard(context: Any, text: str) -> None:
    context.window_manager.clipboard = text


class ExportMaterial(Reporting, bpy.types.Operator, ExportHelper):
    """Save a material as a noiseloom graph"""

    bl_idname = "noiseloom.export_material"
    bl_label = "Export noiseloom Graph"
    filename_ext = ".json"

    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]
    material: StringProperty(  # type: ignore[valid-type]
        name="Material", description="The material to export; the active one if empty", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> Any:
        if not self.material and (material := active_material(context)):
            self.material = material.name
        if self.material:
            self.filepath = bpy.path.clean_name(self.material) + self.filename_ext
        return ExportHelper.invoke(self, context, event)

    def draw(self, context: Any) -> None:
        self.layout.prop_search(self, "material", bpy.data, "materials")

    def run(self, context: Any) -> str:
        material = bpy.data.materials.get(self.material) if self.material else active_material(context)
        if material is None:
            raise GraphError(f'There is no material "{self.material}"' if self.material else "Choose a material")
        if material.node_tree is None:
            raise GraphError(f'The material "{material.name}" has no nodes')
        if not self.filepath:
            raise GraphError("Choose a file to write")
        exporter.export_material(material, Path(bpy.path.abspath(self.filepath)), self.warn)
        return f'Exported "{material.name}"'


class ImportMaterial(Reporting, bpy.types.Operator, ImportHelper):
    """Make a material from a noiseloom graph"""

    bl_idname = "noiseloom.import_material"
    bl_label = "Import noiseloom Graph"
    bl_options = {"UNDO"}  # noqa: RUF012

    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def run(self, context: Any) -> str:
        material = importer.import_material(Path(bpy.path.abspath(self.filepath)), self.warn)
        material.use_fake_user = True
        active = context.object
        if active and active.type == "MESH" and active.data.is_editable and not active.material_slots:
            active.data.materials.append(material)
        return f'Imported the material "{material.name}"'


class AddFromLibrary(Reporting, bpy.types.Operator):
    """Put one of noiseloom's own materials on the active object"""

    bl_idname = "noiseloom.add_from_library"
    bl_label = "noiseloom Library"
    bl_options = {"UNDO"}  # noqa: RUF012

    material: EnumProperty(name="Material", items=library.items)  # type: ignore[valid-type]
    as_nodes: BoolProperty(  # type: ignore[valid-type]
        name="As Nodes, for a Plane",
        description="Bring a tiling material's own nodes, to be edited, and not images that go on any model",
    )

    def invoke(self, context: Any, event: Any) -> Any:
        if program.find() is None:
            bpy.ops.noiseloom.locate("INVOKE_DEFAULT")
            return {"CANCELLED"}
        return context.window_manager.invoke_props_dialog(self, confirm_text="Add")

    def draw(self, context: Any) -> None:
        self.layout.template_icon_view(self, "material", show_labels=True, scale=10, scale_popup=5)
        self.layout.prop(self, "material", text="")
        self.layout.prop(self, "as_nodes")

    def run(self, context: Any) -> str:
        file = library.library().file_of(self.material)
        graph = graph_file.read(file)
        if graph.get("projection") == "box" and not self.as_nodes:
            material = boxed.build_material(graph, self.material, file.parent, self.warn)
        else:
            material = importer.import_material(file, self.warn)
        material.use_fake_user = True
        active = context.object
        if active and hasattr(active.data, "materials") and active.data.is_editable:
            # The material that it had would otherwise be lost on saving.
            if active.active_material:
                active.active_material.use_fake_user = True
            active.active_material = material
        return f'Added the material "{material.name}"'


class Sidebar(bpy.types.Panel):
    bl_idname = "NOISELOOM_PT_sidebar"
    bl_label = "noiseloom"
    bl_category = "noiseloom"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        self.layout.operator(Bake.bl_idname, text="Bake Selected", icon="RENDER_STILL")
        self.layout.operator(AddFromLibrary.bl_idname, text="Library", icon="MATERIAL")


class CopyNodes(Reporting, bpy.types.Operator):
    """Copy the selected nodes, to be pasted in noiseloom"""

    bl_idname = "noiseloom.copy_nodes"
    bl_label = "Copy for noiseloom"

    @classmethod
    def poll(cls, context: Any) -> bool:
        tree = edited_tree(context)
        return tree is not None and any(node.select for node in tree.nodes)

    def run(self, context: Any) -> str:
        write_clipboard(context, clipboard.copy(edited_tree(context), self.warn))
        return "Copied the selected nodes"


class PasteNodes(Reporting, bpy.types.Operator):
    """Paste nodes that were copied in noiseloom"""

    bl_idname = "noiseloom.paste_nodes"
    bl_label = "Paste from noiseloom"
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        tree = edited_tree(context)
        return tree is not None and bool(tree.is_editable)

    def run(self, context: Any) -> str:
        tree = edited_tree(context)
        clipboard.paste(read_clipboard(context), tree, tuple(tree.view_center), self.warn)
        return "Pasted the nodes"


def draw_import_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportMaterial.bl_idname, text="noiseloom Graph (.json)")


def draw_export_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportMaterial.bl_idname, text="noiseloom Graph (.json)")


def draw_bake_entry(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator(Bake.bl_idname)


def draw_node_entries(menu: Any, context: Any) -> None:
    if edited_tree(context):
        menu.layout.separator()
        menu.layout.operator(CopyNodes.bl_idname, icon="COPYDOWN")
        menu.layout.operator(PasteNodes.bl_idname, icon="PASTEDOWN")


CLASSES = (
    *(ExportMaterial, ImportMaterial, CopyNodes, PasteNodes, Bake, AddFromLibrary),
    *(Sidebar, program.Locate, program.Preferences),
)
MENU_ENTRIES = {
    "TOPBAR_MT_file_import": draw_import_entry,
    "TOPBAR_MT_file_export": draw_export_entry,
    "NODE_MT_node": draw_node_entries,
    "VIEW3D_MT_object": draw_bake_entry,
}


def register() -> None:
    for added in CLASSES:
        bpy.utils.register_class(added)
    for menu, draw in MENU_ENTRIES.items():
        getattr(bpy.types, menu).append(draw)


def unregister() -> None:
    for menu, draw in MENU_ENTRIES.items():
        getattr(bpy.types, menu).remove(draw)
    for added in CLASSES:
        bpy.utils.unregister_class(added)
    library.close()
