"""The plug-in, in Godot's editor."""

import re

import pytest
from PIL import Image

from godot import Project, needs_godot
from program import write_graph

pytestmark = needs_godot


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, with_plug_in=True)


def write_paint(path, color, **keys):
    paint = {"type": "color", "settings": {"value": color}, "exposed": {"value": {"name": "Paint"}}}
    write_graph(path, links={"base_color": "paint.color"}, nodes={"paint": paint}, displacement="xyz.x", **keys)


def choose(settings, option, value):
    """As the Import dock does, with its Reimport."""
    text, count = re.subn(rf"(?m)^{option}=.*$", f"{option}={value}", settings.read_text())
    assert count == 1
    settings.write_text(text)
    for made in (settings.parent / ".godot/imported").glob("*"):
        made.unlink()


def imported(project, link="m.noiseloom"):
    printed = project.import_all()
    assert "ERROR" not in printed, printed
    return project.script("inspect", [link])[0]


def test_a_graph_becomes_a_material_and_other_json_is_left_alone(project):
    name = "my $(touch x) 'é'"
    write_paint(project.folder / f"{name}.json", [1, 0, 0], bake={"maps": ["normal"], "size": 8})
    (project.folder / "items.json").write_text('{"nodes": [1, 2]}')
    material = imported(project, f"{name}.noiseloom")
    assert material == {"class": "ORMMaterial3D", "size": 1024, "color": "ff0000", "scale": 1}
    assert project.script("inspect", ["items.json"]) == [{"class": "JSON"}]
    assert sorted(path.name for path in project.folder.glob("[ix]*")) == ["items.json"]


def test_it_follows_the_graph_but_for_the_options_that_were_changed(project):
    graph, settings = project.folder / "m.json", project.folder / "m.noiseloom.import"
    write_paint(graph, [1, 0, 0], size=4, presets={"Sea": {"paint": [0, 1, 1]}})
    imported(project)
    write_paint(graph, [0, 1, 0], size=4, presets={"Sea": {"paint": [0, 1, 1]}})
    assert imported(project)["color"] == "00ff00"

    choose(settings, "variant", '"Sea"')
    choose(settings, "size", 256)
    choose(settings, "true_size_in_the_world", "true")
    assert imported(project) == {"class": "ORMMaterial3D", "size": 256, "color": "00ffff", "scale": 0.25}

    choose(settings, "parameters/paint", "Color(1, 0.6, 0.2, 1)")
    write_paint(graph, [0, 0, 1], presets={"Sea": {"paint": [0, 1, 1]}})
    assert imported(project)["color"] == "ff9933"


@pytest.mark.parametrize("compression", ["Desktop (BPTC)", "Mobile (ETC2)"])
def test_its_textures_can_be_compressed(project, compression):
    write_paint(project.folder / "m.json", [1, 1, 1])
    imported(project)
    choose(project.folder / "m.noiseloom.import", "compression", f'"{compression}"')
    choose(project.folder / "m.noiseloom.import", "size", 256)
    assert re.fullmatch("(f.){3}", imported(project)["color"])


def test_it_follows_an_image_elsewhere_in_the_project(project):
    (project.folder / "graphs").mkdir()
    image = {"type": "image_texture", "settings": {"image": "../i.png"}}
    write_graph(project.folder / "graphs/m.json", links={"base_color": "i.color"}, nodes={"i": image})
    for color in ["336699", "996633"]:
        Image.new("RGB", (2, 2), f"#{color}").save(project.folder / "i.png")
        assert imported(project, "graphs/m.noiseloom")["color"] == color


def test_a_fault_is_shown_with_its_cause(project):
    write_graph(project.folder / "m.json", links={"roughness": "nowhere.value"})
    assert re.search(r"ERROR: res://m.json: .*nowhere", project.import_all())
