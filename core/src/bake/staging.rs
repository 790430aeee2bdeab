//! Makes a prop ready to bake: chooses its UVs and its texture sets, and lays each of those out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::prop::load_model;
use super::{BakeError, BakeSettings, Prop};
use crate::compile::{self, Setup, Target};
use crate::eval::{Device, Grid, RasterCache};
use crate::graph::Graph;
use crate::material::{Content, Map};
use crate::mesh::{Arrangement, Atlas, Coat, Palette, Spot, Subject, UvRequest};
use crate::surface::{Domain, Footprint};

pub struct Staging {
    pub subject: Arc<Subject>,
    pub arrangement: Arrangement,
    /// Each slot with each set that it has faces in.
    pub slots_in_sets: Vec<(u32, u32)>,
}

impl Staging {
    /// `graph` may name the detailed model. Faces stay stacked only if they agree in all of `targets`.
    pub fn new(prop: &Prop, graph: &Graph, settings: &BakeSettings, targets: &[Target]) -> Result<Self, BakeError> {
        for (name, reach) in [("ao", settings.ao_reach), ("high", settings.high_reach)] {
            if reach.is_some_and(|reach| !(reach >= 0.0 && reach.is_finite())) {
                return Err(BakeError::Request(format!(
                    "the {name} reach is a length in metres, and cannot be negative"
                )));
            }
        }
        let mut subject = Subject::new((*prop.model).clone()).with_ao_reach(settings.ao_reach);
        if let Some(path) = &settings.high {
            subject = subject.with_detail(load_model(path, graph)?, settings.high_reach);
        }
        let note = settings.high.as_deref().map(|path| check_detail(&subject, path)).transpose()?.flatten();
        let map = settings.uv.as_deref().unwrap_or_default();
        let request = UvRequest { map, is_fixed: settings.keep_uvs, sets: settings.sets, allows_udims: true };
        let palette = std::cell::OnceCell::new();
        let judge = |subject: &Subject, pairs: &[[Spot; 2]]| {
            are_alike(palette.get_or_init(|| probing_palette(prop, subject, targets)), targets, subject, pairs)
        };
        let mut arrangement =
            subject.arrange(request, &judge).map_err(|source| BakeError::Model { path: prop.path.clone(), source })?;
        arrangement.notes.extend(note);

        let subject = Arc::new(subject);
        let faces = subject.model().parts.iter().flat_map(|part| &part.faces);
        Ok(Self {
            slots_in_sets: BTreeSet::from_iter(faces.map(|face| (face.slot, face.set))).into_iter().collect(),
            subject,
            arrangement,
        })
    }

    /// Each texture set, laid out on these texels.
    pub fn atlases(&self, grid: Grid) -> Vec<Atlas> {
        (0..self.arrangement.sets.len() as u32).map(|set| Atlas::new(self.subject.clone(), set, grid)).collect()
    }

    /// A number that stands for the UVs, if they are new.
    pub fn atlas_id(&self) -> Option<u32> {
        let corners = self.subject.model().parts.iter().flat_map(|part| &part.corners);
        let words = corners.flat_map(|corner| corner.uv.to_array()).map(f32::to_bits);
        // FNV-1a, which stays the same from one release to the next.
        self.arrangement
            .has_new_uvs
            .then(|| words.fold(0x811c_9dc5, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193)))
    }
}

/// Refuses a detailed model that is nowhere in reach, and gives a note if much of it is not.
fn check_detail(subject: &Subject, path: &Path) -> Result<Option<String>, BakeError> {
    /// Some is always missed where the two differ in outline.
    const LEAST_USUAL: f32 = 0.9;

    let advice = "put the two in the same place, or raise --high-reach";
    match subject.share_with_detail() {
        0.0 => Err(BakeError::Request(format!("{} is nowhere near the model's surface; {advice}", path.display()))),
        share => Ok((share < LEAST_USUAL)
            .then(|| format!("{} is found near only {:.0}% of the model; {advice}", path.display(), share * 100.0))),
    }
}

/// The graphs that can be evaluated before there is an atlas. Whatever keeps one from it is reported later.
fn probing_palette(prop: &Prop, subject: &Subject, targets: &[Target]) -> Palette {
    let footprint = Footprint::covering([1.0 / 1024.0; 2], 1).as_draft();
    let setup = Setup { model: subject.facts(), omits_unused: true, ..Domain::Mesh(footprint).into() };
    let coat = |(material, graph): (usize, &Graph)| {
        let compiled = compile::compile(graph, targets, setup).ok()?;
        Some(Coat { material: material as u32, compiled, slots: prop.slots_of(material) })
            .filter(|coat| !coat.needs_atlas())
    };
    let coats: Vec<_> = prop.graphs().iter().enumerate().filter_map(coat).collect();
    Palette::new(&coats, None, &RasterCache::default(), &Device::Cpu, &|| false).expect("nothing cancels it")
}

/// The targets that decide whether two faces can share texels.
///
/// All the channels of the material do, so that a later bake of some of them comes to the same UVs.
pub fn deciding_targets(baked: &[Target], is_for_an_engine: bool) -> Vec<Target> {
    let channels = Map::ALL.into_iter().filter(|&map| map != Map::Ao || is_for_an_engine).map(Target::from);
    indexmap::IndexSet::<Target>::from_iter(channels.chain(baked.iter().cloned())).into_iter().collect()
}

/// How far below and above a face's own value the texel that it shares may lie.
fn margin(target: &Target, content: Content) -> [f32; 2] {
    match (target, content) {
        // A copy may go without its own shade, but must not get another's. Three rays in sixteen are chance.
        (Target::Map(Map::Ao), _) => [0.2, 1.0],
        // These are sampled, and a copy that is turned gets other samples.
        (Target::Map(Map::Curvature | Map::ModelThickness), _) => [0.25; 2],
        // A Bump's slope is measured along other directions on a face that is turned.
        (_, Content::Normal) => [0.1; 2],
        // A few levels of an 8-bit file.
        _ => [0.012; 2],
    }
}

fn are_alike(palette: &Palette, targets: &[Target], subject: &Subject, pairs: &[[Spot; 2]]) -> Vec<bool> {
    let mut margins = vec![[0.0; 2]; palette.plane_count];
    for (target, channels) in targets.iter().zip(&palette.channels).filter(|(_, channels)| channels.omitted.is_none()) {
        channels.outputs.iter().for_each(|&plane| margins[plane] = margin(target, channels.content));
    }
    let is_alike = |pair: &[Option<Vec<f32>>; 2]| {
        let [Some(shown), Some(hidden)] = pair else { return false };
        let is_near = |((shown, hidden), [below, above]): ((&f32, &f32), &[f32; 2])| {
            (-below..=*above).contains(&((shown - hidden) / shown.abs().max(1.0)))
        };
        shown.iter().zip(hidden).zip(&margins).all(is_near)
    };
    let compare = |pairs: &[[Spot; 2]]| {
        let seeds: Vec<_> = (0..2 * pairs.len() as u32).map(|number| number / 2).collect();
        Vec::from_iter(palette.at_spots(subject, pairs.as_flattened(), &seeds).as_chunks().0.iter().map(is_alike))
    };
    pairs.par_chunks(1024).flat_map_iter(compare).collect()
}
