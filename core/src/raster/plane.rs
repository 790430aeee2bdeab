//! One channel of a picture, as filters work on it.

use rayon::prelude::*;

/// It covers the UV square, row after row from the top.
#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
    /// Past an edge lies the opposite one, or else more of the same.
    pub wraps: bool,
}

impl Plane {
    /// A list of numbers for a program to look up, which is no picture.
    pub fn list(values: Vec<f32>) -> Self {
        Self { width: values.len(), values, wraps: false }
    }

    /// With each block of this many texels across and down averaged into one.
    pub fn shrunk(self, [across, down]: [usize; 2]) -> Self {
        if across * down == 1 {
            return self;
        }
        self.like([self.width / across, self.height() / down], |y, row| {
            for line in y * down..(y + 1) * down {
                for (mean, block) in row.iter_mut().zip(self.row(line as isize).chunks(across)) {
                    *mean += block.iter().sum::<f32>() / (across * down) as f32;
                }
            }
        })
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height()]
    }

    /// The index that stands for one that may lie past either end.
    pub fn index(&self, index: isize, count: usize) -> usize {
        (if self.wraps { index.rem_euclid(count as isize) } else { index.clamp(0, count as isize - 1) }) as usize
    }

    /// The row may lie past either end.
    pub fn row(&self, y: isize) -> &[f32] {
        &self.values[self.index(y, self.height()) * self.width..][..self.width]
    }

    /// The texel may lie past any edge.
    pub fn at(&self, x: isize, y: isize) -> f32 {
        self.row(y)[self.index(x, self.width)]
    }

    /// A plane that ends as this one does, filled a row at a time on all threads.
    pub fn like(&self, [width, height]: [usize; 2], fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = vec![0.0; width * height];
        for_each_chunk(&mut values, width, &fill);
        Self { width, values, wraps: self.wraps }
    }

    pub fn transposed(self) -> Self {
        /// Columns that are read together, so that each cache line is fetched once.
        const BAND: usize = 16;

        let height = self.height();
        let mut values = vec![0.0; self.values.len()];
        for_each_chunk(&mut values, BAND * height, &|band, rows| {
            for (y, row) in self.values.chunks(self.width).enumerate() {
                for (x, &value) in row[band * BAND..].iter().take(BAND).enumerate() {
                    rows[x * height + y] = value;
                }
            }
        });
        Self { width: height, values, wraps: self.wraps }
    }
}

/// On all threads, with each chunk's number. It is not generic, so that rayon is compiled once for all the filters.
fn for_each_chunk(values: &mut [f32], length: usize, fill: &(dyn Fn(usize, &mut [f32]) + Sync)) {
    values.par_chunks_mut(length).enumerate().for_each(|(number, chunk)| fill(number, chunk));
}
