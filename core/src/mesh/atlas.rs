//! One texture set of a model, laid out on the texels of a grid.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::lattice::CurvatureCache;
use super::layout::{BLOCK, Hit, Layout};
use super::palette::{Paint, PlaneSource};
use super::rays::Dither;
use super::shade::TileShade;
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
        let totals = total_counts(&sums, region.area());
        let blocks_across = region.width.div_ceil(BLOCK);
        let mut leaders = vec![None; (blocks_across * region.height.div_ceil(BLOCK)) as usize];
        let mut bare = Vec::new();
        for (y, totals) in (0..).zip(totals.chunks(region.width as usize)) {
            for (x, _) in (0..).zip(totals).filter(|(_, total)| **total == 0) {
                let texel = y * region.width + x;
                let leader = leaders[(y / BLOCK * blocks_across + x / BLOCK) as usize].get_or_insert(texel);
                bare.push((texel as usize, *leader as usize));
            }
        }
        let fillers: Vec<_> =
            leaders.into_iter().flatten().filter_map(|texel| self.layout.filler(region, texel)).collect();
        self.add(&palette.paints, &fillers, region, None, &CurvatureCache::default(), &mut sums);

        let mut tile = blend(&palette.paints, sums, region, palette.plane_count);
        for plane in tile.values.chunks_mut(region.area()) {
            bare.iter().for_each(|&(texel, leader)| plane[texel] = plane[leader]);
        }
        bare.iter().for_each(|&(texel, _)| tile.materials[texel] = None);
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
        let shade = TileShade::new(&self.subject, &self.layout, self.grid, region);
        let curvatures = CurvatureCache::default();
        let mut stop = StopCheck::new(cancelled);
        for sample in 0..across * across {
            stop.check()?;
            let within = (UVec2::new(sample % across, sample / across).as_dvec2() + 0.5) / f64::from(across);
            self.add(paints, &self.layout.hits(region, within), region, Some((sample, &shade)), &curvatures, &mut sums);
        }
        Ok(sums)
    }

    /// Evaluates each hit with its own paint. Unless they are fillers, they come with their number in their texels and
    /// with their tile's shade.
    fn add(
        &self,
        paints: &[Paint],
        hits: &[Hit],
        region: Region,
        sample: Option<(u32, &TileShade<'_>)>,
        curvatures: &CurvatureCache,
        sums: &mut [Option<Sums>],
    ) {
        let (sample, shade) = sample.unzip();
        let samples = sample.map_or(1, |_| self.grid.samples_across.pow(2));
        for (paint, sums) in paints.iter().zip(sums) {
            let covered = hits.iter().filter(|hit| self.is_covered(hit, paint));
            let (texels, spots): (Vec<_>, Vec<_>) = covered.map(|hit| (hit.texel, hit.spot)).unzip();
            if texels.is_empty() {
                continue;
            }
            let batch = Batch {
                subject: &self.subject,
                spots: &spots,
                dither: &|number| Dither::new(position_of(texels[number], region), sample.unwrap_or(0), samples),
                texel: self.grid.texel().into(),
                usual_texel_length: self.texel_length,
                recall: &|trace, find| self.recall(trace, hash((region.x, region.y, sample, &paint.slots)), find),
                tile: shade.map(|shade| (shade, &texels[..])),
                curvatures,
            };
            let values = paint.evaluator.samples(&batch.values_of(&paint.inputs), texels.len());

            let Sums { tile, counts } = sums.get_or_insert_with(|| Sums {
                tile: Tile::blank(region, paint.evaluator.cpu.output_count()),
                counts: vec![0; region.area()],
            });
            let planes = tile.values.chunks_mut(region.area()).zip(&mut tile.not_finite);
            for ((plane, not_finite), values) in planes.zip(values.chunks(texels.len())) {
                *not_finite += values.iter().filter(|value| !value.is_finite()).count() as u32;
                for (&texel, &value) in texels.iter().zip(values) {
                    plane[texel as usize] += if value.is_finite() { value } else { 0.0 };
                }
            }
            texels.iter().for_each(|&texel| counts[texel as usize] += 1);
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

/// The samples of all the paints, in each texel.
fn total_counts(sums: &[Option<Sums>], area: usize) -> Vec<u16> {
    let mut totals = vec![0; area];
    for sums in sums.iter().flatten() {
        totals.iter_mut().zip(&sums.counts).for_each(|(total, count)| *total += count);
    }
    totals
}

/// Each paint's mean is resolved alone. Where several meet in a texel, each then counts by its samples.
fn blend(paints: &[Paint], sums: Vec<Option<Sums>>, region: Region, plane_count: usize) -> Tile {
    let area = region.area();
    let totals = total_counts(&sums, area);
    let mut blended = Tile { materials: vec![None; area], ..Tile::blank(region, plane_count) };
    for (paint, Sums { mut tile, counts }) in paints.iter().zip(sums).filter_map(|(paint, sums)| Some((paint, sums?))) {
        for plane in tile.values.chunks_mut(area) {
            plane.iter_mut().zip(&counts).for_each(|(sum, &count)| *sum /= f32::from(count.max(1)));
        }
        let tile = paint.evaluator.cpu.resolved(tile);
        let shares: Vec<_> =
            counts.iter().zip(&totals).map(|(&count, &total)| f32::from(count) / f32::from(total.max(1))).collect();
        for ((plane, not_finite), source) in
            blended.values.chunks_mut(area).zip(&mut blended.not_finite).zip(&paint.planes)
        {
            match *source {
                PlaneSource::Constant(value) => {
                    plane.iter_mut().zip(&shares).for_each(|(sum, share)| *sum += value * share)
                }
                PlaneSource::Output(output) => {
                    let values = tile.plane(output).iter().zip(&shares);
                    plane.iter_mut().zip(values).for_each(|(sum, (value, share))| *sum += value * share);
                    *not_finite += tile.not_finite[output];
                }
            }
        }
        for (material, _) in blended.materials.iter_mut().zip(shares).filter(|(_, share)| *share == 1.0) {
            *material = Some(paint.material);
        }
    }
    blended
}
