//! What stands in the way of making some pictures of a graph, and what its user should know about them.

use super::{CompileError, Compiled, Purpose, Remarks, Request, Target, compile, seams};
use crate::graph::{Fault, Graph};
use crate::material::{Baked, Map};
use crate::nodes::Remark;
use crate::program::Builder;
use crate::surface::{Domain, Footprint};

/// A graph that can give the targets.
pub struct Review {
    pub compiled: Compiled,
    /// The faults and failures of nodes that no target needs.
    pub harmless_faults: Vec<Fault>,
    /// What the user should know, those faults included.
    pub notes: Vec<String>,
}

impl Review {
    /// Adds a note for each node that causes a seam in these targets, on the plane.
    pub fn note_seams(&mut self, graph: &Graph, targets: &[Target]) -> Result<(), CompileError> {
        self.notes.extend(seams::find(graph, targets)?.iter().map(Fault::to_string));
        Ok(())
    }
}

/// Compiles the targets, unless a fault has a say in one of them. Then it gives all the graph's faults.
pub fn review(graph: &Graph, targets: &[Target], domain: Domain) -> Result<Result<Review, Vec<Fault>>, CompileError> {
    /// More harmless faults than this are only counted.
    const LISTED: usize = 10;

    let file_faults = graph.faults();
    let compiled = match compile(graph, targets, domain) {
        Ok(compiled) => compiled,
        // The fault is the likelier cause, as when the Material Output's type is misspelt.
        Err(_) if !file_faults.is_empty() => return Ok(Err(file_faults)),
        Err(error) => return Err(error),
    };
    let faults = [file_faults.clone(), compiled.remarks.of_kind(Remark::Failure)].concat();
    let request = Request { graph, targets, domain, purpose: Purpose::TracingFaults(&file_faults) };
    if !faults.is_empty() && do_faults_matter(request, &file_faults)? {
        return Ok(Err(faults));
    }

    let mut notes: Vec<_> = compiled.remarks.of_kind(Remark::Note).iter().map(Fault::to_string).collect();
    notes.extend(faults.iter().take(LISTED).map(|fault| format!("{fault} (nothing that was asked for needs it)")));
    if faults.len() > LISTED {
        notes.push(format!("{} more faults are in nodes that nothing needs", faults.len() - LISTED));
    }
    Ok(Ok(Review { compiled, harmless_faults: faults, notes }))
}

fn do_faults_matter(request: Request<'_>, faults: &[Fault]) -> Result<bool, CompileError> {
    if faults.iter().any(|fault| fault.group.is_none() && fault.node.is_none()) {
        return Ok(true);
    }
    request.lower(&Builder::default(), |lowered| {
        let lowering = &lowered.lowering;
        let needs_material = request.targets.iter().any(|target| !matches!(target, Target::Output { .. }));
        let is_output_faulty = lowered.material.is_some_and(|material| lowering.is_traced_fault(material.output));
        let reaches_a_target = (lowering.tracer.as_ref())
            .is_some_and(|tracer| lowering.surface.builder.depends_on(&lowered.outputs, tracer.marker));
        Ok(needs_material && is_output_faulty || reaches_a_target)
    })
}

/// Any will do where no values are wanted.
fn any_plane() -> Domain {
    Footprint::exact([1.0; 2]).into()
}

/// The maps that the material sets: for most, base color, metallic, roughness and normal.
///
/// A map that a faulty node feeds is among them, so that it is not left out in silence.
pub fn default_maps(graph: &Graph) -> Result<Vec<Map>, CompileError> {
    let faults = graph.faults();
    let request = Request { graph, targets: &[], domain: any_plane(), purpose: Purpose::TracingFaults(&faults) };
    request.lower(&Builder::default(), |lowered| {
        let material = lowered.material.ok_or(CompileError::NoOutput)?;
        let maps: Vec<_> = Map::ALL.into_iter().filter(|&map| material.sets(map)).collect();
        // Asking an empty material for the usual maps gets the message that says why it is empty.
        let usual = Map::ALL.into_iter().filter(|map| map.definition().baked == Baked::ForAnySurface);
        Ok(if maps.is_empty() { usual.collect() } else { maps })
    })
}

/// What the nodes that reach the Material Output have to say.
pub fn remarks(graph: &Graph) -> Remarks {
    let maps = Map::ALL.map(Target::from);
    let mut remarks = compile(graph, &maps, any_plane()).map_or(Remarks::default(), |compiled| compiled.remarks);
    remarks.0.extend(seams::find(graph, &maps).unwrap_or_default().into_iter().map(|seam| (Remark::Note, seam)));
    remarks
}
