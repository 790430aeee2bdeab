//! Looks along the edges of a seamless graph's pictures for a seam, and finds the nodes that cause it.
//!
//! A jump from one edge to the opposite one is not enough, for a checker has one too. It is a seam only if the picture,
//! carried on past the edge, is something else than it is at the opposite one.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{CompileError, Lowered, Purpose, Request, Target};
use crate::eval::cpu::Pool;
use crate::eval::prepare_on_cpu;
use crate::graph::{Fault, Graph};
use crate::nodes::Remark;
use crate::program::{Axis, Builder, Float};
use crate::raster::Resolution;
use crate::surface::Footprint;

/// How many places along each edge are looked at.
const PLACES: usize = 1024;
/// How far from the edge, in UV units. It is less than half a texel of the largest image.
const HAIR: f32 = 1.0 / 65536.0;
/// Where each place is sampled, across the edge.
const FAR_INSIDE_END: f32 = 1.0 - 3.0 * HAIR;
const INSIDE_END: f32 = 1.0 - HAIR;
const PAST_END: f32 = 1.0 + HAIR;
const INSIDE_START: f32 = HAIR;
const FAR_INSIDE_START: f32 = 3.0 * HAIR;

/// That of the rasters which stand in for a long chain of calls. They tile if, and only if, the chain does.
const RESAMPLING: Resolution = Resolution { size: [512; 2], samples_across: 1, is_draft: true };

const USUAL_CAUSE: &str = "it cannot tile: it depends on the coordinates in a way that does not repeat";

/// A note for each node that causes a seam in one of the targets. There are none unless the graph is to be seamless.
pub fn find(graph: &Graph, targets: &[Target]) -> Result<Vec<Fault>, CompileError> {
    if !graph.seamless {
        return Ok(Vec::new());
    }
    // A filter's result always wraps. It is its input that is looked at, so the result can be rough.
    let pictures = Some(Resolution { size: [32; 2], samples_across: 1, is_draft: true });
    let footprint = Footprint { pictures, ..Footprint::covering([1.0 / PLACES as f32; 2], 1) };
    let request = Request { graph, targets, setup: footprint.into(), purpose: Purpose::FindingSeams };
    request.lower(&Builder::default(), |Lowered { lowering, outputs, .. }| {
        let builder = lowering.surface.builder;
        let roots = [builder.repeated_sources(&outputs), outputs].concat();
        let mut notes = IndexSet::new();
        for axis in [Axis::U, Axis::V] {
            let edge = Edge { builder, axis };
            let Some(seam) = edge.seam(&roots)? else { continue };
            let places: Vec<_> = (edge.causes(&seam)?.into_iter())
                .filter_map(|owner| lowering.site_of_owner(owner))
                .map(|site| lowering.place(site))
                .collect();
            if places.is_empty() {
                let message = "the picture has a seam, where it does not repeat".to_owned();
                notes.insert(Fault { group: None, node: None, message });
            }
            for place in places {
                let is_its_cause = |(kind, remark): &&(Remark, Fault)| {
                    *kind == Remark::SeamCause && remark.group == place.group && remark.node == place.node
                };
                let own_cause = lowering.remarks.iter().find(is_its_cause).map(|(_, remark)| remark.message.as_str());
                notes.insert(Fault { message: own_cause.unwrap_or(USUAL_CAUSE).to_owned(), ..place });
            }
        }
        Ok(notes.into_iter().collect())
    })
}

/// The line where the tile ends and the next one along an axis begins.
struct Edge<'p> {
    builder: &'p Builder,
    axis: Axis,
}

struct Seam<'p> {
    /// The values that it shows in.
    values: Vec<Float<'p>>,
    /// Some of the places along the edge where it does.
    places: Vec<f32>,
}

impl<'p> Edge<'p> {
    /// For each value, and each of the distances across the edge, what it is at each place along it.
    fn sample<const N: usize>(
        &self,
        values: &[Float<'p>],
        across: [f32; N],
        places: &[f32],
    ) -> Result<Vec<[Vec<f32>; N]>, CompileError> {
        let acrosses: Vec<_> = across.iter().flat_map(|&across| places.iter().map(move |_| across)).collect();
        let alongs = places.repeat(N);
        let inputs = if self.axis == Axis::U { [acrosses, alongs] } else { [alongs, acrosses] }.concat();
        let pipeline = self.builder.picture_pipeline(values, vec![false; values.len()], RESAMPLING)?;
        let samples = Pool::new(&prepare_on_cpu(&pipeline)).samples(&inputs, N * places.len());
        let lines = |value: &[f32]| std::array::from_fn(|line| value[line * places.len()..][..places.len()].to_vec());
        Ok(samples.chunks(N * places.len()).map(lines).collect())
    }

    fn seam(&self, roots: &[Float<'p>]) -> Result<Option<Seam<'p>>, CompileError> {
        /// One or two places may differ by rounding, where an outline crosses the edge.
        const LEAST_PLACES: usize = 3;
        const KEPT_PLACES: usize = 16;

        // Off the round numbers, where the borders of cells lie.
        let places: Vec<_> = (0..PLACES).map(|place| (place as f32 + 0.382) / PLACES as f32).collect();
        let across = [FAR_INSIDE_END, INSIDE_END, PAST_END, INSIDE_START, FAR_INSIDE_START];
        let mut seam = Seam { values: Vec::new(), places: Vec::new() };
        for (root, lines) in roots.iter().zip(self.sample(roots, across, &places)?) {
            let [far_inside_end, inside_end, past_end, inside_start, far_inside_start] = &lines;
            let visible = visible_step(inside_end.iter().chain(inside_start).copied());
            let shows = |&place: &usize| {
                let jump = (inside_end[place] - inside_start[place]).abs();
                let roughness = (far_inside_end[place] - inside_end[place]).abs()
                    + (far_inside_start[place] - inside_start[place]).abs();
                jump > visible + 2.0 * roughness && (past_end[place] - inside_start[place]).abs() > visible / 2.0
            };
            let showing: Vec<_> = (0..PLACES).filter(shows).collect();
            if showing.len() >= LEAST_PLACES {
                seam.values.push(*root);
                seam.places
                    .extend(showing.iter().step_by(showing.len().div_ceil(KEPT_PLACES)).map(|&place| places[place]));
            }
        }
        Ok((!seam.values.is_empty()).then_some(seam))
    }

    /// The owners of the operations that do not repeat, and whose difference reaches the seam unmasked.
    fn causes(&self, seam: &Seam<'p>) -> Result<Vec<u32>, CompileError> {
        /// Each takes a few kilobytes. With more, every operation that does not repeat is named.
        const MOST_VALUES: usize = 10_000;

        let sources = self.builder.varying_sources(&seam.values);
        let mut repeating = HashSet::new();
        if sources.len() <= MOST_VALUES {
            let samples = self.sample(&sources, [PAST_END, INSIDE_START], &seam.places)?;
            for (source, [past_end, inside_start]) in sources.iter().zip(samples) {
                if past_end.iter().zip(inside_start).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(0.1)) {
                    repeating.insert(source.id());
                }
            }
        }
        Ok(self.builder.breaks(&seam.values, self.axis, |value| !repeating.contains(&value.id())))
    }
}

/// The least step that would show in 8 bits. Small values, such as heights, are stretched to fill those.
fn visible_step(values: impl Iterator<Item = f32> + Clone) -> f32 {
    const NARROWEST_SPREAD: f32 = 0.01;
    let least = values.clone().fold(f32::MAX, f32::min);
    let greatest = values.fold(f32::MIN, f32::max);
    let magnitude = least.abs().max(greatest.abs());
    (greatest - least).max(magnitude).max(NARROWEST_SPREAD) / 255.0
}
