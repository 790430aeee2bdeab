//! A material that has been added as one node.

use noiseloom::graph::{Graph, Node, Part};
use noiseloom::{Map, library};
use noiseloom_core::compile::{self, Target};
use noiseloom_core::eval::{Device, Grid};
use noiseloom_core::surface::Footprint;

use super::shown;
use crate::support::{greatest_difference, output, picture, ready, texels};

const MAPS: [Map; 6] = [Map::BaseColor, Map::Metallic, Map::Roughness, Map::Normal, Map::Height, Map::Emission];

fn values(graph: &Graph) -> Vec<f32> {
    assert_eq!(graph.faults(), []);
    let grid = Grid::new(23, 23, 1);
    let footprint = Footprint::exact(grid.texel()).as_draft();
    let compiled = ready(compile::compile(graph, &MAPS.map(Target::from), footprint).unwrap());
    let picture = picture(&compiled.executable, &Device::Cpu, &grid);
    let outputs = compiled.channels.iter().flat_map(|channels| channels.outputs);
    outputs.flat_map(|output| picture.planes[output].clone()).collect()
}

fn part(graph: &Graph) -> Part {
    Part::of(graph, &format!("library:{}", graph.name)).unwrap()
}

/// A graph that shows just that node, and is otherwise set up as the material's own is.
fn wrapped(material: &Graph) -> Graph {
    let mut graph = Graph { seamless: material.seamless, animation: material.animation, ..Graph::new("wrapper") };
    let id = graph.edit(None).add_part(&part(material)).unwrap();
    shown(graph, &format!("{id}.material"))
}

fn with_input(mut graph: Graph, id: &str, key: &str, value: f32) -> Graph {
    graph.edit(None).update(id, |node| drop(node.inputs.insert(key.into(), value.into())));
    graph
}

#[test]
fn each_library_material_is_the_same_as_a_node_and_has_its_parameters_as_inputs() {
    for name in library::names() {
        let material = library::material(name).unwrap();
        let graph = Graph::from_json(&wrapped(&material).to_json()).unwrap();
        assert_eq!(graph.nodes.len(), 2, "{name}");
        assert!(graph.parameters().is_empty(), "{name}");
        let inputs: Vec<_> = graph.groups[name].inputs.iter().map(|socket| socket.id.to_string()).collect();
        let keys = material.parameters().into_iter().map(|parameter| parameter.key()).filter(|key| key != "seed");
        assert_eq!(inputs, keys.collect::<Vec<_>>(), "{name}");

        let [own, as_node] = [&material, &graph].map(values);
        let differing = own.iter().zip(as_node).filter(|(own, as_node)| (*own - as_node).abs() > 0.002).count();
        assert!(differing <= own.len() / 500, "{name}: {differing} of {} values differ", own.len());
    }
}

#[test]
fn an_input_does_what_the_parameter_did() {
    let mut material = library::material("rust").unwrap();
    let as_node = with_input(wrapped(&material), "rust", "rust_amount", 0.2);
    let before = values(&material);
    material.set("rust_amount", 0.2.into()).unwrap();
    assert!(greatest_difference(&values(&material), &values(&as_node)) < 0.002);
    assert!(greatest_difference(&before, &values(&as_node)) > 0.1);
}

#[test]
fn each_use_has_a_seed_of_its_own_which_does_what_the_graphs_did() {
    let material = library::material("granite").unwrap();
    let mut graph = wrapped(&material);
    let second = graph.edit(None).add_part(&part(&material)).unwrap();
    assert_eq!(graph.groups.len(), material.groups.len() + 1, "the two share one group");
    graph.edit(None).set_setting(&second, "seed", 7.0.into()).unwrap();

    let color_of = |id: &str| texels(&graph, output(&format!("{id}.material")), 16).concat();
    let with_seed = |seed| texels(&Graph { seed, ..material.clone() }, Map::BaseColor, 16).concat();
    assert!(greatest_difference(&color_of("granite"), &with_seed(0)) < 1e-4);
    assert!(greatest_difference(&color_of(&second), &with_seed(7)) < 1e-4);
    assert!(greatest_difference(&with_seed(0), &with_seed(7)) > 0.1);
}

fn paint(grey: f32) -> Graph {
    let text = format!(
        r#"{{"name": "paint", "nodes": {{
            "bsdf": {{"type": "principled_bsdf", "inputs": {{"base_color": [{grey}, {grey}, {grey}]}},
                "exposed": {{"roughness": {{"name": "Dullness"}}}}}},
            "out": {{"type": "material_output", "links": {{"surface": "bsdf.bsdf"}}}}}}}}"#
    );
    Graph::from_json(&text).unwrap()
}

#[test]
fn a_copy_stays_as_it_was_until_it_is_updated_and_then_keeps_its_values_and_links() {
    let mut graph = with_input(wrapped(&paint(0.25)), "paint", "dullness", 0.9);
    assert_eq!(graph.groups["paint"].source.as_ref().unwrap().from, "library:paint");
    let mut moved = paint(0.25);
    moved.edit(None).update("bsdf", |node| node.position = Some([500.0, 70.0]));
    assert!(!part(&moved).differs_from(&graph.groups["paint"]), "a new layout is no new version");

    let newer = part(&paint(0.75));
    assert!(newer.differs_from(&graph.groups["paint"]));
    assert_eq!(texels(&graph, Map::BaseColor, 1), [[0.25; 3]]);
    graph.edit(None).update_part(&"paint".into(), &newer);
    assert_eq!(texels(&graph, Map::BaseColor, 1), [[0.75; 3]]);
    assert_eq!(texels(&graph, Map::Roughness, 1), [[0.9; 3]]);
    assert_eq!(graph.groups.len(), 1);
    assert!(!newer.differs_from(&graph.groups["paint"]));
}

#[test]
fn another_version_is_added_beside_the_one_that_is_there() {
    let mut graph = wrapped(&paint(0.25));
    let second = graph.edit(None).add_part(&part(&paint(0.75))).unwrap();
    assert_eq!(texels(&graph, Map::BaseColor, 1), [[0.25; 3]]);
    assert_eq!(texels(&graph, output(&format!("{second}.material")), 1), [[0.75; 3]]);
}

#[test]
fn a_graph_made_of_parts_is_a_part_in_its_turn() {
    let inner = Graph { name: "outer".to_owned(), ..wrapped(&library::material("moss").unwrap()) };
    assert!(greatest_difference(&values(&wrapped(&inner)), &values(&inner)) < 0.002);
}

#[test]
fn a_graph_with_nothing_to_give_is_refused() {
    let error = Part::of(&Graph::new("m").with("n", Node::new("noise_texture")), "m.json").unwrap_err();
    assert!(error.to_string().contains("neither a Material Output nor a group"), "{error}");
}
