//! What ends up in baked files.

use std::path::Path;

use noiseloom::Map;
use noiseloom::bake::{BakeError, BakeSettings, Format, Plan, Samples, Size, bake, sample};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::{Cancelled, Device};

use crate::support::{assert_close, in_repository, output, texels};

pub fn material(bsdf: Node) -> Graph {
    let graph = Graph::new("m")
        .with("at", Node::new("texture_coordinate"))
        .with("xyz", Node::new("separate_xyz").link("vector", "at.uv"));
    graph.with("bsdf", bsdf).with("out", Node::new("material_output").link("surface", "bsdf.bsdf"))
}

pub fn bsdf() -> Node {
    Node::new("principled_bsdf")
}

pub fn settings(width: u32, height: u32) -> BakeSettings {
    BakeSettings { size: Size::new(width, height).unwrap(), ..BakeSettings::default() }
}

pub fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub fn baked(graph: &Graph, settings: &BakeSettings) -> Vec<image::DynamicImage> {
    let folder = tempfile::tempdir().unwrap();
    let report = bake(graph, settings, folder.path()).unwrap();
    assert!(!report.notes.iter().any(|note| note.contains("not a number")), "{:?}", report.notes);
    report.files.iter().map(|file| image::open(file).unwrap()).collect()
}

/// One map at the default number of samples, as floats.
pub fn baked_map(graph: &Graph, map: Map, size: u32) -> image::Rgb32FImage {
    baked(graph, &BakeSettings { maps: vec![map], format: Some(Format::Exr), ..settings(size, size) })[0].to_rgb32f()
}

/// What a bake of these settings says before it runs.
pub fn notes(graph: &Graph, settings: &BakeSettings) -> Vec<String> {
    Plan::new(graph, settings).unwrap().notes().collect()
}

#[test]
fn base_color_is_srgb_and_the_rest_are_linear() {
    let images = baked(&material(bsdf().input("base_color", [0.5, 0.0, 1.0]).input("metallic", 1.0)), &settings(3, 2));
    let first: Vec<_> =
        images.iter().map(|image| &image.as_bytes()[..image.color().bytes_per_pixel().into()]).collect();
    assert_eq!(first, [&[188, 0, 255][..], &[255], &[128], &[128, 128, 255]]);
}

#[test]
fn every_8_bit_srgb_value_comes_back_as_itself() {
    let linear = |code: u8| {
        if code < 11 { f32::from(code) / 255.0 / 12.92 } else { ((f32::from(code) / 255.0 + 0.055) / 1.055).powf(2.4) }
    };
    for codes in (0..=255).collect::<Vec<u8>>().rchunks_exact(3) {
        let graph = material(bsdf().input("base_color", [0, 1, 2].map(|channel| linear(codes[channel]))));
        assert_eq!(baked(&graph, &BakeSettings { maps: vec![Map::BaseColor], ..settings(1, 1) })[0].as_bytes(), codes);
    }
}

#[test]
fn images_run_top_down_with_v_up_at_any_size() {
    for format in [Format::Png16, Format::Exr] {
        let settings = BakeSettings { nodes: vec!["at.uv".into()], format: Some(format), ..settings(131, 70) };
        let image = baked(&material(bsdf()), &settings)[0].to_rgb32f();
        assert_eq!(image.dimensions(), (131, 70));
        for (x, y, pixel) in image.enumerate_pixels() {
            assert_close(&pixel.0, &[(x as f32 + 0.5) / 131.0, 1.0 - (y as f32 + 0.5) / 70.0, 0.0], 1e-5);
        }
    }
}

#[test]
fn an_exr_keeps_values_outside_0_to_1() {
    let graph = Graph::new("m").with("n", Node::new("combine_xyz").input("x", -3.5).input("y", 1e6));
    let images =
        baked(&graph, &BakeSettings { nodes: vec!["n.vector".into()], format: Some(Format::Exr), ..settings(2, 2) });
    assert_eq!(images[0].to_rgb32f()[(1, 1)].0, [-3.5, 1e6, 0.0]);
}

#[test]
fn samples_are_averaged_before_the_srgb_curve() {
    let step = Node::new("math").setting("operation", "GREATER_THAN").link("value", "xyz.x");
    let graph = material(bsdf().link("base_color", "step.value")).with("step", step);
    assert_eq!(baked(&graph, &settings(1, 1))[0].as_bytes(), [188; 3]);
}

#[test]
fn maps_that_the_material_sets_are_baked_unasked() {
    let files = |graph: &Graph| Plan::new(graph, &settings(1, 1)).unwrap().paths(Path::new(""));
    assert_eq!(files(&material(bsdf().link("emission_color", "at.uv"))).len(), 4, "its strength is 0");
    let out = Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "xyz.x");
    let graph = material(bsdf().input("alpha", 0.5).input("emission_strength", 1.0)).with("out", out);
    assert_eq!(files(&graph)[4..], ["m_height.png", "m_emission.png", "m_alpha.png"].map(Path::new));
}

#[test]
fn heights_that_a_png_would_clip_are_stretched_and_reported() {
    let height = Node::new("math")
        .setting("operation", "MULTIPLY_ADD")
        .link("value", "xyz.x")
        .input("value_2", 0.02)
        .input("value_3", -0.01);
    let graph = material(bsdf())
        .with("height", height)
        .with("out", Node::new("material_output").link("displacement", "height.value"));
    let folder = tempfile::tempdir().unwrap();
    let report = bake(&graph, &BakeSettings { maps: vec![Map::Height], ..settings(4, 1) }, folder.path()).unwrap();
    assert_eq!(image::open(&report.files[0]).unwrap().into_luma16().into_raw(), [0, 21845, 43690, 65535]);
    assert!(report.notes[0].contains("black is a height of -0.0075"), "{:?}", report.notes);
}

#[test]
fn values_that_are_not_finite_become_0_and_are_reported() {
    let graph = material(bsdf().link("roughness", "huge.value"))
        .with("huge", Node::new("math").setting("operation", "EXPONENT").input("value", 1000.0));
    let folder = tempfile::tempdir().unwrap();
    let report = bake(&graph, &BakeSettings { samples: Samples::ONE, ..settings(3, 3) }, folder.path()).unwrap();
    assert_eq!(image::open(&report.files[2]).unwrap().as_bytes(), [0; 9]);
    assert_eq!(report.notes, ["m_roughness.png: 9 samples were infinite or not a number, and were taken as 0"]);
}

#[test]
fn a_cancelled_bake_leaves_the_old_files_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m_normal.png"), "old").unwrap();
    for format in [Format::Png, Format::Exr] {
        let plan = Plan::new(&material(bsdf()), &BakeSettings { format: Some(format), ..settings(256, 256) }).unwrap();
        let outcome = plan.run(folder.path(), &Device::Cpu, &|done| if done > 0.5 { Err(Cancelled) } else { Ok(()) });
        assert!(matches!(outcome, Err(BakeError::Cancelled(_))));
        assert_eq!(names(folder.path()), ["m_normal.png"]);
        assert_eq!(std::fs::read(folder.path().join("m_normal.png")).unwrap(), b"old");
    }
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let graph = Graph::new("../../up/and\\away").with("../n", Node::new("value"));
    let plan = Plan::new(&graph, &BakeSettings { nodes: vec!["../n.value".into()], ..settings(1, 1) }).unwrap();
    assert_eq!(plan.paths(Path::new("out")), [Path::new("out/up_and_away_n_value.png")]);
}

#[test]
fn a_point_has_the_same_value_whatever_its_neighbours() {
    let graph = Graph::load(in_repository("graphs/marble.json")).unwrap();
    let picture = texels(&graph, Map::BaseColor, 16);
    let scattered: Vec<_> = (0..256).map(|index| index * 77 % 256).collect();
    let points: Vec<_> = scattered
        .iter()
        .map(|index| [((index % 16) as f32 + 0.5) / 16.0, (15.5 - (index / 16) as f32) / 16.0])
        .collect();
    assert_eq!(
        sample(&graph, Map::BaseColor, &points).unwrap(),
        scattered.iter().map(|&index| picture[index]).collect::<Vec<_>>()
    );
    assert!(sample(&graph, output("missing.value"), &points).is_err());
}
