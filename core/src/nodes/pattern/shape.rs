//! The Shape node.

use std::f32::consts::PI;

use super::copies::{Copies, reach_of_box, reach_of_ellipse};
use super::turned;
use crate::nodes::Context;
use crate::nodes::prelude::*;

choices! {
    enum Outline {
        Circle = "CIRCLE" "Circle",
        Box = "BOX" "Box",
        Polygon = "POLYGON" "Polygon",
        Star = "STAR" "Star",
        Line = "LINE" "Line",
    }
}

choices! {
    enum Profile {
        Smooth = "SMOOTH" "Smooth Edge",
        Linear = "LINEAR" "Straight Edge",
        Round = "ROUND" "Round Edge",
    }
}

node! {
    /// A circle, box, polygon, star or line in the middle of the tile: a stamp for Scatter, or a mask.
    shape("Shape", Pattern);
    settings {
        /// The outline.
        shape: choice(Outline::Circle).title();
        /// How the soft edge rises. As a height, Round gives a pebble and Straight a pyramid.
        profile: choice(Profile::Smooth);
    }
    inputs {
        /// Where to sample the shape, whose middle is at (0.5, 0.5). Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// How much of the tile it spans.
        size: float(0.8).positive(1.0);
        /// Its height beside its width.
        aspect: float(1.0).positive(2.0) if shape != Outline::Line;
        /// How wide the line is.
        thickness: float(0.1).positive(0.5) if shape == Outline::Line;
        /// How many corners or points it has.
        sides: whole(5).range(3.0, 32.0) if matches!(shape, Outline::Polygon | Outline::Star);
        /// How far out the notches between the points lie.
        inner_radius: factor(0.45) if shape == Outline::Star;
        /// Rounds off the corners.
        roundness: factor(0.0) if matches!(shape, Outline::Box | Outline::Polygon | Outline::Star);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// How far in from the outline it fades: 0 is a hard edge, and 1 fades all the way to the middle.
        softness: factor(0.1);
    }
    outputs {
        /// 1 inside and 0 outside.
        factor: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
    }
    |cx| {
        let figure = Figure {
            outline: shape,
            radius: size.max(0.0) * 0.5,
            aspect: aspect.max(1e-4),
            thickness,
            sides: (sides + 0.5).floor().max(3.0),
            inner_radius: inner_radius.saturate(),
            roundness: roundness.saturate(),
            rotation,
        };
        draw(cx, &figure, vector.unwrap_or_else(|| cx.surface.uv()), profile, softness)
    }
}

/// Gives the factor and the distance.
fn draw<'p>(
    cx: &Context<'_, 'p>,
    figure: &Figure<'p>,
    point: Vector<'p>,
    profile: Profile,
    softness: Float<'p>,
) -> (Float<'p>, Float<'p>) {
    let copies = Copies::new(cx, point, [cx.literal(0.5); 2]);
    let into_any = |count: [u8; 2]| {
        let nearest = copies.nearest(count).into_iter();
        let distances = nearest.map(|copy| copy.is_present.select(figure.distance(copy.offset), f32::MIN));
        distances.reduce(Real::max).unwrap_or(cx.literal(0.0))
    };
    // Outside every copy, the nearest outline need not be that of the nearest centre.
    let (covering, surrounding) = match figure.is_mirrored() {
        true => ([1, 1], [1, 1]),
        false => {
            let covering = copies.count(cx, figure.reach());
            (covering, covering.map(|count| count.max(2)))
        }
    };
    let rise = (into_any(covering) / (figure.depth() * softness).max(1e-7)).saturate();
    let factor = match profile {
        Profile::Smooth => rise.ease(),
        Profile::Linear => rise,
        Profile::Round => (rise * (-rise + 2.0)).sqrt(),
    };
    (factor, into_any(surrounding))
}

/// An outline about the origin.
struct Figure<'p> {
    outline: Outline,
    radius: Float<'p>,
    aspect: Float<'p>,
    thickness: Float<'p>,
    sides: Float<'p>,
    inner_radius: Float<'p>,
    roundness: Float<'p>,
    rotation: Float<'p>,
}

impl<'p> Figure<'p> {
    /// Whether it is its own mirror image in u and in v, so that of its copies the nearest always shows.
    fn is_mirrored(&self) -> bool {
        match self.outline {
            Outline::Circle => self.rotation.is_now(0.0) || self.aspect.is_now(1.0),
            Outline::Box | Outline::Line => self.rotation.is_now(0.0),
            Outline::Polygon | Outline::Star => false,
        }
    }

    fn reach(&self) -> [Float<'p>; 2] {
        let half_size = [self.radius, self.radius * self.aspect];
        let half_thickness = self.thickness * 0.5;
        match self.outline {
            Outline::Box => reach_of_box(half_size, self.rotation),
            Outline::Line => reach_of_box([self.radius.max(half_thickness), half_thickness], self.rotation),
            _ => reach_of_ellipse(half_size, self.rotation),
        }
    }

    /// A stretched outline is measured as the plain one, and scaled by this to be true across its narrow way.
    fn narrowing(&self) -> Float<'p> {
        self.aspect.min(1.0)
    }

    /// How far out the middle of a polygon's side lies, or a star's notch, as a share of the radius.
    fn notch(&self) -> Float<'p> {
        if self.outline == Outline::Star { self.inner_radius } else { (self.sides.lift(PI) / self.sides).cos() }
    }

    /// How far inside the outline its middle lies.
    fn depth(&self) -> Float<'p> {
        match self.outline {
            Outline::Circle | Outline::Box => self.radius * self.narrowing(),
            Outline::Line => self.thickness * 0.5,
            Outline::Polygon | Outline::Star => self.radius * self.notch() * self.narrowing(),
        }
    }

    /// How far inside the outline a point lies.
    fn distance(&self, point: [Float<'p>; 2]) -> Float<'p> {
        let Self { radius, aspect, thickness, roundness, .. } = *self;
        let [x, y] = turned(point, -self.rotation.sin(), self.rotation.cos());
        let unstretched = [x, y / aspect];
        match self.outline {
            Outline::Circle => (radius - length(unstretched)) * self.narrowing(),
            Outline::Line => thickness * 0.5 - length([(x.abs() - radius + thickness * 0.5).max(0.0), y]),
            Outline::Box => {
                let corner = radius * self.narrowing() * roundness;
                let [x, y] = [x.abs() - radius + corner, y.abs() - radius * aspect + corner];
                corner - length([x.max(0.0), y.max(0.0)]) - x.max(y).min(0.0)
            }
            Outline::Polygon | Outline::Star => {
                let corner = radius * self.notch() * roundness;
                let core = radius * roundness.one_minus().max(1e-4);
                (into_star(unstretched, self.sides, core, core * self.notch()) + corner) * self.narrowing()
            }
        }
    }
}

fn length<'p>([x, y]: [Float<'p>; 2]) -> Float<'p> {
    x.mul_add(x, y * y).sqrt()
}

/// The signed distance into a star that has one point straight up.
fn into_star<'p>(point: [Float<'p>; 2], points: Float<'p>, outer: Float<'p>, inner: Float<'p>) -> Float<'p> {
    // Fold everything onto one edge, which runs from a point on the x axis to the next notch.
    let half = points.lift(PI) / points;
    let angle = ((point[0].atan2(point[1]) / (half * 2.0) + 0.5).fract() - 0.5).abs() * half * 2.0;
    let from_tip = [length(point) * angle.cos() - outer, length(point) * angle.sin()];
    let edge = [inner * half.cos() - outer, inner * half.sin()];
    let along =
        (from_tip[0] * edge[0] + from_tip[1] * edge[1]).safe_div(edge[0] * edge[0] + edge[1] * edge[1]).saturate();
    let distance = length([0, 1].map(|axis| from_tip[axis] - edge[axis] * along));
    (edge[0] * from_tip[1] - edge[1] * from_tip[0]).greater(0.0).select(distance, -distance)
}
