//! The maps that a material is baked to, and how they come from its Material Output.

use std::fmt;
use std::str::FromStr;

use super::lower::{Lowering, Site, TOP_LEVEL};
use super::{CompileError, Content};
use crate::graph::{Address, Fault, Graph};
use crate::kernels::Real;
use crate::nodes::{AO_MAP_NODE, AO_RADIUS, Bump, Occlusion, Remark, Shader, Surface};
use crate::program::{Filter, Float, Vector};

/// One picture of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// The output that is marked as the `ao` map.
    ao: Option<Address>,
    output: Site,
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
        let (kind, setting) = AO_MAP_NODE;
        let marked = graph
            .nodes
            .iter()
            .find(|(_, node)| &*node.kind == kind && !node.muted && node.settings().flag(setting, true));
        let ao = marked.map(|(id, _)| Address::new(id.clone(), "ao"));
        Ok(Some(Self { shader: shader.solid_part(), volume, height: finished_height, ao, output }))
    }

    /// Whether the map is baked when none are named.
    pub fn sets(&self, map: Map) -> bool {
        match map {
            Map::BaseColor | Map::Metallic | Map::Roughness | Map::Normal => true,
            Map::Height => self.height.is_some(),
            Map::Ao => self.ao.is_some(),
            Map::Emission => self.shader.emits,
            Map::Alpha => self.shader.shows_through,
        }
    }

    /// A grey map comes three times over. The normal is in tangent space, at length 1.
    pub fn map(&self, map: Map, lowering: &mut Lowering<'_, 'p>) -> Result<Vector<'p>, CompileError> {
        let (shader, surface) = (&self.shader, &lowering.surface);
        Ok(match map {
            Map::BaseColor => shader.base_color,
            Map::Metallic => Vector::splat(shader.metallic),
            Map::Roughness => Vector::splat(shader.roughness),
            Map::Normal => surface
                .in_tangent_space(Vector::select(shader.normal.is_zero(), surface.shading_normal, shader.normal))
                .unit(),
            Map::Height => Vector::splat(self.height.unwrap_or(surface.builder.literal(0.0))),
            Map::Ao => Vector::splat(self.openness(lowering)?),
            Map::Emission => shader.emission,
            Map::Alpha => Vector::splat(shader.transparency.one_minus()),
        })
    }

    /// On the plane it is that of the marked node or else of the Displacement, and on a mesh it is traced.
    fn openness(&self, lowering: &mut Lowering<'_, 'p>) -> Result<Float<'p>, CompileError> {
        let open = lowering.surface.builder.literal(1.0);
        lowering.act_for(self.output);
        let outcome = match (lowering.surface.pictures, &self.ao, self.height) {
            (Some(_), Some(marked), _) => {
                return Ok(lowering.output(TOP_LEVEL, marked)?.map_or(open, |signal| signal.to_float()));
            }
            (Some(_), None, Some(height)) if !height.is_uniform() => lowering
                .surface
                .filtered(&[height * 0.5], Filter::Occlusion { radius: AO_RADIUS })
                .map(|[openness, ..]| openness),
            _ => lowering.surface.openness(Occlusion { distance: f32::MAX, rays: 16, inside: false }),
        };
        Ok(outcome.unwrap_or_else(|message| {
            lowering.remarks.insert((Remark::Failure, Fault { message, ..lowering.place(self.output) }));
            open
        }))
    }
}
