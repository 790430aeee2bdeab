//! Evaluates a material at the points of a model that its texels lie on.

mod occlusion;
mod raster;

use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec4Swizzles};
use occlusion::Tracer;
use raster::{Hit, Layout};

use crate::eval::cpu::Pool;
use crate::eval::{Cancelled, Grid, Region, StopCheck, Tile};
use crate::geometry::{Model, SolidPoint, Vertex};
use crate::nodes::Occlusion;

/// A model, laid out on the texels of one grid.
pub struct Atlas<'m> {
    model: &'m Model,
    grid: Grid,
    /// The part and the triangle of each face of the layout.
    faces: Vec<(u32, u32)>,
    /// The centre and half-size of each part, which give its Generated coordinates.
    spaces: Vec<(Vec3, Vec3)>,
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

        let spaces = model.parts.iter().map(|part| part.mesh.texture_space()).collect();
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

    /// `pool` runs a program for [`crate::compile::Domain::Mesh`]. Texels that are far from every island stay 0.
    pub fn tile(
        &self,
        pool: &Pool<'_>,
        occlusions: &[Occlusion],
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
            let points: Vec<_> = hits.iter().map(|hit| self.point(hit)).collect();
            let mut inputs = SolidPoint::inputs(&points);
            for occlusion in occlusions {
                let tracer = self.tracer.get_or_init(|| Tracer::new(self.model));
                inputs.extend(hits.iter().zip(&points).map(|(hit, point)| {
                    let placement = &self.model.parts[self.faces[hit.face as usize].0 as usize].placement;
                    let texel = [region.x + hit.texel % region.width, region.y + hit.texel / region.width];
                    tracer.openness(point, placement, occlusion, texel, [sample, across * across])
                }));
            }
            let values = pool.samples(&inputs, hits.len());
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

    fn point(&self, hit: &Hit) -> SolidPoint {
        let face = self.faces[hit.face as usize];
        let [a, b, c] = corners(self.model, face);
        let (centre, half_size) = self.spaces[face.0 as usize];
        let blend = |of: fn(&Vertex) -> Vec3| of(a) + (of(b) - of(a)) * hit.weights.x + (of(c) - of(a)) * hit.weights.y;
        let position = blend(|at| at.position);
        let smooth = blend(|at| at.normal);
        let tangent = blend(|at| at.tangent.xyz());

        let edges = [b.position - a.position, c.position - a.position];
        let [first, second] = [b.uv - a.uv, c.uv - a.uv];
        let along_u = (edges[0] * second.y - edges[1] * first.y) / first.perp_dot(second);
        let along_v = (edges[1] * first.x - edges[0] * second.x) / first.perp_dot(second);
        let true_normal = edges[0].cross(edges[1]).normalize_or(a.normal);
        let area = along_u.cross(along_v).dot(true_normal);
        // MikkTSpace takes the blended vectors at the lengths that they have, so all three are scaled alike.
        let scale = smooth.length_recip().min(1e6);
        SolidPoint {
            uv: a.uv + first * hit.weights.x + second * hit.weights.y,
            texel: Vec2::new(along_u.length(), along_v.length()).dot(self.grid.texel().into()) / 2.0,
            position,
            generated: (position - centre) / half_size * 0.5 + 0.5,
            normal: smooth.normalize_or(true_normal),
            true_normal,
            tangent: tangent * scale,
            bitangent: smooth.cross(tangent) * a.tangent.w * scale,
            u_gradient: along_v.cross(true_normal) / area,
            v_gradient: true_normal.cross(along_u) / area,
            generated_scale: 0.5 / half_size,
        }
    }
}

fn corners(model: &Model, (part, triangle): (u32, u32)) -> [&Vertex; 3] {
    let mesh = &model.parts[part as usize].mesh;
    mesh.triangles[triangle as usize].map(|index| &mesh.vertices[index as usize])
}
