//! Moves, scales and warps whole materials.

use crate::material::Shader;
use crate::nodes::planar::{Point, turned_back, xy};
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::plain_noise;
use crate::nodes::{Context, Placement};
use crate::surface::{Attribute, Edges};

const HANDLES: Placement = Placement { position: ["offset_x", "offset_y"], origin: 0.5, ..Placement::USUAL };

node! {
    /// Moves, turns and scales a whole material. Its normals turn with it, and its relief scales.
    transform_material("Transform Material", Material).alias("Material Transform").alias("Scale Material").placed(HANDLES);
    inputs {
        /// The material.
        material: shader().stamp().passes();
        /// The width of a copy. At 0.5, two fit across. Seamless rounds that to a whole number.
        size: float(0.5).positive(2.0);
        /// Slides it to the right, in UV units.
        offset_x: float(0.0).slider(-0.5, 0.5);
        /// Slides it up, in UV units.
        offset_y: float(0.0).slider(-0.5, 0.5);
        /// Turns it counter-clockwise.
        rotation: float(0.0).angle();
    }
    outputs {
        /// The moved material.
        material: shader();
    }
    |cx| repeated(cx, material, [offset_x + 0.5, offset_y + 0.5], size.max(1e-4), rotation)
}

fn repeated<'p>(
    cx: &Context<'_, 'p>,
    material: Shader<'p>,
    centre: Point<'p>,
    size: Float<'p>,
    angle: Float<'p>,
) -> Shader<'p> {
    let uv = xy(cx.surface.uv());
    let place = turned_back([0, 1].map(|axis| uv[axis] - centre[axis]), angle).map(|axis| axis / size + 0.5);
    cx.report_distortion(&place);
    let place = cx.builder.repeating(&place, cx.literal(1.0));
    let place = [place[0].fract(), place[1].fract()];
    let moved = material.with_numbers(|numbers| cx.surface.on_plane(numbers, place, size, Edges::Wrap));
    turned_by(cx, moved, place, angle).with_relief_scaled(size)
}

/// A material that has been read at a place on the plane, with its normals turned to lie on this surface.
pub(in crate::nodes) fn turned_by<'p>(
    cx: &Context<'_, 'p>,
    material: Shader<'p>,
    place: Point<'p>,
    angle: Float<'p>,
) -> Shader<'p> {
    let facet = cx.surface.turned_facet(place, angle);
    let turn = |direction| facet.turned(direction, cx.surface.shading_normal);
    material.turned(&turn, &|brushing| cx.surface.in_tangent_space(turn(brushing)).unit())
}

node! {
    /// Pushes a whole material about, so that its straight lines wander.
    warp_material("Warp Material", Material).alias("Material Warp");
    inputs {
        /// The material.
        material: shader().stamp().passes();
        /// The push along u and v, where 0.5 is none. Unlinked, it is a soft noise.
        vector: linked_vector();
        /// How far it pushes, in UV units, for a Vector of 1.5.
        strength: float(0.05).slider(0.0, 0.2);
    }
    outputs {
        /// The warped material.
        material: shader();
    }
    |cx| warped(cx, material, vector.map_or_else(|| soft_noise(cx), xy).map(|push| (-push + 0.5) * strength))
}

fn soft_noise<'p>(cx: &Context<'_, 'p>) -> Point<'p> {
    [0.0, 17.0].map(|shift| plain_noise(cx, xy(cx.surface.uv()).map(|axis| axis.mul_add(4.0, shift)), 1.0))
}

fn warped<'p>(cx: &Context<'_, 'p>, material: Shader<'p>, offset: Point<'p>) -> Shader<'p> {
    let moved = material.with_numbers(|numbers| cx.surface.nearby(numbers, offset.map(Float::require_periodic)));
    // It was lowered flat, and here the surface may have a Displacement.
    let flat = cx.surface.attribute(Attribute::Normal);
    let tilt = cx.surface.shading_normal - flat;
    moved.turned(&|normal| normal + tilt * normal.dot(flat), &|brushing| brushing)
}
