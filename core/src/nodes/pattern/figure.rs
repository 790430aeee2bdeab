//! The geometry of the Shape node's outlines and solids.

use std::f32::consts::PI;

use super::copies::{reach_of_box, reach_of_ellipse};
use crate::nodes::planar::{Point, length, turned, turned_back};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;

choices! {
    pub enum Form {
        Circle = "CIRCLE" "Circle",
        Box = "BOX" "Box",
        Polygon = "POLYGON" "Polygon",
        Star = "STAR" "Star",
        Line = "LINE" "Line",
        Ring = "RING" "Ring",
        Sphere = "SPHERE" "Hemisphere",
        Bell = "BELL" "Bell",
        Cone = "CONE" "Cone",
        Pyramid = "PYRAMID" "Pyramid",
        Capsule = "CAPSULE" "Capsule",
        Cylinder = "CYLINDER" "Cylinder",
        Torus = "TORUS" "Torus",
        Cube = "CUBE" "Cube",
    }
}

/// What a form looks like from above.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Circle,
    Box,
    Polygon,
    Star,
    Line,
    Ring,
    TiltedCube,
}

impl Form {
    fn outline(self) -> Outline {
        match self {
            Self::Circle | Self::Sphere | Self::Bell | Self::Cone => Outline::Circle,
            Self::Box | Self::Pyramid | Self::Cylinder => Outline::Box,
            Self::Polygon => Outline::Polygon,
            Self::Star => Outline::Star,
            Self::Line | Self::Capsule => Outline::Line,
            Self::Ring | Self::Torus => Outline::Ring,
            Self::Cube => Outline::TiltedCube,
        }
    }

    /// Whether it has an edge that the user shapes, where a solid has a height of its own.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Circle | Self::Box | Self::Polygon | Self::Star | Self::Line | Self::Ring)
    }

    pub fn has_aspect(self) -> bool {
        self.outline() != Outline::Line
    }

    pub fn has_thickness(self) -> bool {
        matches!(self.outline(), Outline::Line | Outline::Ring)
    }
}

/// A form about the origin.
pub struct Figure<'p> {
    pub form: Form,
    pub radius: Float<'p>,
    pub aspect: Float<'p>,
    pub thickness: Float<'p>,
    pub sides: Float<'p>,
    pub inner_radius: Float<'p>,
    pub roundness: Float<'p>,
    pub rotation: Float<'p>,
    /// A cube's turn about the upright axis of the picture, and then its tilt about the level one.
    pub spin: Float<'p>,
    pub tilt: Float<'p>,
    pub profile: Profile,
    pub softness: Float<'p>,
}

impl<'p> Figure<'p> {
    /// Whether it is its own mirror image in u and in v, so that of its copies the nearest always shows.
    pub fn is_mirrored(&self) -> bool {
        match self.form.outline() {
            Outline::Circle => self.rotation.is_now(0.0) || self.aspect.is_now(1.0),
            Outline::Box | Outline::Line => self.rotation.is_now(0.0),
            Outline::Polygon | Outline::Star | Outline::Ring | Outline::TiltedCube => false,
        }
    }

    /// How far it reaches from its centre along u and along v.
    pub fn reach(&self) -> Point<'p> {
        let half_size = [self.radius, self.radius * self.aspect];
        let half_thickness = self.thickness * 0.5;
        match self.form.outline() {
            Outline::Box => reach_of_box(half_size, self.rotation),
            Outline::Line => reach_of_box([self.radius.max(half_thickness), half_thickness], self.rotation),
            Outline::TiltedCube => [self.radius * self.aspect.max(1.0); 2],
            _ => reach_of_ellipse(half_size, self.rotation),
        }
    }

    /// 0 outside it, and up to 1 inside.
    pub fn height(&self, point: Point<'p>) -> Float<'p> {
        let distance = self.distance(point);
        let to_the_middle = |profile: Profile| profile.rise(distance, self.depth());
        match self.form {
            Form::Sphere | Form::Capsule | Form::Torus => to_the_middle(Profile::Round),
            Form::Bell => to_the_middle(Profile::Smooth),
            Form::Cone | Form::Pyramid => to_the_middle(Profile::Linear),
            Form::Cylinder => {
                let half_width = self.radius * self.aspect;
                let across = turned_back(point, self.rotation)[1].abs();
                distance.greater(0.0).select(Profile::Round.rise(half_width - across, half_width), 0.0)
            }
            Form::Cube => distance.greater(0.0).select(self.top_of_cube(turned_back(point, self.rotation)), 0.0),
            _ => self.profile.rise(distance, self.depth() * self.softness),
        }
    }

    /// How far inside the outline a point lies.
    pub fn distance(&self, point: Point<'p>) -> Float<'p> {
        let Self { radius, aspect, thickness, roundness, .. } = *self;
        let [x, y] = turned_back(point, self.rotation);
        let unstretched = [x, y / aspect];
        let into_circle = (radius - length(unstretched)) * self.narrowing();
        match self.form.outline() {
            Outline::Circle => into_circle,
            Outline::Ring => into_circle.min(thickness - into_circle),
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
            Outline::TiltedCube => self.distance_into_cube([x, y]),
        }
    }

    /// A stretched outline is measured as the plain one, and scaled by this to be true across its narrow way.
    fn narrowing(&self) -> Float<'p> {
        self.aspect.min(1.0)
    }

    /// How far out the middle of a polygon's side lies, or a star's notch, as a share of the radius.
    fn notch(&self) -> Float<'p> {
        if self.form == Form::Star { self.inner_radius } else { (self.sides.lift(PI) / self.sides).cos() }
    }

    /// How far inside the outline its middle lies.
    fn depth(&self) -> Float<'p> {
        match self.form.outline() {
            Outline::Circle | Outline::Box | Outline::TiltedCube => self.radius * self.narrowing(),
            Outline::Line | Outline::Ring => self.thickness * 0.5,
            Outline::Polygon | Outline::Star => self.radius * self.notch() * self.narrowing(),
        }
    }

    /// The cube's three axes, each with half its length along that. Z is toward the viewer.
    fn cube_axes(&self) -> [(Vector<'p>, Float<'p>); 3] {
        let half_edge = self.radius / 3f32.sqrt();
        [0, 1, 2].map(|axis| {
            let [x, y, z] = [0, 1, 2].map(|other| half_edge.lift(f32::from(other == axis)));
            let [z, x] = turned([z, x], self.spin.sin(), self.spin.cos());
            let [y, z] = turned([y, z], self.tilt.sin(), self.tilt.cos());
            (Vector([x, y, z]), if axis == 1 { half_edge * self.aspect } else { half_edge })
        })
    }

    /// Each pair of the outline's sides runs along one of the cube's axes.
    fn distance_into_cube(&self, [x, y]: Point<'p>) -> Float<'p> {
        let axes = self.cube_axes();
        let to_sides = axes.map(|(Vector([along_x, along_y, _]), _)| {
            let span = length([along_x, along_y]);
            let across = |x: Float<'p>, y: Float<'p>| (along_x * y - along_y * x).abs().safe_div(span);
            let [a, b, c] = axes.map(|(axis, half)| across(axis.0[0], axis.0[1]) * half);
            // An axis that points at the viewer makes no sides.
            span.less(1e-4).select(f32::MAX, a + b + c - across(x, y))
        });
        Vector(to_sides).least()
    }

    /// Where a line of sight through the point meets the cube. Its centre is at 0.5.
    fn top_of_cube(&self, [x, y]: Point<'p>) -> Float<'p> {
        let faces = self.cube_axes().map(|(Vector([along_x, along_y, along_z]), half)| {
            let off_centre = (along_x * x + along_y * y) * along_z.less(0.0).select(-1.0, 1.0);
            (half - off_centre) / along_z.abs().max(1e-6)
        });
        Vector(faces).least().safe_div(self.radius * self.aspect.max(1.0)).mul_add(0.5, 0.5).saturate()
    }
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
