import json

import bpy
import numpy as np
import pytest

from support import FIXTURES, baked, data_counts, imported

LOOP = {"outputs": [], "nodes": {"again": {"type": "group", "settings": {"group": "loop"}}}}
FAULTS = [
    ({"type": "math", "settings": {"operation": "PLUS"}}, "must be one of ADD"),
    ({"type": "math", "settings": {"name": "x"}}, 'no setting "name"'),
    ({"type": "math", "inputs": {"valu": 1}}, 'no input "valu"'),
    ({"type": "math", "inputs": {"value": [1, 2, 3]}}, "must be a number"),
    ({"type": "math", "inputs": {"value": 1e99}}, "must be a number"),
    ({"type": "math", "links": {"value": "gone.value"}}, "no such node"),
    ({"type": "math", "links": {"value": "image.colour"}}, 'no output "colour"'),
    ({"type": "math", "links": {"value": "bad.value"}}, "cycle"),
    ({"type": "math", "links": {"value": 3}}, "must be text"),
    ({"type": "math", "position": "left"}, "position"),
    ({"type": "math", "parent": "image"}, "must be a frame"),
    ({"type": "frame", "parent": "bad"}, "must be a frame"),
    ({"type": "magic_texture", "settings": {"turbulence_depth": 1e20}}, "does not allow"),
    ({"type": "color_ramp", "settings": {"stops": []}}, "0 stops"),
    ({"type": "float_curve", "settings": {"curves": [[{"x": 0}, {"x": 1}]]}}, "a point's y"),
    ({"type": "group", "settings": {"group": "loop"}}, '"loop" contains itself'),
    ({"type": "group", "settings": {"group": "gone"}}, 'no group "gone"'),
    ({}, 'no "type"'),
    (7, "must be an object"),
]


def import_file(folder, content):
    (folder / "stem.json").write_bytes(content)
    bpy.ops.noiseloom.import_material(filepath=str(folder / "stem.json"))


def test_a_file_from_a_windows_editor_is_read(tmp_path):
    graph = {"nodes": {"n": {"type": "image_texture", "settings": {"interpolation": "CUBIC", "extension": "clip"}}}}
    import_file(tmp_path, json.dumps(graph, indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    node = bpy.data.materials["stem"].node_tree.nodes["n"]
    assert (node.interpolation, node.extension) == ("Cubic", "CLIP")


@pytest.mark.parametrize(("bad", "message"), FAULTS)
def test_a_fault_is_named_and_leaves_nothing_behind(bad, message, tmp_path):
    nodes = {
        "image": {"type": "image_texture", "settings": {"image": str(FIXTURES / "texture.png")}},
        "use": {"type": "group", "settings": {"group": "fine"}},
        "bad": bad,
    }
    before = data_counts()
    with pytest.raises(RuntimeError, match=message) as raised:
        import_file(tmp_path, json.dumps({"nodes": nodes, "groups": {"loop": LOOP, "fine": {"nodes": {}}}}).encode())
    assert "bad" in str(raised.value)
    assert "Traceback" not in str(raised.value)
    assert data_counts() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"nodes": {', "line 2"),
        (b"[]", "must be an object"),
        (b"{}", "not a noiseloom graph"),
        (b'{"version": 2, "nodes": {}}', "version 2"),
        (b'{"nodes": {"a": {}, "a": {}}}', "used twice"),
        (b"\x89PNG", "UTF-8"),
        pytest.param(b"[" * 100_000, "broken JSON", id="deep"),
    ],
)
def test_a_file_that_is_no_graph_is_refused(content, message, tmp_path):
    with pytest.raises(RuntimeError, match=rf"stem\.json: .*{message}"):
        import_file(tmp_path, content)


def test_only_what_changes_the_picture_is_warned_of():
    assert imported({"nodes": {}, "seed": 0, "seamless": False, "bake": {}, "parameters": [], "animation": {}})[1] == []
    assert "cannot tile" in imported({"nodes": {}, "seamless": True})[1][0]
    assert "seed" in imported({"nodes": {}, "seed": 3})[1][0]


def test_nodes_without_a_position_are_laid_out_along_their_links():
    bsdf = {"type": "principled_bsdf", "links": {"roughness": "a.factor", "metallic": "b.factor"}}
    nodes = imported({"nodes": {"bsdf": bsdf, "a": {"type": "noise_texture"}, "b": {"type": "noise_texture"}}})[
        0
    ].node_tree.nodes
    assert nodes["a"].location.x == nodes["b"].location.x < nodes["bsdf"].location.x
    assert nodes["a"].location.y != nodes["b"].location.y


def read_through_n(source, output, **others):
    reader = {"type": "math", "inputs": {"value_2": 0}, "links": {"value": f"source.{output}"}}
    return baked(imported({"nodes": {"source": source, "n": reader} | others})[0], 0)


@pytest.mark.parametrize(
    ("kind", "detail", "noise_detail", "gain", "lift"),
    [
        ("FBM", 3.5, 2.5, 1, 0),
        ("FBM", 0.25, 0, 0.25, 0),
        ("MULTIFRACTAL", 0.25, 0, 0.25, 0.75),
        ("HETERO_TERRAIN", 0.25, 0.25, 1, 0),
        ("RIDGED_MULTIFRACTAL", 3.5, 2.5, 1, 0),
    ],
)
@pytest.mark.parametrize("linked", [False, True])
def test_musgrave_becomes_noise(kind, detail, noise_detail, gain, lift, linked):
    values = {"detail": detail, "dimension": 0.5, "lacunarity": 4}
    musgrave = {"type": "musgrave_texture", "settings": {"musgrave_type": kind.lower()}, "inputs": {"offset": 0.8}}
    if linked:
        musgrave["links"] = {key: f"{key}.value" for key in values}
    else:
        musgrave["inputs"] |= values
    constants = {key: {"type": "value", "settings": {"value": value}} for key, value in values.items()}
    noise = {
        "type": "noise_texture",
        "settings": {"noise_type": kind, "normalize": False},
        "inputs": {"detail": noise_detail, "roughness": 0.5, "lacunarity": 4, "offset": 0.8},
    }
    wanted = read_through_n(noise, "factor") * gain + lift
    np.testing.assert_allclose(read_through_n(musgrave, "height", **constants), wanted, atol=1e-5)
