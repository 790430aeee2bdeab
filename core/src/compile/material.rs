//! How the maps come from what reaches the Material Output.

use std::collections::HashSet;

use super::CompileError;
use super::lower::{Lowering, Site, TOP_LEVEL};
use crate::graph::{Graph, Node};
use crate::material::{Baked, Content, Map, Shader};
use crate::nodes::{AO_MAP_NODE, Category, HeightOcclusion, Remark, Role};
use crate::program::{Float, Vector};
use crate::surface::{Attribute, Bump, Occlusion, Surface};

/// What reaches the Material Output.
pub struct Material<'p> {
    shader: Shader<'p>,
    pub volume: Shader<'p>,
    /// How far the surface is really moved. None if nothing is linked to Displacement.
    pub displacement: Option<Float<'p>>,
    /// The node that gives the `ao` map.
    ao_node: Option<Site>,
    pub output: Site,
}

impl<'p> Material<'p> {
    /// Also sets the shading normal for whatever is lowered afterwards. None if there is no output node.
    pub fn lower(graph: &Graph, lowering: &mut Lowering<'_, 'p>) -> Result<Option<Self>, CompileError> {
        let Some(node) = graph.root().active_output() else { return Ok(None) };
        let output = Site { scope: TOP_LEVEL, node };
        let builder = lowering.surface.builder;
        let normal = lowering.surface.attribute(Attribute::Normal);
        let offset = lowering.linked(output, "displacement")?;
        lowering.act_for(output);
        let height = offset.map(|signal| signal.to_vector().dot(normal).wrapped());
        let displacement = height.map(Float::require_periodic);
        if let Some(height) = height {
            let [strength, distance, filter_width] = [1.0, 1.0, 0.1].map(|value| builder.literal(value));
            let bump = Bump { height, normal, strength, distance, filter_width };
            lowering.set_shading_normal(lowering.surface.bump(bump));
        }
        let surface = lowering.linked(output, "surface")?;
        let volume = lowering.linked(output, "volume")?;
        lowering.act_for(output);
        let [shader, volume] =
            [surface, volume].map(|signal| signal.map_or(Shader::empty(builder), |signal| signal.to_shader()));
        let shader = shader.averaged();
        let has_relief = displacement.is_some() || shader.given(Map::Height).is_some();
        let ao_node = choose_ao_node(lowering, output, has_relief)?;
        Ok(Some(Self { shader, volume, displacement, ao_node, output }))
    }

    /// Whether the material has nothing to put in the map.
    pub fn lacks(&self, map: Map, surface: &Surface<'p>) -> bool {
        let is_shapeless = !self.shader.is_surface && self.displacement.is_none();
        match map {
            Map::Height => self.height().is_none(),
            Map::Normal => is_shapeless,
            Map::Ao => is_shapeless && self.ao_node.is_none() && !surface.is_mesh(),
            _ => !self.shader.is_surface,
        }
    }

    /// Whether the map is baked when none are named.
    pub fn sets(&self, map: Map) -> bool {
        match map {
            Map::Normal => self.shader.is_surface || self.displacement.is_some(),
            Map::Height => self.displacement.is_some(),
            Map::Ao if self.ao_node.is_some() => true,
            _ => match map.definition().baked {
                Baked::ForAnySurface => self.shader.is_surface,
                Baked::IfUsed => self.shader.uses(map),
            },
        }
    }

    /// The Displacement, or if that is missing or level, the shader's own height: what its Bumps read.
    fn height(&self) -> Option<Float<'p>> {
        let own = self.shader.given(Map::Height).map(|height| height.0[0]);
        self.displacement.filter(|height| !height.is_uniform()).or(own).or(self.displacement)
    }

    /// A grey map comes three times over. The normal is in tangent space, at length 1.
    pub fn map(&self, map: Map, lowering: &mut Lowering<'_, 'p>) -> Result<Vector<'p>, CompileError> {
        let surface = &lowering.surface;
        Ok(match map {
            _ if map.content() == Content::Normal => {
                let normal = self.shader.get(map);
                surface.in_tangent_space(Vector::select(normal.is_zero(), surface.shading_normal, normal)).unit()
            }
            Map::Height => {
                lowering.act_for(self.output);
                Vector::splat(self.height().map_or(lowering.surface.builder.literal(0.0), Float::require_periodic))
            }
            Map::Ao if self.ao_node.is_some() || self.shader.given(map).is_none() => {
                Vector::splat(self.openness(lowering)?)
            }
            _ => self.shader.get(map),
        })
    }

    /// On the plane it is that of the marked node or else of the Displacement, and on a mesh it is traced.
    fn openness(&self, lowering: &mut Lowering<'_, 'p>) -> Result<Float<'p>, CompileError> {
        let open = lowering.surface.builder.literal(1.0);
        if let Some(marked) = self.ao_node.filter(|_| lowering.surface.is_shader()) {
            lowering.remark(Remark::Note, marked, "a shader has no whole picture to work on, so its ao is 1");
        }
        lowering.act_for(self.output);
        let outcome = match (lowering.surface.pictures(), self.ao_node, self.displacement) {
            (Some(_), Some(marked), _) => {
                return Ok(lowering.output_of(marked, "ao")?.map_or(open, |signal| signal.to_float()));
            }
            (Some(_), None, Some(height)) if !height.is_uniform() => {
                lowering.surface.filtered([height * 0.5], HeightOcclusion::USUAL).map(|[openness]| openness)
            }
            _ => lowering.surface.openness(Occlusion { distance: f32::MAX, rays: 16, inside: false }),
        };
        Ok(outcome.unwrap_or_else(|message| {
            lowering.remark(Remark::Failure, self.output, message);
            lowering.tracer.as_ref().map_or(open, |tracer| tracer.marker)
        }))
    }
}

/// How near a marked node's height is to the material. The nearest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    SharesDisplacement,
    SharesSurface,
    Unrelated,
}

/// Of the nodes that are marked as the `ao` map, at the top level or in a group, the one that gives it.
///
/// A new node is marked, so one that was added and left lying must not count: one with no relief to look at, or with
/// one that has nothing to do with the material's own.
fn choose_ao_node(
    lowering: &mut Lowering<'_, '_>,
    output: Site,
    has_relief: bool,
) -> Result<Option<Site>, CompileError> {
    /// Each takes a walk through the graph.
    const MOST: usize = 64;

    let (kind, setting) = AO_MAP_NODE;
    let marked = lowering.sites_where(|node| &*node.kind == kind && !node.muted && node.settings().flag(setting, true));
    if marked.is_empty() {
        return Ok(None);
    }
    let displacement = lowering.upstream(output, "displacement");
    let surface = lowering.upstream(output, "surface");
    // A material of plain values has nothing that a height could be related to.
    let has_patterns = surface.iter().any(|&site| draws_pattern(lowering.node(site)));
    let mut candidates = Vec::new();
    for site in marked.into_iter().take(MOST) {
        let mut own = lowering.upstream(site, "height");
        own.retain(|&source| works_on_patterns(lowering.node(source)));
        own.insert(site);
        let shares = |sites: &HashSet<Site>| !own.is_disjoint(sites);
        let kinship = match (shares(&displacement), shares(&surface)) {
            (true, _) => Kinship::SharesDisplacement,
            (false, true) => Kinship::SharesSurface,
            (false, false) => Kinship::Unrelated,
        };
        if kinship == Kinship::Unrelated && (has_relief || has_patterns) {
            lowering.remark(Remark::Note, site, "it is not the ao map, since its Height is no part of the material");
        } else if lowering.linked(site, "height")?.is_some_and(|height| !height.to_float().is_uniform()) {
            candidates.push((kinship, site));
        }
    }
    candidates.sort_by_key(|(kinship, _)| *kinship);
    if let [(_, chosen), _, ..] = candidates[..] {
        let message =
            "several nodes are marked as the ao map, and this one gives it; switch Use as AO Map off on the rest";
        lowering.remark(Remark::Note, chosen, message);
    }
    Ok(candidates.first().map(|(_, site)| *site))
}

/// Sharing only coordinates, a number or a reroute does not make two patterns related.
fn works_on_patterns(node: &Node) -> bool {
    node.declaration().is_none_or(|kind| kind.role == Role::Compute && kind.category != Category::Input)
}

fn draws_pattern(node: &Node) -> bool {
    node.declaration().is_some_and(|kind| matches!(kind.category, Category::Texture | Category::Pattern))
}
