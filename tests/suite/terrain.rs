//! Heights in metres, samples on vertices, tiles and splat maps.

use std::path::Path;

use noiseloom::bake::{BakeSettings, Format, Report, Samples, bake};
use noiseloom::graph::{Graph, Node};
use noiseloom::{Access, Map, library};
use noiseloom_core::geometry::{Model, Shape, bounds};

use crate::baking::{baked, bsdf, material, settings};
use crate::command_line::noiseloom;
use crate::support::assert_close;

/// It is raised by the value at this output.
fn raised_by(height: &str) -> Graph {
    let output = Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement");
    material(bsdf().link("base_color", "noise.color"))
        .with("place", Node::new("mapping").link("vector", "at.uv"))
        .with("noise", Node::new("noise_texture").link("vector", "place.vector"))
        .with("lift", Node::new("displacement").link("height", height).input("midlevel", 0.0).input("scale", 1.0))
        .with("out", output)
}

fn heights(format: Format, side: u32) -> BakeSettings {
    BakeSettings { maps: vec![Map::Height], format: Some(format), ..settings(side, side) }
}

/// Each row of a file, as each texel's bits.
fn rows(path: &Path, width: usize) -> Vec<Vec<Vec<u8>>> {
    let bytes = std::fs::read(path).unwrap();
    let (bytes, texel_bytes) = match path.extension().unwrap().to_str().unwrap() {
        "raw" => (bytes.clone(), bytes.len() / width / width),
        // The first level of 16-bit grey, after the header.
        "dds" => (bytes[148..][..2 * width * width].to_vec(), 2),
        _ => {
            image::open(path).map(|image| (image.as_bytes().to_vec(), image.color().bytes_per_pixel().into())).unwrap()
        }
    };
    bytes.chunks(texel_bytes * width).map(|row| row.chunks(texel_bytes).map(<[u8]>::to_vec).collect()).collect()
}

fn column(rows: &[Vec<Vec<u8>>], place: usize) -> Vec<Vec<u8>> {
    rows.iter().map(|row| row[place].clone()).collect()
}

fn baked_rows(graph: &Graph, settings: &BakeSettings) -> (Vec<Vec<Vec<Vec<u8>>>>, Report) {
    let folder = tempfile::tempdir().unwrap();
    let report = bake(graph, settings, folder.path()).unwrap();
    (report.files.iter().map(|file| rows(file, settings.size.width() as usize)).collect(), report)
}

#[test]
fn raw_and_a_terrains_png_run_from_edge_to_edge_and_a_textures_png_does_not() {
    let ramp = raised_by("xyz.x");
    let exact = |format| BakeSettings { samples: Samples::ONE, ..heights(format, 5) };
    let first_row =
        |graph: &Graph, settings: BakeSettings| baked(graph, &settings)[0].to_luma32f().into_raw()[..5].to_vec();
    let vertices = [0.0, 0.25, 0.5, 0.75, 1.0];
    let terrain = Graph { shape: Shape::Terrain, ..ramp.clone() };
    assert_close(&first_row(&terrain, exact(Format::Png16)), &vertices, 1e-5);
    for (graph, sampling) in [(&ramp, None), (&terrain, "texels".parse().ok())] {
        let settings = BakeSettings { sampling, ..exact(Format::Png16) };
        assert_close(&first_row(graph, settings), &[0.1, 0.3, 0.5, 0.7, 0.9], 1e-5);
    }
    let raw = baked_rows(&ramp, &exact(Format::Raw)).0[0][0].clone().into_iter();
    let raw = raw.map(|bytes| f32::from(u16::from_le_bytes([bytes[0], bytes[1]])) / 65535.0);
    assert_close(&Vec::from_iter(raw), &vertices, 1e-5);
}

#[test]
fn the_opposite_edges_of_a_seamless_raw_are_equal() {
    let file = &baked_rows(&library::material("sand").unwrap(), &heights(Format::Raw, 129)).0[0];
    assert_eq!((&file[0], column(file, 0)), (&file[128], column(file, 128)));
    assert_ne!(file[0], file[127]);
}

#[test]
fn two_bakes_side_by_side_meet_if_they_are_given_one_range() {
    let settings = BakeSettings { height_range: "-1..1".parse().ok(), ..heights(Format::Raw, 65) };
    let mut graph = raised_by("noise.factor");
    let (west, report) = baked_rows(&graph, &settings);
    graph.set("place.location", [1.0, 0.0, 0.0].into()).unwrap();
    assert_eq!(column(&west[0], 64), column(&baked_rows(&graph, &settings).0[0], 0));
    assert_eq!((report.height_range, report.notes), (Some([-1.0, 1.0]), Vec::new()));
}

#[test]
fn heights_beyond_the_given_range_get_a_caution() {
    let settings = BakeSettings { height_range: "0..0.5".parse().ok(), ..heights(Format::Png16, 8) };
    let cautions = baked_rows(&raised_by("xyz.x"), &settings).1.cautions;
    assert!(matches!(&cautions[..], [note] if note.contains("to 0.9375, and is cut off at 0 and 0.5")), "{cautions:?}");
}

#[test]
fn tiles_are_the_whole_terrain_cut_up_and_each_is_the_same_when_baked_alone() {
    let erosion = Node::new("erosion").setting("resolution", "128").link("height", "noise.factor");
    let graph = Graph { shape: Shape::Terrain, size: Some(500.0), ..raised_by("rain.height").with("rain", erosion) };
    for format in [Format::Png, Format::Png16, Format::Exr, Format::Raw, Format::Dds] {
        let maps = if format == Format::Dds { vec![Map::Height] } else { vec![Map::Height, Map::Normal, Map::Ao] };
        let tiled = BakeSettings { tiles: "2x2".parse().ok(), maps: maps.clone(), ..heights(format, 34) };
        let (tiles, report) = baked_rows(&graph, &tiled);
        let (whole, whole_report) = baked_rows(
            &graph,
            &BakeSettings { maps: maps.clone(), sampling: "vertices".parse().ok(), ..heights(format, 67) },
        );
        assert_eq!(report.height_range, whole_report.height_range);
        for (number, file) in tiles.iter().enumerate() {
            let (tile, map) = (number / maps.len(), number % maps.len());
            let [left, top] = [tile % 2 * 33, tile / 2 * 33];
            let part = Vec::from_iter(whole[map][top..top + 34].iter().map(|row| row[left..left + 34].to_vec()));
            assert!(*file == part, "{}", report.details[number].name);
        }
        assert_eq!(
            report.details[maps.len()].name,
            format!("m_height_x1_y0.{}", format.to_string().trim_end_matches("16"))
        );
        let alone = baked_rows(&graph, &BakeSettings { only_tile: "1,0".parse().ok(), ..tiled }).0;
        assert!(alone == tiles[maps.len()..2 * maps.len()]);
    }
}

#[test]
fn tiles_that_cannot_be_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (options, reason) in [
        ("--tiles 2x2 --only-tile 2,0", "counted from 0"),
        ("--only-tile 0,0", "--tiles"),
        ("--tiles 2 --mesh library:flange", "not for a model"),
        ("--tiles 2 --sampling texels", "vertices"),
        ("--tiles 64 --size 2049", "limit of 65536"),
    ] {
        noiseloom(folder.path(), &format!("bake library:terrain {options}")).assert_refused(reason);
    }
}

#[test]
fn splat_weights_are_the_masks_shares_and_sum_to_white_exactly() {
    let graph = raised_by("xyz.x").with("below", Node::new("value").setting("value", -2.0));
    let splat = |text: &str, dither| BakeSettings { splats: vec![text.parse().unwrap()], dither, ..settings(16, 16) };
    for dither in [false, true] {
        let files = baked(&graph, &splat("ground=xyz.x,xyz.y,noise.factor,below.value,0.3", dither));
        let [first, second] =
            [&files[0], &files[1]].map(|file| file.as_bytes().chunks(file.color().channel_count().into()));
        for (first, second) in first.zip(second) {
            assert_eq!((first.iter().chain(second).map(|&weight| u32::from(weight)).sum::<u32>(), first[3]), (255, 0));
        }
    }
    assert_eq!(baked(&graph, &splat("ground=3,1", false))[0].as_bytes()[..3], [191, 64, 0]);
    assert_eq!(baked(&graph, &splat("ground=below.value,xyz.z", false))[0].as_bytes()[..3], [255, 0, 0]);
}

#[test]
fn the_size_in_metres_reaches_the_heights_the_meshes_and_the_material() {
    let folder = tempfile::tempdir().unwrap();
    // It rises by 1 on a plane that is 2 wide.
    let graph = Graph { shape: Shape::Terrain, size: Some(300.0), ..raised_by("xyz.x") };
    graph.save(folder.path().join("m.json")).unwrap();
    let exact = |format| BakeSettings { samples: Samples::ONE, ..heights(format, 3) };
    assert_eq!(baked_rows(&graph, &exact(Format::Png16)).1.height_range, Some([0.0, 150.0]));
    assert_eq!(baked(&graph, &exact(Format::Exr))[0].to_rgb32f()[(1, 0)][0], 75.0);

    let corners = |arguments: &str, file: &str| {
        noiseloom(folder.path(), arguments).assert_succeeded();
        let model = Model::load(&folder.path().join(file), &Access::EVERYWHERE).unwrap();
        bounds(model.parts[0].corners.iter().map(|corner| corner.position)).map(|corner| corner.to_array()).concat()
    };
    assert_close(
        &corners("export m.json --to obj --quads 2", "m.obj"),
        &[-150.0, -150.0, 0.0, 150.0, 150.0, 150.0],
        1e-4,
    );
    let north_east = corners("bake m.json --preset gltf --size 3 --tiles 2x2", "baked/m_x1_y0.glb");
    assert_close(&north_east, &[0.0, 0.0, 0.0, 150.0, 150.0, 0.0], 1e-4);

    noiseloom(folder.path(), "bake m.json --preset godot --size 3 --samples 1").assert_succeeded();
    let material = std::fs::read_to_string(folder.path().join("baked/m.tres")).unwrap();
    assert!(material.contains("heightmap_scale = 50.0\n") && material.contains("Vector2(300, 300)"), "{material}");
}
