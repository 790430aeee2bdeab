//! Occlusion that neighbouring texels work out together.
//!
//! It mostly changes little from one texel to the next. So each texel of a 4 × 4 block sends rays into its own sixteenth of
//! the sky, and a filter along the surface gathers the rest from its neighbours. Where the result turns out to change
//! quickly, or an island is too narrow to hold a block, there is none, and each sample sends its own rays.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::rc::Rc;

use glam::{DVec2, UVec2, Vec2, Vec3};

use super::Subject;
use super::layout::{APRON, Layout};
use super::point::Point;
use super::rays::Fan;
use crate::eval::{Grid, Region};
use crate::surface::{Reach, Trace, TraceKind};

/// The side of a block.
const PERIOD: usize = 4;
/// Every fourth weight adds up to the same, so each part of the sky counts alike.
const WEIGHTS: [f32; 2 * APRON as usize + 1] = [1.0, 2.0, 3.0, 4.0, 4.0, 4.0, 4.0, 4.0, 3.0, 2.0, 1.0];
/// A texel sends one ray for this many that its samples would.
const SAVING: u32 = 16;
/// Shade that changes by more than this within `STEEP_WITHIN` texels would be blurred.
const STEEP: f32 = 0.06;
const STEEP_WITHIN: usize = 3;
/// In texels. With a shorter reach, all of the shade at the foot of a wall is too steep.
const LEAST_REACH: f32 = 48.0;

/// The shade of one tile, found when it is first asked for.
pub struct TileShade<'a> {
    subject: &'a Subject,
    layout: &'a Layout,
    grid: Grid,
    tile: Region,
    found: RefCell<Vec<(Trace, Rc<Smoothed>)>>,
}

/// Where the middle of a texel lies on the model.
#[derive(Clone, Copy)]
struct Place {
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    /// How far away a point of the next texel can be.
    reach: f32,
}

impl Place {
    fn is_beside(&self, position: Vec3, normal: Vec3) -> bool {
        self.position.distance_squared(position) <= self.reach * self.reach && self.normal.dot(normal) > 0.95
    }

    /// Whether the other's rays can stand in for its own.
    fn goes_on_to(&self, other: &Self) -> bool {
        self.is_beside(other.position, other.normal) && self.tangent.dot(other.tangent) > 0.9
    }
}

/// Over a tile and its apron, row after row.
pub struct Smoothed {
    tile: Region,
    area: Region,
    places: Vec<Option<Place>>,
    shares: Vec<Option<f32>>,
}

impl Smoothed {
    /// For a sample in this texel of the tile.
    pub fn at(&self, texel: u32, point: &Point<'_>) -> Option<f32> {
        let Self { tile, area, .. } = self;
        let index = (tile.y + texel / tile.width - area.y) * area.width + tile.x + texel % tile.width - area.x;
        let (share, place) = self.shares[index as usize].zip(self.places[index as usize])?;
        place.is_beside(point.position(), point.normal()).then_some(share)
    }

    /// Along each line of texels. There are `count`, which start `pitch` apart and go on by `step`.
    fn filter(&mut self, count: usize, pitch: usize, step: usize) {
        let total: f32 = WEIGHTS.iter().sum();
        let length = self.shares.len() / count;
        let mut padded = Vec::new();
        for start in (0..count).map(|line| line * pitch) {
            let line: Vec<_> = (0..length).map(|along| start + along * step).collect();
            let is_joined =
                |&a: &usize, &b: &usize| match (self.shares[a].and(self.places[a]), self.shares[b].and(self.places[b]))
                {
                    (Some(a), Some(b)) => a.goes_on_to(&b),
                    _ => false,
                };
            for run in Vec::from_iter(line.chunk_by(is_joined)) {
                if run.len() < PERIOD {
                    run.iter().for_each(|&index| self.shares[index] = None);
                    continue;
                }
                // Past an end of the run, its last whole period is repeated.
                let within = |along: isize| match run.len() as isize - PERIOD as isize {
                    _ if along < 0 => along.rem_euclid(PERIOD as isize),
                    last_period if along >= last_period => last_period + (along - last_period) % PERIOD as isize,
                    _ => along,
                };
                let places = (-(APRON as isize)..(run.len() + APRON as usize) as isize).map(within);
                padded.clear();
                padded.extend(places.map(|along| self.shares[run[along as usize]].unwrap_or_default()));
                for (&index, window) in run.iter().zip(padded.array_windows::<{ WEIGHTS.len() }>()) {
                    self.shares[index] =
                        Some(window.iter().zip(WEIGHTS).map(|(share, weight)| share * weight).sum::<f32>() / total);
                }
            }
        }
    }

    fn drop_the_steep(&mut self) {
        let width = self.area.width as usize;
        let mut is_steep = vec![false; self.shares.len()];
        for index in 0..self.shares.len() {
            let right = (index % width + STEEP_WITHIN < width).then_some(index + STEEP_WITHIN);
            for other in right.into_iter().chain([index + STEEP_WITHIN * width]) {
                let pair = self.shares[index].zip(self.shares.get(other).copied().flatten());
                if pair.is_some_and(|(own, other)| (own - other).abs() > STEEP) {
                    is_steep[index] = true;
                    is_steep[other] = true;
                }
            }
        }
        self.shares.iter_mut().zip(is_steep).filter(|(_, is_steep)| *is_steep).for_each(|(share, _)| *share = None);
    }
}

impl<'a> TileShade<'a> {
    pub fn new(subject: &'a Subject, layout: &'a Layout, grid: Grid, tile: Region) -> Self {
        Self { subject, layout, grid, tile, found: RefCell::default() }
    }

    /// None unless the trace is of occlusion within a fixed reach.
    pub fn smoothed(&self, trace: &Trace) -> Option<Rc<Smoothed>> {
        let Trace { kind: TraceKind::Openness { rays, inside, only_local }, reach: Reach::Fixed(reach) } = *trace
        else {
            return None;
        };
        if let Some((_, known)) = self.found.borrow().iter().find(|(other, _)| other == trace) {
            return Some(known.clone());
        }
        let rays_a_texel = (rays * self.grid.samples_across.pow(2)).div_ceil(SAVING).max(2);
        let mut shade = self
            .traced(rays_a_texel, reach / LEAST_REACH, |shown, own| Fan::new(shown, own, reach, inside, only_local));
        let [width, height] = [shade.area.width, shade.area.height].map(|side| side as usize);
        shade.filter(height, width, 1);
        shade.filter(width, 1, width);
        shade.drop_the_steep();
        let shade = Rc::new(shade);
        self.found.borrow_mut().push((trace.clone(), shade.clone()));
        Some(shade)
    }

    /// What each texel's own rays find.
    fn traced(&self, rays: u32, longest_texel: f32, fan_at: impl Fn(&Point<'_>, &Point<'_>) -> Fan) -> Smoothed {
        let Self { subject, grid, tile, .. } = *self;
        let low = UVec2::new(tile.x, tile.y).saturating_sub(UVec2::splat(APRON));
        let high =
            (UVec2::new(tile.x + tile.width, tile.y + tile.height) + APRON).min([grid.width, grid.height].into());
        let area = Region { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y };
        let mut shade = Smoothed { tile, area, places: vec![None; area.area()], shares: vec![None; area.area()] };

        // Rays into the same part of the sky run side by side, so they are traced together.
        let mut bundles = vec![Vec::new(); PERIOD * PERIOD * rays as usize];
        let mut body = None;
        for hit in self.layout.hits_around(tile, area, DVec2::splat(0.5)) {
            let own = subject.body.point(hit.spot);
            let shown = subject.shown_at(&own);
            let Some(texel_length) = own.texel_length(grid.texel().into()) else { continue };
            if texel_length > longest_texel || !std::ptr::eq(*body.get_or_insert(shown.body), shown.body) {
                continue;
            }
            let fan = fan_at(&shown, &own);
            let [tangent, _, normal] = fan.axes();
            let normal = normal * normal.dot(shown.true_normal()).signum();
            let place = Place { position: shown.position(), normal, tangent, reach: 3.0 * texel_length };
            shade.places[hit.texel as usize] = Some(place);
            shade.shares[hit.texel as usize] = Some(0.0);
            let texel = low + UVec2::new(hit.texel % area.width, hit.texel / area.width);
            for ray in 0..rays {
                let (part, point) = part_of_the_sky(texel, ray, rays);
                bundles[part].push((hit.texel, fan.probe(point)));
            }
        }
        let (texels, probes): (Vec<_>, Vec<_>) = bundles.into_iter().flatten().unzip();
        let are_clear = body.map_or(Vec::new(), |body| body.tracer().are_clear(&probes));
        for (texel, _) in texels.into_iter().zip(are_clear).filter(|(_, is_clear)| *is_clear) {
            shade.shares[texel as usize].iter_mut().for_each(|share| *share += 1.0 / rays as f32);
        }
        shade
    }
}

/// The sky is cut into a ring for each row of a block, and each ring into sectors. Gives the number of the part that one
/// of a texel's rays goes into, and a point in that as [`Fan::probe`] takes it.
fn part_of_the_sky(texel: UVec2, ray: u32, rays: u32) -> (usize, (Vec2, f32)) {
    /// From block to block and from part to part, these steps fill the part evenly.
    const STEPS: [Vec3; 2] =
        [Vec3::new(0.754_877_7, 0.569_840_3, 0.618_034), Vec3::new(0.414_213_56, 0.732_050_8, 0.236_068)];

    let period = PERIOD as u32;
    let sectors = period * rays;
    let ring = texel.y % period;
    let sector = texel.x % period + ray * period;
    let part = ring * sectors + sector;
    let [outward, around] = STEPS.map(|steps| (texel / period).extend(part).as_vec3().dot(steps).fract());
    let direction = Vec2::from_angle((sector as f32 + around) / sectors as f32 * TAU);
    (part as usize, (direction, (ring as f32 + outward) / period as f32))
}
