"""The usd preset, as OpenUSD reads it."""

from pathlib import Path

import pytest
from pxr import Usd, UsdGeom, UsdShade, UsdValidation

from program import bake, write_graph

TWO_MATERIALS = """v 0 0 0\nv 3 0 0\nv 3 1 0\nv 0 1 0\nv 0 1 -2
usemtl Lid\nf 1 2 3 4
usemtl lid 2\nf 4 3 5
"""


def load(path):
    """It must pass the validators, and each mesh must have a material whose images are there."""
    stage = Usd.Stage.Open(str(path))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    complaints = [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)]
    # The Python package comes without the definitions of the shaders.
    assert [complaint for complaint in complaints if "sdrRegistry" not in complaint] == []
    for mesh in meshes_of(stage):
        for shader_input in surface_of(mesh).GetInputs():
            if shader_input.HasConnectedSource():
                assert Path(reader_of(mesh, shader_input.GetBaseName()).GetInput("file").Get().resolvedPath).is_file()
    return stage


def meshes_of(stage):
    return [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]


def surface_of(mesh):
    return UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]


def reader_of(mesh, name):
    return UsdShade.Shader(surface_of(mesh).GetInput(name).GetValueProducingAttributes()[0].GetPrim())


def size_of(stage):
    box = UsdGeom.BBoxCache(Usd.TimeCode.Default(), ["default"]).ComputeWorldBound(stage.GetDefaultPrim())
    return tuple(box.ComputeAlignedRange().GetSize() * UsdGeom.GetStageMetersPerUnit(stage))


def test_the_plane_and_its_height_are_in_metres(tmp_path):
    graph = write_graph(tmp_path / "m.json", inputs={"coat_weight": 0.6}, displacement="xyz.x", size=10, name="9 @é")
    stage = load(tmp_path / bake(tmp_path, graph, "--size", 64, "--preset", "usd")["files"][-1]["path"])
    (mesh,) = meshes_of(stage)
    assert size_of(stage) == pytest.approx((10, 0, 10))
    height = reader_of(mesh, "displacement")
    assert [height.GetInput(name).Get()[0] for name in ("scale", "bias")] == pytest.approx([0.5, -0.25], abs=0.01)
    assert surface_of(mesh).GetInput("clearcoat").Get() == pytest.approx(0.6)
    spaces = [reader_of(mesh, name).GetInput("sourceColorSpace").Get() for name in ("diffuseColor", "normal")]
    assert spaces == ["sRGB", "raw"]


def test_a_model_keeps_its_shape_and_each_material(tmp_path):
    (tmp_path / "model.obj").write_text(TWO_MATERIALS)
    models = ["--mesh", "model.obj", "--material", "Lid=library:lava"]
    bake(tmp_path, "library:rust", *models, "--size", 32, "--preset", "usd")
    stage = load(tmp_path / "baked/rust.usda")
    assert size_of(stage) == pytest.approx((3, 1, 2))
    assert [bool(surface_of(mesh).GetInput("emissiveColor")) for mesh in meshes_of(stage)] == [True, False]


def test_a_bake_of_some_maps_keeps_the_scales_true(tmp_path):
    graph = write_graph(tmp_path / "m.json", inputs={"emission_color": [1, 1, 1], "emission_strength": 3})
    bake(tmp_path, graph, "--size", 4, "--preset", "usd")
    bake(tmp_path, graph, "--size", 4, "--maps", "emission", "--set", "bsdf.emission_strength=40")
    stage = load(tmp_path / "baked/m.usda")
    assert reader_of(meshes_of(stage)[0], "emissiveColor").GetInput("scale").Get()[0] == pytest.approx(40)
