"""Exported HLSL, compiled by glslang and by Slang, which also runs it."""

import subprocess

import numpy as np
import pytest
import slangpy
from PIL import Image

from program import bake, noiseloom, pixels, write_graph

SIDE = 32
KERNEL = """
RWStructuredBuffer<float4> results;

[shader("compute")]
[numthreads(1, 1, 1)]
void fill(uint3 at : SV_DispatchThreadID) {
    float2 uv = float2(at.x + 0.5, SIDE - at.y - 0.5) / SIDE;
    NAME_Parameters parameters = NAME_defaults();
    SETTING
    NAME_Material material = NAME_material_with(uv, parameters);
    results[at.y * SIDE + at.x] = float4(material.normal * 0.5 + 0.5, material.roughness);
}
"""
# On Slang's CPU target, `asint` of a `uint` stays unsigned: `float(asint(asuint(-2)))` is 4.29e9.
# This stands in for it.
AS_SIGNED = "int as_signed(uint bits) { return int(bits); }\nint as_signed(float number) { return asint(number); }\n"


def run(device, name, source, setting="", **textures):
    kernel = KERNEL.replace("NAME", name).replace("SIDE", str(SIDE)).replace("SETTING", setting)
    module = device.load_module_from_source(name, AS_SIGNED + source.replace("asint(", "as_signed(") + kernel)
    results = device.create_buffer(size=SIDE * SIDE * 16, usage=slangpy.BufferUsage.unordered_access)
    program = device.link_program([module], [module.entry_point("fill")])
    device.create_compute_kernel(program).dispatch([SIDE, SIDE, 1], {"results": results, **textures})
    return results.to_numpy().view(np.float32).reshape(SIDE, SIDE, 4)


def test_two_materials_share_a_shader_and_a_parameter_gives_what_a_bake_does(tmp_path):
    device = slangpy.Device(slangpy.DeviceType.cpu)
    for name in ("rust", "sand"):
        noiseloom(tmp_path, "export", f"library:{name}", "--to", "hlsl", "--size", SIDE)
    source = (tmp_path / "sand.hlsl").read_text() + (tmp_path / "rust.hlsl").read_text()
    values = run(device, "rust", source, "parameters.rust_amount = 0.8;")
    bake(tmp_path, "library:rust", "--size", SIDE, "--samples", 1, "--set", "rust_amount=0.8")
    assert np.abs(values[..., 3] - pixels(tmp_path / "baked/rust_roughness.png", "L")).mean() < 1 / 255


def test_an_image_is_read_from_its_texture(tmp_path):
    try:
        device = slangpy.Device(slangpy.DeviceType.vulkan)
    except RuntimeError:
        pytest.skip("Slang has textures only on a GPU, and takes no software one as old as Mesa 22")
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)).save(tmp_path / "i.png")
    image = {"type": "image_texture", "settings": {"image": "i.png"}}
    graph = write_graph(tmp_path / "m.json", links={"roughness": "i.color"}, nodes={"i": image})
    noiseloom(tmp_path, "export", graph, "--to", "hlsl")
    texture = device.create_texture(
        format=slangpy.Format.rgba8_unorm,
        width=7,
        height=5,
        usage=slangpy.TextureUsage.shader_resource,
        data=np.array(Image.open(tmp_path / "m_hlsl_0.png")),
    )
    values = run(device, "m", (tmp_path / "m.hlsl").read_text(), m_texture_0=texture)
    bake(tmp_path, graph, "--size", SIDE, "--samples", 1)
    assert np.abs(values[..., 3] - pixels(tmp_path / "baked/m_roughness.png", "L")).max() < 1 / 255


def assert_compiles(folder, graph, name):
    noiseloom(folder, "export", graph, "--to", "hlsl", "--size", SIDE)
    main = f"float3 main(float2 uv: TEXCOORD0): SV_Target {{ return {name}_material(uv).normal; }}"
    (folder / "main.hlsl").write_text((folder / f"{name}.hlsl").read_text() + main)
    command = ["glslangValidator", "-D", "-V", "-Od", "--auto-map-bindings", "-S", "frag", "-e", "main", "main.hlsl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("name", ["rust", "leather", "clouds", "hex_tiles", "fallen_leaves"])
def test_it_compiles_as_a_pixel_shader(tmp_path, name):
    assert_compiles(tmp_path, f"library:{name}", name)


def test_a_loop_compiles(tmp_path):
    graph = write_graph(tmp_path / "m.json", links={"roughness": "path.mask"}, nodes={"path": {"type": "path"}})
    assert_compiles(tmp_path, graph, "m")
