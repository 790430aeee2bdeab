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
    /// From 0 up. If it passes 1, it is scaled down to fit.
    Positive,
    /// Any, and mostly tiny. It is stretched to fit, and gets 16 bits.
    Any,
}

/// What counts where a channel is averaged, be it over mixed shaders or over a texel's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// All count alike.
    Even,
    /// It describes the lobe that this map gives the strength of, and means nothing where that is 0.
    Lobe(Map),
}

/// When a map is baked if none are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baked {
    ForAnySurface,
    IfUsed,
    /// If it is used and differs from place to place. Otherwise it is one number in an engine's file.
    IfVarying,
    /// Never. It is a fact about a model, and no channel of its material.
    IfAsked,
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
        $name:ident($key:literal, $label:literal): $content:ident, $default:literal, $span:ident,
            $weight:ident$(($lobe:ident))?, $baked:ident;
    )*) => {
        /// One channel of a material or one fact about a model, and the picture that it is baked to. Later releases add more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Map {
            $($(#[$doc])* $name,)*
        }

        impl Map {
            const EVERY: &[Self] = &[$(Self::$name),*];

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
                        weight: Weight::$weight$((Map::$lobe))?,
                        baked: Baked::$baked,
                    },)*
                }
            }
        }
    };
}

// A new channel goes after the last, since the struct of an exported shader has its fields in this order.
channels! {
    /// The color of the paint, or of a metal's reflection.
    BaseColor("base_color", "Base Color"): Color, 0.0, Unit, Even, ForAnySurface;
    /// 1 for bare metal, and 0 for everything else.
    Metallic("metallic", "Metallic"): Grey, 0.0, Unit, Even, ForAnySurface;
    /// 0 is a mirror, and 1 is chalk.
    Roughness("roughness", "Roughness"): Grey, 0.0, Unit, Even, ForAnySurface;
    /// The direction that the surface faces, in tangent space.
    Normal("normal", "Normal"): Normal, 0.0, Unit, Even, ForAnySurface;
    /// How high the surface stands, in metres.
    Height("height", "Height"): Grey, 0.0, Any, Even, IfUsed;
    /// The share of the sky that reaches the surface.
    Ao("ao", "Ambient Occlusion"): Grey, 1.0, Unit, Even, IfUsed;
    /// The color of the glow, times its strength.
    Emission("emission", "Emission"): Color, 0.0, Positive, Even, IfUsed;
    /// 1 is solid, and 0 is a hole.
    Alpha("alpha", "Alpha"): Grey, 1.0, Unit, Even, IfUsed;
    /// The strength of a non-metal's reflection. 0.5 is as the index of refraction gives it, and 0 is none.
    Specular("specular", "Specular Level"): Grey, 0.5, Unit, Even, IfVarying;
    /// It multiplies that reflection where it is seen face on, and may pass 1.
    SpecularTint("specular_tint", "Specular Tint"): Color, 1.0, Positive, Even, IfVarying;
    /// The index of refraction.
    Ior("ior", "IOR"): Grey, 1.5, Positive, Even, IfVarying;
    /// The strength of a clear coat, whose index of refraction is 1.5.
    Coat("coat", "Coat"): Grey, 0.0, Unit, Even, IfVarying;
    /// The roughness of the coat.
    CoatRoughness("coat_roughness", "Coat Roughness"): Grey, 0.03, Unit, Lobe(Coat), IfVarying;
    /// The direction that the coat faces, in tangent space.
    CoatNormal("coat_normal", "Coat Normal"): Normal, 0.0, Unit, Lobe(Coat), IfVarying;
    /// The strength of the fuzz that lights up the rim of cloth.
    Sheen("sheen", "Sheen"): Grey, 0.0, Unit, Even, IfVarying;
    /// The color of the fuzz.
    SheenTint("sheen_tint", "Sheen Tint"): Color, 1.0, Unit, Lobe(Sheen), IfVarying;
    /// Higher spreads the fuzz from the rim toward the middle.
    SheenRoughness("sheen_roughness", "Sheen Roughness"): Grey, 0.5, Unit, Lobe(Sheen), IfVarying;
    /// How much of a non-metal is glass, which the base color tints.
    Transmission("transmission", "Transmission"): Grey, 0.0, Unit, Even, IfVarying;
    /// How far light goes inside the glass, in the object's units. 0 is a thin wall.
    Thickness("glass_thickness", "Glass Thickness"): Grey, 0.0, Positive, Lobe(Transmission), IfVarying;
    /// How much red, green and blue the glass absorbs in one unit of length.
    Absorption("absorption", "Absorption"): Vector, 0.0, Positive, Lobe(Transmission), IfVarying;
    /// How far highlights are stretched, as on brushed metal.
    Anisotropy("anisotropy", "Anisotropy"): Grey, 0.0, Unit, Even, IfVarying;
    /// The direction that they are stretched in, in tangent space.
    AnisotropyDirection("anisotropy_direction", "Anisotropy Direction"): Normal, 0.0, Unit, Lobe(Anisotropy), IfVarying;
    /// The thickness of an iridescent film, in nanometres.
    ThinFilm("thin_film", "Thin Film"): Grey, 0.0, Positive, Even, IfVarying;
    /// The film's index of refraction.
    ThinFilmIor("thin_film_ior", "Thin Film IOR"): Grey, 1.33, Positive, Lobe(ThinFilm), IfVarying;
    /// How much of the diffuse light scatters under the surface, as in skin or wax.
    Subsurface("subsurface", "Subsurface"): Grey, 0.0, Unit, Even, IfVarying;
    /// How far red, green and blue scatter, in the object's units.
    SubsurfaceRadius("subsurface_radius", "Subsurface Radius"): Vector, 0.0, Positive, Lobe(Subsurface), IfVarying;

    /// 0.5 where a model is flat, 1 on a square edge and 0 in a square corner.
    Curvature("curvature", "Curvature"): Grey, 0.5, Unit, Even, IfAsked;
    /// 0 where a model is thin, and 1 where it is deep.
    ModelThickness("thickness", "Thickness"): Grey, 1.0, Unit, Even, IfAsked;
    /// From 0 to 1 across the box round a model, with Z up.
    Position("position", "Position"): Vector, 0.0, Unit, Even, IfAsked;
    /// The direction that a model faces in the world, with Z up.
    WorldNormal("world_normal", "World Normal"): Normal, 0.0, Unit, Even, IfAsked;
    /// One color for each material of a model.
    MaterialId("material_id", "Material ID"): Color, 0.0, Unit, Even, IfAsked;
    /// One color for each object.
    ObjectId("object_id", "Object ID"): Color, 0.0, Unit, Even, IfAsked;
    /// One color for each connected piece of mesh.
    IslandId("island_id", "Island ID"): Color, 0.0, Unit, Even, IfAsked;
}

impl Map {
    /// How many channels a material has.
    pub const COUNT: usize = Self::Curvature as usize;
    /// Every channel of a material.
    pub const ALL: [Self; Self::COUNT] = *Self::EVERY.first_chunk().unwrap();
    /// The maps that describe a model, whatever its material.
    pub const OF_MODEL: &[Self] = Self::EVERY.split_at(Self::COUNT).1;

    /// Whether it is one of [`Map::OF_MODEL`].
    pub fn is_of_model(self) -> bool {
        self.definition().baked == Baked::IfAsked
    }

    /// What its values mean.
    pub fn content(self) -> Content {
        self.definition().content
    }

    /// How many numbers it has at each point: 1 or 3.
    pub fn components(self) -> usize {
        if self.content() == Content::Grey { 1 } else { 3 }
    }

    /// Whether it gets no file while it is the same everywhere.
    #[doc(hidden)]
    pub fn may_be_factor(self) -> bool {
        self.definition().baked == Baked::IfVarying
    }

    /// Whether an engine's file can hold this value of it as a factor. None has one for a tilted normal.
    #[doc(hidden)]
    pub fn can_be(self, factor: [f32; 3]) -> bool {
        self.may_be_factor() && (self != Self::CoatNormal || factor[2] > 0.999)
    }

    /// The map that gives the strength of the lobe which this one describes.
    #[doc(hidden)]
    pub fn lobe(self) -> Option<Self> {
        if let Weight::Lobe(lobe) = self.definition().weight { Some(lobe) } else { None }
    }

    /// What it is where the material says nothing about it.
    #[doc(hidden)]
    pub fn default_value(self) -> [f32; 3] {
        match self {
            Self::AnisotropyDirection => [1.0, 0.0, 0.0],
            _ if self.content() == Content::Normal => [0.0, 0.0, 1.0],
            _ => [self.definition().default; 3],
        }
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
        let keys = || Vec::from_iter(Self::EVERY.iter().map(|map| map.key())).join(", ");
        Self::EVERY.iter().copied().find(|map| map.key() == key).ok_or_else(|| format!("choose from: {}", keys()))
    }
}
