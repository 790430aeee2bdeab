//! One texture set of a model, laid out on the texels of a grid.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::layout::{BLOCK, Hit, Layout};
use super::palette::{Paint, PlaneSource};
use super::rays::Dither;
use super::subject::Batch;
use super::{FaceId, Palette, Subject};
use crate::eval::{Cancelled, Grid, Picture, Region, StopCheck, Tile, on_all_threads};
use crate::raster::{Place, Places, Plane};
use crate::surface::{ModelFacts, Trace};

pub struct Atlas {
    subject: Arc<Subject>,
    set: u32,
    pub grid: Grid,
    layout: Layout,
    /// The length of a texel's side on the model, on average.
    texel_length: f32,
    /// What the traces that were used last have found, with the latest at the end. None if that is not kept.
    traced: Option<Mutex<Vec<(Trace, Findings)>>>,
}

/// By a hash of what tells one batch of points from the others.
type Findings = FxHashMap<u64, Arc<[Vec3]>>;

/// What one paint has given in a region so far.
struct Sums {
    tile: Tile,
    /// Of the samples in each texel.
    counts: Vec<u16>,
}

impl Atlas {
    pub fn new(subject: Arc<Subject>, set: u32, grid: Grid) -> Self {
        let body = &subject.body;
        let mut faces: Vec<_> = FaceId::all(&body.model).filter(|&face| body.face(face).set == set).collect();
        faces.sort_by_key(|&face| !body.face(face).is_copy);
        let layout = Layout::new(grid, faces.into_iter().map(|face| (face, body.uvs(face))));
        let area: f64 = layout.coverage().map(|(face, _)| f64::from(body.area(face))).sum();
        let texels: f64 = layout.coverage().map(|(_, texels)| texels).sum();
        let texel_length = Some((area / texels).sqrt() as f32).filter(|length| length.is_normal());
        let texel_length = texel_length.unwrap_or(subject.facts().texel_length);
        Self { subject, set, grid, layout, texel_length, traced: None }
    }

    /// From here on it keeps what is traced, so that a material which is being edited is quick to paint again.
    pub fn remembering(self) -> Self {
        Self { traced: Some(Mutex::default()), ..self }
    }

    /// For the program of a material that goes on these slots.
    pub fn facts(&self, slots: &[u32]) -> ModelFacts {
        let facts = self.subject.facts();
        ModelFacts { texel_length: self.texel_length, identity: hash((facts.identity, self.set, slots)), ..facts }
    }

    /// Every texel gets a value. One that lies outside the islands gets that of a rim nearby.
    pub fn tile(&self, palette: &Palette, region: Region, cancelled: &dyn Fn() -> bool) -> Result<Tile, Cancelled> {
        let mut sums = self.sums(&palette.paints, region, cancelled)?;

        // The first bare texel of each block stands for them all.
        let is_bare = |&texel: &u32| sums.iter().flatten().all(|sums| sums.counts[texel as usize] == 0);
        let block_of = |texel: u32| (texel % region.width / BLOCK, texel / region.width / BLOCK);
        let bare: Vec<_> = (0..region.area() as u32).filter(is_bare).collect();
        let mut leaders = FxHashMap::default();
        let fillers: Vec<_> = bare
            .iter()
            .filter(|&&texel| *leaders.entry(block_of(texel)).or_insert(texel) == texel)
            .filter_map(|&texel| self.layout.filler(region, texel))
            .collect();
        self.add(&palette.paints, &fillers, region, None, &mut sums);

        let mut tile = blend(&palette.paints, sums, region, palette.plane_count);
        for texel in bare {
            let leader = leaders[&block_of(texel)] as usize;
            tile.values.chunks_mut(region.area()).for_each(|plane| plane[texel as usize] = plane[leader]);
            tile.materials[texel as usize] = None;
        }
        Ok(tile)
    }

    /// The outputs of one paint over the whole picture, and where its texels lie, for a filter to work on.
    pub(super) fn planes(
        &self,
        paint: Paint,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<(Vec<Plane>, Places), Cancelled> {
        let paints = std::slice::from_ref(&paint);
        let picture = Picture::gather(&self.grid, |regions| {
            on_all_threads(regions, &|region| match cancelled() {
                true => Err(Cancelled),
                false => Ok(blend(paints, self.sums(paints, region, cancelled)?, region, paint.planes.len())),
            })
        })?;
        let width = self.grid.width as usize;
        let mut places = vec![None; width * self.grid.height as usize];
        for region in self.grid.batches().flatten() {
            for hit in self.layout.hits(region, DVec2::splat(0.5)) {
                let [x, y] = position_of(hit.texel, region);
                places[y as usize * width + x as usize] = Some(self.place_of(&hit, &paint));
            }
        }
        Ok((picture.planes.into_iter().map(|values| Plane { width, values, wraps: false }).collect(), Places(places)))
    }

    fn place_of(&self, hit: &Hit, paint: &Paint) -> Place {
        /// The plane is 2 wide.
        const TILES_A_UNIT: f32 = 0.5;

        let point = self.subject.body.point(hit.spot);
        let counts = !hit.is_padding && self.is_covered(hit, paint);
        let side = point.texel_length(self.grid.texel().into()).filter(|_| counts).unwrap_or(0.0) * TILES_A_UNIT;
        Place { position: point.position() * TILES_A_UNIT, normal: point.normal(), area: side * side }
    }

    fn is_covered(&self, hit: &Hit, paint: &Paint) -> bool {
        paint.slots.contains(&self.subject.body.face(hit.spot.face).slot)
    }

    /// For each paint, what its samples in the region add up to, if it has any.
    fn sums(
        &self,
        paints: &[Paint],
        region: Region,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<Option<Sums>>, Cancelled> {
        let mut sums = Vec::from_iter(paints.iter().map(|_| None));
        let across = self.grid.samples_across;
        let mut stop = StopCheck::new(cancelled);
        for sample in 0..across * across {
            stop.check()?;
            let within = (UVec2::new(sample % across, sample / across).as_dvec2() + 0.5) / f64::from(across);
            self.add(paints, &self.layout.hits(region, within), region, Some(sample), &mut sums);
        }
        Ok(sums)
    }

    /// Evaluates each hit with its own paint. `sample` is their number in their texels, unless they are fillers.
    fn add(&self, paints: &[Paint], hits: &[Hit], region: Region, sample: Option<u32>, sums: &mut [Option<Sums>]) {
        let samples = sample.map_or(1, |_| self.grid.samples_across.pow(2));
        for (paint, sums) in paints.iter().zip(sums) {
            let hits: Vec<_> = hits.iter().filter(|hit| self.is_covered(hit, paint)).collect();
            if hits.is_empty() {
                continue;
            }
            let dither = |hit: &&Hit| Dither::new(position_of(hit.texel, region), sample.unwrap_or(0), samples);
            let batch = Batch {
                spots: &Vec::from_iter(hits.iter().map(|hit| hit.spot)),
                dithers: &Vec::from_iter(hits.iter().map(dither)),
                texel: self.grid.texel().into(),
                usual_texel_length: self.texel_length,
                recall: &|trace, find| self.recall(trace, hash((region.x, region.y, sample, &paint.slots)), find),
            };
            let values = paint.pool.samples(&self.subject.inputs_at(&paint.inputs, &batch), hits.len());

            let Sums { tile, counts } = sums.get_or_insert_with(|| Sums {
                tile: Tile::blank(region, paint.pool.output_count()),
                counts: vec![0; region.area()],
            });
            let planes = tile.values.chunks_mut(region.area()).zip(&mut tile.not_finite);
            for ((plane, not_finite), values) in planes.zip(values.chunks(hits.len())) {
                for (hit, &value) in hits.iter().zip(values) {
                    plane[hit.texel as usize] += if value.is_finite() { value } else { 0.0 };
                    *not_finite += u32::from(!value.is_finite());
                }
            }
            hits.iter().for_each(|hit| counts[hit.texel as usize] += 1);
        }
    }

    fn recall(&self, trace: &Trace, batch: u64, find: &dyn Fn() -> Vec<Vec3>) -> Arc<[Vec3]> {
        /// Dragging a distance makes a new trace each time, which pushes out the oldest.
        const MOST_KEPT: usize = 8;

        let Some(traced) = &self.traced else { return find().into() };
        let with_findings = |visit: &mut dyn FnMut(&mut Findings) -> Option<Arc<[Vec3]>>| {
            let mut traced = traced.lock().unwrap_or_else(PoisonError::into_inner);
            let known = traced.iter().position(|(other, _)| other == trace);
            let mut entry = known.map_or_else(|| (trace.clone(), Findings::default()), |place| traced.remove(place));
            let found = visit(&mut entry.1);
            traced.push(entry);
            if traced.len() > MOST_KEPT {
                traced.remove(0);
            }
            found
        };
        with_findings(&mut |findings| findings.get(&batch).cloned()).unwrap_or_else(|| {
            let found: Arc<[Vec3]> = find().into();
            with_findings(&mut |findings| findings.insert(batch, found.clone()));
            found
        })
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The column and the row in the whole picture.
fn position_of(texel: u32, region: Region) -> [u32; 2] {
    [region.x + texel % region.width, region.y + texel / region.width]
}

/// Each paint's mean is resolved alone. Where several meet in a texel, each then counts by its samples.
fn blend(paints: &[Paint], sums: Vec<Option<Sums>>, region: Region, plane_count: usize) -> Tile {
    let area = region.area();
    let totals: Vec<u16> = (0..area).map(|texel| sums.iter().flatten().map(|sums| sums.counts[texel]).sum()).collect();
    let mut blended = Tile { materials: vec![None; area], ..Tile::blank(region, plane_count) };
    for (paint, Sums { mut tile, counts }) in paints.iter().zip(sums).filter_map(|(paint, sums)| Some((paint, sums?))) {
        tile.values.iter_mut().zip(counts.iter().cycle()).for_each(|(sum, &count)| *sum /= f32::from(count.max(1)));
        let tile = paint.pool.resolved(tile);
        let shares: Vec<_> =
            counts.iter().zip(&totals).map(|(&count, &total)| f32::from(count) / f32::from(total.max(1))).collect();
        for ((plane, not_finite), source) in
            blended.values.chunks_mut(area).zip(&mut blended.not_finite).zip(&paint.planes)
        {
            for (texel, (sum, &share)) in
                plane.iter_mut().zip(&shares).enumerate().filter(|(_, (_, share))| **share > 0.0)
            {
                *sum += source.value(&tile, texel) * share;
            }
            if let PlaneSource::Output(output) = *source {
                *not_finite += tile.not_finite[output];
            }
        }
        for (material, _) in blended.materials.iter_mut().zip(shares).filter(|(_, share)| *share == 1.0) {
            *material = Some(paint.material);
        }
    }
    blended
}
