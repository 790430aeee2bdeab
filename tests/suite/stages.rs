//! Rasters that a pipeline makes: kept values, filters of several planes, mipmaps, and how often each is made or uploaded.

use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Plan};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::{Device, Grid, RasterCache, prepare};
use noiseloom_core::kernels::Real;
use noiseloom_core::program::{Axis, Builder, Float};
use noiseloom_core::raster::{Filter, FilterRun, Plane, Resolution};

use crate::baking::{bsdf, material, settings};
use crate::gpu::{devices, own_gpu};
use crate::support::{assert_close, compiled, in_repository, output, picture};

const SIZE: [u32; 2] = [70, 4];
const RESOLUTION: Resolution = Resolution { size: SIZE, samples_across: 1, is_draft: false };

fn planes(builder: &Builder, outputs: &[Float<'_>], device: &Device) -> Vec<Vec<f32>> {
    let pipeline = builder.pipeline(&[0, 1], outputs).unwrap();
    let prepared = prepare(&pipeline, &RasterCache::default(), device, &|| false).unwrap();
    assert_eq!(prepared.notes, [""; 0]);
    picture(&prepared.executable, device, &Grid::new(SIZE[0], SIZE[1], 1)).planes
}

/// A row as `value_of` gives it for each column, repeated for every row.
fn by_column(value_of: impl Fn(u32) -> f32) -> Vec<f32> {
    (0..SIZE[1]).flat_map(|_| (0..SIZE[0]).map(&value_of)).collect()
}

#[test]
fn a_raster_that_is_read_past_its_edge_wraps_if_the_program_tiles() {
    for (device, tiles) in devices().iter().flat_map(|device| [(device, false), (device, true)]) {
        let builder = Builder::default();
        let [u, v] = [builder.input(0), builder.input(1)];
        if tiles {
            builder.repeat_along(Axis::U, u);
            builder.repeat_along(Axis::V, v);
        }
        let bar = builder.rasters(&[(u * 70.0 - 67.5).abs().less(0.1).0], RESOLUTION).unwrap()[0];
        let found = planes(&builder, &[builder.sample(bar, [u - 5.0 / 70.0, v])], device);
        assert_close(&found[0], &by_column(|column| f32::from(tiles && column == 2)), 1e-3);
    }
}

/// Adds up each row of one plane, weighted by another.
#[derive(Debug)]
struct RunningSum;

impl Filter for RunningSum {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        let [values, weights] = &planes[..] else { panic!("there are two planes") };
        vec![values.like([values.width, values.height()], |y, row| {
            let mut sum = 0.0;
            for (x, total) in row.iter_mut().enumerate() {
                sum += values.row(y as isize)[x] * weights.row(y as isize)[x];
                *total = sum;
            }
        })]
    }
}

#[test]
fn a_filter_takes_several_planes_and_its_result_has_mipmaps() {
    for device in devices() {
        let builder = Builder::default();
        let column = (builder.input(0) * 70.0).floor();
        let [sums] = builder.filter(&[column, builder.literal(2.0)], RunningSum, RESOLUTION).unwrap();
        let texel = |column, level: f32| builder.texel(sums, column, builder.literal(0.0), builder.literal(level))[0];
        let found = planes(&builder, &[texel(column, 0.0), texel((column * 0.5).floor(), 1.0)], &device);
        let sum = |column: u32| (column * (column + 1)) as f32;
        assert_close(&found[0], &by_column(sum), 1e-3);
        assert_close(&found[1], &by_column(|column| (sum(column & !1) + sum(column | 1)) / 2.0), 1e-3);
    }
}

#[test]
fn rasters_stay_on_the_gpu() {
    let Some(gpu) = own_gpu() else { return };
    let device = Device::Gpu(gpu.clone());
    let builder = Builder::default();
    let uv = [builder.input(0), builder.input(1)];
    let doubled = |value, _| builder.sample(builder.rasters(&[value], RESOLUTION).unwrap()[0], uv) * 2.0;
    let found = planes(&builder, &[(0..3).fold(uv[0], doubled)], &device);
    assert_close(&found[0], &by_column(|column| 8.0 * (column as f32 + 0.5) / 70.0), 1e-4);
    assert_eq!(gpu.uploads(), 0);

    let file = in_repository("tests/fixtures/blender/texture.png");
    let image = Graph::default().with("image", Node::new("image_texture").setting("image", file.to_str().unwrap()));
    let executable = compiled(&image, &[output("image.color")], 8).executable;
    // Another test may add the mipmaps to the same cached image at any time.
    executable.rasters[0].build_mipmaps();
    let uploads_after_a_picture = || {
        picture(&executable, &device, &Grid::new(8, 8, 1));
        gpu.uploads()
    };
    assert_eq!([(); 2].map(|()| uploads_after_a_picture()), [executable.rasters[0].levels().count(); 2]);
}

#[test]
fn a_bake_runs_no_stage_twice() {
    let graph = material(bsdf().link("roughness", "moving.result"))
        .with("noise", Node::new("noise_texture"))
        .with("soft", Node::new("blur").link("input", "noise.factor"))
        .with("still", Node::new("blur").link("input", "soft.result"))
        .with("time", Node::new("time"))
        .with("sum", Node::new("math").link("value", "still.result").link("value_2", "time.frame"))
        .with("moving", Node::new("blur").link("input", "sum.value"))
        .with("lift", Node::new("displacement").link("height", "moving.result"))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        );
    let graph = Graph { animation: noiseloom::graph::Animation { frames: 4, ..graph.animation }, ..graph };
    let stages_run = |settings: BakeSettings| {
        let folder = tempfile::tempdir().unwrap();
        Plan::new(&graph, &settings).unwrap().run_counting_stages(folder.path(), &Device::Cpu, &|_| Ok(())).unwrap().1
    };
    // The height is evaluated once for its range, and again for its file.
    let with_height = BakeSettings { maps: vec![Map::Roughness, Map::Height], ..settings(8, 8) };
    assert_eq!(stages_run(with_height.clone()), 3);
    assert_eq!(stages_run(BakeSettings { frames: "0..3".parse().ok(), ..with_height.clone() }), 2 + 4);
    assert_eq!(stages_run(BakeSettings { flipbook: true, ..with_height }), 2 + 4);
    // This output turns out to leave 0 to 1, so its file is written again.
    let graph = graph.clone().with("far", Node::new("math").input("value_2", 5.0).link("value", "still.result"));
    let plan = Plan::new(&graph, &BakeSettings { nodes: vec!["far.value".into()], ..settings(8, 8) }).unwrap();
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(plan.run_counting_stages(folder.path(), &Device::Cpu, &|_| Ok(())).unwrap().1, 2);
}
