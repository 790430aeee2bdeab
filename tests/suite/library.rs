//! Every material of the library.

use noiseloom::Map;
use noiseloom::bake::BakeSettings;
use noiseloom::graph::Graph;
use noiseloom::library::{self, GALLERY_COLUMNS};
use noiseloom_core::compile::{self, Target};
use noiseloom_core::eval::cpu::Pool;
use noiseloom_core::eval::{Device, Grid};
use noiseloom_core::nodes::{Remark, Role};
use noiseloom_core::program::Executable;
use noiseloom_core::surface::Footprint;

use crate::baking::{baked, settings};
use crate::command_line::noiseloom;
use crate::gpu::{disagreement, own_gpu};
use crate::support::{compiled, greatest_difference, in_repository, picture, ready};

/// A prime, so that the samples do not fall in step with a regular pattern.
const SIDE: u32 = 37;

fn materials() -> impl Iterator<Item = Graph> {
    library::names().map(|name| library::material(name).unwrap())
}

/// Those that cost least, and that most changes show in.
const PLAIN_MAPS: [Map; 5] = [Map::BaseColor, Map::Roughness, Map::Metallic, Map::Height, Map::Emission];

fn values(graph: &Graph, maps: &[Map], origin: [f32; 2]) -> Vec<f32> {
    let targets: Vec<_> = maps.iter().copied().map(Target::from).chain([Target::Scattering]).collect();
    let footprint = Footprint::exact(Grid::new(SIDE, SIDE, 1).texel()).as_draft();
    let compiled = ready(compile::compile(graph, &targets, footprint).unwrap());
    let picture = picture(&compiled.executable, &Device::Cpu, &Grid { origin, ..Grid::new(SIDE, SIDE, 1) });
    compiled
        .channels
        .iter()
        .flat_map(|channels| channels.outputs)
        .flat_map(|output| picture.planes[output].clone())
        .collect()
}

#[test]
fn each_is_sound_described_and_laid_out_in_frames() {
    assert!(library::names().len() >= 60);
    for (name, graph) in library::names().zip(materials()) {
        assert_eq!((graph.name.as_str(), graph.faults()), (name, Vec::new()));
        let remarks = noiseloom_core::compile::remarks(&graph);
        assert_eq!([remarks.of_kind(Remark::Note), remarks.of_kind(Remark::Failure)].concat(), [], "{name}");
        assert!(in_repository(&format!("graphs/thumbnails/{name}.jpg")).is_file(), "render the thumbnail of {name}");
        assert!(!graph.description.is_empty() && graph.parameters().len() >= 2, "{name}");
        assert!(graph.nodes.len() <= 30, "{name} would read better with more of its nodes in groups");
        assert!(graph.nodes.values().any(|node| node.role() == Some(Role::Frame) && node.label.is_some()), "{name}");
    }
    let (width, height) = image::image_dimensions(in_repository("docs/images/gallery.jpg")).unwrap();
    assert_eq!(
        height / (width / GALLERY_COLUMNS),
        (library::names().len() as u32).div_ceil(GALLERY_COLUMNS),
        "render the gallery again"
    );
}

#[test]
fn each_repeats_where_it_says_so() {
    for graph in materials().filter(|graph| graph.seamless) {
        // Off the round numbers, where the edges of bricks and threads lie. Fine noise magnifies the rounding of coordinates.
        let home = values(&graph, &Map::ALL, [0.003_906_25; 2]);
        for origin in [[1.003_906_2, 0.003_906_25], [0.003_906_25, -0.996_093_75]] {
            let differing =
                values(&graph, &Map::ALL, origin).iter().zip(&home).filter(|(a, b)| (*a - *b).abs() > 0.01).count();
            assert!(differing <= home.len() / 200, "{}: {differing} values differ at {origin:?}", graph.name);
        }
    }
}

/// For each output, its median step over a hair's breadth across each of the lines, which run along v or else along u.
fn steps_across(executable: &Executable, lines: &[f32], axis: usize) -> Vec<Vec<f32>> {
    const HAIR: f32 = 1e-4;
    const PLACES: usize = 32;

    let pool = Pool::new(executable);
    let [before, after] = [-HAIR, HAIR].map(|side| {
        let across: Vec<_> = lines.iter().flat_map(|line| [(line + side).rem_euclid(1.0); PLACES]).collect();
        let along = (0..across.len()).map(|index| (index as f32 * 0.618_034 + 0.1).fract()).collect();
        let count = across.len();
        pool.samples(&if axis == 0 { [across, along] } else { [along, across] }.concat(), count)
    });
    // A seam runs along the edge, where the end of one plank does not.
    let median = |steps: &[f32]| *steps.to_vec().select_nth_unstable_by(PLACES / 2, f32::total_cmp).1;
    let steps: Vec<_> = before.iter().zip(after).map(|(before, after)| (after - before).abs()).collect();
    steps.chunks(lines.len() * PLACES).map(|output| output.chunks(PLACES).map(median).collect()).collect()
}

/// Any function of `fract(u)` repeats. This is whether its edges also meet.
#[test]
fn none_that_tiles_shows_a_seam() {
    // The edge may be the border of a brick. If n bricks lie across the tile, each k / n is such a border too.
    let of_few = (2..=10).flat_map(|count| (2..count).map(move |border| border as f32 / count as f32));
    let first_borders = (2..=128).map(|count| 1.0 / count as f32);
    let lines: Vec<_> = std::iter::once(0.0).chain(first_borders).chain(of_few).collect();
    let maps = PLAIN_MAPS.map(Target::from);
    let has_seam = |graph: &Graph| {
        let executable = compiled(graph, &maps, 128).executable;
        let mut outputs = (0..2).flat_map(|axis| steps_across(&executable, &lines, axis));
        outputs.any(|steps| steps[0] > 3.0 * steps[1..].iter().copied().fold(1e-6, f32::max))
    };
    let spoilt: Vec<_> =
        materials().filter(|graph| graph.seamless && has_seam(graph)).map(|graph| graph.name).collect();
    assert_eq!(spoilt, [""; 0]);
    for name in ["granite", "marble", "rust", "sand"] {
        assert!(has_seam(&Graph { seamless: false, ..library::material(name).unwrap() }), "{name} hides a seam");
    }
}

#[test]
fn each_parameter_changes_its_material() {
    let on_the_plane = |graph: &Graph, maps: &[Map]| values(graph, maps, [0.0; 2]);
    let on_a_model = |graph: &Graph| {
        let settings = BakeSettings { mesh: Some("library:flange".into()), ..settings(24, 24) };
        baked(graph, &settings)
    };
    for graph in materials() {
        let plain = on_the_plane(&graph, &PLAIN_MAPS);
        for parameter in graph.parameters() {
            let ([value, ..], slider) = (parameter.value.components(), &parameter.socket.slider);
            let farther = if value - slider.start() > slider.end() - value { *slider.start() } else { *slider.end() };
            let other = if parameter.value.as_number().is_some() { farther.into() } else { [farther; 3].into() };
            let mut changed = graph.clone();
            changed.set(&parameter.key(), other).unwrap();
            // The quickest comes first. Wear at the edges and rust in the crevices show only on a model.
            let differs = greatest_difference(&plain, &on_the_plane(&changed, &PLAIN_MAPS)) > 0.004
                || greatest_difference(&on_the_plane(&graph, &Map::ALL), &on_the_plane(&changed, &Map::ALL)) > 0.004
                || on_a_model(&graph) != on_a_model(&changed);
            assert!(differs, "{} of {}", parameter.key(), graph.name);
        }
    }
}

fn assert_same_on_the_gpu(materials: impl Iterator<Item = Graph>, maps: &[Map]) {
    // A software adapter compiles on one thread for each device, so these long tests have devices of their own.
    let Some(gpu) = own_gpu() else { return };
    let targets: Vec<_> = maps.iter().copied().map(Target::from).collect();
    let grid = Grid { origin: [0.003_906_25; 2], ..Grid::new(SIDE, SIDE, 1) };
    let differs = |graph: Graph| {
        let share = disagreement(&compiled(&graph, &targets, SIDE).executable, &gpu, &grid, 1.0 / 255.0);
        (share > 0.005).then_some((graph.name, share))
    };
    assert_eq!(materials.filter_map(differs).collect::<Vec<_>>(), []);
}

fn named<const N: usize>(names: [&str; N]) -> impl Iterator<Item = Graph> {
    names.into_iter().map(|name| library::material(name).unwrap())
}

/// These stand for groups, scattering, layered shaders and time.
#[test]
fn the_smaller_ones_are_the_same_on_the_gpu() {
    assert_same_on_the_gpu(named(["clouds", "fabric", "rust", "wicker"]), &PLAIN_MAPS);
    assert_same_on_the_gpu(named(["velvet"]), &[Map::Normal]);
}

#[test]
#[ignore = "a software adapter takes many minutes to compile them all"]
fn each_is_the_same_on_the_gpu() {
    assert_same_on_the_gpu(materials(), &PLAIN_MAPS);
    // A normal takes several times as long, so these stand for the ways of making one.
    assert_same_on_the_gpu(named(["rust", "brick_wall", "cobbles", "fallen_leaves", "sand"]), &[Map::Normal]);
}

#[test]
fn the_command_line_lists_and_bakes_them_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(noiseloom(folder.path(), "library").stdout.lines().count(), library::names().len());
    assert_eq!(
        noiseloom(folder.path(), "bake library:rust --size 4 --set rust_amount=0.3 --seed 5").stdout.lines().count(),
        5
    );
    assert!(noiseloom(folder.path(), "bake library:rsut").stderr.contains(r#"did you mean "rust"?"#));
}
