//! The Layer node.
//!
//! Each point gets a score for how readily the layer covers it, and Amount moves a threshold through those scores. The
//! layer then lies on a smoothed copy of what is beneath, with its own relief on top.

use crate::material::{Map, Shader};
use crate::nodes::Context;
use crate::nodes::filter::distribution::Distribution;
use crate::nodes::filter::gaussian::Gaussian;
use crate::nodes::filter::levels::covered;
use crate::nodes::planar::xy;
use crate::nodes::prelude::*;
use crate::nodes::texture::noise::plain_noise;
use crate::surface::{Attribute, Domain, MapSizes};

choices! {
    enum Settling {
        Hollows = "HOLLOWS" "In the Hollows",
        Tops = "TOPS" "On the Tops",
        Ledges = "LEDGES" "On Ledges",
        Flats = "FLATS" "On Level Ground",
        Mask = "MASK" "By Mask",
    }
}

node! {
    /// Lays one material over another: moss in the joints, snow on the ledges, paint where a mask says. Each keeps its
    /// own fine relief.
    layer("Layer", Material).alias("Height Blend").alias("Material Blend").alias("Cover");
    settings {
        /// Where the layer goes first. It falls down the tile onto ledges, or from the front onto level ground. On a
        /// model, both fall on whatever faces up.
        mode: choice(Settling::Hollows);
    }
    inputs {
        /// The material underneath.
        below: shader().passes_if(|_, output| output == 0);
        /// The material on top.
        above: shader();
        /// How much is covered, from nothing to everything.
        amount: factor(0.2);
        /// Where it is black, nothing is covered. By Mask, the brightest parts go first; unlinked, that is a cloudy noise.
        mask: linked_float(1.0);
        /// How patchy the cover is. At 0 it follows the relief or the mask exactly.
        breakup: factor(0.7);
        /// How gradually its edge fades.
        softness: factor(0.12).advanced();
        /// How far it stands above what it covers, in units. The plane is 2 wide.
        thickness: float(0.008).slider(0.0, 0.05);
        /// It buries the relief beneath that is finer than this, in UV units. At 0 it clings, as paint does.
        smoothing: float(0.012).range(0.0, 0.2).slider(0.0, 0.05).advanced();
    }
    outputs {
        /// The two together.
        material: shader();
        /// 1 where the layer shows.
        mask: float();
    }
    |cx| {
        let layering = Layering { cx, below, above, mode, amount: amount.saturate(), mask, breakup, softness };
        let smoothing = cx.uniform_value(smoothing, "Smoothing").clamp(0.0, 0.2);
        cx.or_fail(layering.laid(thickness, smoothing), (below, cx.literal(0.0)))
    }
}

struct Layering<'c, 'p> {
    cx: &'c Context<'c, 'p>,
    below: Shader<'p>,
    above: Shader<'p>,
    mode: Settling,
    amount: Float<'p>,
    mask: Option<Float<'p>>,
    breakup: Float<'p>,
    softness: Float<'p>,
}

/// Several filters read each relief. As a picture, it is evaluated once for them all.
#[derive(Clone, Copy)]
struct Reliefs<'p> {
    ground: Float<'p>,
    /// That of the layer itself.
    own: Float<'p>,
}

/// Where a point stands in the order in which they are covered, from 0 for the last to 1 for the first.
#[derive(Clone, Copy)]
struct Rank<'p> {
    /// For the layer's outline, which crumbles.
    grainy: Float<'p>,
    /// For its thickness.
    smooth: Float<'p>,
}

/// The layer covers the points whose rank is within `share` of the top.
struct Cover<'p> {
    rank: Rank<'p>,
    share: Float<'p>,
}

impl<'p> Layering<'_, 'p> {
    /// The material and its mask.
    fn laid(&self, thickness: Float<'p>, smoothing: f32) -> Result<(Shader<'p>, Float<'p>), String> {
        /// The layer reaches its full thickness over this much of the rank.
        const SHOULDER: f32 = 0.2;
        /// A layer that covers little loses the part of its own relief that is broader than this, in UV units.
        const BROADEST: f32 = 0.05;

        let cx = self.cx;
        let ground = self.relief_of(self.below);
        let own = self.relief_of(self.above);
        let pictures = Reliefs { ground: self.blurred(ground, 0.0)?, own: self.blurred(own, 0.0)? };
        let Cover { rank, share } = self.cover(pictures)?;
        let mask = covered(rank.grainy, share, self.softness);
        let depth = (rank.smooth - share.one_minus() + self.softness * 0.5) / (self.softness + SHOULDER);
        let bulge = depth.saturate().one_minus();
        let bulge = (bulge * bulge).one_minus().max(share.floor()).min(mask);

        let bed = if smoothing == 0.0 { ground } else { self.bed(pictures.ground, smoothing)? };
        let bed = bed - self.blurred(pictures.own, BROADEST)? * (share * share).one_minus();
        let rise = (bed + thickness + own - ground).only_where(mask);

        // The normals are mixed as the heights are, and then tilted by the slopes that the mixing itself adds.
        let above = self.tilted(self.above, cx.surface.slope_of(bed));
        let mixed = Shader::mix([self.below, above], mask);
        let mut material = self.tilted(mixed, cx.surface.slope_of(bulge) * rise);
        material.displacement = Some(rise.mul_add(bulge, ground));
        Ok((material, mask))
    }

    fn relief_of(&self, material: Shader<'p>) -> Float<'p> {
        material.relief().unwrap_or(self.cx.literal(0.0))
    }

    fn blurred(&self, value: Float<'p>, radius: f32) -> Result<Float<'p>, String> {
        if value.is_uniform() {
            return Ok(value);
        }
        self.cx.surface.filtered([value], Gaussian::of_radius(radius)).map(|[blurred]| blurred)
    }

    /// What the layer lies on: the ground with its fine hollows filled.
    fn bed(&self, ground: Float<'p>, smoothing: f32) -> Result<Float<'p>, String> {
        self.blurred(ground.max(self.blurred(ground, smoothing)?), smoothing / 2.0)
    }

    fn tilted(&self, material: Shader<'p>, slope: Vector<'p>) -> Shader<'p> {
        let flat = self.cx.surface.attribute(Attribute::Normal);
        material.turned(&|normal| normal - slope * normal.dot(flat), &|brushing| brushing)
    }

    fn cover(&self, reliefs: Reliefs<'p>) -> Result<Cover<'p>, String> {
        let share = self.mask.map_or(self.amount, |mask| self.amount * mask.saturate());
        match (self.mode, self.mask) {
            (Settling::Mask, Some(mask)) => {
                // Black stays bare and white stays covered, and only the edge between is broken up.
                let mask = mask.saturate();
                let edge = mask * mask.one_minus() * 4.0;
                let smooth = (self.noise() * self.breakup).mul_add(edge, mask);
                Ok(Cover { rank: Rank { grainy: self.grain().mul_add(edge, smooth), smooth }, share: self.amount })
            }
            (Settling::Mask, None) => Ok(Cover { rank: self.ranked(self.patches(reliefs.own)?)?, share }),
            (Settling::Hollows | Settling::Tops, _) => {
                let height = self.spread_out(reliefs.ground)?;
                let score = if self.mode == Settling::Hollows { -height } else { height };
                Ok(Cover { rank: self.ranked(score.lerp(self.patches(reliefs.own)?, self.breakup * 0.75))?, share })
            }
            (Settling::Ledges | Settling::Flats, _) => self.facing_up(reliefs, share),
        }
    }

    /// From about −0.5 to 0.5. Each mode has its own, so that snow does not lie just where the moss does.
    fn noise(&self) -> Float<'p> {
        let shift = 17.0 * self.mode as u8 as f32;
        (plain_noise(self.cx, xy(self.cx.surface.uv()).map(|axis| axis.mul_add(4.0, shift)), 5.0) - 0.5) * 2.2
    }

    /// What the edge crumbles by.
    fn grain(&self) -> Float<'p> {
        // The lattice is turned, or its rows would show. Whole steps keep it tiling.
        let [u, v] = xy(self.cx.surface.uv());
        (plain_noise(self.cx, [u * 220.0 + v * 130.0, v * 220.0 - u * 130.0], 1.0) - 0.5) * self.breakup * 0.7
    }

    /// Large patches, whose edges follow the layer's own relief.
    fn patches(&self, own: Float<'p>) -> Result<Float<'p>, String> {
        Ok(self.spread_out(own)?.mul_add(0.3, self.noise()))
    }

    /// From about −0.5 to 0.5, whatever its own range is.
    fn spread_out(&self, height: Float<'p>) -> Result<Float<'p>, String> {
        if height.is_uniform() {
            return Ok(self.cx.literal(0.0));
        }
        let distribution = Distribution::over_surface(self.cx, height)?;
        let [low, high] = [0.02, 0.98].map(|share| distribution.quantile(self.cx.literal(share)));
        Ok((height - low).safe_div(high - low) - 0.5)
    }

    /// By the share of the area that scores less. The scores are kept as a picture, so that their slope costs little.
    fn ranked(&self, score: Float<'p>) -> Result<Rank<'p>, String> {
        /// Rounds off the layer's edge a little, in UV units.
        const ROUNDING: f32 = 0.0012;

        let smooth = self.blurred(score, ROUNDING)?;
        let grainy = smooth + self.grain();
        let distribution = Distribution::over_surface(self.cx, grainy)?;
        Ok(Rank { grainy: distribution.share_below(grainy), smooth: distribution.share_below(smooth) })
    }

    /// For what falls from above. On a model the rank is no share of the area, since a tile cannot know that.
    fn facing_up(&self, reliefs: Reliefs<'p>, share: Float<'p>) -> Result<Cover<'p>, String> {
        /// Relief that is finer than this holds nothing, in UV units.
        const FINEST: f32 = 0.008;

        let surface = self.cx.surface;
        let flat = surface.attribute(Attribute::Normal);
        let slope = surface.slope_of(self.blurred(reliefs.ground, FINEST)?);
        let patches = self.patches(reliefs.own)? * self.breakup;
        if !matches!(surface.domain, Domain::Plane(_)) {
            let smooth = patches.mul_add(0.3, (flat - slope).unit().0[2].mul_add(0.5, 0.5));
            return Ok(Cover { rank: Rank { grainy: self.grain().mul_add(0.3, smooth), smooth }, share });
        }

        let Vector([_, up_the_tile, out_of_the_tile]) = (flat - slope).unit();
        let of_relief = if self.mode == Settling::Ledges { up_the_tile } else { out_of_the_tile };
        // The patches thin out what lies on the ledges, and put little on a sheer face.
        let hold = self.spread_out(of_relief)?;
        let rank = self.ranked(patches.mul_add(hold.max(0.0).mul_add(2.5, 0.35), hold))?;
        if !surface.is_mesh() {
            return Ok(Cover { rank, share });
        }
        // In a projection: a face that looks up gets more than its share, and one that looks down gets less.
        let sizes = MapSizes { curvature: self.cx.literal(0.0), thickness: self.cx.literal(0.0) };
        let upward = surface.model_map(Map::WorldNormal, sizes).0[2];
        let beside_the_tile = if self.mode == Settling::Ledges { upward } else { upward - 1.0 };
        Ok(Cover { rank, share: (share * beside_the_tile.mul_add(4.0, 1.0)).saturate() })
    }
}
