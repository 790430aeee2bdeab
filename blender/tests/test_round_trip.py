import json

import numpy as np
import pytest

import catalog
import reference
from noiseloom import graph_file
from support import FIXTURES, exported, imported

TIDY = {
    "version": 1,
    "name": "imported",
    "nodes": {
        "outer": {"type": "frame", "label": "Größe", "position": [-500, -100]},
        "inner": {"type": "frame", "position": [-450, -50], "parent": "outer"},
        "my.noise": {
            "type": "noise_texture",
            "label": "Grain",
            "position": [-400, 20.5],
            "parent": "inner",
            "collapsed": True,
            "settings": {"noise_type": "RIDGED_MULTIFRACTAL"},
            "inputs": {"roughness": 0.1, "w": 3},
        },
        "bend": {"type": "reroute", "position": [-200, 0], "links": {"input": "my.noise.factor"}},
        "bend_2": {"type": "reroute", "position": [-150, 0], "links": {"input": "bend.output"}},
        "use": {
            "type": "group",
            "position": [-100, 300],
            "muted": True,
            "settings": {"group": "tint"},
            "inputs": {"steps": 5},
            "links": {"size_2": "bend_2.output"},
        },
        "bsdf": {
            "type": "principled_bsdf",
            "position": [100, 0],
            "hide_unused": True,
            "inputs": {"emission_color": [1, 0.5, 0.25, 0.5], "thin_wall": True},
            "links": {"base_color": "use.size"},
        },
        "spare": {"type": "material_output", "position": [400, 200]},
        "out": {
            "type": "material_output",
            "position": [400, 0],
            "settings": {"is_active_output": True},
            "links": {"surface": "bsdf.bsdf"},
        },
    },
    "groups": {
        "tint": {
            "inputs": [
                {"id": "size", "type": "float", "default": 3, "min": 0, "max": 10},
                {"id": "size_2", "label": "Size", "type": "vector", "hide_value": True},
                {"id": "steps", "type": "int", "default": 2},
            ],
            "outputs": [{"id": "size", "type": "color"}],
            "nodes": {
                "in": {"type": "group_input", "position": [0, 0]},
                "out": {"type": "group_output", "position": [200, 0], "links": {"size": "in.size_2"}},
            },
        }
    },
}


def test_layout_groups_and_flags_come_back_in_the_same_order(tmp_path):
    material, warnings = imported(TIDY)
    assert tuple(material.node_tree.nodes["my.noise"].location_absolute) == (-400, -20.5)
    assert material.node_tree.get_output_node("CYCLES").name == "out"
    assert (exported(material, tmp_path), warnings) == ((TIDY, []), [])
    assert (tmp_path / "out.json").read_text("utf-8") == graph_file.text(TIDY)


@pytest.mark.parametrize("which", ["core", "extended"])
def test_every_fixture_bakes_the_same_after_going_in_and_out(which, tmp_path):
    listed = json.loads((FIXTURES / "nodes.json").read_text())
    for line in (FIXTURES / f"{which}.jsonl").read_text().splitlines():
        case = json.loads(line)
        graph, warnings = exported(imported(case["graph"])[0], tmp_path)
        assert warnings == [], case["name"]
        for spec in graph["nodes"].values():
            if spec["type"] in listed:
                known = {socket["key"] for socket in listed[spec["type"]]["inputs"]}
                assert {*spec.get("inputs", {}), *spec.get("links", {})} <= known, case["name"]
        target, image = next(iter(case["images"].items()))
        again = reference.bakes(graph, tmp_path, target, case["size"])[0].reshape(-1, 3)
        expected = np.reshape(image["values"], (len(again), -1))
        slack = np.reshape(image["slack"], (-1, 1)) + 2e-4 * np.maximum(1, np.abs(expected))
        assert (np.abs(again - expected) <= slack).all(), case["name"]
        reference.forget_materials()


def test_the_catalogue_is_that_of_this_blender():
    assert catalog.text() == (FIXTURES / "nodes.json").read_text()


def test_a_node_that_blender_lacks_is_reported_and_comes_back(tmp_path):
    nodes = {
        "noise": {"type": "noise_texture", "position": [0, 0]},
        "soft": {"type": "blur", "position": [200, 0], "inputs": {"radius": 2}, "links": {"color": "noise.color"}},
        "bsdf": {"type": "principled_bsdf", "position": [400, 0], "links": {"base_color": "soft.color"}},
    }
    material, warnings = imported({"nodes": nodes})
    assert len(warnings) == 1
    assert '"soft"' in warnings[0]
    assert "blur" in material.node_tree.nodes["soft"].label
    graph, warnings = exported(material, tmp_path)
    assert (graph["nodes"], warnings) == (nodes, [])
    assert "groups" not in graph
