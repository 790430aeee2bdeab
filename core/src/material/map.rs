//! The table of a material's channels. Mixing, baking, the 3D view and the exported shaders all follow from it.

use std::fmt;
use std::str::FromStr;

/// What a picture's values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// One number, which the three channels repeat.
    Grey,
    /// Linear RGB.
    Color,
    Vector,
    /// A direction in tangent space. The mean of several samples is shorter than 1.
    Normal,
}

/// The values that a map is expected to take, which decides how it goes into a file of whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// From 0 to 1. Anything beyond is cut off, as an engine would.
    Unit,
    /// From 0 up. It is scaled down to fit.
    Positive,
    /// Any, and mostly tiny. It is stretched to fit, and gets 16 bits.
    Any,
}

/// Where shaders are mixed with a Transparent BSDF, what a channel is averaged over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// The others alone, so that a cut-out keeps its values up to its edge.
    Solid,
    All,
}

/// When a map is baked if none are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baked {
    ForAnySurface,
    IfUsed,
}

/// One row of the table.
pub struct Definition {
    pub content: Content,
    /// What it is for a shader that says nothing about it.
    pub default: f32,
    pub span: Span,
    pub weight: Weight,
    pub baked: Baked,
}

macro_rules! channels {
    ($(
        $(#[$doc:meta])*
        $name:ident($key:literal, $label:literal): $content:ident, $default:literal, $span:ident, $weight:ident, $baked:ident;
    )*) => {
        /// One channel of a material, and the picture that it is baked to. Later releases add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Map {
            $($(#[$doc])* $name,)*
        }

        impl Map {
            /// How many there are.
            pub const COUNT: usize = [$($key),*].len();
            /// Every one.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$name),*];

            /// Its name on the command line and in file names.
            pub fn key(self) -> &'static str {
                [$($key),*][self as usize]
            }

            /// Its name in the editor.
            pub fn label(self) -> &'static str {
                [$($label),*][self as usize]
            }

            #[doc(hidden)]
            pub fn definition(self) -> Definition {
                match self {
                    $(Self::$name => Definition {
                        content: Content::$content,
                        default: $default,
                        span: Span::$span,
                        weight: Weight::$weight,
                        baked: Baked::$baked,
                    },)*
                }
            }
        }
    };
}

// A new row goes at the end, since the struct of an exported shader has its fields in this order.
channels! {
    /// The color of the paint, or of a metal's reflection.
    BaseColor("base_color", "Base Color"): Color, 0.0, Unit, Solid, ForAnySurface;
    /// 1 for bare metal, and 0 for everything else.
    Metallic("metallic", "Metallic"): Grey, 0.0, Unit, Solid, ForAnySurface;
    /// 0 is a mirror, and 1 is chalk.
    Roughness("roughness", "Roughness"): Grey, 0.0, Unit, Solid, ForAnySurface;
    /// The direction that the surface faces, in tangent space.
    Normal("normal", "Normal"): Normal, 0.0, Unit, Solid, ForAnySurface;
    /// How high the surface stands, on a plane that is 2 wide.
    Height("height", "Height"): Grey, 0.0, Any, Solid, IfUsed;
    /// The share of the sky that reaches the surface.
    Ao("ao", "Ambient Occlusion"): Grey, 1.0, Unit, Solid, IfUsed;
    /// The color of the glow, times its strength.
    Emission("emission", "Emission"): Color, 0.0, Positive, Solid, IfUsed;
    /// 1 is solid, and 0 is a hole.
    Alpha("alpha", "Alpha"): Grey, 1.0, Unit, All, IfUsed;
}

impl Map {
    /// What its values mean.
    pub fn content(self) -> Content {
        self.definition().content
    }

    /// How many numbers it has at each point: 1 or 3.
    pub fn components(self) -> usize {
        if self.content() == Content::Grey { 1 } else { 3 }
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}

impl FromStr for Map {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let key = text.trim().to_lowercase().replace('-', "_");
        Self::ALL
            .into_iter()
            .find(|map| map.key() == key)
            .ok_or_else(|| format!("choose from: {}", Self::ALL.map(Self::key).join(", ")))
    }
}
