//! Baking onto a model.

use std::path::Path;

use glam::Vec3;
use noiseloom::Access;
use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Format, Plan, Samples, bake};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::geometry::Model;

use crate::baking::{baked, bsdf, material, settings};
use crate::support::assert_close;

/// Blender's default plane, as Blender exports it.
pub const PLANE: &str = "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

pub fn onto(obj: &str, graph: &Graph, settings: BakeSettings) -> Vec<image::Rgb32FImage> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.OBJ"), obj).unwrap();
    let settings = BakeSettings { mesh: Some(folder.path().join("model.OBJ")), format: Some(Format::Exr), ..settings };
    let files = bake(graph, &settings, folder.path()).unwrap().files;
    let images = files.iter().filter(|file| file.extension().unwrap() == "exr");
    images.map(|file| image::open(file).unwrap().into_rgb32f()).collect()
}

pub fn bumpy() -> Graph {
    material(bsdf().link("base_color", "n.color").link("normal", "bump.normal"))
        .with("n", Node::new("noise_texture").input("detail", 0.0))
        .with("bump", Node::new("bump").input("distance", 0.2).link("height", "n.factor"))
}

#[test]
fn a_plane_from_a_y_up_file_bakes_as_the_default_plane_does() {
    let settings = BakeSettings {
        maps: vec![Map::BaseColor, Map::Normal],
        nodes: vec!["at.object".into()],
        format: Some(Format::Exr),
        ..settings(70, 70)
    };
    for (on_mesh, on_plane) in onto(PLANE, &bumpy(), settings.clone()).iter().zip(baked(&bumpy(), &settings)) {
        assert_close(on_mesh, &on_plane.to_rgb32f(), 1e-4);
    }
}

#[test]
fn a_mirrored_island_has_the_mirrored_normal_map() {
    let settings = BakeSettings { maps: vec![Map::Normal], ..settings(32, 32) };
    let [plain, mirrored] = [PLANE, &PLANE.replace("1/1 2/2 3/3 4/4", "1/2 2/1 3/4 4/3")]
        .map(|obj| onto(obj, &bumpy(), settings.clone()).remove(0));
    for (x, y, pixel) in plain.enumerate_pixels() {
        assert_close(&mirrored[(31 - x, y)].0, &[1.0 - pixel[0], pixel[1], pixel[2]], 1e-3);
    }
}

#[test]
fn all_the_space_round_an_island_has_the_values_of_its_rim() {
    let island = PLANE.replace("vt 1 0", "vt 0.25 0").replace("vt 1 1", "vt 0.25 1");
    let settings = BakeSettings {
        maps: vec![Map::Normal],
        nodes: vec!["at.object".into()],
        samples: Samples::ONE,
        ..settings(240, 8)
    };
    let images = onto(&island, &material(bsdf()), settings);
    assert_close(&[59, 60, 75, 239].map(|x| images[1][(x, 3)][0]), &[1.0 - 1.0 / 60.0, 1.0, 1.0, 1.0], 1e-5);
    assert_close(&images[0][(200, 3)].0, &[0.5, 0.5, 1.0], 1e-4);
}

#[test]
fn occlusion_under_a_roof_is_the_share_of_rays_that_fall_short_of_it() {
    // Cosine-weighted rays of length d reach a roof at height h in 1 − (h / d)² of the cases.
    let roofed = format!("{PLANE}o roof\nv -99 0.5 99\nv 99 0.5 99\nv 0 0.5 -99\nf 5/1 6/1 7/1\n");
    for (distance, inside, expected) in [(0.4, false, 1.0), (1.0, false, 0.25), (0.625, false, 0.64), (1.0, true, 1.0)]
    {
        let graph = material(bsdf())
            .with("ao", Node::new("ambient_occlusion").setting("inside", inside).input("distance", distance));
        let images = onto(
            &roofed,
            &graph,
            BakeSettings { maps: vec![Map::Ao], nodes: vec!["ao.ao".into()], keep_uvs: true, ..settings(4, 4) },
        );
        assert_close(&images[1], &[expected; 48], 0.02);
        assert_close(&images[0], &[0.0; 48], 0.02);
    }
}

#[test]
fn a_model_that_will_not_do_says_why() {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents, expected) in [
        ("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "its faces have no area"),
        ("words.obj", "v 0 0 zero\n", r#"a number is malformed, in the line "v 0 0 zero""#),
        ("empty.obj", "", "no triangles"),
        ("broken.obj", "v 0 0 0\nf 1 2 3\n", "cannot read it"),
        ("broken.glb", "glTF", "cannot read it"),
        (
            "cut.gltf",
            r#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 7}}]}]}"#,
            "cannot read it",
        ),
        ("model.fbx", "", "a model is a .glb, .gltf or .obj file"),
    ] {
        std::fs::write(folder.path().join(name), contents).unwrap();
        let settings = BakeSettings { mesh: Some(folder.path().join(name)), ..settings(4, 4) };
        let error = bake(&material(bsdf()), &settings, folder.path().join("out")).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(expected), "{error}");
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
fn the_gltf_preset_gives_the_model_back_with_its_material() {
    let (folder, flange) = (tempfile::tempdir().unwrap(), Path::new("library:flange"));
    let settings = BakeSettings {
        mesh: Some(flange.into()),
        preset: Some("gltf".parse().unwrap()),
        samples: Samples::ONE,
        ..settings(16, 16)
    };
    let files = bake(&material(bsdf().input("emission_strength", 3.0)), &settings, folder.path()).unwrap().files;
    let corners = |path: &Path| {
        Model::load(path, &Access::EVERYWHERE).unwrap().parts[0]
            .corners
            .iter()
            .flat_map(|vertex| [vertex.position, vertex.normal, vertex.uv.extend(0.0)])
            .flat_map(|vector: Vec3| vector.to_array())
            .collect::<Vec<_>>()
    };
    assert_close(&corners(files.last().unwrap()), &corners(flange), 1e-6);

    let (document, _, images) = gltf::import(files.last().unwrap()).unwrap();
    let material = document.materials().next().unwrap();
    assert_eq!((material.emissive_factor(), material.pbr_metallic_roughness().metallic_factor()), ([1.0; 3], 1.0));
    assert_eq!(
        images[material.normal_texture().unwrap().texture().source().index()].pixels,
        [128, 128, 255].repeat(256)
    );
    assert!(Plan::new(&bumpy(), &BakeSettings { format: Some(Format::Exr), ..settings }).is_err());
}

#[test]
fn an_obj_as_people_save_it_is_the_same_model() {
    let messy = format!(
        "\u{feff}{}",
        PLANE.replace("f 1/1 2/2", "usemtl\nf 1/1 \\\n2/2").replace("4/4", "4/4 # top").replace('\n', "\r\n")
    );
    assert!(onto(&messy, &bumpy(), settings(8, 8)) == onto(PLANE, &bumpy(), settings(8, 8)));
}

#[test]
fn a_concave_face_covers_its_own_area_from_whichever_corner_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    for (outline, area) in
        [(&[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]][..], 3.0), (&[[0, 0], [4, 0], [1, 1], [0, 4]], 4.0)]
    {
        for start in 0..outline.len() {
            let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\nvt {x} {y}\n")).collect();
            let face: String =
                (0..outline.len()).map(|corner| format!(" {0}/{0}", (start + corner) % outline.len() + 1)).collect();
            std::fs::write(folder.path().join("l.obj"), format!("{vertices}f{face}")).unwrap();
            let part = &Model::load(&folder.path().join("l.obj"), &Access::EVERYWHERE).unwrap().parts[0];
            let triangles = (0..part.faces.len()).map(|triangle| part.uvs_of(triangle));
            let areas: Vec<_> = triangles.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).collect();
            assert!(areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f32>() == area, "{areas:?}");
        }
    }
}

#[test]
fn a_bake_spoils_neither_the_model_nor_a_whole_material() {
    let (folder, graph) = (tempfile::tempdir().unwrap(), material(bsdf()));
    let gltf = BakeSettings { preset: Some("gltf".parse().unwrap()), ..settings(4, 4) };
    let model = bake(&graph, &gltf, folder.path()).unwrap().files.pop().unwrap();
    let before = std::fs::read(&model).unwrap();
    let refusal =
        bake(&bumpy(), &BakeSettings { mesh: Some(model.clone()), ..gltf.clone() }, folder.path()).unwrap_err();
    assert!(refusal.to_string().contains("one of its inputs"));
    let partial = BakeSettings { maps: vec![Map::Normal], ..gltf };
    let report = bake(&graph, &partial, folder.path().join("empty")).unwrap();
    assert_eq!(report.notes, ["no .glb is written, since it needs base_color too"]);
    bake(&graph, &partial, folder.path()).unwrap();
    assert!(std::fs::read(&model).unwrap() == before);
}

#[test]
fn texels_that_show_nothing_do_not_count_in_the_range_of_heights() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("half.obj"), PLANE.replace("vt 1 ", "vt 0.5 ")).unwrap();
    let graph = material(bsdf())
        .with("lift", Node::new("displacement").link("height", "xyz.x").input("midlevel", -2.0).input("scale", 1.0))
        .with("out", Node::new("material_output").link("displacement", "lift.displacement"));
    let settings =
        BakeSettings { mesh: Some(folder.path().join("half.obj")), maps: vec![Map::Height], ..settings(100, 4) };
    assert!(
        bake(&graph, &settings, folder.path()).unwrap().notes[0]
            .contains("black is a height of 2.005 and white of 2.5")
    );
}
