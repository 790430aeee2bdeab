//! Files of whole numbers hold values from 0 to 1. Pictures that would not fit are stretched, and the user is told how.

use std::collections::HashMap;

use super::{Channel, HeightRange, Plan};
use crate::compile::{Channels, Target};
use crate::eval::Tile;
use crate::material::{Content, Engine, Map, Span};

/// What black and white stand for, for the pictures where that is not 0 and 1.
pub type Ranges = HashMap<Target, Range>;

/// The least and the greatest of some values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f32,
    pub high: f32,
}

impl Range {
    pub const EMPTY: Self = Self { low: f32::MAX, high: f32::MIN };
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    pub fn union(self, other: Self) -> Self {
        // Unlike `min` and `max`, plain comparisons are vectorised.
        Self {
            low: if other.low < self.low { other.low } else { self.low },
            high: if other.high > self.high { other.high } else { self.high },
        }
    }

    /// That of one plane of a tile, or of only some of its texels.
    fn in_plane(plane: &[f32], shown: Option<&[usize]>) -> Self {
        let widen = |range: Self, &value: &f32| range.union(Self { low: value, high: value });
        match shown {
            Some(texels) => texels.iter().map(|&texel| &plane[texel]).fold(Self::EMPTY, widen),
            None => plane.iter().fold(Self::EMPTY, widen),
        }
    }

    /// Whether cutting it off at the ends of another would change a 16-bit value.
    fn passes(self, other: Self) -> bool {
        let rounding = 1e-5 * (other.high - other.low);
        self.low < other.low - rounding || self.high > other.high + rounding
    }
}

/// The range of each of a picture's three channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent([Range; 3]);

impl Extent {
    pub const EMPTY: Self = Self([Range::EMPTY; 3]);

    /// If some texels are `shown`, only those count.
    pub fn in_tile(tile: &Tile, channels: &Channels, shown: Option<&[usize]>) -> Self {
        let of_output = |output| Range::in_plane(tile.plane(output), shown);
        match channels.outputs {
            [red, green, blue] if red == green && green == blue => Self([of_output(red); 3]),
            outputs => Self(outputs.map(of_output)),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self([0, 1, 2].map(|channel| self.0[channel].union(other.0[channel])))
    }

    /// Of all the channels together.
    pub fn range(self) -> Range {
        self.0.into_iter().fold(Range::EMPTY, Range::union)
    }

    pub fn middle(self) -> [f32; 3] {
        self.0.map(|Range { low, high }| short((low + high) / 2.0))
    }

    /// For that of [`Target::PartialAlpha`]: whether each point is solid or a hole.
    pub fn is_of_mask(self) -> bool {
        self.range().high < 0.01
    }

    /// The picture's value, if an 8-bit file could not tell any two of its texels apart.
    pub fn constant(self) -> Option<[f32; 3]> {
        let is_level = |Range { low, high }: Range| low <= high && high - low < high.max(1.0) / 512.0;
        self.0.into_iter().all(is_level).then(|| self.middle())
    }
}

/// What is done about a picture whose values do not fit its file.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    /// Stretched to fit, and also if it would use few of the file's levels.
    Height,
    /// Scaled down, with black staying black.
    ScaledDown,
    /// Stretched to fit.
    NodeOutput,
    /// A map in the user's own pack. It is cut off as an engine would, with a note.
    PackedMap,
    /// A height whose range the user has fixed. It is cut off at that, with a note.
    GivenRange(Range),
}

/// To six significant digits, which is as many as anyone types into an engine.
pub fn short(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

impl Treatment {
    /// The range to store a picture in if its values span `found`, unless that is the usual one; and a note if one is due.
    pub fn apply(self, target: &Target, found: Range) -> (Option<Range>, Option<String>) {
        /// A smaller spread would leave even 16 bits with visible steps.
        const LEAST_SPREAD: f32 = 1.0 / 16.0;

        let Range { low, high } = found;
        let stretched = |what: &str| {
            let (low, high) = match self {
                _ if low != high => (low, high),
                Self::Height => (low, low + low.abs().max(1.0)),
                _ => (low.min(0.0), high.max(1.0)),
            };
            let [black, white, scale] = [low, high, high - low].map(short);
            let note = format!("{target}: black is {what} of {black} and white of {white}, so its scale is {scale}");
            (Some(Range { low, high }), Some(note))
        };
        let would_band = low != high && high - low < LEAST_SPREAD;
        match self {
            _ if found == Range::EMPTY => (None, None),
            Self::Height if low < 0.0 || high > 1.0 || would_band => stretched("a height"),
            Self::NodeOutput if found.passes(Range::UNIT) => stretched("a value"),
            Self::ScaledDown if high > 1.0 => {
                let what = if *target == Map::Emission.into() { "a strength" } else { "a value" };
                (Some(Range { low: 0.0, high }), Some(format!("{target}: white is {what} of {}", short(high))))
            }
            Self::PackedMap if found.passes(Range::UNIT) => {
                let [low, high] = [low, high].map(short);
                (None, Some(format!("{target}: it runs from {low} to {high}, and is cut off at 0 and 1 in the pack")))
            }
            Self::GivenRange(given) if found.passes(given) => {
                let [low, high] = [low, high].map(short);
                let cut = format!("is cut off at {} and {}", given.low, given.high);
                (None, Some(format!("{target}: it runs from {low} to {high}, and {cut}; widen the height range")))
            }
            _ => (None, None),
        }
    }
}

impl Plan {
    /// The ranges that are known before anything is evaluated.
    pub(super) fn fixed_ranges(&self) -> Ranges {
        // White is glTF's full level, which is Blender's 0.5.
        let specular = (Map::Specular.into(), Range { low: 0.0, high: 0.5 });
        let mut ranges = Ranges::from_iter((self.order.engine == Some(Engine::Gltf)).then_some(specular));
        if let Some(Treatment::GivenRange(range)) = self.treatment(&Map::Height.into()) {
            ranges.insert(Map::Height.into(), range);
        }
        ranges
    }

    /// None if the target's values fit whatever they are, or are rightly cut off.
    pub(super) fn treatment(&self, target: &Target) -> Option<Treatment> {
        let holds = |channels: &[Channel]| channels.iter().any(|channel| channel.target() == Some(target));
        let mut plain_outputs = self.order.outputs.iter().filter(|output| output.splat_layers.is_empty());
        let is_in_whole_numbers =
            plain_outputs.any(|output| output.format.white().is_some() && holds(&output.channels));
        match target {
            _ if !is_in_whole_numbers => None,
            Target::Map(Map::Height) if let Some(HeightRange { low, high }) = self.settings.height_range => {
                Some(Treatment::GivenRange(Range { low, high }))
            }
            Target::Map(map) if map.content() == Content::Normal => None,
            Target::Map(map) => match map.definition().span {
                Span::Any => Some(Treatment::Height),
                Span::Positive => Some(Treatment::ScaledDown),
                Span::Unit => {
                    self.settings.packs.iter().any(|pack| holds(&pack.channels)).then_some(Treatment::PackedMap)
                }
            },
            _ => (!self.is_for_viewing).then_some(Treatment::NodeOutput),
        }
    }
}
