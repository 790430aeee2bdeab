//! Reading a graph at a glance: thumbnails, nodes from afar, and Tidy.

use eframe::egui::{ColorImage, Event, Key, Rect};
use noiseloom::graph::{Graph, Node};

use super::{NONE, SHIFT, User, chain};

fn thumbnails(user: &mut User, count: usize) -> Vec<std::sync::Arc<ColorImage>> {
    user.wait_until(|user| !user.window.state().is_busy() && user.pictures("thumbnail").len() == count);
    user.pictures("thumbnail")
}

#[test]
fn the_thumbnail_of_a_height_runs_from_black_to_white() {
    let tiny = Node::new("math").setting("operation", "MULTIPLY").link("value", "noise.factor").input("value_2", 0.004);
    let graph = Graph::new("m")
        .with("noise", Node { collapsed: true, ..Node::new("noise_texture").at([0.0, 0.0]) })
        .with("tiny", tiny.at([260.0, 0.0]))
        .with("offset", Node::new("displacement").link("height", "tiny.value").at([520.0, 0.0]))
        .with("out", Node::new("material_output").link("displacement", "offset.displacement").at([780.0, 0.0]));
    for picture in thumbnails(&mut User::open(&graph), 2) {
        let greys = || picture.pixels.iter().map(|pixel| pixel.r());
        assert_eq!((greys().min(), greys().max()), (Some(0), Some(255)));
    }
}

#[test]
fn the_thumbnail_of_a_material_is_a_lit_ball() {
    let mut user = User::open(&Graph::new("m"));
    user.add("brick wall", user.at("Canvas"));
    let ball = thumbnails(&mut user, 1).remove(0);
    let side = ball.width();
    let red_round = |middle: usize| {
        let patch = || (middle - side / 10..middle + side / 10).map(|along| ball[(along, along)]);
        assert!(patch().all(|pixel| pixel.a() == 255));
        patch().map(|pixel| f32::from(pixel.r())).sum::<f32>()
    };
    assert_eq!(ball[(0, 0)].a(), 0);
    assert!(red_round(side * 3 / 10) > 1.2 * red_round(side * 7 / 10), "the lamp is at the upper left");
}

#[test]
fn from_afar_a_node_keeps_its_title_its_picture_and_its_fault() {
    let mut user = User::open(&chain().with("broken", Node::new("math").input("amount", 1.0).at([0.0, 400.0])));
    user.point(user.at("Canvas"));
    user.send(Event::Zoom(0.3));
    user.window.run_steps(3);
    assert!(user.writings("Lacunarity").is_empty());
    assert!(user.writings("Noise")[0].height() >= 10.0);
    thumbnails(&mut user, 5);

    user.send(Event::Zoom(0.01));
    user.window.run_steps(3);
    assert!(user.rect("Fault").width() >= 16.0);
}

#[test]
fn tidy_folds_a_long_line_to_fill_the_window() {
    let step = |graph: Graph, index: u8| {
        let math = Node { label: Some("Step".to_owned()), ..Node::new("math") };
        let math = math.link("value", &format!("{}.value", index - 1));
        graph.with(&index.to_string(), math.at([f32::from(index) * 220.0, 0.0]))
    };
    let mut user = User::open(&(1..40).fold(Graph::new("m").with("0", Node::new("value").at([0.0; 2])), step));
    user.point(user.at("Canvas"));
    user.press(SHIFT, Key::T);
    user.press(NONE, Key::Home);
    let titles = user.writings("Step");
    let filled = titles.iter().copied().fold(Rect::NOTHING, Rect::union).size() / user.rect("Canvas").size();
    assert_eq!(titles.len(), 39);
    assert!(filled.min_elem() > 0.5, "{filled}");
    assert!(
        titles.iter().enumerate().all(|(index, title)| titles[..index].iter().all(|other| !other.intersects(*title)))
    );
}

#[test]
fn a_view_that_has_not_been_moved_fits_the_window_as_that_changes() {
    let mut user = User::open(&chain());
    user.resize([1400.0, 800.0].into());
    assert!(["noise", "out"].iter().all(|id| user.rect("Canvas").contains_rect(user.rect(&format!("Node {id}")))));
}

#[test]
fn the_largest_library_materials_open_with_titles_that_can_be_read() {
    let mut user = User::open(&chain());
    user.resize([1600.0, 900.0].into());
    let mut names: Vec<_> = noiseloom::library::names().collect();
    names.sort_by_cached_key(|name| noiseloom::library::material(name).unwrap().nodes.len());
    for name in names.into_iter().rev().take(5) {
        noiseloom::library::material(name).unwrap().save(user.folder.path().join(format!("{name}.json"))).unwrap();
        user.press(super::CTRL, Key::O);
        user.enter(&user.folder.path().join(name).with_extension("json").display().to_string());
        assert!(user.writings("Mater").len() > 1, "{name}: the title of its output and the inspector's");
        assert!(user.writings("Mater").iter().all(|title| title.height() >= 10.0), "{name}");
        user.press(super::CTRL, Key::W);
    }
}

#[test]
fn tidy_keeps_a_short_line_whole_if_many_links_would_run_backward() {
    let step = |graph: Graph, index: u8| {
        let before = format!("{}.factor", index - 1);
        let inputs = ["vector", "scale", "detail", "roughness", "lacunarity", "distortion"];
        let noise = inputs.into_iter().fold(Node::new("noise_texture"), |noise, input| noise.link(input, &before));
        graph.with(&index.to_string(), noise.at([0.0; 2]))
    };
    let mut user = User::open(&(1..9).fold(Graph::new("m").with("0", Node::new("noise_texture").at([0.0; 2])), step));
    user.point(user.at("Canvas"));
    user.press(SHIFT, Key::T);
    let lefts: Vec<_> = (0..9).map(|index| user.node(&index.to_string()).position.unwrap()[0]).collect();
    assert!(lefts.is_sorted_by(|left, right| left < right), "{lefts:?}");
}
