//! Laying a tile on a model, and filters on one.

use glam::{Vec2, Vec3};
use noiseloom::bake::{BakeSettings, Format};
use noiseloom::graph::{Graph, Node, Projection};
use noiseloom::{Map, library};

use crate::baking::{baked, bsdf, material, settings};
use crate::mesh::{PLANE, onto};
use crate::models::{Baked, block, quad};
use crate::support::assert_close;

/// The ways to the right and up, for someone who looks at each side of a box from outside.
const SIDES: [(Vec3, Vec3); 6] = [
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::NEG_X, Vec3::Z),
    (Vec3::X, Vec3::Z),
    (Vec3::X, Vec3::Y),
    (Vec3::X, Vec3::NEG_Y),
];

/// Tiling relief, with a filter in its color.
fn tile() -> Graph {
    let graph = material(bsdf().link("base_color", "blur.result").link("normal", "bump.normal"))
        .with("n", Node::new("noise_texture").input("detail", 0.0).input("scale", 3.0))
        .with("blur", Node::new("blur").link("input", "n.factor").input("radius", 0.1))
        .with("bump", Node::new("bump").input("distance", 0.2).link("height", "n.factor"));
    Graph { seamless: true, ..graph }
}

fn through_project_node(projection: &str, size: f32) -> Graph {
    let project = Node::new("project").setting("projection", projection).input("size", size);
    tile()
        .with("project", project.link("shader", "bsdf.bsdf"))
        .with("out", Node::new("material_output").link("surface", "project.shader"))
}

fn maps() -> BakeSettings {
    BakeSettings { maps: vec![Map::BaseColor, Map::Normal, Map::Height], format: Some(Format::Exr), ..settings(64, 64) }
}

#[track_caller]
fn assert_shows_the_tile(graph: &Graph, obj: &str, height_scale: f32) {
    for ((on_model, on_plane), scale) in
        onto(obj, graph, maps()).iter().zip(baked(&tile(), &maps())).zip([1.0, 1.0, height_scale])
    {
        assert_close(on_model, &Vec::from_iter(on_plane.to_rgb32f().iter().map(|value| value * scale)), 2e-3);
    }
}

#[test]
fn each_side_of_a_box_shows_the_tile_upright_and_unmirrored() {
    const WHOLE: Option<[[f32; 2]; 2]> = Some([[0.0, 0.0], [1.0, 1.0]]);
    for (right, up) in SIDES {
        let corners =
            [-right - up, right - up, right + up, up - right].map(|corner| (corner * 0.25 + right.cross(up)).into());
        let side = quad("Side", corners, WHOLE);
        assert_shows_the_tile(&Graph { projection: Projection::Box, size: Some(0.5), ..tile() }, &side, 0.25);
        assert_shows_the_tile(&through_project_node("BOX", 0.5), &side, 0.25);
    }
}

#[test]
fn by_uv_the_tile_is_the_uv_square_unless_it_has_a_size() {
    let by_uv = Graph { projection: Projection::Uv, ..tile() };
    assert_shows_the_tile(&by_uv, PLANE, 1.0);
    assert_shows_the_tile(&through_project_node("UV", 1.0), PLANE, 1.0);

    let twice = onto(PLANE, &Graph { size: Some(1.0), ..by_uv }, maps()).remove(2);
    assert_close(&twice[(5, 9)].0, &twice[(37, 41)].0, 1e-5);
    assert!(twice[(5, 9)] != twice[(21, 9)]);
}

#[test]
fn a_project_node_changes_nothing_on_the_plane() {
    assert!(baked(&through_project_node("BOX", 0.3), &maps()) == baked(&tile(), &maps()));
}

#[test]
fn a_slope_is_the_same_whichever_way_its_island_is_turned() {
    // The height rises along the tile's u, which on the top of a box is X.
    let graph = material(bsdf().link("normal", "bump.normal"))
        .with("bump", Node::new("bump").input("distance", 1.0).link("height", "xyz.x"));
    let graph = Graph { projection: Projection::Box, size: Some(8.0), ..graph };
    let turned = PLANE.replace("1/1 2/2 3/3 4/4", "1/2 2/3 3/4 4/1");
    let [plain, turned] =
        [PLANE, &turned].map(|obj| onto(obj, &graph, maps()).remove(1)[(32, 32)].0.map(|value| value * 2.0 - 1.0));
    let tilt = 0.5 / 1.25f32.sqrt();
    assert_close(&[plain[0], plain[1], turned[0], turned[1]], &[-tilt, 0.0, 0.0, -tilt], 1e-3);
}

/// A cube of this side. Each face fills one of three by three squares of UV space, from the top left, and stands upright in it.
fn cube_on_a_grid(side: f32) -> String {
    let face = |(number, (right, up)): (u8, (Vec3, Vec3))| {
        let corners = [-right - up, right - up, right + up, up - right];
        let corners = corners.map(|corner| ((corner + right.cross(up)) * side / 2.0).into());
        let start = Vec2::new(f32::from(number % 3), f32::from(2 - number / 3));
        quad("Side", corners, Some([start, start + 1.0].map(|corner| (corner / 3.0).into())))
    };
    (0..).zip(SIDES).map(face).collect()
}

#[test]
fn each_tiling_material_of_the_library_is_whole_on_each_side_of_a_cube() {
    /// In a projection, a filter's pictures are never smaller than this.
    const FACE: u32 = 64;
    /// Some materials wear at the cube's edges, so this many texels are left out there.
    const RIM: u32 = 8;

    let colors = |side| BakeSettings {
        maps: vec![Map::BaseColor],
        format: Some(Format::Exr),
        samples: "1".parse().unwrap(),
        ..settings(side, side)
    };
    let inside: Vec<_> = (RIM..FACE - RIM).flat_map(|x| (RIM..FACE - RIM).map(move |y| (x, y))).collect();
    let mut spoilt = Vec::new();
    for name in library::names() {
        let graph = library::material(name).unwrap();
        assert_eq!(graph.projection == Projection::Box && graph.size.is_some(), graph.seamless, "{name}");
        let Some(size) = graph.size.filter(|_| graph.seamless) else { continue };
        let tile = baked(&graph, &colors(FACE)).remove(0).into_rgb32f();
        let cube = onto(&cube_on_a_grid(size), &graph, colors(3 * FACE)).remove(0);
        for face in 0..6 {
            let differs = |&&(x, y): &&(u32, u32)| {
                let on_cube = Vec3::from(cube[(face % 3 * FACE + x, face / 3 * FACE + y)].0);
                !on_cube.abs_diff_eq(tile[(x, y)].0.into(), 0.005)
            };
            let differing = inside.iter().filter(differs).count();
            spoilt.extend((differing > inside.len() / 20).then_some((name, face, differing)));
        }
    }
    assert_eq!(spoilt, []);
}

/// White on the upper half of a model, through a filter.
fn upper_half(filter: Node, input: &str) -> Graph {
    material(bsdf())
        .with("axes", Node::new("separate_xyz").link("vector", "at.object"))
        .with(
            "top",
            Node::new("math").setting("operation", "GREATER_THAN").input("value_2", 0.9).link("value", "axes.z"),
        )
        .with("f", filter.link(input, "top.value"))
}

fn on_cube(graph: &Graph, output: &str) -> Baked {
    Baked::new(graph, ("cube.obj", block([1.0; 3])), &format!("--size 256 --samples 1 --format exr --node f.{output}"))
}

#[test]
fn a_blur_on_a_model_goes_across_its_seams() {
    // A Radius of 0.1 tiles is a standard deviation of 0.1 units.
    let baked = on_cube(&upper_half(Node::new("blur").input("radius", 0.1), "input"), "result");
    let at = |point| baked.at("m_f_result.exr", point).x;
    assert_close(&[at([1.0, 0.0, 0.5]), at([1.0, 0.0, 0.8]), at([0.0, 0.0, 1.0])], &[0.0, 0.17, 1.0], 0.04);
    assert_close(&[at([1.0, 0.0, 0.995])], &[at([0.995, 0.0, 1.0])], 0.04);
    assert!(at([0.97, 0.0, 1.0]) < 0.95, "the dark side reaches over the edge");
}

#[test]
fn a_distance_on_a_model_is_in_tiles_of_two_units() {
    let baked = on_cube(&upper_half(Node::new("distance"), "mask"), "distance");
    let at = |point| baked.at("m_f_distance.exr", point).x;
    assert_close(&[at([1.0, 0.0, -0.1]), at([0.7, 0.0, 1.0])], &[-0.5, 0.1f32.hypot(0.3) / 2.0], 0.015);
}

#[test]
fn auto_levels_looks_at_the_whole_model_and_nothing_else() {
    let graph =
        upper_half(Node::new("auto_levels"), "input").with("f", Node::new("auto_levels").link("input", "axes.z"));
    let baked = on_cube(&graph, "result");
    assert_close(
        &[-1.0, 0.5, 1.0].map(|z| baked.at("m_f_result.exr", [if z == 0.5 { 1.0 } else { 0.0 }, 0.0, z]).x),
        &[0.0, 0.75, 1.0],
        0.01,
    );
}

#[test]
fn a_filter_inside_a_projection_cannot_read_the_model() {
    let graph = tile().with("maps", Node::new("mesh_maps")).with("blur", Node::new("blur").link("input", "maps.edges"));
    let baked = Baked::attempt(&graph, ("cube.obj", block([1.0; 3])), "--size 4 --projection box");
    baked.run.assert_refused(r#"node "blur": inside a projection"#);
}
