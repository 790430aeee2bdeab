//! Finds where faces lie on each other in UV space.

use glam::DVec2;

use super::Judge;
use crate::mesh::body::Body;
use crate::mesh::layout::{cells, weights_at};
use crate::mesh::{FaceId, Spot, Subject};

/// The points that are looked at along each side. It is fixed, so that a model gets the same UVs for maps of any size.
const SIDE: u32 = 1024;
/// The search gives up after the faces have been over the square this many times.
const MOST_LAYERS: usize = 64;
/// No more pairs of points than this are compared.
const MOST_COMPARED: usize = 8192;
/// Of the covered texels. A hand-made layout often has a sliver that is folded over.
const NEGLIGIBLE: f64 = 5e-4;

pub struct Overlaps {
    /// Some of the pairs of points that share a texel, spread evenly over all of them. The one that shows comes first.
    pairs: Vec<[Spot; 2]>,
    /// How many there are, for each texel that is covered. It is infinite if the search gave up.
    share: f64,
}

/// Each face is taken as moved into the first tile.
pub fn find(body: &Body, faces: &[FaceId]) -> Overlaps {
    let mut first_at: Vec<Option<Spot>> = vec![None; (SIDE * SIDE) as usize];
    let mut pairs = Vec::new();
    // One pair in this many is kept.
    let mut stride = 1;
    let mut count = 0usize;
    let mut visited = 0;
    for &face in faces.iter().rev() {
        let corners = body.folded_uvs(face).map(|uv| uv.as_dvec2() * f64::from(SIDE));
        for cell in cells(&corners, 0.0, 1.0, [0..SIDE, 0..SIDE]) {
            // Off the centre, which edges often run through.
            let weights = weights_at(corners, cell.as_dvec2() + DVec2::new(0.47, 0.56));
            if !(weights.min_element() > 0.0 && weights.element_sum() < 1.0) {
                continue;
            }
            visited += 1;
            let spot = Spot { face, weights: weights.as_vec2() };
            let first = *first_at[(cell.y * SIDE + cell.x) as usize].get_or_insert(spot);
            if first.face != face {
                pairs.extend(count.is_multiple_of(stride).then_some([first, spot]));
                count += 1;
            }
            if pairs.len() == MOST_COMPARED {
                // An odd stride falls into step with no row of a power of two.
                pairs = pairs.into_iter().step_by(3).collect();
                stride *= 3;
            }
        }
        if visited > MOST_LAYERS * first_at.len() {
            return Overlaps { pairs, share: f64::INFINITY };
        }
    }
    Overlaps { pairs, share: count as f64 / (visited - count).max(1) as f64 }
}

impl Overlaps {
    /// Whether the faces that share texels would all have put the same into them.
    pub fn is_harmless(&self, subject: &Subject, judge: Judge<'_>) -> bool {
        self.share <= NEGLIGIBLE || self.share.is_finite() && super::stacks::nearly_all(&judge(subject, &self.pairs))
    }
}
