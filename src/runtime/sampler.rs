//! Evaluates maps at single points.

use noiseloom_core::bake::single_points;
use noiseloom_core::eval::cpu::Pool;
use noiseloom_core::eval::{peak_memory, prepare_on_cpu};
use noiseloom_core::material::Map;
use noiseloom_core::memory;
use rayon::prelude::*;

use super::{Error, Instance};

/// More points than this are shared out among threads.
const POINTS_FOR_ONE_THREAD: usize = 4096;

/// Some maps of an [`Instance`], compiled once to be evaluated at any points. Any number of threads may share one.
pub struct Sampler {
    pool: Pool,
    /// For each value of a point, the program's output that gives it.
    outputs: Vec<usize>,
}

impl Instance {
    /// A sampler of these maps, with the instance's values as they are now.
    ///
    /// Its values are exact at any point, inside the tile or not. Only Bumps and filters need a size, and they are as in
    /// a map of 2048².
    pub fn sampler(&self, maps: &[Map]) -> Result<Sampler, Error> {
        let (compiled, _) = self.compile(maps, single_points())?;
        memory::reserve(peak_memory(&compiled.pipeline))?;
        let channels = maps.iter().zip(&compiled.channels);
        let outputs = channels.flat_map(|(map, channels)| &channels.outputs[..map.components()]).copied().collect();
        Ok(Sampler { pool: Pool::new(&prepare_on_cpu(&compiled.pipeline)), outputs })
    }
}

impl Sampler {
    /// The sum of its maps' [`Map::components`].
    pub fn values_per_point(&self) -> usize {
        self.outputs.len()
    }

    /// Fills `values` with all the maps at the first point of UV space, then with all at the second, and so on.
    ///
    /// It is fastest with hundreds of points at a time, and with each point near the one 16 places before it.
    pub fn sample(&self, points: &[[f32; 2]], values: &mut [f32]) -> Result<(), Error> {
        let needed = points.len() * self.values_per_point();
        if values.len() != needed {
            return Err(Error::WrongLength { needed, given: values.len() });
        }
        if needed == 0 {
            return Ok(());
        }
        let shares = values.par_chunks_mut(POINTS_FOR_ONE_THREAD * self.values_per_point());
        shares.zip(points.par_chunks(POINTS_FOR_ONE_THREAD)).for_each(|(values, points)| self.fill(points, values));
        Ok(())
    }

    fn fill(&self, points: &[[f32; 2]], values: &mut [f32]) {
        let planes = self.pool.at_points(points);
        for (point, values) in values.chunks_mut(self.values_per_point()).enumerate() {
            for (value, output) in values.iter_mut().zip(&self.outputs) {
                *value = planes[output * points.len() + point];
            }
        }
    }
}
