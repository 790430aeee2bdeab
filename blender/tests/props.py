"""Short ways to make a prop in Blender, and to have the noiseloom program bake it."""

import json
import os
import struct
import subprocess
from pathlib import Path

import bpy
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("NOISELOOM", ROOT / "target" / "debug" / "noiseloom"))
BLENDER = ROOT / "blender" / "checks" / "blender"

needs_program = pytest.mark.skipif(
    not PROGRAM.is_file() and not os.environ.get("NOISELOOM"), reason="run cargo build first"
)


class Nodes:
    """A new material."""

    def __init__(self, name):
        self.material = bpy.data.materials.new(name)
        self.tree = self.material.node_tree
        self.output = self.tree.get_output_node("CYCLES")
        self.shader = self.tree.nodes["Principled BSDF"]

    def add(self, kind, *inputs, **named):
        """A name with a capital is an input's, and any other a setting's. Returns the outputs."""
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for key, value in [*named.items(), *enumerate(inputs)]:
            if isinstance(key, str) and key.islower():
                setattr(node, key, value)
            elif isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def emit(self, socket):
        self.tree.links.new(self.add("Emission", socket)[0], self.output.inputs["Surface"])
        return self.material


def run(folder, *arguments):
    environment = os.environ | {"NOISELOOM_BLENDER": str(BLENDER)}
    return subprocess.run([PROGRAM, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def bake_file(folder, *options):
    """Saves the open file as prop.blend, and bakes that into the same folder. Returns what was said."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "prop.blend"), copy=True)
    done = run(folder, "bake", "prop.blend", "--out=.", *options)
    assert done.returncode == 0, done.stderr
    return done.stderr


def json_of(glb):
    content = glb.read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])
