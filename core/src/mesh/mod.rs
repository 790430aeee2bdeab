//! Evaluates a material at the points of a model that its texels lie on.

mod layout;
mod occlusion;
mod point;

use std::sync::OnceLock;

use glam::Vec3;

use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Grid, Region, StopCheck, Tile};
use crate::geometry::{Model, Part, Vertex};
use crate::surface::{Attribute, Input};
use layout::{Hit, Layout};
use occlusion::Tracer;
use point::{Point, TextureSpace};

/// A model, laid out on the texels of one grid.
pub struct Atlas<'m> {
    model: &'m Model,
    grid: Grid,
    /// The part and the triangle of each face of the layout.
    faces: Vec<(u32, u32)>,
    /// One for each part.
    spaces: Vec<TextureSpace>,
    layout: Layout,
    tracer: OnceLock<Tracer>,
}

impl<'m> Atlas<'m> {
    pub fn new(model: &'m Model, grid: Grid) -> Self {
        let parts = (0..).zip(&model.parts);
        let faces: Vec<_> = parts
            .flat_map(|(index, part)| (0..part.mesh.triangles.len() as u32).map(move |triangle| (index, triangle)))
            .collect();
        let layout =
            Layout::new(grid, faces.iter().map(|&face| corners(model, face).map(|corner| corner.uv)).collect());
        let space_of = |part: &Part| {
            let (centre, half_size) = part.mesh.texture_space();
            TextureSpace { centre, half_size }
        };
        let spaces = model.parts.iter().map(space_of).collect();
        Self { model, grid, faces, spaces, layout, tracer: OnceLock::new() }
    }

    /// Whether some of the UVs lie outside the square that a map covers.
    pub fn overflows(model: &Model) -> bool {
        let mut vertices = model.parts.iter().flat_map(|part| &part.mesh.vertices);
        vertices.any(|vertex| (vertex.uv - 0.5).abs().max_element() > 0.501)
    }

    /// The texels of a region whose first sample shows the model, or its padding.
    pub fn shown(&self, region: Region) -> Vec<usize> {
        self.layout.hits(region, [0, 0]).iter().map(|hit| hit.texel as usize).collect()
    }

    /// `pool` runs a program that has these `inputs`. Texels that are far from every island stay 0.
    pub fn tile(
        &self,
        pool: &Pool,
        inputs: &[Input],
        region: Region,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Tile, Cancelled> {
        let mut tile = Tile::blank(region, pool.output_count());
        let across = self.grid.samples_across;
        let mut counts = vec![0u16; region.area()];
        let mut stop = StopCheck::new(cancelled);
        for sample in 0..across * across {
            stop.check()?;
            let hits = self.layout.hits(region, [sample % across, sample / across]);
            let values = pool.samples(&self.inputs_at(&hits, inputs, region, sample), hits.len());
            for (output, values) in values.chunks(hits.len().max(1)).enumerate() {
                for (hit, &value) in hits.iter().zip(values) {
                    tile.values[output * region.area() + hit.texel as usize] +=
                        if value.is_finite() { value } else { 0.0 };
                    tile.not_finite[output] += u32::from(!value.is_finite());
                }
            }
            hits.iter().for_each(|hit| counts[hit.texel as usize] += 1);
        }
        tile.values.iter_mut().zip(counts.iter().cycle()).for_each(|(sum, &count)| *sum /= f32::from(count.max(1)));
        Ok(tile)
    }

    /// The values of the inputs for one sample of each texel that is hit, one input after another.
    fn inputs_at(&self, hits: &[Hit], inputs: &[Input], region: Region, sample: u32) -> Vec<f32> {
        let points: Vec<_> = hits.iter().map(|hit| self.point(hit)).collect();
        let mut values = Vec::with_capacity(inputs.len() * hits.len());
        for components in inputs.chunk_by(|a, b| a.attribute == b.attribute) {
            let attribute = components[0].attribute;
            let of_point = |(hit, point): (&Hit, &Point<'_>)| match attribute {
                Attribute::Openness(occlusion) => {
                    let tracer = self.tracer.get_or_init(|| Tracer::new(self.model));
                    let texel = [region.x + hit.texel % region.width, region.y + hit.texel / region.width];
                    Vec3::X * tracer.openness(point, &occlusion, texel, [sample, self.grid.samples_across.pow(2)])
                }
                _ => point.attribute(attribute),
            };
            let vectors: Vec<_> = hits.iter().zip(&points).map(of_point).collect();
            for input in components {
                values.extend(vectors.iter().map(|vector| vector[input.component]));
            }
        }
        values
    }

    fn point(&self, hit: &Hit) -> Point<'m> {
        let face = self.faces[hit.face as usize];
        let part = face.0 as usize;
        Point {
            corners: corners(self.model, face),
            weights: hit.weights,
            space: self.spaces[part],
            placement: &self.model.parts[part].placement,
            texel: self.grid.texel().into(),
        }
    }
}

fn corners(model: &Model, (part, triangle): (u32, u32)) -> [&Vertex; 3] {
    let mesh = &model.parts[part as usize].mesh;
    mesh.triangles[triangle as usize].map(|index| &mesh.vertices[index as usize])
}
