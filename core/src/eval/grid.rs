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
    /// Set if the texels are a terrain's vertices, and so lie on the edges of the rectangle and not half a texel inside.
    pub terrain: Option<TerrainPart>,
}

/// One of the equal parts that a terrain is cut into. Neighbours have the row or column between them in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TerrainPart {
    /// How many parts lie across and down.
    pub counts: [u32; 2],
    /// Its column, and its row from the top.
    pub place: [u32; 2],
    /// Whether the terrain's last vertices are its first again.
    pub wraps: bool,
}

impl Grid {
    /// A picture of the whole UV square.
    pub const fn new(width: u32, height: u32, samples_across: u32) -> Self {
        Self { width, height, origin: [0.0; 2], extent: [1.0; 2], samples_across, terrain: None }
    }

    /// The size of a texel in u and in v.
    pub fn texel(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.extent[axis] / self.texels_in_extent(axis) as f32)
    }

    fn texels_in_extent(&self, axis: usize) -> u32 {
        let texels = [self.width, self.height][axis];
        self.terrain.map_or(texels, |part| (texels - 1).max(1) * part.counts[axis])
    }

    /// The u of a column of samples, counted from the left. It may lie outside the picture.
    pub fn u(&self, column: i32) -> f32 {
        self.coordinate(0, column)
    }

    /// The same for the v of a row, counted from the top.
    pub fn v(&self, row: i32) -> f32 {
        self.coordinate(1, (self.height * self.samples_across) as i32 - 1 - row)
    }

    fn coordinate(&self, axis: usize, sample: i32) -> f32 {
        let texels = self.texels_in_extent(axis);
        let in_texels = |sample: i32| (sample as f32 + 0.5) / self.samples_across as f32;
        let place = match self.terrain {
            None => in_texels(sample),
            // Samples are counted over the whole terrain, so that two parts get the same bits for the ones they share.
            Some(TerrainPart { counts, place, wraps }) => {
                let samples = texels * self.samples_across;
                let parts_before = [place[0], counts[1] - 1 - place[1]][axis];
                let sample = sample + (samples / counts[axis] * parts_before) as i32;
                in_texels(if wraps { sample.rem_euclid(samples as i32) } else { sample }) - 0.5
            }
        };
        self.origin[axis] + place / texels as f32 * self.extent[axis]
    }

    /// All the tiles, in batches of whole bands that are large enough to keep every thread busy.
    pub fn batches(self) -> impl Iterator<Item = Vec<Region>> {
        let rows = TILE * (32 * rayon::current_num_threads() as u32).div_ceil(self.width.div_ceil(TILE));
        (0..self.height).step_by(rows as usize).map(move |top| self.tiles(top..self.height.min(top + rows)))
    }

    /// The place of a tile among all those of the batches.
    pub fn number_of(&self, tile: Region) -> usize {
        (tile.y / TILE * self.width.div_ceil(TILE) + tile.x / TILE) as usize
    }

    /// The tiles that cover these rows, left to right and then downward.
    fn tiles(&self, rows: Range<u32>) -> Vec<Region> {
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
#[derive(Clone)]
pub struct Tile {
    pub region: Region,
    /// One output after another, each row after row. All are finite.
    pub values: Vec<f32>,
    /// How many samples of each output were infinite or not a number, and were taken as 0.
    pub not_finite: Vec<u32>,
    /// On a model, the material that each texel shows, if it shows one alone. Empty on the plane.
    pub materials: Vec<Option<u32>>,
}

impl Tile {
    /// A tile of zeros.
    pub fn blank(region: Region, outputs: usize) -> Self {
        Self { region, values: vec![0.0; outputs * region.area()], not_finite: vec![0; outputs], materials: Vec::new() }
    }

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
    /// How many samples were infinite or not a number, and were taken as 0.
    pub not_finite: u64,
}

impl Picture {
    /// Has `paint` fill the grid's tiles, a batch at a time.
    pub fn gather<E>(grid: &Grid, paint: impl Fn(&[Region]) -> Result<Vec<Tile>, E>) -> Result<Self, E> {
        let mut picture = Self { width: grid.width, height: grid.height, planes: Vec::new(), not_finite: 0 };
        for regions in grid.batches() {
            paint(&regions)?.iter().for_each(|tile| picture.paste(tile));
        }
        Ok(picture)
    }

    fn paste(&mut self, tile: &Tile) {
        self.planes.resize_with(tile.not_finite.len(), || vec![0.0; self.width as usize * self.height as usize]);
        let Region { x, y, width, .. } = tile.region;
        for (output, plane) in self.planes.iter_mut().enumerate() {
            for (row, values) in (y as usize..).zip(tile.plane(output).chunks(width as usize)) {
                plane[row * self.width as usize + x as usize..][..values.len()].copy_from_slice(values);
            }
        }
        self.not_finite += u64::from(tile.not_finite.iter().copied().max().unwrap_or(0));
    }

    /// Three outputs at one texel, counted row after row.
    pub fn texel(&self, outputs: [usize; 3], index: usize) -> [f32; 3] {
        outputs.map(|output| self.planes[output][index])
    }
}
