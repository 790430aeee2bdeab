//! Where on a model each texel of its atlas lies, for filters that work across the seams.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Plane;

/// Lengths are in tiles, as a filter's are on the plane. A tile is 2 units wide.
#[derive(Clone, Copy)]
pub struct Place {
    pub position: Vec3,
    pub normal: Vec3,
    /// How much of the surface the texel stands for. It is 0 in the padding round an island.
    pub area: f32,
}

/// One for each texel, row after row. A texel far from every island has none.
pub struct Places(pub Vec<Option<Place>>);

/// The texels in one cell of space, as one weight.
#[derive(Clone, Copy, Default)]
struct Cluster {
    position: Vec3,
    value: f32,
    area: f32,
}

impl Places {
    /// The texels that lie on the surface, by their numbers.
    pub fn on_surface(&self) -> impl Iterator<Item = (usize, &Place)> {
        self.0
            .iter()
            .enumerate()
            .filter_map(|(texel, place)| Some((texel, place.as_ref().filter(|place| place.area > 0.0)?)))
    }

    /// The length of a texel's side, on average.
    pub fn texel_length(&self) -> f32 {
        let area: f64 = self.on_surface().map(|(_, place)| f64::from(place.area)).sum();
        (area / self.on_surface().count().max(1) as f64).sqrt() as f32
    }

    /// A plane like this one, with a value for each texel that has a place. `value_at` is given the texel's number.
    pub fn filled(&self, like: &Plane, value_at: impl Fn(usize, &Place) -> f32 + Sync) -> Plane {
        like.like(like.size(), |y, row| {
            for (texel, value) in (y * like.width..).zip(row) {
                *value = self.0[texel].as_ref().map_or(0.0, |place| value_at(texel, place));
            }
        })
    }

    /// A Gaussian blur whose standard deviation is 1 in the space that `locate` puts the texels in.
    ///
    /// Each texel gathers from a few dozen clusters, so a wide blur is as quick as a narrow one.
    pub fn blurred(&self, plane: &Plane, locate: impl Fn(&Place) -> Vec3 + Sync) -> Plane {
        /// How far the kernel reaches.
        const REACH: f32 = 2.6;
        /// Cutting the kernel off narrows it, by more than clustering widens it. This makes up for both.
        const VARIANCE: f32 = 1.12;

        let bin_of = |position: Vec3| (position / REACH).floor().as_ivec3();
        let mut bins = FxHashMap::<IVec3, Vec<Cluster>>::default();
        for cluster in self.clusters(plane, &locate) {
            bins.entry(bin_of(cluster.position)).or_default().push(cluster);
        }
        let gaussian = |square: f32| (square * (-0.5 / VARIANCE)).exp();
        let at_reach = gaussian(REACH * REACH);

        plane.like(plane.size(), |y, row| {
            let mut near = Vec::new();
            let mut near_bin = None;
            let texels = row.iter_mut().zip(plane.row(y as isize)).zip(&self.0[y * plane.width..]);
            for ((blurred, &own), place) in texels {
                let Some(position) = place.as_ref().map(&locate) else { continue };
                let bin = bin_of(position);
                if near_bin.replace(bin) != Some(bin) {
                    let around = (0..27).map(|step| bin.wrapping_add(IVec3::new(step % 3, step / 3 % 3, step / 9) - 1));
                    near.clear();
                    near.extend(around.filter_map(|bin| bins.get(&bin)).flatten().copied());
                }
                let mut sum = 0.0;
                let mut total = 0.0;
                for cluster in &near {
                    let square = position.distance_squared(cluster.position);
                    if square < REACH * REACH {
                        let weight = (gaussian(square) - at_reach) * cluster.area;
                        sum += weight * cluster.value;
                        total += weight;
                    }
                }
                *blurred = if total > 0.0 { sum / total } else { own };
            }
        })
    }

    /// The means over each cell of side 1.
    fn clusters(&self, plane: &Plane, locate: impl Fn(&Place) -> Vec3) -> impl Iterator<Item = Cluster> {
        let mut cells = FxHashMap::<IVec3, Cluster>::default();
        for (texel, place) in self.on_surface() {
            let position = locate(place);
            let cluster = cells.entry(position.floor().as_ivec3()).or_default();
            cluster.area += place.area;
            let share = place.area / cluster.area;
            cluster.position += (position - cluster.position) * share;
            cluster.value += (plane.values[texel] - cluster.value) * share;
        }
        cells.into_values()
    }
}
