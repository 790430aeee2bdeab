//! Engines' presets, packing, frames, and the faults that users of other bakers have met.

use std::path::Path;

use image::GenericImageView;
use noiseloom::Map;
use noiseloom::bake::{BakeSettings, Format, Plan, Preset, Samples, Sampling, bake};
use noiseloom::graph::{Graph, Node};
use noiseloom_core::compile;
use noiseloom_core::eval::prepare_on_cpu;
use noiseloom_core::eval::{Device, Grid};
use noiseloom_core::nodes::{Category, SocketType};
use noiseloom_core::surface::Footprint;

use crate::baking::{baked, bsdf, material, settings};
use crate::command_line::noiseloom;
use crate::support::{assert_close, every_mode, greatest_difference, greys, output, texels};

fn preset(id: &str, size: u32) -> BakeSettings {
    BakeSettings { preset: Some(id.parse().unwrap()), ..settings(size, size) }
}

fn packed(pack: &str, size: u32) -> BakeSettings {
    BakeSettings { packs: vec![pack.parse().unwrap()], ..settings(size, size) }
}

/// Every map is set, and varies.
pub fn everything() -> Graph {
    let bsdf = bsdf()
        .link("base_color", "n.color")
        .link("metallic", "xyz.x")
        .link("roughness", "xyz.y")
        .link("alpha", "n.factor");
    material(bsdf.link("emission_color", "at.uv").input("emission_strength", 5.0))
        .with("n", Node::new("noise_texture"))
        .with("lift", Node::new("displacement").link("height", "n.factor").input("scale", 0.3))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        )
}

fn channel(image: &image::DynamicImage, index: usize) -> Vec<u8> {
    image.pixels().map(|(.., pixel)| pixel[index]).collect()
}

#[test]
fn each_engine_gets_its_own_names() {
    for (id, expected) in [
        ("gltf", "m_base_color.png m_orm.png m_normal.png m_height.png m_emission.png m.glb"),
        ("godot", "m_base_color.png m_orm.png m_normal.png m_height.png m_emission.png m.tres"),
        ("unity-urp", "m_base_color.png m_mask.png m_normal.png m_height.png m_emission.png"),
        ("unity-hdrp", "m_base_color.png m_mask.png m_normal.png m_height.png m_emission.png"),
        ("unreal", "T_m_BC.png T_m_ORM.png T_m_N.png T_m_H.png T_m_E.png"),
        (
            "materialx",
            "m_base_color.png m_metallic.png m_roughness.png m_normal.png m_height.png m_emission.png m.mtlx",
        ),
        ("usd", "m_base_color.png m_metallic.png m_roughness.png m_normal.png m_height.png m_emission.png m.usda"),
    ] {
        let paths = Plan::new(&everything(), &preset(id, 1)).unwrap().paths(Path::new(""));
        assert_eq!(paths, expected.split(' ').map(Path::new).collect::<Vec<_>>());
    }
}

#[test]
fn each_packed_channel_equals_the_map_baked_alone() {
    // With one sample, no roughness lies so near a half step that it and its inverse would both round up.
    let samples = "1".parse().unwrap();
    let alone = |map: Map, index| {
        channel(&baked(&everything(), &BakeSettings { maps: vec![map], samples, ..settings(48, 48) })[0], index)
    };
    let inverted = |values: Vec<u8>| values.into_iter().map(|value| 255 - value).collect::<Vec<_>>();
    let [ao, roughness, metallic] = [Map::Ao, Map::Roughness, Map::Metallic].map(|map| alone(map, 0));
    assert!(ao.iter().any(|&value| value < 250));
    for engine in Preset::all().iter().filter(|engine| !["materialx", "usd"].contains(&engine.id.as_str())) {
        let folder = tempfile::tempdir().unwrap();
        let files =
            bake(&everything(), &BakeSettings { samples, ..preset(&engine.id, 48) }, folder.path()).unwrap().files;
        let [color, pack, normal] = [0, 1, 2].map(|index| image::open(&files[index]).unwrap());
        let expected = match engine.id.as_str() {
            "unity-urp" => [metallic.clone(), ao.clone(), vec![0; 48 * 48], inverted(roughness.clone())],
            "unity-hdrp" => [metallic.clone(), ao.clone(), vec![255; 48 * 48], inverted(roughness.clone())],
            _ => [ao.clone(), roughness.clone(), metallic.clone(), vec![255; 48 * 48]],
        };
        assert_eq!([0, 1, 2, 3].map(|index| channel(&pack, index)), expected, "{engine}");
        assert_eq!(
            [channel(&color, 2), channel(&color, 3)],
            [alone(Map::BaseColor, 2), alone(Map::Alpha, 0)],
            "{engine}"
        );
        // A green of 127.5 rounds up whichever way it points.
        let agrees = |(packed, alone): (u8, u8)| {
            if engine.id == "unreal" { packed >= 255 - alone && packed - (255 - alone) <= 1 } else { packed == alone }
        };
        assert!(channel(&normal, 1).into_iter().zip(alone(Map::Normal, 1)).all(agrees), "{engine}");
    }
}

#[test]
fn smoothness_is_191_for_a_roughness_of_a_quarter_and_a_flat_normal_is_128_either_way_up() {
    let graph = material(bsdf().input("roughness", 0.25).input("metallic", 1.0));
    assert_eq!(baked(&graph, &preset("unity-urp", 1))[1].as_bytes(), [255, 255, 0, 191]);
    assert_eq!(
        baked(&graph, &BakeSettings { dither: true, ..preset("unreal", 8) })[2].as_bytes(),
        [128, 128, 255].repeat(64)
    );
}

#[test]
fn a_users_own_pack_takes_nodes_components_and_numbers() {
    let pack = packed("mine=xyz.x, 1-at.uv:g, 0.2, base_color:b", 2);
    let graph = material(bsdf().input("base_color", [0.0, 0.0, 0.5]));
    assert_eq!(baked(&graph, &pack)[0].as_bytes()[..4], [64, 64, 51, 188]);
    assert_eq!(
        baked(&graph, &BakeSettings { format: Some(Format::Exr), ..pack })[0].to_rgba32f()[(0, 0)].0,
        [0.25, 0.25, 0.2, 0.5]
    );
    let refusal = Plan::new(&graph, &packed("mine=normal", 1)).err().unwrap().to_string();
    assert_eq!(refusal, "normal has three channels; choose one, as in normal:r");
    let clash = BakeSettings { maps: vec![Map::Normal], ..packed("Normal=ao", 1) };
    assert!(Plan::new(&graph, &clash).err().unwrap().to_string().contains("two outputs"));
}

#[test]
fn godots_material_switches_its_features_on_and_a_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let report = bake(&Graph { name: "a\"]\n[b".into(), ..everything() }, &preset("godot", 8), folder.path()).unwrap();
    let text = std::fs::read_to_string(report.files.last().unwrap()).unwrap();
    for line in [
        "metallic = 1.0",
        "ao_enabled = true",
        "normal_enabled = true",
        "emission_enabled = true",
        "emission_energy_multiplier = 4.6875",
    ] {
        assert!(text.lines().any(|other| other == line), "{line} is not in {text}");
    }
    assert!(text.contains(r#"path="a_]_[b_orm.png" id="orm"]"#), "{text}");
    assert!(report.notes.contains(&"emission: white is a strength of 4.6875".to_owned()), "{:?}", report.notes);
}

#[test]
fn a_bake_has_the_values_of_the_preview() {
    let (graph, grid) = (everything(), Grid::new(128, 128, 2));
    for map in [Map::Ao, Map::Emission] {
        let compiled =
            compile::compile(&graph, &[map.into()], Footprint::covering(grid.texel(), 2).for_preview()).unwrap();
        let executable = prepare_on_cpu(&compiled.pipeline);
        let preview = crate::support::picture(&executable, &Device::Cpu, &grid);
        let file =
            &baked(&graph, &BakeSettings { maps: vec![map], format: Some(Format::Exr), ..settings(128, 128) })[0];
        assert!(
            file.to_rgb32f()
                .pixels()
                .enumerate()
                .all(|(index, pixel)| pixel.0 == preview.texel(compiled.channels[0].outputs, index))
        );
    }
}

#[test]
fn a_map_16384_wide_is_whole_on_each_back_end() {
    let (folder, wide) = (
        tempfile::tempdir().unwrap(),
        BakeSettings { nodes: vec!["xyz.x".into()], samples: Samples::ONE, ..settings(16384, 65) },
    );
    for device in [Device::Cpu].into_iter().chain(crate::gpu::gpu().map(Device::Gpu)) {
        let report = Plan::new(&material(bsdf()), &wide).unwrap().run(folder.path(), &device, &|_| Ok(())).unwrap();
        let image = image::open(&report.files[0]).unwrap().into_luma8();
        assert!(
            image
                .enumerate_pixels()
                .all(|(x, _, pixel)| (f32::from(pixel[0]) - x as f32 / 16384.0 * 255.0).abs() < 0.52)
        );
    }
}

#[test]
fn sixteen_bits_survive_from_an_image_to_a_png_or_a_raw_file() {
    let (folder, values) = (tempfile::tempdir().unwrap(), vec![1u16, 258, 40001, 65534]);
    let path = folder.path().join("in.png");
    image::ImageBuffer::<image::Luma<u16>, _>::from_raw(2, 2, values.clone()).unwrap().save(&path).unwrap();
    let image = Node::new("image_texture").setting("image", path.to_str().unwrap()).setting("color_space", "Non-Color");
    let graph = Graph::new("m").with("i", image.setting("interpolation", "Closest"));
    let settings = |format| BakeSettings { format: Some(format), ..packed("out=i.color:r", 2) };
    assert_eq!(baked(&graph, &settings(Format::Png16))[0].to_luma16().into_raw(), values);
    let at_texels = BakeSettings { sampling: Some(Sampling::Texels), ..settings(Format::Raw) };
    let raw = std::fs::read(&bake(&graph, &at_texels, folder.path()).unwrap().files[0]).unwrap();
    assert_eq!(raw, values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
}

#[test]
fn dithering_keeps_the_mean_between_two_levels_and_smaller_files_hold_the_same() {
    let graph = material(bsdf().input("roughness", 100.25 / 255.0).input("metallic", 1.0));
    let images = baked(&graph, &BakeSettings { dither: true, ..settings(8, 8) });
    assert_eq!(images[2].as_bytes().iter().map(|&value| u32::from(value)).sum::<u32>(), 64 * 100 + 16);
    assert_eq!(images[1].as_bytes(), [255; 64]);

    let folder = tempfile::tempdir().unwrap();
    let [quick, small] = [false, true].map(|smaller| {
        let settings = BakeSettings { smaller, maps: vec![Map::Metallic], ..settings(256, 256) };
        let file = bake(&everything(), &settings, folder.path()).unwrap().files.remove(0);
        (file.metadata().unwrap().len(), image::open(file).unwrap())
    });
    assert!(small.0 < quick.0 && small.1 == quick.1);
}

#[test]
fn a_bump_is_as_strong_at_any_size_and_leaves_no_gaps_in_a_hard_edge() {
    let normals = |height: &str, size| {
        let graph = material(bsdf().link("normal", "bump.normal"))
            .with("disc", Node::new("shape").input("softness", 0.0))
            .with("bump", Node::new("bump").input("distance", 1.0).link("height", height));
        baked(&graph, &BakeSettings { maps: vec![Map::Normal], format: Some(Format::Exr), ..settings(size, 64) })[0]
            .to_rgb32f()
    };
    for size in [16, 4096] {
        let tilts: Vec<_> = normals("xyz.x", size).pixels().map(|pixel| 2.0 * pixel[0] - 1.0).collect();
        assert_close(&tilts, &vec![-0.5 / 1.25f32.sqrt(); tilts.len()], 1e-3);
    }
    assert!(
        normals("disc.factor", 64).rows().skip(8).take(48).all(|row| row.filter(|pixel| pixel[2] < 0.999).count() >= 2)
    );
}

#[test]
fn every_input_of_a_pattern_changes_it() {
    let is_pattern =
        |node: &Node| matches!(node.declaration().unwrap().category, Category::Texture | Category::Pattern);
    let mut idle = Vec::new();
    for node in every_mode().into_iter().filter(is_pattern) {
        let graph = material(bsdf()).with("stamp", Node::new("noise_texture"));
        let interface = graph.root().interface(&node).unwrap();
        // Away from the values at which one input switches another off.
        let awake = [
            ("w", 0.37),
            ("detail", 2.5),
            ("distortion", 0.7),
            ("offset", 0.6),
            ("anisotropy", 0.7),
            ("aspect", 0.8),
            ("repeat", 2.0),
            ("thickness", 0.3),
            ("mortar_size", 0.05),
            ("mortar_smooth", 0.9),
        ];
        let node = awake
            .into_iter()
            .filter(|(key, _)| interface.input(key).is_some())
            .fold(node, |node, (key, value)| node.input(key, value));
        let node = ["input", "height", "ground"]
            .into_iter()
            .filter(|key| interface.input(key).is_some_and(|port| port.socket.hides_value))
            .fold(node, |node, key| node.link(key, "stamp.factor"));
        let node = if &*node.kind == "warp" { node.input("vector", [0.9; 3]) } else { node };
        let picture = |node: Node| {
            let graph = graph.clone().with("n", node);
            interface
                .outputs_in_use()
                .flat_map(|port| texels(&graph, output(&format!("n.{}", port.key)), 23).into_flattened())
                .collect::<Vec<_>>()
        };
        let before = picture(node.clone());
        for port in interface.inputs_in_use().filter(|port| !port.socket.hides_value) {
            let [x, y, z] = port.value_in(&node).components();
            let value = match port.socket.kind {
                SocketType::Int => (x + 1.0).into(),
                SocketType::Float => (x * 0.6 + 0.17).into(),
                _ => [x * 0.6 + 0.17, y + 0.2, z].into(),
            };
            let mut changed = node.clone();
            changed.inputs.insert(port.key.clone(), value);
            if greatest_difference(&before, &picture(changed)) < 1e-5 {
                idle.push(format!("{} of {} {:?}", port.key, node.kind, node.settings));
            }
        }
    }
    assert_eq!(idle, [""; 0]);
}

fn animated() -> Graph {
    let mut graph = material(bsdf().link("roughness", "t.progress")).with("t", Node::new("time"));
    graph.animation.frames = 5;
    graph.with("out", Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "t.frame"))
}

#[test]
fn a_frame_is_the_same_however_the_job_is_split() {
    let frames = |frames: &str| BakeSettings {
        maps: vec![Map::Roughness, Map::Height],
        frames: Some(frames.parse().unwrap()),
        ..settings(1, 1)
    };
    let paths = Plan::new(&animated(), &frames("2..3")).unwrap().paths(Path::new(""));
    assert_eq!(
        paths,
        ["m_roughness_0002.png", "m_height_0002.png", "m_roughness_0003.png", "m_height_0003.png"].map(Path::new)
    );
    let (all, one) = (baked(&animated(), &frames("0..4")), baked(&animated(), &frames("3")));
    assert!(all[6..8] == one);
    assert_eq!((one[0].as_bytes(), one[1].to_luma16()[(0, 0)][0]), (&[153][..], 49151));
}

#[test]
fn a_flipbook_runs_left_to_right_and_then_down() {
    for format in [Format::Png16, Format::Exr] {
        let sheet =
            BakeSettings { maps: vec![Map::Roughness], flipbook: true, format: Some(format), ..settings(70, 21) };
        let image = baked(&animated(), &sheet)[0].to_rgb32f();
        assert_eq!(image.dimensions(), (210, 42));
        for (x, y, pixel) in image.enumerate_pixels() {
            assert_close(&[pixel[0]], &[((y / 21 * 3 + x / 70) % 5) as f32 / 5.0], 1e-4);
        }
    }
    assert_eq!(greys(&animated(), Map::Roughness, 1), [0.0]);
}

#[test]
fn a_graph_remembers_its_settings_beside_its_file_and_flags_override_them() {
    let (folder, mut graph) = (tempfile::tempdir().unwrap(), material(bsdf()));
    std::fs::create_dir(folder.path().join("project")).unwrap();
    let remembered =
        BakeSettings { out: Some(folder.path().join("project/maps")), dither: true, ..preset("unreal", 6) };
    remembered.store_in(&mut graph);
    graph.save(folder.path().join("project/m.json")).unwrap();
    assert!(std::fs::read_to_string(folder.path().join("project/m.json")).unwrap().contains(r#""out": "maps","#));
    assert_eq!(BakeSettings::of(&Graph::load(folder.path().join("project/m.json")).unwrap()).unwrap(), remembered);

    noiseloom(folder.path(), "bake project/m.json");
    assert_eq!(image::image_dimensions(folder.path().join("project/maps/T_m_N.png")).unwrap(), (6, 6));
    noiseloom(folder.path(), "bake project/m.json --preset none --size 3 --out here");
    assert_eq!(image::image_dimensions(folder.path().join("here/m_normal.png")).unwrap(), (3, 3));
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_an_interrupt_leaves_the_old_maps_and_nothing_else() {
    use crate::baking::names;
    use crate::command_line::workspace;

    use std::process::{Command, Stdio};

    let folder = workspace();
    noiseloom(folder.path(), "bake rust.json --size 4");
    let contents = || {
        names(&folder.path().join("baked"))
            .into_iter()
            .map(|name| std::fs::read(folder.path().join("baked").join(name)).ok())
            .collect::<Vec<_>>()
    };
    let before = contents();
    let start = |script: &str| {
        Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_noiseloom")])
            .current_dir(folder.path())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    // With a limit on the size of files, writes fail as they do on a full disk.
    let mut full = start(r#"trap '' XFSZ; ulimit -f 8; exec "$0" bake rust.json --size 256"#);
    assert_eq!(full.wait().unwrap().code(), Some(1));
    assert!(contents() == before);

    let mut long = start(r#"exec "$0" bake rust.json --size 16384"#);
    while contents().len() == before.len() && long.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    start(&format!("kill -INT {}", long.id())).wait().unwrap();
    assert_eq!(long.wait().unwrap().code(), Some(1));
    assert!(contents() == before);
}
