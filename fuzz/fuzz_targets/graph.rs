//! Whatever text is read as a graph can be checked, saved, read again, compiled and printed as a shader.

#![no_main]

use noiseloom::bake::BakeSettings;
use noiseloom::graph::{Address, Graph};
use noiseloom_core::compile::{self, Target};
use noiseloom_core::eval::wgsl;
use noiseloom_core::material::Map;
use noiseloom_core::surface::{Domain, Footprint};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // An Image Texture would read whatever file the text names.
    let Some(graph) = Graph::from_json(text).ok().filter(|_| !text.contains("image") && !text.contains("\\u")) else {
        return;
    };
    let again = Graph::from_json(&graph.to_json()).expect("what was saved opens");
    if graph.faults().is_empty() {
        assert_eq!(again, graph);
    }
    let _ = (graph.parameters(), BakeSettings::of(&graph));

    // The editor compiles graphs that have faults too.
    let first_outputs = graph.nodes.iter().filter_map(|(id, node)| {
        let interface = graph.root().interface(node)?;
        Some(Address::new(id.clone(), interface.outputs_in_use().next()?.key.clone()).into())
    });
    let maps = Map::ALL.into_iter().filter(|_| graph.root().active_output().is_some()).map(Target::from);
    let targets: Vec<_> = maps.chain(first_outputs).collect();
    let footprint = Footprint::exact([0.1; 2]);
    let domain = if text.len() % 4 == 0 { Domain::Mesh(footprint) } else { footprint.into() };
    if let Ok(compiled) = compile::compile(&graph, &targets, domain)
        && text.len() % 16 == 1
    {
        wgsl::print(&compiled.pipeline.last.program, wgsl::Host::Buffers);
    }
});
