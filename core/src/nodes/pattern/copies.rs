//! In a graph that tiles, a figure has a copy in every tile. One that crosses an edge so comes in at the opposite one.

use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::program::Truth;

/// The most copies along each axis. Each costs as much as the figure itself.
const MOST: u8 = 8;

/// The copies of a figure, as seen from a point.
pub struct Copies<'p> {
    /// The way from the figure's centre to the point. If the graph tiles, it moves by whole tiles.
    offset: [Float<'p>; 2],
    tiles: bool,
    /// Whether they are there even inside a stamp.
    are_asked_for: bool,
}

/// One of the copies.
pub struct Instance<'p> {
    /// The way from its centre to the point.
    pub offset: [Float<'p>; 2],
    /// Inside a stamp, only the nearest copy is there.
    pub is_present: Truth<'p>,
}

impl<'p> Copies<'p> {
    pub fn new(cx: &Context<'_, 'p>, point: Vector<'p>, centre: [Float<'p>; 2]) -> Self {
        let offset = [0, 1].map(|axis| point.0[axis] - centre[axis]);
        if !offset.iter().any(|axis| axis.has_steps()) {
            return Self { offset, tiles: false, are_asked_for: false };
        }
        cx.report_distortion(&offset);
        let fitted = cx.builder.repeating(&offset, cx.literal(1.0));
        Self { offset: [fitted[0], fitted[1]], tiles: true, are_asked_for: false }
    }

    /// A copy for each unit of the point, whether the graph tiles or not.
    pub fn repeated(cx: &Context<'_, 'p>, point: Vector<'p>, centre: [Float<'p>; 2]) -> Self {
        Self { tiles: true, are_asked_for: true, ..Self::new(cx, point, centre) }
    }

    /// How many copies along each axis can touch one point, if the figure reaches this far from its centre.
    pub fn count(&self, cx: &Context<'_, 'p>, reach: [Float<'p>; 2]) -> [u8; 2] {
        /// A figure that just fills its tile needs no second copy.
        const ROUNDING: f32 = 1e-4;

        reach.map(|reach| match reach.now() {
            _ if !self.tiles => 1,
            Some(reach) if 2.0 * reach > f32::from(MOST) => {
                cx.note(&format!("it spans more than {MOST} tiles, and is cut off there"));
                MOST
            }
            Some(reach) => ((2.0 * reach - ROUNDING).ceil() as u8).max(1),
            None => 2,
        })
    }

    /// The copies that are nearest to the point, this many along each axis.
    pub fn nearest(&self, count: [u8; 2]) -> Vec<Instance<'p>> {
        let always = Truth(self.offset[0].lift(1.0));
        if !self.tiles {
            return vec![Instance { offset: self.offset, is_present: always }];
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let half = f32::from(count[axis]) / 2.0;
            let first = (self.offset[axis] + half).fract() - half;
            (0..count[axis]).map(|index| if index == 0 { first } else { first + f32::from(index) }).collect::<Vec<_>>()
        });
        let wraps = Truth(always.0.origin().call_inputs().wraps);
        let copy = |x: Float<'p>, y: Float<'p>| Instance {
            offset: [x, y],
            is_present: if count == [1, 1] || self.are_asked_for {
                always
            } else {
                wraps | x.abs().max(y.abs()).at_most(0.5)
            },
        };
        rows.iter().flat_map(|&y| columns.iter().map(move |&x| (x, y))).map(|(x, y)| copy(x, y)).collect()
    }
}

/// How far a box reaches from its centre along u and along v, once it is turned.
pub fn reach_of_box<'p>([half_width, half_height]: [Float<'p>; 2], rotation: Float<'p>) -> [Float<'p>; 2] {
    let [sine, cosine] = [rotation.sin(), rotation.cos()].map(Real::abs);
    [half_width * cosine + half_height * sine, half_width * sine + half_height * cosine]
}

/// The same for an ellipse.
pub fn reach_of_ellipse<'p>([half_width, half_height]: [Float<'p>; 2], rotation: Float<'p>) -> [Float<'p>; 2] {
    let length = |x: Float<'p>, y: Float<'p>| (x * x + y * y).sqrt();
    let [sine, cosine] = [rotation.sin(), rotation.cos()];
    [length(half_width * cosine, half_height * sine), length(half_width * sine, half_height * cosine)]
}

/// The greatest of what the copies give. With none there, it is the least number there is.
pub fn greatest<'p>(copies: &[Instance<'p>], value_at: impl Fn([Float<'p>; 2]) -> Float<'p>) -> Float<'p> {
    let values = copies.iter().map(|copy| copy.is_present.select(value_at(copy.offset), f32::MIN));
    values.reduce(Real::max).expect("there is always a nearest copy")
}
