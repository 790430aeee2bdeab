//! A terrain as a mesh.

use noiseloom::Access;
use noiseloom::graph::Node;
use noiseloom_core::geometry::Model;

use crate::baking::{bsdf, material};
use crate::command_line::noiseloom;
use crate::support::assert_close;

#[test]
fn the_mesh_is_the_plane_moved_by_height_less_midlevel_times_scale() {
    let folder = tempfile::tempdir().unwrap();
    material(bsdf()).save(folder.path().join("flat.json")).unwrap();
    assert!(noiseloom(folder.path(), "export flat.json --to obj").stderr.contains("would be flat"));
    let ramp = material(bsdf())
        .with("lift", Node::new("displacement").link("height", "xyz.y").input("midlevel", 0.25).input("scale", 2.0))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        );
    ramp.save(folder.path().join("ramp.json")).unwrap();
    for kind in ["obj", "glb"] {
        let run = noiseloom(folder.path(), &format!("export ramp.json --to {kind} --quads 4 --size 8"));
        let part = &Model::load(&folder.path().join(run.stdout.trim()), &Access::EVERYWHERE).unwrap().parts[0];
        assert_eq!(part.faces.len(), 32);
        for vertex in &part.corners {
            assert_close(
                &[vertex.position.z, vertex.position.y],
                &[(vertex.uv.y - 0.25) * 2.0, vertex.uv.y * 2.0 - 1.0],
                1e-6,
            );
            assert_close(&vertex.normal.to_array(), &[0.0, -0.5f32.sqrt(), 0.5f32.sqrt()], 1e-4);
        }
    }
}

#[test]
fn a_glb_has_every_map_that_the_preset_bakes() {
    let folder = tempfile::tempdir().unwrap();
    crate::production::everything().save(folder.path().join("m.json")).unwrap();
    noiseloom(folder.path(), "export m.json --to glb --quads 4 --size 8").assert_succeeded();
    noiseloom(folder.path(), "bake m.json --preset gltf --size 8").assert_succeeded();
    let [exported, baked] = ["m.glb", "baked/m.glb"].map(|name| {
        let (document, _, images) = gltf::import(folder.path().join(name)).unwrap();
        let material = document.materials().next().unwrap();
        assert!(material.normal_texture().is_some());
        let surface = material.pbr_metallic_roughness();
        let textures =
            [surface.base_color_texture(), surface.metallic_roughness_texture(), material.emissive_texture()];
        let pixels = textures.map(|info| images[info.unwrap().texture().source().index()].pixels.clone());
        (pixels, material.alpha_mode(), material.occlusion_texture().is_some())
    });
    assert_eq!(exported, baked);
}
