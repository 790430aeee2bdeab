//! What to bake, and how.

use std::fmt;
use std::str::FromStr;

use crate::compile::Map;
use crate::graph::Address;
use crate::limits;

/// How a map is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// PNG with 8 bits a channel.
    Png,
    /// PNG with 16 bits a channel.
    Png16,
    /// OpenEXR with linear 32-bit floats, unclamped.
    Exr,
}

impl Format {
    pub fn extension(self) -> &'static str {
        if self == Self::Exr { "exr" } else { "png" }
    }
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "png" => Ok(Self::Png),
            "png16" => Ok(Self::Png16),
            "exr" => Ok(Self::Exr),
            _ => Err("choose from: png, png16, exr"),
        }
    }
}

/// The width and height of a map, written `N` or `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        match [width, height].iter().all(|side| (1..=limits::OUTPUT_SIDE).contains(side)) {
            true => Ok(Self { width, height }),
            false => Err(format!("each side must be from 1 to the limit of {}", limits::OUTPUT_SIDE)),
        }
    }

    pub fn width(self) -> u32 {
        self.width
    }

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
        let side = |side: &str| side.trim().parse().map_err(|_| "write it as 2048 or 2048x1024".to_owned());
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

    pub fn new(count: u32) -> Result<Self, String> {
        match count.isqrt().pow(2) == count && (1..=limits::SAMPLES).contains(&count) {
            true => Ok(Self { across: count.isqrt() }),
            false => Err(format!("it must be a square, such as 1, 4, 9 or 16, up to the limit of {}", limits::SAMPLES)),
        }
    }

    pub fn across(self) -> u32 {
        self.across
    }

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

/// What to bake, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BakeSettings {
    pub size: Size,
    pub samples: Samples,
    /// With no maps and no nodes named, the usual four are baked, and any other that the material sets.
    pub maps: Vec<Map>,
    /// Outputs whose raw values are baked.
    pub nodes: Vec<Address>,
    /// For every file. Without one, height is a 16-bit PNG and the rest are 8-bit.
    pub format: Option<Format>,
}
