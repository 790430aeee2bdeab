//! The Project node. The compiler lowers what it projects in a tile, and the node lays that on the surface.

use crate::material::Shader;
use crate::nodes::prelude::*;
use crate::nodes::{Role, Settings, Signal};
use crate::surface::{Attribute, Domain, Facet, Projection, Surface};

choices! {
    enum Method {
        Box = "BOX" "Box",
        Uv = "UV" "UV Map",
        SizedUv = "SIZED_UV" "UV Map, Sized",
    }
}

node! {
    /// Lays the tile of whatever feeds it on a model, so that the nodes after it can wear it at the model's edges.
    /// On the plane it changes nothing.
    project("Project", Pattern).role(Role::Projection).alias("Triplanar").alias("Box Mapping");
    settings {
        /// From three sides, or along the UV map: once to its square, or as often as Size says.
        projection: choice(Method::Box);
    }
    inputs {
        /// A material to project.
        shader: shader().passes_if(|_, output| output == 0);
        /// Its relief, from a Displacement node.
        displacement: linked_vector().passes_if(|_, output| output == 1);
        /// A color to project.
        color: color([0.0; 3]).hide_value().passes_if(|_, output| output == 2);
        /// A mask or any other number to project.
        value: float(0.0).hide_value().passes_if(|_, output| output == 3);
        /// A normal to project, from a Bump or a Normal Map.
        normal: linked_vector().passes_if(|_, output| output == 4);
        /// How wide the tile is on the model, in metres.
        size: float(Projection::USUAL_SIZE).positive(10.0) if projection != Method::Uv;
        /// How far the three sides fade into each other.
        blend: factor(Projection::USUAL_BLEND) if projection == Method::Box;
    }
    outputs {
        /// The material on the model.
        shader: shader();
        /// The relief on the model, scaled as the tile is.
        displacement: vector();
        /// The color on the model.
        color: color();
        /// The number on the model.
        value: float();
        /// The normal on the model.
        normal: normal();
    }
    |cx| {
        let surface = cx.surface;
        let displacement = displacement.unwrap_or(cx.builder.vector([0.0; 3]));
        let tile = Channels { shader, displacement, color, value, normal: normal.unwrap_or(cx.builder.vector([0.0, 0.0, 1.0])) };
        let laid = match (surface.domain, projection) {
            (Domain::Plane(_), _) => tile,
            (_, Method::Box) => tile.laid(surface, &surface.box_facets(size, blend), size),
            (_, Method::Uv) => tile.laid(surface, &surface.uv_facets(None), surface.uv_length()),
            (_, Method::SizedUv) => tile.laid(surface, &surface.uv_facets(Some(size)), size),
        };
        (laid.shader, laid.displacement, laid.color, laid.value, laid.normal)
    }
}

/// Whether the node's input of this key is lowered in the tile.
pub fn is_projected(input: &str) -> bool {
    !matches!(input, "size" | "blend")
}

/// The width of the node's tile as [`Surface::enter_tile`] takes it, from its inputs by their keys.
pub fn tile_width<'a, 'p: 'a>(
    settings: Settings<'_>,
    mut inputs: impl Iterator<Item = (&'a str, &'a Option<Signal<'p>>)>,
) -> Option<f32> {
    let size = inputs.find(|(key, _)| *key == "size").and_then(|(_, signal)| signal.as_ref()?.to_float().now());
    let size = size.map(f32::abs).filter(|size| size.is_normal()).unwrap_or(Projection::USUAL_SIZE);
    (settings.choice("projection", Method::Box) != Method::Uv).then_some(size)
}

/// All that goes through the node.
#[derive(Clone, Copy)]
struct Channels<'p> {
    shader: Shader<'p>,
    displacement: Vector<'p>,
    color: Vector<'p>,
    value: Float<'p>,
    normal: Vector<'p>,
}

impl<'p> Channels<'p> {
    /// They go through one call together, so that they share their work.
    fn on_facet(mut self, surface: &Surface<'p>, facet: &Facet<'p>) -> Self {
        let mut numbers = self.shader.numbers_mut();
        numbers.push(&mut self.value);
        numbers.extend(
            [&mut self.displacement, &mut self.color, &mut self.normal].into_iter().flat_map(|vector| &mut vector.0),
        );
        let values: Vec<_> = numbers.iter().map(|number| **number).collect();
        numbers.into_iter().zip(surface.on_facet(&values, facet)).for_each(|(number, found)| *number = found);

        let turn = |direction| facet.turned(direction, surface.shading_normal);
        Self {
            shader: self.shader.turned(&turn, &|brushing| surface.in_tangent_space(turn(brushing)).unit()),
            displacement: facet.turned(self.displacement, surface.attribute(Attribute::Normal)),
            normal: turn(self.normal),
            ..self
        }
    }

    /// `width` is that of a tile on the surface.
    fn laid(self, surface: &Surface<'p>, facets: &[Facet<'p>], width: Float<'p>) -> Self {
        let sides: Vec<_> = facets.iter().map(|facet| (self.on_facet(surface, facet), facet.weight)).collect();
        let blend = |of: fn(&Self) -> Vector<'p>| {
            Vector::combination(&Vec::from_iter(sides.iter().map(|(side, weight)| (of(side), *weight))))
        };
        let scale = width / Projection::USUAL_SIZE;
        let shader = Shader::mean(&Vec::from_iter(sides.iter().map(|(side, weight)| (side.shader, *weight))));
        Self {
            shader: shader.with_relief_scaled(scale),
            displacement: blend(|side| side.displacement) * scale,
            color: blend(|side| side.color),
            value: blend(|side| side.value.into()).0[0],
            normal: blend(|side| side.normal).unit(),
        }
    }
}
