//! How the maps come from what reaches the Material Output.

use std::f32::consts::{PI, TAU};

use super::ao_node::choose_ao_node;
use super::lower::{Lowering, Site, TOP_LEVEL};
use super::{CompileError, Setup};
use crate::graph::Graph;
use crate::kernels::Real;
use crate::material::{Baked, Content, Map, Principled, Reduced, SLANTS, Shader, Volume, reduce};
use crate::nodes::{HeightOcclusion, Remark};
use crate::program::{Float, Vector};
use crate::surface::{Attribute, Surface, View};

/// What reaches the Material Output.
pub struct Material<'p> {
    /// Every channel but the height.
    surface: Principled<'p>,
    shader: Shader<'p>,
    roughness_weight: Option<Float<'p>>,
    /// The surface with Bumps that step so little as to show the relief between the samples, if there is any.
    finely_bumped: Option<Principled<'p>>,
    pub volume: Option<Volume<'p>>,
    /// How far the surface is really moved. None if nothing is linked to Displacement, and the shader brings none.
    pub displacement: Option<Float<'p>>,
    /// The node that gives the `ao` map.
    ao_node: Option<Site>,
    pub output: Site,
}

impl<'p> Material<'p> {
    /// Also sets the shading normal for whatever is lowered afterwards. None if there is no output node.
    pub fn lower(graph: &Graph, lowering: &mut Lowering<'_, 'p>, setup: Setup) -> Result<Option<Self>, CompileError> {
        let Some(node) = graph.root().active_output() else { return Ok(None) };
        let output = Site { scope: TOP_LEVEL, node };
        let usual_view = if setup.has_camera { View::Camera } else { View::FaceOn };
        lowering.surface.view = usual_view;

        let displacement = displace(lowering, output)?;
        let shading_normal = lowering.surface.shading_normal;
        let Reduced { surface, mean: mut shader, roughness_weight } = reduce(&views(lowering, output)?);
        let displacement = [displacement, shader.displacement].into_iter().flatten().reduce(|linked, own| linked + own);
        let finely_bumped = finely_bumped(lowering, output)?;
        if finely_bumped.is_some() || lowering.surface.view != usual_view {
            lowering.look(usual_view, shading_normal);
        }

        let volume = shader_at(lowering, output, "volume")?.volume;
        let thickness = lowering.linked(output, "thickness")?.map(|signal| signal.to_float());
        lowering.act_for(output);
        let mut surface = thickness.map_or(surface, |thickness| surface.with(Map::Thickness, thickness.max(0.0)));
        if let Some(volume) = volume.filter(|_| surface.has(Map::Transmission)) {
            surface = volume.filling(surface);
        }
        surface = shader.alpha.map_or(surface, |alpha| surface.with(Map::Alpha, alpha));
        surface = shader.emission.map_or(surface, |emission| surface.with(Map::Emission, emission));
        if let Some(engine) = setup.engine {
            engine.note_on(&surface).into_iter().for_each(|note| lowering.remark(Remark::Note, output, note));
            let adapted = engine.adapt(surface);
            shader.has_holes |= !adapted.get(Map::Alpha).is(surface.get(Map::Alpha));
            surface = adapted;
        }

        let ao_node = choose_ao_node(lowering, output, displacement.is_some() || shader.height.is_some())?;
        Ok(Some(Self { surface, shader, roughness_weight, finely_bumped, volume, displacement, ao_node, output }))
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

    /// Whether the material has a say in the map, though it may be the same everywhere.
    pub fn uses(&self, map: Map, surface: &Surface<'p>) -> bool {
        match map {
            Map::Normal => self.shader.is_surface || self.displacement.is_some(),
            Map::Height => self.displacement.is_some(),
            Map::Ao if self.ao_node.is_some() => true,
            Map::AnisotropyDirection => self.shader.is_surface && self.surface.has(Map::Anisotropy),
            Map::Emission => self.shader.glows,
            Map::Alpha => self.shader.has_holes,
            Map::CoatNormal if self.surface.get(map).is(surface.attribute(Attribute::Normal)) => false,
            _ => self.shader.is_surface && (map.definition().baked == Baked::ForAnySurface || self.surface.has(map)),
        }
    }

    /// The Displacement, or if that is missing or level, the shader's own height: what its Bumps read.
    fn height(&self) -> Option<Float<'p>> {
        self.displacement.filter(|height| !height.is_uniform()).or(self.shader.height).or(self.displacement)
    }

    /// A grey map comes three times over. A normal is in tangent space, at length 1.
    pub fn map(&self, map: Map, lowering: &mut Lowering<'_, 'p>) -> Result<Vector<'p>, CompileError> {
        Ok(match map {
            Map::CoatNormal if !self.uses(map, &lowering.surface) => {
                lowering.surface.builder.vector(map.default_value())
            }
            Map::Normal | Map::CoatNormal => in_tangent_space(self.surface.get(map), &lowering.surface),
            Map::Height => {
                lowering.act_for(self.output);
                Vector::splat(self.height().map_or(lowering.surface.builder.literal(0.0), Float::require_periodic))
            }
            Map::Ao if self.ao_node.is_some() || !self.surface.has(map) => Vector::splat(self.openness(lowering)?),
            _ => self.surface.get(map),
        })
    }

    /// How much each sample counts toward a texel of the map, unless all count alike.
    pub fn sample_weight(&self, map: Map) -> Option<Float<'p>> {
        let non_metal = || self.surface.number(Map::Metallic).one_minus();
        let weight = match map {
            Map::Roughness => self.roughness_weight,
            Map::Specular => Some(non_metal()),
            Map::SpecularTint => Some(non_metal() * self.surface.number(Map::Specular)),
            _ => map.lobe().map(|lobe| self.surface.number(lobe)),
        };
        // A normal is scaled to length 1 in the end, and needs no weight to be divided by.
        let matters = !self.surface.get(map).is_uniform() && map.content() != Content::Normal;
        weight.filter(|weight| matters && !weight.is_uniform())
    }

    /// The normal whose spread within a texel changes the map. None if there is none, or no Bump tilts it.
    ///
    /// A base color that the artist has given to a layered shader stays as it is.
    pub fn spreading_normal(&self, map: Map, surface: &Surface<'p>) -> Option<Vector<'p>> {
        let normal = match map {
            Map::Roughness => Map::Normal,
            Map::BaseColor if self.shader.is_matte_lobes() => Map::Normal,
            Map::CoatRoughness if self.uses(Map::CoatNormal, surface) => Map::CoatNormal,
            _ => return None,
        };
        let normal = self.finely_bumped.and_then(|fine| fine.given(normal)).unwrap_or(self.surface.get(normal));
        let is_flat = normal.is_uniform() || normal.is(surface.attribute(Attribute::Normal));
        (!is_flat).then(|| in_tangent_space(normal, surface))
    }

    /// Whether the `ao` of its own relief comes from its Displacement.
    pub fn shades_displacement(&self) -> bool {
        let is_displaced = self.displacement.is_some_and(|height| !height.is_uniform());
        is_displaced && self.ao_node.is_none() && !self.surface.has(Map::Ao)
    }

    /// The shade of the material's own relief, and on top of that a model's.
    fn openness(&self, lowering: &mut Lowering<'_, 'p>) -> Result<Float<'p>, CompileError> {
        let of_relief = self.openness_of_relief(lowering)?;
        Ok(lowering.surface.model_openness().map_or(of_relief, |traced| of_relief * traced))
    }

    /// That of the marked node, or else of the Displacement. Only the plane and a projection's tile have any.
    fn openness_of_relief(&self, lowering: &mut Lowering<'_, 'p>) -> Result<Float<'p>, CompileError> {
        let open = lowering.surface.builder.literal(1.0);
        // As a picture, it would fix every parameter that shapes the height.
        if lowering.surface.is_shader() {
            let note = "a shader's ao is 1; bake the ao map, and use that beside it";
            self.ao_node.into_iter().for_each(|marked| lowering.remark(Remark::Note, marked, note));
            return Ok(open);
        }
        lowering.act_for(self.output);
        let outcome = match (lowering.surface.pictures(), self.ao_node, self.displacement) {
            (Some(_), Some(marked), _) => {
                return Ok(lowering.output_of(marked, "ao")?.map_or(open, |signal| signal.to_float()));
            }
            (Some(_), None, Some(height)) if !height.is_uniform() && lowering.surface.are_of_plane(&[height]) => {
                lowering.surface.filtered([height * 0.5], HeightOcclusion::USUAL).map(|[openness]| openness)
            }
            _ => Ok(open),
        };
        Ok(outcome.unwrap_or_else(|message| {
            lowering.remark(Remark::Failure, self.output, message);
            lowering.tracer.as_ref().map_or(open, |tracer| tracer.marker)
        }))
    }
}

fn in_tangent_space<'p>(normal: Vector<'p>, surface: &Surface<'p>) -> Vector<'p> {
    surface.in_tangent_space(Vector::select(normal.is_zero(), surface.shading_normal, normal)).unit()
}

fn shader_at<'p>(lowering: &mut Lowering<'_, 'p>, output: Site, input: &str) -> Result<Shader<'p>, CompileError> {
    let signal = lowering.linked(output, input)?;
    lowering.act_for(output);
    Ok(signal.map_or(Shader::empty(lowering.surface.builder), |signal| signal.to_shader()))
}

/// The height that the Displacement gives. From here on, nodes see the normal that it makes.
fn displace<'p>(lowering: &mut Lowering<'_, 'p>, output: Site) -> Result<Option<Float<'p>>, CompileError> {
    let Some(offset) = lowering.linked(output, "displacement")? else { return Ok(None) };
    lowering.act_for(output);
    let flat = lowering.surface.attribute(Attribute::Normal);
    let height = offset.to_vector().dot(flat).wrapped();
    let tilted = lowering.surface.displaced(flat, height);
    let displacement = height.require_periodic();
    lowering.look(lowering.surface.view, tilted);
    Ok(Some(displacement))
}

/// The Surface as [`reduce`] takes it: once, or from several sides if it depends on the view.
fn views<'p>(lowering: &mut Lowering<'_, 'p>, output: Site) -> Result<Vec<Shader<'p>>, CompileError> {
    lowering.surface.is_view_read.set(false);
    let first = shader_at(lowering, output, "surface")?;
    if !lowering.surface.is_view_read.get() || lowering.surface.view == View::Camera {
        return Ok(vec![first]);
    }
    lowering.remark(
        Remark::Note,
        output,
        "the material changes with the view, and the maps are the nearest to it from all sides",
    );
    let mut views = Vec::new();
    for (index, (cosine, _)) in SLANTS.into_iter().enumerate() {
        // From two opposite sides, or one side of each bump would be baked brighter.
        for side in [0.0, PI] {
            let azimuth = side + TAU * index as f32 / SLANTS.len() as f32;
            lowering.look(View::Slanted { cosine, azimuth }, lowering.surface.shading_normal);
            views.push(shader_at(lowering, output, "surface")?);
        }
    }
    Ok(views)
}

/// See [`Material::finely_bumped`].
fn finely_bumped<'p>(lowering: &mut Lowering<'_, 'p>, output: Site) -> Result<Option<Principled<'p>>, CompileError> {
    let finest = lowering.surface.domain.footprint().and_then(|footprint| footprint.finest_filter_width());
    let Some(finest) = finest.filter(|_| lowering.surface.is_bumped.get()) else { return Ok(None) };
    lowering.act_for(output);
    let finest = lowering.surface.builder.parameter(finest);
    let usual = std::mem::replace(&mut lowering.surface.sampling.least_filter_width, finest);
    lowering.look(View::FaceOn, lowering.surface.attribute(Attribute::Normal));
    displace(lowering, output)?;
    let shader = shader_at(lowering, output, "surface")?;
    lowering.surface.sampling.least_filter_width = usual;
    Ok(Some(reduce(&[shader]).surface))
}
