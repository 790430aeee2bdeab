//! Where the samples of a picture lie, and the tiles that it is evaluated in.

use std::ops::Range;

/// The side of a whole tile, in texels.
pub const TILE: u32 = 64;

/// A picture's texels, laid over a rectangle of UV space. Rows run from the top down, and v runs up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    /// The u and v of the picture's lower left corner.
    pub origin: [f32; 2],
    /// How far the picture reaches in u and in v.
    pub extent: [f32; 2],
    /// Each texel is the mean of this many samples across by as many down.
    pub samples_across: u32,
}

impl Grid {
    /// A picture of the whole UV square.
    pub fn new(width: u32, height: u32, samples_across: u32) -> Self {
        Self { width, height, origin: [0.0; 2], extent: [1.0; 2], samples_across }
    }

    /// The size of a texel in u and in v.
    pub fn texel(&self) -> [f32; 2] {
        [self.extent[0] / self.width as f32, self.extent[1] / self.height as f32]
    }

    /// The u of one of a column's samples.
    pub fn u(&self, column: u32, sample: u32) -> f32 {
        self.coordinate(0, column as f32, sample, self.width)
    }

    /// The v of one of a row's samples.
    pub fn v(&self, row: u32, sample: u32) -> f32 {
        self.coordinate(1, self.height as f32 - 1.0 - row as f32, sample, self.height)
    }

    fn coordinate(&self, axis: usize, texel: f32, sample: u32, count: u32) -> f32 {
        let within = (sample as f32 + 0.5) / self.samples_across as f32;
        self.origin[axis] + (texel + within) / count as f32 * self.extent[axis]
    }

    /// The tiles that cover these rows, left to right and then downward.
    pub fn tiles(&self, rows: Range<u32>) -> Vec<Region> {
        let bottom = rows.end;
        let tile = |x, y| Region { x, y, width: TILE.min(self.width - x), height: TILE.min(bottom - y) };
        rows.step_by(TILE as usize)
            .flat_map(|y| (0..self.width).step_by(TILE as usize).map(move |x| tile(x, y)))
            .collect()
    }
}

/// A rectangle of texels, at most [`TILE`] on a side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn area(self) -> usize {
        (self.width * self.height) as usize
    }
}

/// The program's outputs over a region.
pub struct Tile {
    pub region: Region,
    /// One output after another, each row after row. All are finite.
    pub values: Vec<f32>,
    /// How many samples of each output were infinite or not a number, and were taken as 0.
    pub not_finite: Vec<u32>,
}

impl Tile {
    pub fn plane(&self, output: usize) -> &[f32] {
        &self.values[output * self.region.area()..][..self.region.area()]
    }
}

/// The program's outputs over a whole grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// One for each output, row after row.
    pub planes: Vec<Vec<f32>>,
}

impl Picture {
    pub(super) fn assemble(grid: &Grid, tiles: &[Tile]) -> Self {
        let width = grid.width as usize;
        let plane = |output| {
            let mut plane = vec![0.0; width * grid.height as usize];
            for tile in tiles {
                let Region { x, y, width: tile_width, .. } = tile.region;
                for (row, values) in (y as usize..).zip(tile.plane(output).chunks(tile_width as usize)) {
                    plane[row * width + x as usize..][..values.len()].copy_from_slice(values);
                }
            }
            plane
        };
        let outputs = tiles.first().map_or(0, |tile| tile.not_finite.len());
        Self { width: grid.width, height: grid.height, planes: (0..outputs).map(plane).collect() }
    }

    /// Three outputs at one texel, counted row after row.
    pub fn texel(&self, outputs: [usize; 3], index: usize) -> [f32; 3] {
        outputs.map(|output| self.planes[output][index])
    }
}
