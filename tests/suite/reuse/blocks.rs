//! Every building block.

use noiseloom::graph::{Graph, Node, Part};
use noiseloom::library;
use noiseloom_core::compile;
use noiseloom_core::nodes::Remark;

use crate::models::{self, Baked};
use crate::support::{greatest_difference, mean};
use crate::toolkit::{baked, deviation};

const SIDE: u32 = 96;

fn blocks() -> impl Iterator<Item = (&'static str, Graph)> {
    library::blocks().map(|(name, graph)| (name, graph.unwrap()))
}

fn block(name: &str) -> Graph {
    blocks().find(|(other, _)| *other == name).unwrap().1
}

/// The values of all its outputs.
fn values(name: &str, graph: &Graph) -> Vec<Vec<f32>> {
    graph.groups[name]
        .outputs
        .iter()
        .map(|socket| baked(graph, &format!("{name}.{}", socket.id), SIDE).values)
        .collect()
}

#[test]
fn each_is_described_tiles_and_gives_a_picture_from_black_to_white() {
    assert!(blocks().count() >= 24);
    for (name, graph) in blocks() {
        assert!(!graph.category.is_empty() && !graph.groups[name].description.is_empty(), "{name}");
        assert_eq!(&**Part::of(&graph, name).unwrap().key(), name);
        assert!(crate::support::in_repository(&format!("graphs/blocks/{name}.json")).is_file());

        let first = format!("{name}.{}", graph.groups[name].outputs[0].id);
        let lit = super::shown(
            graph.clone().with("bsdf", Node::new("principled_bsdf").link("roughness", first.as_str())),
            "bsdf.bsdf",
        );
        let remarks = compile::remarks(&lit);
        assert!(lit.seamless);
        assert_eq!([remarks.of_kind(Remark::Note), remarks.of_kind(Remark::Failure)].concat(), [], "{name}");
        for values in values(name, &graph) {
            assert!(values.iter().all(|value| (-1e-4..=1.0001).contains(value)), "{name} leaves 0 to 1");
            assert!(deviation(&values) > 0.02, "{name} is blank");
        }
    }
}

#[test]
fn each_input_changes_its_block() {
    for (name, graph) in blocks() {
        let before = values(name, &graph).concat();
        for socket in graph.groups[name].inputs.iter().filter(|socket| socket.max.is_some()) {
            let default = socket.default.as_ref().unwrap().components()[0];
            let [min, max] = [socket.min, socket.max].map(Option::unwrap);
            let other = if default - min > max - default { min } else { max };
            let mut changed = graph.clone();
            changed.edit(None).update(name, |node| drop(node.inputs.insert(socket.id.as_str().into(), other.into())));
            assert!(greatest_difference(&before, &values(name, &changed).concat()) > 0.05, "{} of {name}", socket.id);
        }
    }
}

#[test]
fn on_the_plane_wear_keeps_to_edges_and_dirt_and_dust_to_hollows() {
    let means_by_height = |name: &str| {
        let graph = block(name);
        let [mask, height] = [&format!("{name}.mask"), "sample.height"].map(|output| baked(&graph, output, 256));
        let is_near_a_joint = |texel, reach| crate::toolkit::square(reach).any(|step| height.get(texel + step) < 0.1);
        let mean_where = |is_wanted: &dyn Fn(glam::IVec2) -> bool| {
            mean(
                &mask
                    .texels()
                    .step_by(7)
                    .filter(|&texel| is_wanted(texel))
                    .map(|texel| mask.get(texel))
                    .collect::<Vec<_>>(),
            )
        };
        let joints = mean_where(&|texel| height.get(texel) < 0.1);
        let edges = mean_where(&|texel| height.get(texel) > 0.8 && is_near_a_joint(texel, 6));
        let faces = mean_where(&|texel| !is_near_a_joint(texel, 14));
        [joints, edges, faces]
    };
    let [joints, edges, faces] = means_by_height("edge_wear");
    assert!(edges > 0.15 && edges > 5.0 * joints.max(faces), "{joints} {edges} {faces}");
    for name in ["dirt_in_hollows", "dust"] {
        let [joints, edges, faces] = means_by_height(name);
        assert!(joints > 1.5 * edges.max(faces), "{name}: {joints} {edges} {faces}");
    }
}

#[test]
fn on_a_model_the_masks_follow_the_mesh() {
    /// The mean of a mask along a line in y, on a cube that stands on a slab.
    fn along(baked: &Baked, x: f32, z: f32) -> f32 {
        mean(&(-8..=8).map(|step| baked.at("m_roughness.exr", [x, step as f32 * 0.05, z]).x).collect::<Vec<_>>())
    }
    let on_the_model = |name: &str| {
        let mut graph = crate::baking::material(crate::baking::bsdf().link("roughness", &format!("{name}.mask")));
        graph.edit(None).add_part(&Part::of(&block(name), name).unwrap()).unwrap();
        let slab =
            models::quad("A", [[-2.0, -2.0, -0.5], [2.0, -2.0, -0.5], [2.0, 2.0, -0.5], [-2.0, 2.0, -0.5]], None);
        Baked::new(
            &graph,
            ("model.obj", models::block([0.5; 3]) + &slab.replace("usemtl A\n", "")),
            "--size 256 --maps roughness --format exr",
        )
    };
    let wear = on_the_model("edge_wear");
    assert!(along(&wear, 0.49, 0.5) > 0.4 && along(&wear, 0.0, 0.5) < 0.05);
    let dust = on_the_model("dust");
    assert!(along(&dust, 0.0, 0.5) > 0.15 && along(&dust, 0.5, 0.1) < 0.01);
    let dirt = on_the_model("dirt_in_hollows");
    assert!(along(&dirt, 0.55, -0.5) > 0.3 && along(&dirt, 0.0, 0.5) < 0.02);
}
