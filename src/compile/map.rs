//! The maps that a material is baked to, and how they come from its Material Output.

use std::fmt;
use std::str::FromStr;

use super::lower::{Lowering, Site, TOP_LEVEL};
use super::{CompileError, Content};
use crate::graph::Graph;
use crate::kernels::Real;
use crate::nodes::{Bump, Shader, Surface};
use crate::program::{Float, Vector};

/// One picture of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Map {
    BaseColor,
    Metallic,
    Roughness,
    Normal,
    Height,
    Ao,
    Emission,
    Alpha,
}

impl Map {
    pub const ALL: [Self; 8] = [
        Self::BaseColor,
        Self::Metallic,
        Self::Roughness,
        Self::Normal,
        Self::Height,
        Self::Ao,
        Self::Emission,
        Self::Alpha,
    ];

    /// Its name on the command line and in file names.
    pub fn key(self) -> &'static str {
        ["base_color", "metallic", "roughness", "normal", "height", "ao", "emission", "alpha"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Base Color", "Metallic", "Roughness", "Normal", "Height", "Ambient Occlusion", "Emission", "Alpha"]
            [self as usize]
    }

    pub fn content(self) -> Content {
        match self {
            Self::BaseColor | Self::Emission => Content::Color,
            Self::Normal => Content::Normal,
            _ => Content::Grey,
        }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

impl FromStr for Map {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = text.trim().to_lowercase().replace('-', "_");
        Self::ALL
            .into_iter()
            .find(|map| map.key() == key)
            .ok_or_else(|| format!("choose from: {}", Self::ALL.map(Self::key).join(", ")))
    }
}

/// What reaches the Material Output.
pub struct Material<'p> {
    shader: Shader<'p>,
    pub volume: Shader<'p>,
    /// None if nothing is linked to Displacement.
    height: Option<Float<'p>>,
}

impl<'p> Material<'p> {
    /// Also sets the shading normal for whatever is lowered afterwards. None if there is no output node.
    pub fn lower(graph: &Graph, lowering: &mut Lowering<'_, 'p>) -> Result<Option<Self>, CompileError> {
        let Some(node) = graph.root().active_output() else { return Ok(None) };
        let output = Site { scope: TOP_LEVEL, node };
        let Surface { builder, normal, .. } = lowering.surface;
        let displacement = lowering.linked(output, "displacement")?;
        lowering.act_for(output);
        let height = displacement.map(|signal| signal.to_vector().dot(normal).twin());
        let finished_height = height.map(Float::finished);
        if let Some(height) = height {
            let [strength, distance, filter_width] = [1.0, 1.0, 0.1].map(|value| builder.literal(value));
            lowering.set_shading_normal(lowering.surface.bump(Bump {
                height,
                normal,
                strength,
                distance,
                filter_width,
            }));
        }
        let (surface, volume) = (lowering.linked(output, "surface")?, lowering.linked(output, "volume")?);
        lowering.act_for(output);
        let [shader, volume] =
            [surface, volume].map(|signal| signal.map_or(Shader::empty(builder), |signal| signal.to_shader()));
        Ok(Some(Self { shader: shader.solid_part(), volume, height: finished_height }))
    }

    /// Whether the map is baked when none are named.
    pub fn sets(&self, map: Map) -> bool {
        match map {
            Map::BaseColor | Map::Metallic | Map::Roughness | Map::Normal => true,
            Map::Height => self.height.is_some(),
            Map::Ao => false,
            Map::Emission => self.shader.emits,
            Map::Alpha => self.shader.shows_through,
        }
    }

    /// A grey map comes three times over. The normal is in tangent space, at length 1.
    pub fn map(&self, map: Map, surface: &Surface<'p>) -> Vector<'p> {
        let shader = &self.shader;
        match map {
            Map::BaseColor => shader.base_color,
            Map::Metallic => Vector::splat(shader.metallic),
            Map::Roughness => Vector::splat(shader.roughness),
            Map::Normal => surface
                .in_tangent_space(Vector::select(shader.normal.is_zero(), surface.shading_normal, shader.normal))
                .unit(),
            Map::Height => Vector::splat(self.height.unwrap_or(surface.builder.literal(0.0))),
            Map::Ao => surface.builder.vector([1.0; 3]),
            Map::Emission => shader.emission,
            Map::Alpha => Vector::splat(shader.transparency.one_minus()),
        }
    }
}
