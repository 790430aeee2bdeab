//! What an exported shader reads: its uniforms, its tables and its textures.

use noiseloom::bake::sample;
use noiseloom::graph::{Graph, Node};
use noiseloom::{Map, library};
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::export::Exported;
use noiseloom_core::export::shader::{Language, Shader, export};
use noiseloom_core::surface::{Domain, Footprint};

use crate::baking::{bsdf, material};
use crate::command_line::noiseloom;
use crate::gpu::gpu;
use crate::program::validate_wgsl;
use crate::shaders::run;
use crate::support::{assert_close, every_mode, nodes};

const POINTS: [[f32; 2]; 4] = [[0.1, 0.375], [0.35, 0.375], [0.6, 0.375], [0.85, 0.375]];

fn plane() -> Domain {
    Footprint::exact([1.0 / 64.0; 2]).into()
}

fn wgsl(graph: &Graph) -> Exported<Shader> {
    export(graph, plane(), Language::Wgsl, "m.wgsl").unwrap()
}

/// The color and the roughness at each point, once these statements have changed `parameters`.
fn shaded(gpu: &Gpu, source: &str, changes: &str) -> Vec<f32> {
    let main = format!(
        "@group(0) @binding(0) var<storage, read_write> results: array<vec4f, 4>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
            var parameters = m_defaults();
            {changes}
            let material = m_material_with(vec2f(0.1 + 0.25 * f32(at.x), 0.375), parameters);
            results[at.x] = vec4f(material.base_color, material.roughness);
        }}"
    );
    run(gpu, validate_wgsl(&format!("{source}{main}")).0)
}

fn sampled(graph: &Graph) -> Vec<f32> {
    let [colors, roughnesses] = [Map::BaseColor, Map::Roughness].map(|map| sample(graph, map, &POINTS).unwrap());
    colors.into_iter().zip(roughnesses).flat_map(|([r, g, b], [roughness, ..])| [r, g, b, roughness]).collect()
}

fn from_library(name: &str) -> Graph {
    Graph { name: "m".into(), ..library::material(name).unwrap() }
}

#[test]
fn a_uniform_gives_what_setting_the_parameter_does_and_a_scale_that_tiles_is_no_uniform() {
    let mut graph = from_library("rust");
    let Exported { contents: Shader { source, companions }, notes } = wgsl(&graph);
    assert!(companions.is_empty() && source.contains("var<uniform> m_uniforms: m_Parameters"));
    assert!(matches!(&notes[..], [note] if note.ends_with(": patch_scale")), "{notes:?}");

    let Some(gpu) = gpu() else { return };
    assert_close(&shaded(&gpu, &source, ""), &sampled(&graph), 1e-3);
    graph.set("rust_amount", 0.3.into()).unwrap();
    graph.set("steel_color", [0.9, 0.1, 0.2].into()).unwrap();
    let changes = "parameters.rust_amount = 0.3; parameters.steel_color = vec3f(0.9, 0.1, 0.2);";
    assert_close(&shaded(&gpu, &source, changes), &sampled(&graph), 1e-3);
}

#[test]
fn the_time_gives_the_frames_of_a_loop_however_often_it_has_run() {
    let Some(gpu) = gpu() else { return };
    let graph = from_library("clouds");
    let source = wgsl(&graph).contents.source;
    let expected = sampled(&Graph { frame: 18, ..graph });
    for seconds in [0.75, 2000.75] {
        assert_close(&shaded(&gpu, &source, &format!("parameters.time = {seconds};")), &expected, 2e-3);
    }
}

#[test]
fn a_lobe_that_is_switched_off_can_be_switched_on_by_its_uniform() {
    let Some(gpu) = gpu() else { return };
    let graph = nodes(
        r#""bsdf": {"type": "principled_bsdf", "exposed": {"coat_weight": {"name": "Varnish"}}},
           "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}"#,
    );
    let source =
        wgsl(&graph).contents.source + "fn coat(p: m_Parameters) -> f32 { return m_material_with(vec2f(), p).coat; }";
    let changes = "parameters.varnish = 0.7; results[at.x].x = coat(parameters); if true { return; }";
    assert_close(&shaded(&gpu, &source, changes)[..1], &[0.7], 1e-6);
}

#[test]
fn what_feeds_a_filter_keeps_its_value_and_the_picture_goes_beside_the_shader() {
    let folder = tempfile::tempdir().unwrap();
    let graph = nodes(
        r#""t": {"type": "time"},
           "n": {"type": "noise_texture", "settings": {"noise_dimensions": "4D"}, "links": {"w": "t.seconds"},
                 "exposed": {"detail": {"name": "Before"}}},
           "blur": {"type": "blur", "links": {"input": "n.factor"}, "exposed": {"radius": {"name": "Radius"}}},
           "bsdf": {"type": "principled_bsdf", "links": {"roughness": "blur.result"},
                    "exposed": {"metallic": {"name": "After"}}},
           "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}"#,
    );
    graph.save(folder.path().join("m.json")).unwrap();
    let run = noiseloom(folder.path(), "export m.json --to wgsl --size 32 --out shaders/soft.wgsl");
    assert_eq!(run.stdout.replace('\\', "/"), "shaders/soft.wgsl\nshaders/soft_wgsl_0.exr\n");
    assert!(run.stderr.contains(": before, radius\n") && run.stderr.contains("one frame"), "{}", run.stderr);
    validate_wgsl(&std::fs::read_to_string(folder.path().join("shaders/soft.wgsl")).unwrap());

    noiseloom(folder.path(), "bake m.json --maps roughness --size 32 --samples 1 --format exr").assert_succeeded();
    let [picture, baked] = ["shaders/soft_wgsl_0.exr", "baked/m_roughness.exr"].map(|name| {
        Vec::from_iter(image::open(folder.path().join(name)).unwrap().into_rgb32f().pixels().map(|texel| texel[0]))
    });
    assert_close(&picture, &baked, 1e-6);
}

#[test]
fn a_godot_material_that_the_user_has_changed_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "export library:rusty_bolts --to gdshader --size 16";
    noiseloom(folder.path(), arguments).assert_succeeded();
    let path = folder.path().join("rusty_bolts_shader.tres");
    let changed = std::fs::read_to_string(&path).unwrap() + "shader_parameter/uv_scale = Vector2(3, 3)\n";
    std::fs::write(&path, &changed).unwrap();
    noiseloom(folder.path(), arguments).assert_succeeded();
    assert_eq!(std::fs::read_to_string(path).unwrap(), changed);
}

#[test]
fn any_name_of_a_parameter_gives_a_shader_that_compiles() {
    let names = ["Filter", "Time", "2 Sides", "Side 2", "é", "ü", "Material", "M Material", "gl Position", "a */ b\n"];
    let mut graph = material(bsdf().link("roughness", "0.value"));
    for (number, name) in names.iter().enumerate() {
        let mut node = Node::new("math").link("value_2", &format!("{}.value", number + 1));
        let exposure = noiseloom::graph::Exposure { name: (*name).into(), min: None, max: None, whole: false };
        node.exposed.insert("value".into(), exposure);
        graph = graph.with(&number.to_string(), node);
    }
    let graph = graph.with(&names.len().to_string(), Node::new("value"));
    let Exported { contents, notes } = wgsl(&graph);
    assert_eq!(notes, [""; 0]);
    let (module, _) = validate_wgsl(&contents.source);
    let is_parameters = |(_, kind): &(_, &naga::Type)| kind.name.as_deref() == Some("m_Parameters");
    let naga::TypeInner::Struct { members, .. } = &module.types.iter().find(is_parameters).unwrap().1.inner else {
        panic!()
    };
    assert_eq!(members.len(), 1 + names.len());
}

/// A bake reads both from tables. In a shader a ramp is polynomials, and a curve, which is many short lines, an array.
#[test]
fn ramps_and_curves_keep_their_values_and_a_ramp_needs_no_array() {
    let Some(gpu) = gpu() else { return };
    let stops = r#"[{"position": 0.05, "color": [0.9, 0, 0.2]}, {"position": 0.3, "color": [0, 1, 0.6]},
                    {"position": 0.62, "color": [0.3, 0.2, 1]}, {"position": 0.9, "color": [1, 1, 0]}]"#;
    let curve = r#"[[{"x": 0, "y": 0.1}, {"x": 0.3, "y": 0.8}, {"x": 0.7, "y": 0.2}, {"x": 1, "y": 1}]]"#;
    let value = |json| serde_json::from_str::<noiseloom::Value>(json).unwrap();
    for ramp in every_mode().into_iter().filter(|node| &*node.kind == "color_ramp") {
        let ramp = ramp.setting("stops", value(stops)).link("factor", "xyz.x");
        let graph = material(bsdf().link("base_color", "ramp.color")).with("ramp", ramp.clone());
        let source = wgsl(&graph).contents.source;
        assert!(!source.contains("array<vec4f"), "{ramp:?}");
        assert_close(&shaded(&gpu, &source, ""), &sampled(&graph), 2e-5);
    }

    let curve = Node::new("float_curve").setting("curves", value(curve)).link("value", "xyz.x");
    let graph = material(bsdf().link("roughness", "curve.value")).with("curve", curve);
    assert_close(&shaded(&gpu, &wgsl(&graph).contents.source, ""), &sampled(&graph), 2e-5);
}

/// WebGPU promises 8 KB of private variables, and arrays of 2047 constants.
#[test]
fn tables_that_are_not_smooth_keep_to_what_any_browser_takes() {
    let Some(gpu) = gpu() else { return };
    for (count, keyword) in [(1, "var<private>"), (9, "const")] {
        let mut graph = material(bsdf().link("roughness", "0.factor"));
        for number in 0..count {
            let source = if number + 1 == count { "at.uv".to_owned() } else { format!("{}.factor", number + 1) };
            let noise =
                Node::new("fractal_noise").input("seed", number as f32).input("scale", 1.0).link("vector", &source);
            let basis = if count == 1 { "IMPROVED_PERLIN" } else { "ORIGINAL_PERLIN" };
            graph = graph.with(&number.to_string(), noise.setting("basis", basis));
        }
        let source = wgsl(&graph).contents.source;
        let arrays = Vec::from_iter(source.lines().filter(|line| line.contains("m_table_") && line.ends_with(">(")));
        let length = |line: &str| line.trim_end_matches(">(").rsplit(' ').next().unwrap().parse::<usize>().unwrap();
        assert!(
            !arrays.is_empty() && arrays.iter().all(|line| line.starts_with(keyword) && length(line) <= 2047),
            "{arrays:?}"
        );
        if count == 1 {
            assert_close(&shaded(&gpu, &source, ""), &sampled(&graph), 1e-4);
        }
    }
}

#[test]
fn materials_with_filters_drawings_scattering_and_lobes_export() {
    assert_each_exports(["carbon_fibre", "cloud_volume", "fallen_leaves", "mountains", "scifi_panel", "stained_glass"]);
}

#[test]
#[ignore = "it takes most of a minute"]
fn every_surface_of_the_library_exports() {
    assert_each_exports(library::names());
}

fn assert_each_exports(names: impl IntoIterator<Item = &'static str>) {
    for name in names {
        let draft = Footprint::exact([1.0 / 16.0; 2]).as_draft().into();
        let mut graph = library::material(name).unwrap();
        // Trying each as a uniform is what takes the time.
        graph.nodes.values_mut().for_each(|node| std::sync::Arc::make_mut(node).exposed.clear());
        validate_wgsl(&export(&graph, draft, Language::Wgsl, name).unwrap().contents.source);
    }
}
