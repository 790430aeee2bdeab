//! What to bake, and how.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{BakeError, HeightRange, NameTemplate, Pack, Preset, Sampling, Sets, Splat, TilePlace, Tiles};
use crate::files::{Refusal, Use};
use crate::graph::{Address, Graph};
use crate::limits;
use crate::material::Map;

/// How a map is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// PNG with 8 bits a channel.
    #[default]
    Png,
    /// PNG with 16 bits a channel.
    Png16,
    /// OpenEXR with linear 32-bit floats, unclamped.
    Exr,
    /// Bare 16-bit little-endian numbers, which terrain tools read.
    Raw,
    /// Block-compressed, with mipmaps: BC4 for grey, BC5 for normals and BC7 for the rest.
    Dds,
}

impl Format {
    /// In the order of [`Format`].
    const NAMES: [(Self, &str); 5] =
        [(Self::Png, "png"), (Self::Png16, "png16"), (Self::Exr, "exr"), (Self::Raw, "raw"), (Self::Dds, "dds")];

    pub(super) fn extension(self) -> &'static str {
        Self::NAMES[self as usize].1.trim_end_matches("16")
    }

    /// The whole number that stands for 1, unless the format holds floats.
    pub(super) fn white(self) -> Option<f32> {
        match self {
            Self::Png => Some(255.0),
            Self::Png16 | Self::Raw | Self::Dds => Some(65535.0),
            Self::Exr => None,
        }
    }
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|(format, _)| format).ok_or("choose from: png, png16, exr, raw, dds")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].1)
    }
}

/// The width and height of a map, written `N` or `WxH`. A side of `2k` is 2048.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// Fails for a side of 0 or one past [`limits::OUTPUT_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        match [width, height].iter().all(|side| (1..=limits::OUTPUT_SIDE).contains(side)) {
            true => Ok(Self { width, height }),
            false => Err(format!("each side must be from 1 to the limit of {}", limits::OUTPUT_SIDE)),
        }
    }

    /// In texels.
    pub fn width(self) -> u32 {
        self.width
    }

    /// In texels.
    pub fn height(self) -> u32 {
        self.height
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 2048, height: 2048 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |side: &str| {
            let side = side.trim();
            let texels = match side.strip_suffix(['k', 'K']) {
                Some(multiple) => multiple.trim().parse::<f64>().ok().map(|multiple| multiple * 1024.0),
                None => side.parse::<u64>().ok().map(|texels| texels as f64),
            };
            let whole = texels.filter(|texels| texels.fract() == 0.0).map(|texels| texels as u32);
            whole.ok_or("write it as 2048, 2k or 2048x1024")
        };
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == self.height {
            write!(f, "{}", self.width)
        } else {
            write!(f, "{}x{}", self.width, self.height)
        }
    }
}

/// The number of samples in a texel: a square, so that they form a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Samples {
    across: u32,
}

impl Samples {
    /// The texel's centre alone, with Bumps that step as in Cycles.
    pub const ONE: Self = Self { across: 1 };

    /// Fails unless `count` is a square, up to [`limits::SAMPLES`].
    pub fn new(count: u32) -> Result<Self, String> {
        match count.isqrt().pow(2) == count && (1..=limits::SAMPLES).contains(&count) {
            true => Ok(Self { across: count.isqrt() }),
            false => Err(format!("it must be a square, such as 1, 4, 9 or 16, up to the limit of {}", limits::SAMPLES)),
        }
    }

    /// Along one side of a texel.
    pub fn across(self) -> u32 {
        self.across
    }

    /// In the whole texel.
    pub fn count(self) -> u32 {
        self.across * self.across
    }
}

impl Default for Samples {
    fn default() -> Self {
        Self { across: 2 }
    }
}

impl FromStr for Samples {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.parse().unwrap_or(0))
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.count().fmt(f)
    }
}

/// A run of frames, written `A..B` with both included, or `N` for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frames {
    first: u32,
    last: u32,
}

impl Frames {
    /// Each of them.
    pub fn all(self) -> std::ops::RangeInclusive<u32> {
        self.first..=self.last
    }
}

impl FromStr for Frames {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match [first, last].map(|frame| frame.trim().parse()) {
            [Ok(first), Ok(last)] if first <= last && last < limits::FRAMES => Ok(Self { first, last }),
            _ => Err(format!("write it as 0..47 or 12, with frames below the limit of {}", limits::FRAMES)),
        }
    }
}

impl fmt::Display for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.first, self.last)
    }
}

/// A graph file holds these as they are typed on the command line.
macro_rules! saved_as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self.to_string().parse() {
                    Ok(number) => serializer.serialize_u32(number),
                    Err(_) => serializer.collect_str(self),
                }
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let json = serde_json::Value::deserialize(deserializer)?;
                let text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
                text.parse().map_err(|error| serde::de::Error::custom(format!("{json} will not do: {error}")))
            }
        }
    )*};
}

saved_as_text!(Address, Format, Frames, Map, Pack, &'static Preset, Samples, Sets, Size);
saved_as_text!(HeightRange, NameTemplate, Sampling, Splat, TilePlace, Tiles);

/// What to bake, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BakeSettings {
    /// The folder, for a caller that is given none.
    pub out: Option<PathBuf>,
    /// What the files are called.
    pub name: Option<NameTemplate>,
    /// Of each map, of each frame in a flipbook, or of each tile.
    pub size: Size,
    /// For the maps and packs that have a size of their own, by their names.
    pub map_sizes: IndexMap<String, Size>,
    /// In each texel.
    pub samples: Samples,
    /// Names and packs the maps as an engine wants them.
    pub preset: Option<&'static Preset>,
    /// With no maps, nodes or packs named, the usual four are baked, and any other that the material sets.
    pub maps: Vec<Map>,
    /// Outputs whose raw values are baked.
    pub nodes: Vec<Address>,
    /// Files whose channels are chosen one by one.
    pub packs: Vec<Pack>,
    /// Files of weights, for the layers of a terrain.
    pub splats: Vec<Splat>,
    /// For every file. Without one, height is a 16-bit PNG and the rest are 8-bit.
    pub format: Option<Format>,
    /// Hides the steps of 8 bits in fine grain.
    pub dither: bool,
    /// Takes longer to make PNG files smaller.
    pub smaller: bool,
    /// The model to bake onto, in place of the plane.
    pub mesh: Option<PathBuf>,
    /// The name of the model's UV map to bake to. Without one, it is the map that each object renders with.
    pub uv: Option<String>,
    /// Leaves the model's UVs as they are, even where some are missing or faces that differ share texels.
    pub keep_uvs: bool,
    /// Which of the model's faces share a set of maps.
    pub sets: Sets,
    /// How far the rays of a model's `ao` map go, in metres. 0 has no end. Without one, it is a fifth of the model's size.
    pub ao_reach: Option<f32>,
    /// A more detailed model, whose normals, shade and curvature are baked onto the other.
    pub high: Option<PathBuf>,
    /// How far from the other it is looked for, in metres. Without one, it is a twentieth of the model's size.
    pub high_reach: Option<f32>,
    /// Each goes to numbered files.
    pub frames: Option<Frames>,
    /// Lays the frames out on one sheet. Without `frames`, it takes the whole animation.
    pub flipbook: bool,
    /// Without one, it is fitted to the heights.
    pub height_range: Option<HeightRange>,
    /// Without one, it is vertices for tiles, for RAW, and for the PNG or DDS of a graph whose shape is the terrain.
    pub sampling: Option<Sampling>,
    /// Cuts the square into tiles that share their edges.
    pub tiles: Option<Tiles>,
    /// Writes just this one of them, with the values that it has among the rest.
    pub only_tile: Option<TilePlace>,
}

impl BakeSettings {
    /// The settings that a graph remembers.
    pub fn of(graph: &Graph) -> Result<Self, BakeError> {
        if let Some(file) = graph.preset_file() {
            graph.origin.access.check(file, Use::Read).map_err(Refusal::from)?;
        }
        Self::deserialize(&graph.bake).map_err(|error| BakeError::Request(format!("in \"bake\": {error}")))
    }

    /// Has the graph remember those that differ from the defaults.
    pub fn store_in(&self, graph: &mut Graph) {
        let [own, defaults] =
            [self, &Self::default()].map(|settings| serde_json::to_value(settings).unwrap_or_default());
        let changed = own.as_object().into_iter().flatten().filter(|&(key, value)| defaults[key] != *value);
        graph.bake = changed.map(|(key, value)| (key.clone(), value.clone())).collect();
    }
}
