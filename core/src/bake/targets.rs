//! Refuses a target that cannot be baked, and says why.

use super::BakeError;
use super::job::Job;
use crate::compile::Target;
use crate::graph::{Address, Graph, Tree};
use crate::nodes::SocketType;

/// Refuses a target that none of the job's graphs can give. Where only some have a node, the others give 0.
pub fn check_in_any(job: &Job, target: &Target) -> Result<(), BakeError> {
    match target {
        Target::Map(map) if map.is_of_model() && job.prop.is_none() => Err(BakeError::Request(format!(
            "{map} is a map of a model, and the plane has none; name a model with --mesh"
        ))),
        _ => job.materials().iter().map(|graph| check(graph, target)).reduce(Result::or).unwrap_or(Ok(())),
    }
}

/// Refuses an output that the graph does not have.
pub fn check(graph: &Graph, target: &Target) -> Result<(), BakeError> {
    let Target::Output { path, address } = target else { return Ok(()) };
    if graph.descend(path).and_then(|tree| tree.node(&address.node)).is_some_and(|node| node.declaration().is_none()) {
        return Err(BakeError::Faults(graph.faults()));
    }
    let tree = graph.descend(path).ok_or_else(|| "there is no such group".to_owned());
    tree.and_then(|tree| check_output(tree, address))
        .map_err(|reason| BakeError::Request(format!("cannot bake {address}: {reason}")))
}

fn check_output(tree: Tree<'_>, address: &Address) -> Result<(), String> {
    let port = tree.output_port(address).map_err(|error| error.0)?;
    match tree.carried_type(address) {
        _ if !port.in_use => Err("the node's settings switch that output off".to_owned()),
        Some(SocketType::Shader) => Err("it is a shader; bake its maps instead".to_owned()),
        Some(kind) if !kind.is_numeric() => Err(format!("it is a {}, which has no picture", kind.name())),
        _ => Ok(()),
    }
}
