//! What a terrain needs of a bake: vertices for samples, one range of heights, tiles, and weights that sum to one.

use std::fmt;
use std::str::FromStr;

use super::{BakeError, BakeSettings, Channel, Format, Size};
use crate::eval::{Grid, TerrainPart};
use crate::geometry::Shape;
use crate::graph::Graph;
use crate::limits;

/// Where the values of an image lie on the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// In the middle of each texel, as a texture is read.
    Texels,
    /// From edge to edge, as a terrain's vertices do.
    Vertices,
}

impl FromStr for Sampling {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |sampling: &Self| sampling.to_string().eq_ignore_ascii_case(text);
        [Self::Texels, Self::Vertices].into_iter().find(is_named).ok_or("choose from: texels, vertices")
    }
}

impl fmt::Display for Sampling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Texels { "texels" } else { "vertices" })
    }
}

/// The heights that black and white stand for, in metres. It is written `LO..HI`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeightRange {
    pub(super) low: f32,
    pub(super) high: f32,
}

impl FromStr for HeightRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (low, high) = text.split_once("..").unwrap_or_default();
        match [low, high].map(|height| height.trim().parse::<f32>()) {
            [Ok(low), Ok(high)] if low < high && (high - low).is_normal() => Ok(Self { low, high }),
            _ => Err("write the lowest height and then the highest, in metres, as in -20..480"),
        }
    }
}

impl fmt::Display for HeightRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.low, self.high)
    }
}

/// How many tiles lie across the square and down it. It is written `NxM`, or `N` for as many each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles([u32; 2]);

impl FromStr for Tiles {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let counts = text.parse::<Size>().ok().map(|size| [size.width(), size.height()]);
        let counts = counts.filter(|counts| counts.iter().all(|&count| count <= limits::TERRAIN_TILES));
        counts.map(Self).ok_or_else(|| format!("write it as 4x4, up to the limit of {} a side", limits::TERRAIN_TILES))
    }
}

impl fmt::Display for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0[0], self.0[1])
    }
}

/// One of the tiles, by its column and its row from the top. It is written `X,Y`, and the first is `0,0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilePlace([u32; 2]);

impl FromStr for TilePlace {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, row) = text.split_once(',').unwrap_or_default();
        match [column, row].map(|number| number.trim().parse()) {
            [Ok(column), Ok(row)] => Ok(Self([column, row])),
            _ => Err("write its column and its row, counted from 0 at the top left, as in 1,0"),
        }
    }
}

impl fmt::Display for TilePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[0], self.0[1])
    }
}

/// The masks of a terrain's layers, which are stored as weights that sum to one. It is written `NAME=A,B,C`.
#[derive(Clone, Debug, PartialEq)]
pub struct Splat {
    pub(super) name: String,
    pub(super) layers: Vec<Channel>,
}

impl FromStr for Splat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || {
            let most = limits::SPLAT_LAYERS;
            format!("write a name and then from 2 to {most} different masks, as in ground=grass.result,rock.result")
        };
        let (name, layers) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(form)?;
        let layers: Vec<Channel> = layers.split(',').map(str::parse).collect::<Result<_, _>>()?;
        let is_sound = |(place, layer): (usize, &Channel)| {
            !layers[..place].contains(layer) && !matches!(layer, Channel::Constant(weight) if *weight <= 0.0)
        };
        match (2..=limits::SPLAT_LAYERS).contains(&layers.len()) && layers.iter().enumerate().all(is_sound) {
            true => Ok(Self { name: name.trim().to_owned(), layers }),
            false => Err(form()),
        }
    }
}

impl fmt::Display for Splat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, Vec::from_iter(self.layers.iter().map(Channel::to_string)).join(","))
    }
}

impl BakeSettings {
    pub(super) fn tile_counts(&self) -> [u32; 2] {
        self.tiles.map_or([1; 2], |tiles| tiles.0)
    }

    /// The places of all the tiles, row after row.
    pub(super) fn all_tiles(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [columns, rows] = self.tile_counts();
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    /// Those that are to be written.
    pub(super) fn chosen_tiles(&self) -> impl Iterator<Item = [u32; 2]> {
        self.all_tiles().filter(|&place| self.only_tile.is_none_or(|only| only.0 == place))
    }

    /// Where the samples of the first tile lie, for an image of this size.
    pub(super) fn grid(&self, graph: &Graph, is_on_model: bool, size: Size) -> Result<Grid, BakeError> {
        let refuse = |reason: &str| Err(BakeError::Request(reason.to_owned()));
        let counts = self.tile_counts();
        let sides = [size.width(), size.height()];
        let asks_for_vertices = self.tiles.is_some() || self.sampling == Some(Sampling::Vertices);
        if asks_for_vertices && is_on_model {
            return refuse("tiles and vertices are for a terrain on the plane, and not for a model");
        }
        if self.tiles.is_some() && (self.sampling == Some(Sampling::Texels) || sides.contains(&1)) {
            return refuse("tiles share their edges, so their samples are vertices, and at least two a side");
        }
        if (0..2).any(|axis| (sides[axis] - 1) * counts[axis] > limits::OUTPUT_SIDE) {
            return refuse(&format!("the tiles together would pass the limit of {} a side", limits::OUTPUT_SIDE));
        }
        if self.only_tile.is_some() && (self.tiles.is_none() || self.chosen_tiles().next().is_none()) {
            return refuse("the one tile must be among those of --tiles, which are counted from 0");
        }
        let is_terrain = match self.format {
            Some(Format::Raw) => true,
            // An EXR holds what Cycles would bake, whatever the graph is shown on.
            Some(Format::Exr) => false,
            _ => graph.shape == Shape::Terrain,
        };
        let has_vertices = asks_for_vertices || self.sampling.is_none() && is_terrain && !is_on_model;
        let terrain = has_vertices.then_some(TerrainPart { counts, place: [0; 2], wraps: graph.seamless });
        Ok(Grid { terrain, ..Grid::new(sides[0], sides[1], self.samples.across()) })
    }
}
