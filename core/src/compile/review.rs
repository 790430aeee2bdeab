//! What stands in the way of making some pictures of a graph, and what its user should know about them.

use super::{CompileError, Compiled, Purpose, Remarks, Request, Setup, Target, compile, seams};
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
pub fn review(
    graph: &Graph,
    targets: &[Target],
    setup: impl Into<Setup>,
) -> Result<Result<Review, Vec<Fault>>, CompileError> {
    /// More harmless faults than this are only counted.
    const LISTED: usize = 10;

    let setup = setup.into();
    let file_faults = graph.faults();
    let compiled = match compile(graph, targets, setup) {
        Ok(compiled) => compiled,
        // The fault is the likelier cause, as when the Material Output's type is misspelt.
        Err(_) if !file_faults.is_empty() => return Ok(Err(file_faults)),
        Err(error) => return Err(error),
    };
    let faults = [file_faults.clone(), compiled.remarks.of_kind(Remark::Failure)].concat();
    let request = Request { graph, targets, setup, purpose: Purpose::TracingFaults(&file_faults) };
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

/// The channels that a material has a say in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// Those that are baked when none are named.
    pub maps: Vec<Map>,
    /// Those that need no file, since they are the same everywhere and in every frame.
    pub factors: Vec<(Map, [f32; 3])>,
}

impl Usage {
    /// That of several materials which share their maps.
    ///
    /// A channel that each has one value of needs a map if those differ, unless each keeps `own_factors` in an engine's file.
    pub fn together(usages: &[Self], own_factors: bool) -> Self {
        let mut together = Self::default();
        for map in Map::ALL {
            let has_lobe = |usage: &&Self| {
                map.lobe().is_none_or(|lobe| usage.maps.contains(&lobe) || usage.factor(lobe).is_some())
            };
            let mut factors =
                usages.iter().filter(has_lobe).map(|usage| usage.factor(map).unwrap_or(map.default_value()));
            let first = factors.next();
            let differ = factors.any(|factor| Some(factor) != first);
            if usages.iter().any(|usage| usage.maps.contains(&map)) || differ && !own_factors {
                together.maps.push(map);
            } else {
                together.factors.extend(usages.iter().find_map(|usage| Some((map, usage.factor(map)?))));
            }
        }
        together
    }

    pub fn factor(&self, map: Map) -> Option<[f32; 3]> {
        self.factors.iter().find(|(other, _)| *other == map).map(|(_, factor)| *factor)
    }
}

/// A map that a faulty node feeds is among the maps, so that it is not left out in silence.
pub fn usage(graph: &Graph, setup: impl Into<Setup>) -> Result<Usage, CompileError> {
    let faults = graph.faults();
    let request = Request { graph, targets: &[], setup: setup.into(), purpose: Purpose::TracingFaults(&faults) };
    request.lower(&Builder::default(), |mut lowered| {
        let material = lowered.material.ok_or(CompileError::NoOutput)?;
        let mut usage = Usage::default();
        for map in Map::ALL {
            if !material.uses(map, &lowered.lowering.surface) {
                continue;
            }
            // Fine bumps make a roughness vary that is one number in the graph.
            let is_roughened = material.spreading_normal(map, &lowered.lowering.surface).is_some();
            let is_turned = lowered.projecting.is_some() && map == Map::AnisotropyDirection;
            let is_plain = map.may_be_factor() && !is_roughened && !is_turned;
            let constant = if is_plain { material.map(map, &mut lowered.lowering)?.constant() } else { None };
            match constant.filter(|&factor| map.can_be(factor)) {
                Some(factor) => usage.factors.push((map, factor)),
                None => usage.maps.push(map),
            }
        }
        // Asking an empty material for the usual maps gets the message that says why it is empty.
        if usage.maps.is_empty() {
            usage.maps.extend(Map::ALL.into_iter().filter(|map| map.definition().baked == Baked::ForAnySurface));
        }
        Ok(usage)
    })
}

/// The maps that the material sets on the plane: for most, base color, metallic, roughness and normal.
pub fn default_maps(graph: &Graph) -> Result<Vec<Map>, CompileError> {
    Ok(usage(graph, any_plane())?.maps)
}

/// What the nodes that reach the Material Output have to say.
pub fn remarks(graph: &Graph) -> Remarks {
    let maps = Map::ALL.map(Target::from);
    let mut remarks = compile(graph, &maps, any_plane()).map_or(Remarks::default(), |compiled| compiled.remarks);
    remarks.0.extend(seams::find(graph, &maps).unwrap_or_default().into_iter().map(|seam| (Remark::Note, seam)));
    remarks
}

/// [`remarks`], for a graph that goes on a model.
pub fn remarks_on_model(graph: &Graph) -> Remarks {
    let domain = Domain::Mesh(Footprint::exact([1.0; 2]));
    compile(graph, &Map::ALL.map(Target::from), domain).map_or(Remarks::default(), |compiled| compiled.remarks)
}
