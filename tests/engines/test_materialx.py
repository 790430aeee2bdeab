"""The materialx preset, as the MaterialX library reads it."""

from pathlib import Path

import MaterialX as mx
import pytest
from MaterialX import PyMaterialXGenGlsl, PyMaterialXGenShader

from program import bake, write_graph

LOBES = {
    "specular_ior_level": 0.25,
    "ior": 1.7,
    "coat_weight": 0.6,
    "coat_roughness": 0.2,
    "sheen_weight": 0.3,
    "transmission_weight": 0.4,
    "anisotropic": 0.5,
    "thin_film_thickness": 300,
    "subsurface_weight": 0.1,
    "alpha": 0.9,
}


def load(path):
    """It must be valid, name files that are there, and give a shader for each material."""
    library = mx.createDocument()
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), mx.getDefaultDataSearchPath(), library)
    document = mx.createDocument()
    mx.readFromXmlFile(document, str(path))
    for element in document.traverseTree():
        if element.isA(mx.Input) and element.getType() == "filename":
            assert (Path(path).parent / element.getValueString()).is_file()
    document.setDataLibrary(library)
    is_valid, complaints = document.validate()
    assert is_valid, complaints

    generator = PyMaterialXGenGlsl.GlslShaderGenerator.create()
    colors = PyMaterialXGenShader.DefaultColorManagementSystem.create(generator.getTarget())
    colors.loadLibrary(library)
    generator.setColorManagementSystem(colors)
    context = PyMaterialXGenShader.GenContext(generator)
    context.registerSourceCodeSearchPath(mx.getDefaultDataSearchPath())
    for material in document.getMaterialNodes():
        source = generator.generate(material.getName(), material, context).getSourceCode("pixel")
        assert "open_pbr_surface" in source
    return document


def surface_of(document):
    return mx.getShaderNodes(document.getMaterialNodes()[0])[0]


def step_of(document, name, category):
    """The second input of a node in the graph that reads an image."""
    graph = next(graph for graph in document.getNodeGraphs() if graph.getName() == f"m__{name}")
    return graph.getNode(f"{graph.getName()}_{category}").getInputValue("in2")


@pytest.mark.parametrize("name", ["lava", "car_paint", "velvet", "frosted_glass", "brushed_steel", "wicker"])
def test_library_materials_load(tmp_path, name):
    bake(tmp_path, f"library:{name}", "--size", 16, "--preset", "materialx")
    assert surface_of(load(tmp_path / f"baked/{name}.mtlx")).getCategory() == "open_pbr_surface"


def test_lobes_have_open_pbrs_units(tmp_path):
    bake(tmp_path, write_graph(tmp_path / "m.json", inputs=LOBES), "--size", 4, "--preset", "materialx")
    document = load(tmp_path / "baked/m.mtlx")
    expected = {
        "specular_weight": 0.5,
        "specular_ior": 1.7,
        "coat_weight": 0.6,
        "coat_roughness": 0.2,
        "coat_ior": 1.5,
        "fuzz_weight": 0.3,
        "transmission_weight": 0.4,
        "specular_roughness_anisotropy": 0.45,
        "thin_film_thickness": 0.3,
        "subsurface_weight": 0.1,
    }
    assert {name: surface_of(document).getInputValue(name) for name in expected} == pytest.approx(expected, abs=1e-3)


def test_every_lobe_can_be_an_image_under_any_name(tmp_path):
    links = dict.fromkeys([*LOBES, "anisotropic_rotation", "sheen_roughness", "subsurface_scale"], "noise.factor")
    links |= dict.fromkeys(["specular_tint", "sheen_tint", "subsurface_radius"], "noise.color")
    graph = write_graph(tmp_path / "m.json", links=links, name="9 é & <b>'s")
    answer = bake(tmp_path, graph, "--size", 8, "--preset", "materialx")
    document = load(tmp_path / answer["files"][-1]["path"])
    assert len(document.getNodeGraphs()) >= 18


def test_a_bake_of_some_maps_keeps_the_scales_true_and_the_rest_as_it_was(tmp_path):
    glow = {"emission_color": [1, 1, 1], "emission_strength": 3}
    graph = write_graph(tmp_path / "m.json", inputs=glow, displacement="xyz.x", size=10)
    bake(tmp_path, graph, "--size", 64, "--preset", "materialx")
    path = tmp_path / "baked/m.mtlx"
    path.write_text(path.read_text().replace('luminance" type="float" value="1"', 'luminance" type="float" value="7"'))
    bake(tmp_path, graph, "--size", 64, "--maps", "emission", "--set", "bsdf.emission_strength=40")
    document = load(path)
    assert step_of(document, "emission", "multiply") == pytest.approx(40)
    assert surface_of(document).getInputValue("emission_luminance") == 7
    # It rises by a twentieth of its width.
    assert [step_of(document, "height", step) for step in ("multiply", "add")] == pytest.approx([0.5, -0.25], abs=0.01)
