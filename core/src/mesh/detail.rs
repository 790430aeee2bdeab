//! Finds the point of a detailed model that a point of the simple one stands for.

use super::body::Body;
use super::point::Point;
use super::tracer::Probe;

/// Shells that may lie over each other, such as a rivet that floats above a plate.
const MOST_LAYERS: usize = 4;

pub struct Detail {
    pub body: Body,
    /// How far from the simple model it is looked for.
    pub reach: f32,
}

impl Detail {
    /// The outermost surface that faces the same way, unless another piece lies between. None if there is none in reach.
    pub fn behind(&self, simple: &Point<'_>) -> Option<Point<'_>> {
        let tracer = self.body.tracer();
        let outward = simple.cage_normal();
        let position = simple.position();
        let facing_out = |probe: Probe| {
            let (spot, distance) = tracer.first_hit(probe)?;
            Some((self.body.point(spot), distance)).filter(|(point, _)| point.true_normal().dot(outward) > 0.0)
        };

        // Where the two surfaces coincide, a ray has to start short of them.
        let mut height = -4.0 * tracer.clearance;
        let mut found = None;
        for _ in 0..MOST_LAYERS {
            let origin = position + outward * height;
            let probe = Probe { origin, direction: outward, length: self.reach - height, only_part: None };
            let Some((point, distance)) = facing_out(probe) else { break };
            found = Some(point);
            height += distance + tracer.clearance;
        }
        found.or_else(|| {
            let probe = Probe { origin: position, direction: -outward, length: self.reach, only_part: None };
            facing_out(probe).map(|(point, _)| point)
        })
    }
}
