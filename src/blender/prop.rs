//! Joins the model and the graphs that Blender has written for a `.blend`.

use std::path::Path;

use noiseloom_core::bake::Prop;
use noiseloom_core::files::folder_of;
use noiseloom_core::geometry::{Model, Slot};
use noiseloom_core::graph::{Graph, Node};

/// The prop that Blender has written into `handed_over` for a `.blend`. The graphs of its materials lie in `graphs`.
///
/// They may read images there and in the folder of the `.blend`.
pub fn prop_of(blend: &Path, handed_over: &Path, graphs: &Path) -> Result<Prop, String> {
    let model = Model::handed_over(handed_over).map_err(|error| error.to_string())?;
    let graph_of = |slot: &Slot| {
        let Some(file) = &slot.graph_file else { return Ok(Prop::plain_graph(&slot.name)) };
        let mut graph = Graph::load(graphs.join(file)).map_err(|error| format!("material {:?}: {error}", slot.name))?;
        graph.origin.access = graph.origin.access.with_own_folder(&folder_of(blend));
        // Cycles renders a material that has no output as black.
        let has_output = graph.root().active_output().is_some();
        Ok(if has_output { graph } else { graph.with("missing output", Node::new("material_output")) })
    };
    let graphs = model.slots.iter().map(graph_of).collect::<Result<_, String>>()?;
    Ok(Prop::with_graphs(blend, model, graphs))
}
