//! A material's volume, sampled on a grid that fills the cube from −1 to 1.

use std::sync::{Mutex, PoisonError};

use glam::{UVec3, Vec3};
use rayon::prelude::*;
use wgpu::{BindingResource, TextureViewDimension};

use super::texture;
use crate::compile::Compiled;
use crate::eval::Cancelled;
use crate::eval::cpu::Pool;
use crate::eval::gpu::{Gpu, GpuError};
use crate::kernels::Scalar;
use crate::program::Executable;
use crate::surface::Input;

/// Shadows in a cloud are soft, so their grid is coarser.
const DEPTH_SIDE: u32 = 64;

pub struct Volume {
    side: u32,
    /// The scattering color times the density, and the density.
    cells: Vec<[f32; 4]>,
    /// What was last made for the shader, and the sun that it was made for.
    lit: Mutex<Option<(Vec3, wgpu::BindGroup)>>,
}

fn centre(index: u32, side: u32) -> Vec3 {
    (UVec3::new(index % side, index / side % side, index / (side * side)).as_vec3() + 0.5) / side as f32 * 2.0 - 1.0
}

/// What is not a number counts as empty air.
fn fit_for_half(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 6e4) }
}

impl Volume {
    /// `compiled` gives the scattering and the density, in that order, for a solid.
    pub fn sample(
        executable: &Executable,
        compiled: &Compiled,
        side: u32,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Self, Cancelled> {
        let pool = Pool::new(executable);
        let area = side * side;
        let [red, green, blue] = compiled.channels[0].outputs;
        let [density, ..] = compiled.channels[1].outputs;
        let slice = |z: u32| {
            let generated = |index| (centre(z * area + index, side) / 2.0 + 0.5).to_array().map(Scalar);
            let cell_length = Scalar(2.0 / side as f32);
            let column = |input: &Input| {
                let attribute = input.attribute().expect("only a program for a model reads more");
                let component = input.component;
                (0..area).map(move |index| attribute.in_cube(generated(index), cell_length)[component].0)
            };
            let values = pool.samples(&compiled.inputs.iter().flat_map(column).collect::<Vec<_>>(), area as usize);
            let cell = |index: usize| {
                [red, green, blue, density].map(|output| fit_for_half(values[output * area as usize + index]))
            };
            if cancelled() { Err(Cancelled) } else { Ok((0..area as usize).map(cell).collect::<Vec<_>>()) }
        };
        Ok(Self {
            side,
            cells: (0..side).into_par_iter().map(slice).collect::<Result<Vec<_>, _>>()?.concat(),
            lit: Mutex::default(),
        })
    }

    pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        gpu.layout(wgpu::ShaderStages::FRAGMENT, &[texture::binding(TextureViewDimension::D3); 2])
    }

    pub fn lit_from(&self, gpu: &Gpu, sun: Vec3) -> Result<wgpu::BindGroup, GpuError> {
        let mut lit = self.lit.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, group)) = lit.as_ref().filter(|(known, _)| *known == sun) {
            return Ok(group.clone());
        }
        let depths = |index| {
            [self.depth(centre(index, DEPTH_SIDE), sun), self.depth(centre(index, DEPTH_SIDE), Vec3::Z), 0.0, 0.0]
        };
        let depths: Vec<_> = (0..DEPTH_SIDE.pow(3)).into_par_iter().map(depths).collect();
        let group = gpu.checked(|| {
            let views = [(self.side, &self.cells), (DEPTH_SIDE, &depths)]
                .map(|(side, cells)| texture::upload(gpu, [side; 3], std::slice::from_ref(cells)));
            Ok(gpu.bind(&Self::layout(gpu), &views.each_ref().map(BindingResource::TextureView)))
        })?;
        Ok(lit.insert((sun, group)).1.clone())
    }

    /// The integral of the density from a point to the cube's wall.
    fn depth(&self, from: Vec3, direction: Vec3) -> f32 {
        const STEP: f32 = 2.0 / DEPTH_SIDE as f32;
        let points = (0..)
            .map(|step| from + direction * STEP * (step as f32 + 0.5))
            .take_while(|point| point.abs().max_element() < 1.0);
        let cells =
            points.map(|point| ((point + 1.0) / 2.0 * self.side as f32).as_uvec3().min(UVec3::splat(self.side - 1)));
        cells
            .map(|cell| self.cells[((cell.z * self.side + cell.y) * self.side + cell.x) as usize][3] * STEP)
            .sum::<f32>()
            .min(6e4)
    }
}
