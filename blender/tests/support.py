"""Short ways to move a material in and out of Blender, and to bake it."""

import json
from pathlib import Path

import bpy

import reference
from noiseloom import exporter, importer

FIXTURES = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "blender"


def imported(graph, folder=FIXTURES):
    warnings = []
    return importer.build_material(graph, "imported", folder, warnings.append)[0], warnings


def exported(material, folder):
    warnings = []
    exporter.export_material(material, folder / "out.json", warnings.append)
    return json.loads((folder / "out.json").read_text("utf-8")), warnings


def material_with(class_name):
    material = bpy.data.materials.new("made")
    material.node_tree.nodes.clear()
    node = material.node_tree.nodes.new(class_name)
    node.name = "n"
    return material, node


def baked(material, output):
    """One output of the node named n."""
    copy = material.copy()
    reference.show_socket(copy, copy.node_tree.nodes["n"].outputs[output])
    return reference.bake(copy, 8)


def data_counts():
    return len(bpy.data.materials), len(bpy.data.node_groups), len(bpy.data.images)
