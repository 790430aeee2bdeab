//! Trees of shaders reduced to channels, and those channels in the files of each engine.

use std::fs;
use std::path::Path;

use noiseloom::bake::{BakeSettings, Report, Samples, bake};
use noiseloom::graph::{Graph, Node};
use noiseloom::{Map, Material, Request};
use serde_json::Value as Json;

use crate::baking::{bsdf, material, names, settings};
use crate::support::{assert_close, greys, mean, texels};

fn shader(kind: &str, color: [f32; 3], roughness: f32) -> Node {
    Node::new(kind).input("color", color).input("roughness", roughness)
}

fn diffuse(color: [f32; 3]) -> Node {
    shader("diffuse_bsdf", color, 0.0)
}

fn mirror(roughness: f32) -> Node {
    shader("glossy_bsdf", [1.0; 3], roughness)
}

fn output_of(id: &str, node: &Node) -> String {
    format!("{id}.{}", node.declaration().unwrap().outputs[0].stem)
}

fn alone(node: Node) -> Graph {
    Graph::new("m")
        .with("out", Node::new("material_output").link("surface", &output_of("bsdf", &node)))
        .with("bsdf", node)
}

/// `join` is a Mix Shader or an Add Shader. It may read `fresnel.factor`, `view.facing` or `mask.factor`.
fn joined(join: Node, first: Node, second: Node) -> Graph {
    let join = join.link("shader", &output_of("first", &first)).link("shader_2", &output_of("second", &second));
    (alone(join).with("first", first).with("second", second))
        .with("fresnel", Node::new("fresnel"))
        .with("view", Node::new("layer_weight"))
        .with("mask", Node::new("checker_texture").input("scale", 2.0))
}

fn mix(factor: f32) -> Node {
    Node::new("mix_shader").input("factor", factor)
}

fn mix_by(factor: &str) -> Node {
    Node::new("mix_shader").link("factor", factor)
}

/// The red of each map.
fn values<const N: usize>(graph: &Graph, maps: [Map; N]) -> [f32; N] {
    maps.map(|map| greys(graph, map, 1)[0])
}

fn baked(graph: &Graph, preset: &str, folder: &Path) -> Report {
    bake(graph, &BakeSettings { preset: preset.parse().ok(), ..settings(8, 8) }, folder).unwrap()
}

fn gltf_material(graph: &Graph) -> Json {
    let folder = tempfile::tempdir().unwrap();
    baked(graph, "gltf", folder.path());
    let glb = fs::read(folder.path().join("m.glb")).unwrap();
    let root: Json = serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    root["materials"][0].clone()
}

fn tres(graph: &Graph) -> String {
    let folder = tempfile::tempdir().unwrap();
    baked(graph, "godot", folder.path());
    fs::read_to_string(folder.path().join("m.tres")).unwrap()
}

#[test]
fn a_fresnel_mix_of_diffuse_and_glossy_is_the_plastic_that_it_describes() {
    let plastic = joined(mix_by("fresnel.factor"), diffuse([0.6, 0.1, 0.1]), mirror(0.1));
    let maps = [Map::BaseColor, Map::Metallic, Map::Roughness, Map::Specular, Map::Coat, Map::Sheen];
    assert_close(&values(&plastic, maps), &[0.6, 0.0, 0.1, 0.5, 0.0, 0.0], 0.02);
    assert_close(&values(&plastic, [Map::SpecularTint]), &[1.0], 0.15);
}

#[test]
fn a_little_white_gloss_does_not_grey_the_paint_or_make_it_metal() {
    let paint = joined(mix(0.1), diffuse([0.0, 0.1, 0.6]), mirror(0.2));
    assert_close(&texels(&paint, Map::BaseColor, 1)[0], &[0.0, 0.1, 0.6], 0.005);
    assert_close(&values(&paint, [Map::Metallic, Map::Roughness]), &[0.0, 0.2], 1e-3);
    let [level, tint] = values(&paint, [Map::Specular, Map::SpecularTint]);
    assert_close(&[0.08 * level * tint], &[0.1], 0.01);
}

#[test]
fn a_glossy_bsdf_alone_is_a_metal_of_its_color_and_a_diffuse_one_has_no_reflection() {
    let gold = alone(shader("glossy_bsdf", [0.9, 0.6, 0.2], 0.7));
    assert_close(&texels(&gold, Map::BaseColor, 1)[0], &[0.9, 0.6, 0.2], 1e-5);
    assert_close(&values(&gold, [Map::Metallic, Map::Roughness]), &[1.0, 0.7], 1e-5);
    assert_eq!(
        values(&alone(diffuse([0.4; 3])), [Map::BaseColor, Map::Metallic, Map::Roughness, Map::Specular]),
        [0.4, 0.0, 1.0, 0.0]
    );
}

#[test]
fn a_smooth_lobe_over_a_rough_one_is_a_coat() {
    let metal = [
        shader("glossy_bsdf", [0.7, 0.05, 0.05], 0.5),
        bsdf().input("metallic", 1.0).input("base_color", [0.7, 0.05, 0.05]),
    ];
    for under in metal {
        let car_paint = joined(mix_by("fresnel.factor"), under, mirror(0.05));
        let maps = [Map::Coat, Map::CoatRoughness, Map::Metallic, Map::Roughness, Map::BaseColor];
        assert_close(&values(&car_paint, maps), &[1.0, 0.05, 1.0, 0.5, 0.7], 0.03);
    }
}

#[test]
fn a_color_that_brightens_toward_the_edge_is_sheen() {
    let [bright_rim, dark_rim] = [[0.05, 0.5], [0.5, 0.05]].map(|[middle, edge]| {
        values(&joined(mix_by("view.facing"), diffuse([middle; 3]), diffuse([edge; 3])), [Map::Sheen])[0]
    });
    assert!(bright_rim > 0.5 && dark_rim == 0.0, "{bright_rim} {dark_rim}");
}

#[test]
fn refraction_under_a_fresnel_gloss_is_glass() {
    let by_hand =
        joined(mix_by("fresnel.factor"), shader("refraction_bsdf", [0.9; 3], 0.0).input("ior", 1.5), mirror(0.0));
    for glass in [by_hand, alone(shader("glass_bsdf", [0.9; 3], 0.0))] {
        let maps = [Map::Transmission, Map::Metallic, Map::BaseColor, Map::Ior, Map::Coat];
        assert_close(&values(&glass, maps), &[1.0, 0.0, 0.81, 1.5, 0.0], 0.02);
    }
}

#[test]
fn a_glow_or_a_hole_leaves_the_surface_as_it_is() {
    let surface = || bsdf().input("roughness", 0.3);
    let maps = [Map::BaseColor, Map::Roughness, Map::Emission, Map::Alpha];
    for (join, second, expected) in [
        (Node::new("add_shader"), Node::new("emission"), [0.8, 0.3, 1.0, 1.0]),
        (mix(0.5), Node::new("emission"), [0.4, 0.3, 0.5, 1.0]),
        (Node::new("add_shader"), Node::new("transparent_bsdf").input("color", [0.1; 3]), [0.8, 0.3, 0.0, 1.0]),
        (mix(0.25), Node::new("transparent_bsdf"), [0.8, 0.3, 0.0, 0.75]),
    ] {
        assert_close(&values(&joined(join, surface(), second), maps), &expected, 1e-5);
    }
}

#[test]
fn a_cut_out_has_its_surface_in_the_holes_too() {
    let leaf = joined(mix_by("mask.factor"), Node::new("transparent_bsdf"), bsdf().link("base_color", "noise.color"))
        .with("noise", Node::new("noise_texture"));
    let whole = material(bsdf().link("base_color", "noise.color")).with("noise", Node::new("noise_texture"));
    assert_eq!(mean(&greys(&leaf, Map::Alpha, 4)), 0.5);
    for map in [Map::BaseColor, Map::Roughness] {
        assert_eq!(texels(&leaf, map, 4), texels(&whole, map, 4));
    }
}

#[test]
fn a_principled_bsdf_keeps_its_values_where_a_mask_hides_the_other_lobes() {
    let layer = bsdf().input("metallic", 0.4).input("roughness", 0.2).input("base_color", [0.3; 3]);
    let graph = joined(mix_by("mask.factor"), layer, diffuse([0.9; 3]));
    let mask = greys(&graph, crate::support::output("mask.factor"), 2);
    for (map, of_layer, of_diffuse) in
        [(Map::Metallic, 0.4, 0.0), (Map::Roughness, 0.2, 1.0), (Map::BaseColor, 0.3, 0.9)]
    {
        let expected: Vec<_> = mask.iter().map(|&mask| if mask == 0.0 { of_layer } else { of_diffuse }).collect();
        assert_close(&greys(&graph, map, 2), &expected, 1e-5);
    }
}

#[test]
fn a_metal_given_by_its_optical_constants_has_its_known_color() {
    // Gold at 650, 550 and 450 nm.
    let gold = Node::new("metallic_bsdf").setting("fresnel_type", "PHYSICAL_CONDUCTOR");
    let gold = alone(gold.input("ior", [0.18, 0.42, 1.37]).input("extinction", [3.42, 2.35, 1.77]));
    assert_close(&texels(&gold, Map::BaseColor, 1)[0], &[0.945, 0.777, 0.374], 0.002);
}

fn rendered(graph: Graph, map: Map, side: u32, samples: &str) -> Vec<f32> {
    let request = Request::new(side, side).maps([map]).samples(samples.parse::<Samples>().unwrap());
    Material::from_graph(graph).unwrap().instance().render(&request).unwrap().images.remove(0).values
}

#[test]
fn bump_that_is_finer_than_a_texel_is_roughness() {
    // Its slopes are equally steep at any scale.
    let bumpy = |scale: f32| {
        material(bsdf().input("roughness", 0.1).link("normal", "bump.normal"))
            .with("bump", Node::new("bump").link("height", "noise.factor").input("distance", 0.6 / scale))
            .with("noise", Node::new("noise_texture").input("scale", scale).input("detail", 0.0))
    };
    let roughness = |scale: f32, samples: &str| {
        let texels = rendered(bumpy(scale), Map::Roughness, 64, samples);
        mean(&Vec::from_iter(texels.into_iter().map(|roughness| roughness.powi(4)))).powf(0.25)
    };
    let squared_slopes = texels(&bumpy(8.0), Map::Normal, 64).into_iter().map(|[x, y, z]| (x * x + y * y) / (z * z));
    // Beckmann's roughness is the fourth root of the slopes' variance, and GGX looks alike at nine tenths of that.
    let expected = 0.9 * mean(&Vec::from_iter(squared_slopes)).powf(0.25);
    assert_close(&[roughness(150.0, "4") / expected], &[1.0], 0.1);
    assert_close(&[roughness(1.0, "4"), roughness(150.0, "1")], &[0.1, 0.1], 1e-3);
}

#[test]
fn a_weave_that_is_finer_than_the_texels_makes_no_moire() {
    for periods_a_texel in [0.9, 1.05, 1.96, 4.02] {
        let scale = periods_a_texel * 64.0 * std::f32::consts::TAU / 20.0;
        let threads = Node::new("math").setting("operation", "GREATER_THAN").link("value", "wave.factor");
        let graph = material(bsdf().link("roughness", "threads.value"))
            .with("threads", threads.input("value_2", 0.75))
            .with("wave", Node::new("wave_texture").input("scale", scale));
        let texels = rendered(graph, Map::Roughness, 64, "4");
        // A sine is above a half for a third of the time.
        for column in 0..64 {
            let values: Vec<_> = texels.iter().skip(column).step_by(64).copied().collect();
            assert_close(&[mean(&values)], &[1.0 / 3.0], 0.05);
        }
    }
}

#[test]
fn a_lobe_gets_a_file_only_if_it_varies() {
    let coated = bsdf().link("coat_weight", "mask.factor").input("coat_roughness", 0.2).input("ior", 1.45);
    let plastic = joined(mix_by("fresnel.factor"), diffuse([0.5; 3]).link("color", "mask.color"), mirror(0.1));
    for (graph, lobes) in
        [(material(coated).with("mask", Node::new("checker_texture")), vec!["m_coat.png"]), (plastic, vec![])]
    {
        let folder = tempfile::tempdir().unwrap();
        let report = baked(&graph, "", folder.path());
        let usual = ["base_color", "metallic", "normal", "roughness"].map(|map| format!("m_{map}.png"));
        let files = names(folder.path());
        assert_eq!(Vec::from_iter(files.iter().filter(|name| !usual.contains(name))), lobes);
        assert_eq!(report.files.len(), files.len());
        assert_eq!(report.notes.iter().any(|note| note.ends_with("ior 1.45; coat_roughness 0.2")), !lobes.is_empty());
    }
}

#[test]
fn a_lobe_that_an_animation_fades_in_is_baked_from_the_first_frame() {
    let graph = material(bsdf().link("coat_weight", "time.progress")).with("time", Node::new("time"));
    assert!(Material::from_graph(graph).unwrap().maps().contains(&Map::Coat));
}

#[test]
fn a_glb_has_an_extension_for_each_lobe_in_use() {
    assert_eq!(gltf_material(&material(bsdf()))["extensions"], Json::Null);
    for (input, value, extension, key, expected) in [
        ("coat_weight", 0.5, "clearcoat", "clearcoatFactor", 0.5),
        ("transmission_weight", 1.0, "transmission", "transmissionFactor", 1.0),
        ("transmission_weight", 1.0, "volume", "thicknessFactor", 2.0),
        ("ior", 1.25, "ior", "ior", 1.25),
        ("specular_ior_level", 0.25, "specular", "specularFactor", 0.5),
        ("sheen_weight", 0.5, "sheen", "sheenRoughnessFactor", 0.5),
        ("anisotropic", 0.5, "anisotropy", "anisotropyStrength", 1.0),
        ("thin_film_thickness", 300.0, "iridescence", "iridescenceThicknessMaximum", 300.0),
    ] {
        let extensions = gltf_material(&material(bsdf().input(input, value)))["extensions"].take();
        assert_eq!(extensions[format!("KHR_materials_{extension}")][key].as_f64(), Some(expected), "{extensions}");
    }
    // glTF's factor ends at 1, so the tint carries a level above Blender's 0.5.
    let bright = gltf_material(&material(bsdf().input("specular_ior_level", 1.0)));
    assert_eq!(bright["extensions"]["KHR_materials_specular"]["specularColorFactor"][0], 2.0);
}

#[test]
fn a_volume_tints_glass_by_the_distance() {
    let wine = alone(Node::new("glass_bsdf"))
        .with("volume", Node::new("volume_absorption").input("color", [1.0, 0.5, 0.0]).input("density", 4.0))
        .with("out", Node::new("material_output").link("surface", "bsdf.bsdf").link("volume", "volume.volume"));
    let volume = gltf_material(&wine)["extensions"]["KHR_materials_volume"].take();
    let rate = |channel: usize| {
        -volume["attenuationColor"][channel].as_f64().unwrap().ln() / volume["attenuationDistance"].as_f64().unwrap()
    };
    assert_close(&[0, 1, 2].map(|channel| rate(channel) as f32), &[0.0, 2.0, 4.0], 1e-3);
}

#[test]
fn an_alpha_of_only_0_and_1_is_a_mask() {
    for (texture, mode, transparency) in [("checker_texture", "MASK", 2), ("noise_texture", "BLEND", 1)] {
        let graph = material(bsdf().link("alpha", "mask.factor")).with("mask", Node::new(texture));
        assert_eq!(gltf_material(&graph)["alphaMode"], mode);
        assert!(tres(&graph).contains(&format!("transparency = {transparency}\n")));
    }
}

#[test]
fn a_tres_wires_the_lobes_that_godot_has() {
    for (input, property) in [
        ("coat_weight", "clearcoat_enabled"),
        ("sheen_weight", "rim_enabled"),
        ("transmission_weight", "refraction_enabled"),
        ("anisotropic", "anisotropy_enabled"),
        ("subsurface_weight", "subsurf_scatter_enabled"),
    ] {
        assert!(tres(&material(bsdf().input(input, 0.5))).contains(&format!("{property} = true")), "{input}");
    }
    // The height runs over 0.04 of a tile that is 2 wide, and Godot counts hundredths.
    let steps = material(bsdf())
        .with("mask", Node::new("checker_texture").input("scale", 2.0))
        .with("lift", Node::new("displacement").link("height", "mask.factor").input("scale", 0.04))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        );
    assert!(tres(&steps).contains("heightmap_scale = 2.0\n"));
}

#[test]
fn a_later_bake_takes_away_the_lobes_that_are_gone_and_leaves_the_users() {
    let coated = material(bsdf().link("coat_weight", "mask.factor")).with("mask", Node::new("checker_texture"));
    let partial = BakeSettings { maps: vec![Map::BaseColor], ..settings(8, 8) };
    for (preset, file, addition) in [("godot", "m.tres", "rim_enabled = true\n"), ("gltf", "m.glb", "")] {
        let [updated, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let with_addition = |folder: &Path| [fs::read(folder.join(file)).unwrap(), addition.into()].concat();
        baked(&coated, preset, updated.path());
        fs::write(updated.path().join(file), with_addition(updated.path())).unwrap();
        bake(&material(bsdf()), &partial, updated.path()).unwrap();
        baked(&material(bsdf()), preset, fresh.path());
        assert!(fs::read(updated.path().join(file)).unwrap() == with_addition(fresh.path()), "{preset}");
    }
}

#[test]
fn an_engine_without_glass_sees_through_it_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let report = baked(&alone(Node::new("glass_bsdf")), "unity-urp", folder.path());
    assert!(image::open(folder.path().join("m_base_color.png")).unwrap().into_rgba8()[(0, 0)][3] < 40);
    assert_eq!(report.notes.iter().filter(|note| note.contains("Unity URP has no transmission")).count(), 1);
}

#[test]
fn glass_leaves_the_reflection_of_the_paint_beside_it_alone() {
    let rippled = Node::new("glass_bsdf").link("ior", "view.fresnel");
    for glass in [
        Node::new("glass_bsdf").input("ior", 2.4),
        rippled,
        Node::new("transparent_bsdf").input("color", [1.0, 0.5, 0.5]),
    ] {
        let graph = joined(mix_by("mask.factor"), bsdf(), glass);
        let mask = greys(&graph, crate::support::output("mask.factor"), 64);
        let iors = greys(&graph, Map::Ior, 64);
        assert!(mask.iter().zip(iors).all(|(&mask, ior)| mask == 1.0 || (ior - 1.5).abs() < 1e-4));
    }
    let inlay = gltf_material(&joined(mix_by("mask.factor"), bsdf(), Node::new("glass_bsdf").input("ior", 2.5)));
    assert_eq!(inlay["extensions"]["KHR_materials_ior"]["ior"], 2.5);
}

#[test]
fn glass_is_never_metal_and_metal_is_never_matte() {
    let folder = tempfile::tempdir().unwrap();
    baked(&alone(Node::new("glass_bsdf").input("ior", 2.4)), "godot", folder.path());
    assert_eq!(image::open(folder.path().join("m_orm.png")).unwrap().into_rgb8()[(0, 0)][2], 0);
    let half_silvered = joined(mix(0.5), Node::new("metallic_bsdf"), Node::new("glass_bsdf"));
    assert_close(&values(&half_silvered, [Map::Metallic, Map::Transmission]), &[0.5, 1.0], 1e-4);
}

#[test]
fn a_glb_follows_a_bake_of_one_lobe_and_not_one_for_another_engine() {
    let frosted = |scale: f32| {
        material(bsdf().link("transmission_weight", "mask.factor"))
            .with("mask", Node::new("checker_texture").input("scale", scale))
    };
    let [updated, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let glb = |folder: &tempfile::TempDir| fs::read(folder.path().join("m.glb")).unwrap();
    baked(&frosted(2.0), "gltf", updated.path());
    bake(&frosted(4.0), &BakeSettings { maps: vec![Map::Transmission], ..settings(8, 8) }, updated.path()).unwrap();
    baked(&frosted(4.0), "gltf", fresh.path());
    assert!(glb(&updated) == glb(&fresh));
    let report = baked(&frosted(4.0), "godot", updated.path());
    assert!(glb(&updated) == glb(&fresh) && report.notes.iter().any(|note| note.contains("another engine")));
}

#[test]
fn an_unlinked_side_of_a_mix_counts_as_zeros_as_in_a_bake_of_cycles() {
    let graph = alone(mix(0.5).link("shader", "metal.bsdf")).with("metal", bsdf().input("metallic", 1.0));
    assert_eq!(values(&graph, [Map::BaseColor, Map::Metallic, Map::Roughness]), [0.4, 0.5, 0.25]);
}
