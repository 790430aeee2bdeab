//! Handles in the 2D view, histogram markers, lines of text, and files that are dropped or picked.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;
use std::sync::Arc;

use eframe::egui::{DroppedFile, Event, Key, Pos2, vec2};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::nodes::Handle;

use super::{CTRL, NONE, SHIFT, User, chain};
use crate::support::{assert_close, in_repository};

impl User {
    /// With a lone node, `n`, which is selected.
    fn editing(node: Node) -> Self {
        let mut user = Self::open(&Graph::new("m").with("n", node.at([0.0, 0.0])));
        user.select("n");
        user.settle();
        user
    }

    /// Where a point of UV space lies in the 2D view.
    fn on_tile(&self, u: f32, v: f32) -> Pos2 {
        let view = self.rect("Flat Preview");
        view.center() + vec2(u - 0.5, 0.5 - v) * view.size().min_elem()
    }

    fn numbers<const N: usize>(&self, keys: [&str; N]) -> [f32; N] {
        keys.map(|key| self.node("n").inputs[key].as_number().unwrap())
    }

    fn points(&self) -> Vec<Vec<[f32; 2]>> {
        let rounded = |value: f32| (value * 100.0).round() / 100.0;
        let strokes = self.node("n").settings().strokes("strokes");
        strokes.iter().map(|stroke| stroke.iter().map(|point| [point.x, point.y].map(rounded)).collect()).collect()
    }

    fn drop_files(&mut self, files: &[&Path]) {
        let dropped = files.iter().map(|file| Arc::new(Dropped(file.to_path_buf())) as _);
        self.window.input_mut().dropped_files.extend(dropped);
        self.settle();
    }
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn handles_move_size_and_turn_a_shape_each_in_one_undo_step() {
    let mut user = User::editing(Node::new("shape"));
    user.drag(user.at("Size Handle"), user.on_tile(0.7, 0.5));
    user.drag(user.at("Position Handle"), user.on_tile(0.3, 0.6));
    user.drag(user.at("Rotation Handle"), user.on_tile(0.1, 0.8));
    assert_close(&user.numbers(["size", "position_x", "position_y", "rotation"]), &[0.4, 0.3, 0.6, FRAC_PI_2], 2e-3);
    assert!(user.at("Size Handle").distance(user.on_tile(0.3, 0.8)) < 1.0);

    user.drag_with(eframe::egui::PointerButton::Primary, CTRL, user.at("Position Handle"), user.on_tile(0.26, 0.49));
    assert_eq!(user.numbers(["position_x", "position_y"]), [0.25, 0.5]);
    user.press(CTRL, Key::Z);
    assert_close(&user.numbers(["position_x", "position_y"]), &[0.3, 0.6], 2e-3);
}

#[test]
fn handles_follow_a_shape_that_repeats_and_a_transforms_offset_and_leave_linked_inputs_alone() {
    let user = User::editing(Node::new("shape").input("repeat", 4.0).input("rows", 2.0));
    assert!(user.at("Position Handle").distance(user.on_tile(0.625, 0.75)) < 1.0);
    assert!(user.at("Size Handle").distance(user.on_tile(0.725, 0.75)) < 1.0);

    let mut user = User::editing(Node::new("transform").input("width", 0.5).input("height", 0.5));
    user.drag(user.at("Height Handle"), user.on_tile(0.5, 0.6));
    user.drag(user.at("Position Handle"), user.on_tile(0.4, 0.7));
    assert_close(&user.numbers(["width", "height", "offset_x", "offset_y"]), &[0.5, 0.2, -0.1, 0.2], 2e-3);

    let mut user = User::open(&chain().with("n", Node::new("shape").at([0.0, 400.0]).link("size", "noise.factor")));
    assert!(!user.sees("Position Handle"));
    user.select("n");
    assert!(user.sees("Position Handle") && !user.sees("Size Handle"));
}

#[test]
fn a_path_is_drawn_in_the_2d_view() {
    let mut user = User::editing(Node::new("path"));
    user.click("3D");
    user.click("Draw in the 2D View");
    user.drag(user.at("Point 1 of Stroke 1"), user.on_tile(0.1, 0.7));
    user.click_with(CTRL, user.on_tile(0.2, 0.72));
    user.click_with(CTRL, user.on_tile(0.9, 0.1));
    user.click_with(CTRL, user.at("Point 4 of Stroke 1"));
    user.click_with(CTRL | SHIFT, user.on_tile(0.3, 0.1));
    user.click_with(CTRL, user.on_tile(0.5, 0.2));
    let first = vec![[0.1, 0.7], [0.2, 0.72], [0.35, 0.7], [0.85, 0.7], [0.9, 0.1]];
    assert_eq!(user.points(), [first, vec![[0.3, 0.1], [0.5, 0.2]]]);

    user.window.run_steps(20);
    let point = user.at("Point 2 of Stroke 1");
    user.point(point);
    for pressed in [true, false, true, false] {
        user.button(eframe::egui::PointerButton::Primary, NONE, pressed);
    }
    assert_eq!(user.node("n").settings().strokes("strokes")[0][1].handle_type, Handle::Vector);

    user.click_with(super::ALT, user.on_tile(0.6, 0.9));
    assert_eq!(user.points(), [[[0.6, 0.9]]]);
}

#[test]
fn the_black_point_of_levels_is_dragged_on_its_histogram() {
    let mut user = User::editing(Node::new("levels"));
    let [black, white] = ["Black Marker", "White Marker"].map(|name| user.at(name));
    user.drag(black, black.lerp(white, 0.3));
    assert_close(&user.numbers(["black"]), &[0.3], 0.01);
}

#[test]
fn shift_and_enter_start_a_new_line_of_text() {
    let mut user = User::editing(Node::new("text"));
    user.click("Text");
    user.send(Event::Text("BAY".to_owned()));
    user.press(SHIFT, Key::Enter);
    user.enter("07");
    assert_eq!(user.node("n").settings().text("text"), "BAY\n07");
}

#[test]
fn dropped_pictures_and_drawings_become_nodes_that_may_read_them_and_a_graph_is_opened() {
    let mut user = User::open(&chain());
    let [picture, drawing] = ["tests/fixtures/blender/texture.png", "tests/fixtures/sign.svg"].map(in_repository);
    user.point(user.nowhere());
    user.drop_files(&[&picture, &drawing]);
    assert_eq!(user.selected(), ["image", "svg"]);
    assert_eq!(Path::new(user.node("image").settings().text("image")), picture);
    assert!(user.rect("Node image").left_top().distance(user.nowhere()) < 2.0);
    assert!(!user.sees("Allow Access?"));
    assert!(user.graph().origin.access.check(&drawing, noiseloom_core::files::Use::Read).is_ok());

    user.press(CTRL, Key::Z);
    assert_eq!(user.graph().nodes.len(), chain().nodes.len());
    user.drop_files(&[&in_repository("graphs/sand.json")]);
    assert_eq!(user.graph().name, "sand");
}

#[test]
fn a_ramp_takes_its_colors_from_a_picture_and_a_file_that_is_none_changes_nothing() {
    let mut user = User::editing(Node::new("color_ramp"));
    let pick = |user: &mut User, file: &str| {
        user.click("From Picture");
        user.enter(file);
        user.settle();
    };
    pick(&mut user, "graph.json");
    assert!(user.sees("Cannot read") && user.node("n").settings.is_empty());

    let flag = image::RgbImage::from_fn(16, 16, |x, _| if x < 12 { [255, 188, 0] } else { [0, 0, 188] }.into());
    flag.save(user.folder.path().join("flag.png")).unwrap();
    pick(&mut user, "flag.png");
    let colors: Vec<_> = user.node("n").settings().stops("stops").iter().map(|stop| stop.color).collect();
    let expected = [[[0.0, 0.0, 0.503, 1.0]; 2].as_slice(), &[[1.0, 0.503, 0.0, 1.0]; 6]].concat();
    assert_close(colors.as_flattened(), expected.as_flattened(), 1e-3);
}

#[test]
fn nodes_are_found_by_their_names_in_other_tools() {
    let names = [
        ("Tile Sampler", "scatter"),
        ("Tile Generator", "tiles"),
        ("Flood Fill to Random", "flood_fill"),
        ("Histogram Select", "select_band"),
        ("Cartesian to Polar", "polar"),
        ("Make It Tile Photo", "make_tile"),
        ("Bitmap to Material", "photo_to_maps"),
    ];
    for (name, kind) in names {
        let mut user = User::open(&chain());
        user.add(name, user.nowhere());
        assert_eq!(&*user.node(user.selected()[0]).kind, kind, "{name}");
    }
}
