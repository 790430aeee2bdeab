//! What a release promises: old files open, and the documents that are made from the registry are current.
//!
//! `NOISELOOM_UPDATE=1 cargo test release::` writes those documents again.

use std::fmt::Write;

use noiseloom::bake::{BakeSettings, Format, bake};
use noiseloom::graph::{Graph, Node, Port, schema};
use noiseloom_core::nodes::{Category, NodeType, SettingKind, Value, registry};

use crate::baking::{baked, settings};
use crate::node_pictures::picture_of;
use crate::support::{every_mode, in_repository};

fn updates() -> bool {
    std::env::var_os("NOISELOOM_UPDATE").is_some()
}

fn assert_current(path: &str, text: &str) {
    if updates() {
        std::fs::write(in_repository(path), text).unwrap();
    }
    assert!(
        std::fs::read_to_string(in_repository(path)).unwrap() == text,
        "{path} is out of date: run NOISELOOM_UPDATE=1 cargo test release::"
    );
}

/// Processors round differently, so a few texels may.
fn assert_alike(actual: &image::RgbImage, expected: &image::RgbImage, what: &str) {
    let differing = actual.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
    assert!(
        actual.dimensions() == expected.dimensions() && differing <= actual.len() / 100,
        "{differing} values of {what} differ"
    );
}

/// Neither the file nor its picture may ever change. The picture has one square for each output that the file bakes.
#[test]
fn a_version_1_file_with_every_node_opens_whole_and_looks_as_it_did() {
    let (graph, folder) =
        (Graph::load(in_repository("tests/fixtures/version_1.json")).unwrap(), tempfile::tempdir().unwrap());
    assert_eq!(
        graph
            .trees()
            .flat_map(|tree| tree.nodes.values())
            .map(|node| &node.kind)
            .collect::<std::collections::HashSet<_>>()
            .len(),
        72
    );
    let expected = image::open(in_repository("tests/fixtures/version_1.png")).unwrap();
    // The picture has the nodes' values cut off at 0 and 1, where a PNG of them would be stretched.
    let own = BakeSettings::of(&graph).unwrap();
    let maps = BakeSettings { nodes: Vec::new(), ..own.clone() };
    let nodes = BakeSettings { maps: Vec::new(), format: Some(Format::Exr), ..own };
    let files = [maps, nodes].map(|settings| bake(&graph, &settings, folder.path()).unwrap().files).concat();
    assert_eq!(files.len() as u32 * 16, expected.width());
    // The bevel has a test of its own. The file mixes a Glossy BSDF with an Emission, whose three maps are in `lobes.rs`.
    // Its Wave Texture has one period to each texel, so the old picture of that is moiré.
    let elsewhere = ["distance_bevel", "node_base_color", "node_metallic", "node_roughness", "wave_texture"];
    let is_checked = |file: &std::path::Path| !elsewhere.iter().any(|name| file.to_string_lossy().contains(name));
    for (file, left) in files.iter().zip((0..).step_by(16)).filter(|(file, _)| is_checked(file)) {
        assert_alike(
            &image::open(file).unwrap().into_rgb8(),
            &expected.crop_imm(left, 0, 16, 16).into_rgb8(),
            &file.display().to_string(),
        );
    }
}

/// In a square of 16 the bevel is narrower than a texel, and 0.1.0 misplaced its edges. This is 0.1.0's bake at 512².
#[test]
fn a_version_1_bevel_looks_as_it_did() {
    let graph = Graph::load(in_repository("tests/fixtures/version_1.json")).unwrap();
    let bevel = &baked(&graph, &BakeSettings { nodes: vec!["distance.bevel".into()], ..settings(512, 512) })[0];
    let expected = image::open(in_repository("tests/fixtures/version_1_bevel.png")).unwrap();
    assert_alike(&bevel.to_rgb8(), &expected.to_rgb8(), "the bevel");
}

/// Each line of the file has a node's type, a kind of key, and the keys of that kind.
#[test]
fn no_key_of_version_1_has_disappeared() {
    let graph = Graph::default();
    let modes = every_mode();
    for line in std::fs::read_to_string(in_repository("tests/fixtures/version_1_keys.txt")).unwrap().lines() {
        let [kind, side, keys @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let plain = Node::new(kind);
        let has = |node: &Node, key: &str| match *side {
            "setting" => node.declaration().unwrap().setting(key).is_some(),
            "input" => graph.root().interface(node).unwrap().input(key).is_some(),
            _ => graph.root().interface(node).unwrap().output(key).is_some(),
        };
        for key in keys {
            let mut in_modes = modes.iter().filter(|node| node.kind == plain.kind).chain([&plain]);
            assert!(in_modes.any(|node| has(node, key)), "{kind} has lost its {side} {key}");
        }
    }
}

/// Each line of the file has a material of 0.1.0, and its parameters as `--set` takes them, at each end of their ranges.
#[test]
fn the_library_still_takes_each_parameter_of_version_1() {
    for line in std::fs::read_to_string(in_repository("tests/fixtures/version_1_parameters.txt")).unwrap().lines() {
        let (name, settings) = line.split_once(' ').unwrap();
        let mut graph = noiseloom::library::material(name).unwrap();
        for (key, text) in settings.split(' ').map(|setting| setting.split_once('=').unwrap()) {
            let numbers: Vec<f32> = text.split(',').map(|number| number.parse().unwrap()).collect();
            let value = <[f32; 3]>::try_from(&numbers[..]).map_or(Value::from(numbers[0]), Value::from);
            graph.set(key, value).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

#[test]
fn the_schema_is_current() {
    assert_current("docs/graph.schema.json", &format!("{:#}\n", schema()));
}

fn shown(value: &Value) -> String {
    match value {
        Value::Stops(_) | Value::Curves(_) => String::new(),
        value => serde_json::to_string(value)
            .unwrap()
            .replace(".0,", ",")
            .replace(".0]", "]")
            .replace(',', ", ")
            .trim_matches('"')
            .trim_end_matches(".0")
            .to_owned(),
    }
}

fn section(page: &mut String, kind: &NodeType, modes: &[Node], has_picture: bool) -> std::fmt::Result {
    writeln!(page, "\n### {}\n", kind.label)?;
    if has_picture {
        writeln!(page, "![{}](images/nodes/{}.png)\n", kind.label, kind.id)?;
    }
    writeln!(page, "`{}`. {}", kind.id, kind.help)?;
    let mut rows = String::new();
    for setting in &kind.settings {
        let options = if let SettingKind::Choice(options) = setting.kind { options } else { &[] };
        let ids: Vec<_> = options.iter().map(|option| format!("`{}`", option.id)).collect();
        let help = if ids.is_empty() {
            setting.help.to_owned()
        } else {
            format!("{} One of {}.", setting.help, ids.join(", "))
        };
        writeln!(rows, "| setting | `{}` | {} | {help} |", setting.key, shown(&setting.default))?;
    }
    let sides = |node: &Node| {
        let interface = Graph::default().root().interface(node).unwrap_or_default();
        [interface.inputs.clone(), interface.outputs.clone()]
    };
    let in_modes: Vec<_> = modes.iter().filter(|node| *node.kind == *kind.id).map(sides).collect();
    for (which, (side, ports)) in ["input", "output"].into_iter().zip(sides(&Node::new(kind.id))).enumerate() {
        for (index, port @ Port { socket, in_use, .. }) in ports.iter().enumerate() {
            let mut twins = in_modes.iter().map(|mode| &mode[which][index]);
            let key =
                if *in_use { &port.key } else { twins.find(|twin| twin.in_use).map_or(&socket.stem, |twin| &twin.key) };
            let mark = if *in_use { "" } else { " †" };
            let default = if side == "output" || socket.link_only { String::new() } else { shown(&socket.default) };
            writeln!(
                rows,
                "| {} {side} | `{key}`{mark} | {default} | {} |",
                format!("{:?}", socket.kind).to_lowercase(),
                socket.help
            )?;
        }
    }
    if rows.is_empty() { Ok(()) } else { write!(page, "\n| | Key | Default | |\n|---|---|---|---|\n{rows}") }
}

#[test]
fn the_node_reference_is_current() {
    let mut page = "# Nodes\n\nThis page is made from the nodes' declarations. A socket marked † is in use only under other settings.\n\
        Among the sockets in use, a repeated key gets `_2`, `_3`. Colors are linear and angles are in radians.\n\n"
        .to_owned();
    let modes = every_mode();
    let in_category = |category| registry().iter().filter(move |kind| kind.category == category);
    for category in Category::ALL {
        let link = |kind: &NodeType| {
            format!("[{}](#{})", kind.label, kind.label.to_lowercase().replace(' ', "-").replace('/', ""))
        };
        writeln!(page, "- **{category:?}:** {}", in_category(category).map(link).collect::<Vec<_>>().join(", "))
            .unwrap();
    }
    for category in Category::ALL {
        writeln!(page, "\n## {category:?} nodes").unwrap();
        for kind in in_category(category) {
            let (picture, path) = (picture_of(kind), in_repository(&format!("docs/images/nodes/{}.png", kind.id)));
            if let Some(picture) = &picture {
                if updates() {
                    picture.save(&path).unwrap();
                }
                assert_alike(picture, &image::open(&path).unwrap().into_rgb8(), kind.id);
            }
            section(&mut page, kind, &modes, picture.is_some()).unwrap();
        }
    }
    assert_current("docs/nodes.md", &page);
}
