//! Shape's places and solids, Text, SVG and Path.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile;
use noiseloom_core::nodes::{CurvePoint, Handle, Remark};

use super::{Baked, around, assert_near, baked, baked_color, hard, unwrapped, way};
use crate::support::assert_close;

const SIDE: u32 = 200;

#[test]
fn a_shape_lies_where_it_is_put_and_repeats_without_stretching() {
    let discs = hard("CIRCLE", 0.4).input("position_x", 0.9).input("position_y", 0.3);
    let distance = baked(&around(discs.input("repeat", 2.0).input("rows", 3.0)), "f.distance", SIDE);
    let centres =
        (0..6u8).map(|index| (vec2(f32::from(index % 2), f32::from(index / 2)) + vec2(0.9, 0.3)) / vec2(2.0, 3.0));
    let to_nearest = |place: Vec2| centres.clone().map(|centre| way(place, centre).length()).fold(1.0, f32::min);
    assert_close(&distance.values, &distance.each(|texel| 0.1 - to_nearest(distance.place(texel))), 1e-5);
}

#[test]
fn solids_have_the_heights_of_their_formulas() {
    let round = |across: f32| (1.0 - across * across).max(0.0).sqrt();
    // Places are in radii from the middle.
    let solids: [(&str, &dyn Fn(Vec2) -> f32); 5] = [
        ("SPHERE", &|place| round(place.length())),
        ("CONE", &|place| (1.0 - place.length()).max(0.0)),
        ("PYRAMID", &|place| (1.0 - place.abs().max_element()).max(0.0)),
        ("TORUS", &|place| round((place.length() - 0.75) / 0.25)),
        ("CAPSULE", &|place| round(vec2((place.x.abs() - 0.75).max(0.0), place.y).length() / 0.25)),
    ];
    for (shape, formula) in solids {
        let height = baked(&around(Node::new("shape").setting("shape", shape).input("thickness", 0.2)), "f.factor", 64);
        assert_close(&height.values, &height.each(|texel| formula((height.place(texel) - 0.5) / 0.4)), 2e-3);
    }
}

#[test]
fn a_cube_casts_a_square_shadow_face_on_and_a_hexagon_corner_on() {
    let shadow = |spin: f32, tilt: f32| {
        let cube = Node::new("shape").setting("shape", "CUBE").input("spin", spin).input("tilt", tilt);
        baked(&around(cube), "f.factor", SIDE).values.iter().filter(|&&height| height > 0.0).count() as f32
    };
    assert_near(shadow(PI / 4.0, 0.5f32.sqrt().atan()) / shadow(0.0, 0.0), 3.0f32.sqrt(), 0.05);
}

/// Checks a node's distance against a search of its own mask, and gives that.
#[track_caller]
fn mask_with_true_distance(graph: &Graph) -> Baked {
    let [mask, distance] = ["f.mask", "f.distance"].map(|address| baked(graph, address, SIDE));
    for texel in mask.texels().step_by(211).filter(|&texel| distance.get(texel) > -0.05) {
        assert_near(distance.get(texel), mask.distance_to_outline(texel), mask.texel_width());
    }
    mask
}

fn words(text: &str) -> Node {
    Node::new("text").setting("text", text).input("size", 0.3)
}

#[test]
fn text_has_its_letters_its_holes_and_its_fonts_proportions() {
    let mask = mask_with_true_distance(&around(words("HOB")));
    assert_eq!(mask.islands().len(), 3);
    let background = Baked { side: mask.side, values: mask.values.iter().map(|value| 1.0 - value).collect() };
    assert_eq!(background.islands().len(), 1 + 1 + 2);

    // Inter's capitals stand 1490 units of its 2048.
    let letter = mask_with_true_distance(&around(words("H").input("position_x", 0.02).input("position_y", 0.7)));
    let [low, high] = letter.bounds(&letter.islands()[0]);
    assert_near((high - low).y, 0.3 * 1490.0 / 2048.0, 0.008);
    assert!(way(low.midpoint(high), vec2(0.02, 0.7)).length() < 0.01);
}

#[test]
fn lines_lie_a_line_apart_and_markup_is_only_text() {
    let mask = baked(&around(words("I\r\nI")), "f.mask", SIDE);
    let [first, second] = &mask.islands()[..] else { panic!("there are not two letters") };
    assert!((mask.centroid(first) - mask.centroid(second)).abs_diff_eq(vec2(0.0, 0.36), 0.008));
    assert_eq!(
        baked(&around(words("</g>&").input("size", 0.25).setting("letter_spacing", 0.1)), "f.mask", 400)
            .islands()
            .len(),
        5
    );
    assert_eq!(baked(&around(words(" ")), "f.mask", 16).area(), 0.0);
}

fn drawing(folder: &tempfile::TempDir, contents: impl AsRef<[u8]>) -> Graph {
    let file = folder.path().join(format!("{}.svg", folder.path().read_dir().unwrap().count()));
    std::fs::write(&file, contents).unwrap();
    around(Node::new("svg").setting("file", file.to_str().unwrap()).input("size", 1.0))
}

fn page(contents: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{contents}</svg>"#)
}

#[test]
fn an_svg_gives_its_outline_and_its_colors_with_or_without_a_background() {
    let folder = tempfile::tempdir().unwrap();
    let disc = r##"<circle cx="40" cy="30" r="20" fill="#bc0000"/>"##;
    for contents in [page(disc), page(&format!(r#"<rect width="100" height="100" fill="white"/>{disc}"#))] {
        let graph = drawing(&folder, &contents);
        let distance = baked(&graph, "f.distance", SIDE);
        for texel in distance.texels() {
            let expected = 0.2 - distance.place(texel).distance(vec2(0.4, 0.7));
            if expected > -0.08 {
                assert_near(distance.get(texel), expected, 0.002);
            }
        }
        assert_close(&baked_color(&graph, "f.color", SIDE).at(vec2(0.4, 0.7)), &[0.503, 0.0, 0.0], 2e-3);
    }
}

#[test]
fn an_svgs_mask_is_its_figure_however_the_page_is_laid_out() {
    let folder = tempfile::tempdir().unwrap();
    let square = |inset: f32, fill: &str| {
        format!(r#"<rect x="{inset}" y="{inset}" width="{0}" height="{0}" fill="{fill}"/>"#, 100.0 - 2.0 * inset)
    };
    let pale_and_black = square(0.0, "white") + &square(20.0, "#aaa") + &square(40.0, "black");
    let knocked_out = square(20.0, "black") + &square(40.0, "white");
    for (contents, figure, area) in [
        (square(0.4, "white") + &square(30.0, "black"), "AUTO", 0.16),
        (square(0.0, "black") + &square(5.0, "white") + &square(30.0, "black"), "AUTO", 0.19 + 0.16),
        (square(0.0, "navy") + &square(30.0, "white"), "AUTO", 0.16),
        (pale_and_black, "AUTO", 0.36),
        (knocked_out.clone(), "ALPHA", 0.36),
        (knocked_out.clone(), "DARK", 0.32),
        (knocked_out, "LIGHT", 0.04),
    ] {
        let mut graph = drawing(&folder, page(&contents));
        graph.edit(None).set_setting("f", "figure", figure.into()).unwrap();
        assert_near(baked(&graph, "f.mask", 100).area(), area, 0.01);
    }
}

#[test]
fn an_svg_is_read_in_the_encoding_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let text = page(r#"<text x="20" y="70" font-size="60">é</text>"#);
    let in_latin_1 = format!(r#"<?xml version="1.0" encoding="iso-8859-1"?>{text}"#);
    let expected = baked(&drawing(&folder, &text), "f.mask", 64);
    let graph = drawing(&folder, in_latin_1.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    assert!(expected.islands().len() == 2 && baked(&graph, "f.mask", 64).values == expected.values);
}

fn failures(graph: Graph) -> String {
    let graph = graph.with("out", Node::new("material_output").link("surface", "f.mask"));
    compile::remarks(&graph).of_kind(Remark::Failure).iter().map(|fault| fault.message.clone()).collect()
}

#[test]
fn a_drawing_reads_no_other_file_and_a_broken_one_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let picture = crate::support::in_repository("tests/fixtures/blender/texture.png");
    let linking = page(&format!(r#"<image href="{}" width="50" height="50"/>"#, picture.display()));
    let graph = drawing(&folder, &linking);
    assert!(!failures(graph.clone()).is_empty() || baked(&graph, "f.mask", 16).area() == 0.0);

    assert!(failures(drawing(&folder, "<svg")).contains("cannot read"));
    assert!(failures(around(words("A").setting("font", picture.to_str().unwrap()))).contains("font"));
}

fn path(style: &str, handle_type: Handle, strokes: &[&[(f32, f32)]]) -> Node {
    let stroke = |points: &&[(f32, f32)]| points.iter().map(|&(x, y)| CurvePoint { x, y, handle_type }).collect();
    let strokes: Vec<Vec<_>> = strokes.iter().map(stroke).collect();
    Node::new("path").setting("style", style).setting("strokes", strokes).input("softness", 0.0)
}

#[test]
fn a_straight_stroke_is_a_capsule_that_knows_how_far_along_it_a_point_is() {
    let graph = unwrapped(around(path("OPEN", Handle::Auto, &[&[(0.2, 0.3), (0.8, 0.3)]]).input("thickness", 0.1)));
    let [distance, along] = ["f.distance", "f.along"].map(|address| baked(&graph, address, SIDE));
    let share = |place: Vec2| ((place.x - 0.2) / 0.6).clamp(0.0, 1.0);
    let to_line = |place: Vec2| place.distance(vec2(0.2 + 0.6 * share(place), 0.3));
    assert_close(&distance.values, &distance.each(|texel| 0.05 - to_line(distance.place(texel))), 1e-3);
    assert_close(&along.values, &along.each(|texel| share(along.place(texel))), 1e-3);
}

#[test]
fn a_filled_path_has_its_holes_and_is_whole_across_the_seam() {
    let outer = [(0.7, 0.2), (1.3, 0.2), (1.3, 0.8), (0.7, 0.8)];
    let hole = [(0.8, 0.4), (1.1, 0.4), (0.8, 0.6)];
    let mask = mask_with_true_distance(&around(path("FILLED", Handle::Vector, &[&outer, &hole])));
    assert_eq!(mask.islands().len(), 1);
    assert_near(mask.area(), 0.36 - 0.03, 2e-3);
}

#[test]
fn a_smooth_path_through_points_of_a_circle_is_that_circle() {
    let points: Vec<(f32, f32)> =
        (0..8u8).map(|step| (Vec2::from_angle(f32::from(step) * PI / 4.0) * 0.3 + 0.5).into()).collect();
    let distance = baked(&unwrapped(around(path("FILLED", Handle::Auto, &[&points]))), "f.distance", SIDE);
    assert_close(
        &distance.values,
        &distance.each(|texel| 0.3 - distance.place(texel).distance(Vec2::splat(0.5))),
        2e-3,
    );
}
