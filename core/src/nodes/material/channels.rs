//! Takes a material apart, and puts one together.

use crate::material::{Map, Shader, reduce};
use crate::nodes::Context;
use crate::nodes::prelude::*;
use crate::surface::Attribute;

node! {
    /// Gives the channels of a material one by one.
    split_material("Split Material", Material).alias("Separate Material").alias("Material Channels");
    inputs {
        /// The material, or any shader.
        material: shader();
    }
    outputs {
        /// Its color.
        base_color: color();
        /// How far it is raised, in units: the plane is 2 wide. Auto Levels makes a mask of that.
        height: float();
        /// Its roughness.
        roughness: float();
        /// 1 where it is metal.
        metallic: float();
        /// The direction that it faces.
        normal: normal();
        /// The light that it gives.
        emission: color().advanced();
        /// 0 where it has holes.
        alpha: float().advanced();
    }
    |cx| {
        let surface = reduce(&[material]).surface;
        (
            surface.get(Map::BaseColor),
            material.relief().unwrap_or(cx.literal(0.0)),
            surface.number(Map::Roughness),
            surface.number(Map::Metallic),
            surface.given(Map::Normal).map_or(cx.surface.shading_normal, Vector::unit),
            material.emission.unwrap_or(cx.builder.vector([0.0; 3])),
            material.alpha.unwrap_or(cx.literal(1.0)),
        )
    }
}

node! {
    /// Replaces those channels of a material that you link, and keeps the rest.
    set_channels("Set Channels", Material).alias("Material Adjustment").alias("Combine Material");
    inputs {
        /// The material to change.
        material: shader().passes();
        /// Its new color.
        base_color: linked_vector().colored();
        /// Its new relief, in units. The normal follows it.
        height: linked_float(0.0);
        /// Its new roughness.
        roughness: linked_float(0.0);
        /// 1 where it is to be metal.
        metallic: linked_float(0.0);
        /// Its new normal.
        normal: linked_vector();
        /// The light that it is to give.
        emission: linked_vector().colored().advanced();
        /// 0 where it is to have holes.
        alpha: linked_float(1.0).advanced();
    }
    outputs {
        /// The changed material.
        material: shader();
    }
    |cx| {
        let normal = normal.or(height.map(|height| cx.surface.displaced(cx.surface.shading_normal, height.wrapped())));
        let channels = [
            (Map::BaseColor, base_color),
            (Map::Roughness, roughness.map(|roughness| roughness.saturate().into())),
            (Map::Metallic, metallic.map(|metallic| metallic.saturate().into())),
            (Map::Normal, normal),
        ];
        let mut material = with_given(material, channels);
        material.displacement = height.map(Float::require_periodic).or(material.displacement);
        material = emission.map_or(material, |emission| material.with_emission(emission, true));
        alpha.map_or(material, |alpha| material.with_alpha(alpha.saturate()))
    }
}

fn with_given<'p>(material: Shader<'p>, channels: [(Map, Option<Vector<'p>>); 4]) -> Shader<'p> {
    if channels.iter().all(|(_, value)| value.is_none()) {
        return material;
    }
    material.with_channels(|surface| {
        channels
            .into_iter()
            .fold(surface, |surface, (map, value)| value.map_or(surface, |value| surface.with(map, value)))
    })
}

node! {
    /// Makes one wire of a shader and its Displacement, to be layered with others. It stands for the Material Output
    /// inside a material that has been added as a node.
    displace_material("Displace Material", Material).alias("Make Material");
    inputs {
        /// The shader.
        surface: shader().displaced().passes();
        /// How far it is raised, from a Displacement node.
        displacement: linked_vector();
    }
    outputs {
        /// The two together.
        material: shader();
    }
    |cx| displacement.map_or(surface, |offset| raised(cx, surface, offset))
}

/// The compiler has already had the shader see the normal that this gives.
fn raised<'p>(cx: &Context<'_, 'p>, mut shader: Shader<'p>, offset: Vector<'p>) -> Shader<'p> {
    let height = offset.dot(cx.surface.attribute(Attribute::Normal)).wrapped().require_periodic();
    shader.displacement = Some(shader.displacement.map_or(height, |own| own + height));
    shader
}
