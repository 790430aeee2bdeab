//! The Shape node.

use super::copies::{Copies, greatest};
use super::figure::{Figure, Form};
use crate::nodes::planar::{Point, row_count, whole_count};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;
use crate::nodes::{Context, Placement};

node! {
    /// A flat figure or a solid form seen from above: a mask, a height, or a stamp for Scatter.
    shape("Shape", Pattern).placed(Placement { repeats: Some(["repeat", "rows"]), ..Placement::USUAL }).alias("3D Shape");
    settings {
        /// The outline, or the solid.
        shape: choice(Form::Circle).title();
        /// How the soft edge rises.
        profile: choice(Profile::Smooth) if shape.is_flat();
    }
    inputs {
        /// Where to sample the shape. Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// How much of the tile it spans, or of its own column if it is repeated.
        size: float(0.8).positive(1.0);
        /// Its height beside its width.
        aspect: float(1.0).positive(2.0) if shape.has_aspect();
        /// How wide the line or the ring is.
        thickness: float(0.1).positive(0.5) if shape.has_thickness();
        /// How many corners or points it has.
        sides: whole(5).range(3.0, 32.0) if matches!(shape, Form::Polygon | Form::Star);
        /// How far out the notches between the points lie.
        inner_radius: factor(0.45) if shape == Form::Star;
        /// Rounds off the corners.
        roundness: factor(0.0) if matches!(shape, Form::Box | Form::Polygon | Form::Star | Form::Pyramid);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
        /// Turns the cube to show its side.
        spin: float(0.6).angle() if shape == Form::Cube;
        /// Tips the cube to show its top.
        tilt: float(0.5).angle() if shape == Form::Cube;
        /// How far in from the outline it fades: 0 is a hard edge, and 1 fades all the way to the middle.
        softness: factor(0.1) if shape.is_flat();
        /// Where its middle lies, from 0 at the left to 1 at the right.
        position_x: float(0.5).advanced();
        /// Where its middle lies, from 0 at the bottom to 1 at the top.
        position_y: float(0.5).advanced();
        /// How many lie across the tile.
        repeat: whole(1).range(1.0, 1024.0).slider(1.0, 32.0).advanced();
        /// How many lie up the tile. At 0 it is as many as across. They are not stretched to fit.
        rows: whole(0).range(0.0, 1024.0).slider(0.0, 32.0).advanced();
    }
    outputs {
        /// 1 inside and 0 outside. Of a solid, it is the height.
        factor: float();
        /// How far inside the outline each point lies, in UV units. It is negative outside.
        distance: float();
    }
    |cx| {
        let figure = Figure {
            form: shape,
            radius: size.max(0.0) * 0.5,
            aspect: aspect.max(1e-4),
            sides: (sides + 0.5).floor().max(3.0),
            inner_radius: inner_radius.saturate(),
            roundness: roundness.saturate(),
            thickness, rotation, spin, tilt, profile, softness,
        };
        let columns = whole_count(repeat);
        let counts = [columns, row_count(rows, columns)];
        draw(cx, &figure, vector.unwrap_or_else(|| cx.surface.uv()), [position_x, position_y], counts)
    }
}

/// Gives the factor and the distance. `counts` are the columns and rows of copies in a tile.
fn draw<'p>(
    cx: &Context<'_, 'p>,
    figure: &Figure<'p>,
    point: Vector<'p>,
    centre: Point<'p>,
    counts @ [columns, rows]: Point<'p>,
) -> (Float<'p>, Float<'p>) {
    let copies = match counts.iter().all(|count| count.is_now(1.0)) {
        true => Copies::new(cx, point, centre),
        false => Copies::repeated(cx, point * Vector([columns, rows, rows]), centre),
    };
    // The figure's unit is the width of a column.
    let row_height = columns / rows;
    let unsquashed = |[x, y]: Point<'p>| [x, y * row_height];

    // Outside every copy, the nearest outline need not be that of the nearest centre.
    let (covering, surrounding) = match figure.is_mirrored() {
        true => ([1, 1], [1, 1]),
        false => {
            let [across, up] = figure.reach();
            let covering = copies.count(cx, [across, up / row_height]);
            (covering, covering.map(|count| count.max(2)))
        }
    };
    let factor = greatest(&copies.nearest(covering), |offset| figure.height(unsquashed(offset)));
    let distance = greatest(&copies.nearest(surrounding), |offset| figure.distance(unsquashed(offset)));
    (factor.max(0.0), distance / columns)
}
