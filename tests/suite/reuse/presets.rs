//! Sections and presets of parameters.

use noiseloom::graph::{Exposure, Graph, Section};

fn paint() -> Graph {
    let text = r#"{"name": "paint",
        "sections": [{"parameters": ["metal"]}, {"name": "Finish", "parameters": ["gone", "Dullness"]}],
        "presets": {"Old Iron": {"dullness": 0.75, "metal": 1, "gone": 3}},
        "nodes": {"bsdf": {"type": "principled_bsdf", "exposed": {
            "roughness": {"name": "Dullness"}, "metallic": {"name": "Metal"}, "alpha": {"name": "Solidity"}}}}}"#;
    Graph::from_json(text).unwrap()
}

fn section(name: &str, keys: &[&str]) -> Section {
    Section { name: name.to_owned(), parameters: keys.iter().map(ToString::to_string).collect() }
}

fn value(graph: &Graph, key: &str) -> f32 {
    graph.parameter(key).unwrap().value.components()[0]
}

#[test]
fn every_parameter_stands_in_one_section_and_the_file_keeps_them() {
    assert_eq!(paint().faults(), []);
    let arranged = paint().arranged_sections();
    assert_eq!(arranged[1], section("Finish", &["dullness"]));
    assert_eq!(arranged[0].parameters.len(), 2);
    assert_eq!(Graph::from_json(&paint().to_json()).unwrap(), paint());
}

#[test]
fn a_preset_sets_the_parameters_that_it_names() {
    let mut graph = paint();
    assert_eq!(graph.current_preset(), None);
    graph.save_preset("New");
    graph.apply_preset("old_iron").unwrap();
    assert_eq!(["dullness", "metal", "solidity"].map(|key| value(&graph, key)), [0.75, 1.0, 1.0]);
    assert_eq!(graph.current_preset(), Some("Old Iron"));
    graph.apply_preset("New").unwrap();
    assert_eq!(value(&graph, "dullness"), 0.5);
    let error = graph.apply_preset("Old Irn").unwrap_err().to_string();
    assert!(error.contains(r#"did you mean "Old Iron"?"#), "{error}");
}

#[test]
fn a_renamed_parameter_keeps_its_section_and_its_presets() {
    let mut graph = paint();
    let renamed = Exposure { name: "Matte".to_owned(), min: None, max: None, whole: false };
    graph.edit(None).expose(&"bsdf.roughness".into(), Some(renamed)).unwrap();
    assert_eq!(graph.arranged_sections()[1], section("Finish", &["matte"]));
    graph.apply_preset("Old Iron").unwrap();
    assert_eq!(value(&graph, "matte"), 0.75);
}
