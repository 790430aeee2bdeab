import json

import bpy
import pytest

from noiseloom import operators
from support import data_counts, imported

NODES = {
    "box": {"type": "frame", "position": [-20, -40]},
    "coords": {"type": "texture_coordinate", "position": [-200, 0]},
    "noise": {"type": "noise_texture", "position": [0, 0], "parent": "box", "links": {"vector": "coords.uv"}},
    "ramp": {"type": "color_ramp", "position": [200, 50], "links": {"factor": "noise.factor"}},
}


@pytest.fixture
def clipboard(monkeypatch):
    """Blender without a window has no clipboard."""
    held = {}
    monkeypatch.setattr(operators, "read_clipboard", lambda _: held["text"])
    monkeypatch.setattr(operators, "write_clipboard", lambda _, text: held.update(text=text))
    return held


@pytest.fixture
def tree():
    """A material's nodes, open in a shader editor."""
    tree = imported({"nodes": NODES})[0].node_tree
    area = bpy.context.screen.areas[0]
    area.type = "NODE_EDITOR"
    area.spaces.active.tree_type = "ShaderNodeTree"
    area.spaces.active.node_tree = tree
    with bpy.context.temp_override(area=area):
        yield tree


def test_copy_takes_the_selection_and_the_links_within_it(tree, clipboard):
    for node in tree.nodes:
        node.select = node.name in ("noise", "ramp")
    bpy.ops.noiseloom.copy_nodes()
    noise = {"type": "noise_texture", "position": [0, 0]}
    assert json.loads(clipboard["text"]) == {"version": 1, "nodes": {"noise": noise, "ramp": NODES["ramp"]}}


def test_paste_adds_and_selects_nodes_from_among_other_words(tree, clipboard):
    clipboard["text"] = f"Try this:\n```json\n{json.dumps({'nodes': NODES})}\n```\nEnjoy!"
    bpy.ops.noiseloom.paste_nodes()
    assert {node.name for node in tree.nodes if node.select} == {f"{name}.001" for name in NODES}
    noise, ramp = tree.nodes["noise.001"], tree.nodes["ramp.001"]
    assert ramp.inputs[0].links[0].from_node == noise
    assert tuple(noise.location_absolute) == (0, 25)
    assert tuple(ramp.location_absolute) == (200, -25)


def test_nodes_copied_from_inside_a_group_paste_without_its_sockets(tree, clipboard):
    nodes = {"in": {"type": "group_input"}, "sum": {"type": "math", "links": {"value": "in.size"}}}
    clipboard["text"] = json.dumps({"nodes": nodes})
    bpy.ops.noiseloom.paste_nodes()
    assert not tree.nodes["sum"].inputs[0].is_linked


@pytest.mark.parametrize("text", ["hello", '{"nodes": {"a": {"type": "blur"}, "b": {"type": "math", "parent": "a"}}}'])
def test_a_failed_paste_changes_nothing(text, tree, clipboard):
    clipboard["text"] = text
    before = data_counts()
    with pytest.raises(RuntimeError, match="the clipboard"):
        bpy.ops.noiseloom.paste_nodes()
    assert ([node.name for node in tree.nodes], data_counts()) == (list(NODES), before)
