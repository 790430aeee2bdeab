//! The Make Tile node.
//!
//! The photo is laid over itself a little less than its width apart, and again a little less than its height apart. So a
//! point of the tile shows one of four places in it, or a blend of them. Only the light and the joints are worked out at
//! a small size: the photo itself keeps all its detail.

use super::as_one_picture;
use super::cuts::{self, FindCuts};
use crate::nodes::Context;
use crate::nodes::filter::distribution::Distribution;
use crate::nodes::filter::gaussian::Gaussian;
use crate::nodes::planar::{Point, in_tile, xy};
use crate::nodes::prelude::*;
use crate::raster::{Filter, FilterRun, Plane};
use crate::surface::{Edges, UvSquare};

/// The side of the picture that the light is judged from.
const LIGHT_SIDE: u32 = 256;

choices! {
    enum Method {
        Cut = "CUT" "Cut Along Features",
        Blend = "BLEND" "Blend",
    }
}

node! {
    /// Makes a photo tile, and evens out its light.
    make_tile("Make Tile", Filter).alias("Make It Tile Photo").alias("Seamless Photo").alias("Lighting Cancel");
    settings {
        /// A cut follows the line where the photo's ends are most alike, which suits bricks and stones. A blend fades them
        /// together without losing contrast, which suits sand and plaster.
        method: choice(Method::Cut);
        /// Takes a square from the middle of an oblong photo. Off, all of it is squeezed into the tile.
        crop: flag(true).label("Crop to Square");
    }
    inputs {
        /// The photo.
        photo: color([0.5; 3]).hide_value().passes_if(|_, output| output == 0);
        /// Another map of the same surface, to be joined in the same way. Its light is left as it is.
        extra: color([0.0; 3]).hide_value().advanced().passes_if(|_, output| output == 1);
        /// The most of its width and height that the joints may use up. Raise it if bricks do not line up.
        overlap: float(0.3).range(0.05, 0.5);
        /// How much of the uneven light and tint is taken out.
        even_light: factor(1.0);
        /// Patches that are wider than this count as light, in UV units.
        radius: float(0.2).range(0.02, 1.0).label("Light Radius");
    }
    outputs {
        /// The photo, tiling.
        color: color();
        /// The other map, tiling.
        extra: color().advanced();
    }
    |cx| {
        let overlap = cx.uniform_value(overlap, "Overlap").clamp(0.05, 0.5);
        let light = Gaussian::of_radius(cx.uniform_value(radius, "Light Radius"));
        cx.on_uv_square((photo, extra), |square| {
            let [photo, extra] = if crop { cropped(cx, [photo, extra]) } else { [photo, extra] };
            let photo = evened(cx, square, photo, light, even_light)?;
            let joints = match method {
                Method::Cut => Joints::cut(cx, square, photo, overlap)?,
                Method::Blend => Joints::blended(cx, overlap),
            };
            Ok((joints.joining(cx, square, photo)?, joints.joining(cx, square, extra)?))
        })
    }
}

/// The middle square of each map, by the shape of the first one's image.
fn cropped<'p>(cx: &Context<'_, 'p>, maps: [Vector<'p>; 2]) -> [Vector<'p>; 2] {
    let Some([width, height]) = cx.builder.largest_image_in(&maps[0].0).filter(|[width, height]| width != height)
    else {
        return maps;
    };
    let shares = [width, height].map(|side| cx.parameter(width.min(height) as f32 / side as f32));
    let uv = xy(cx.surface.uv());
    let place = [0, 1].map(|axis| (uv[axis].within_tile() - 0.5).mul_add(shares[axis], 0.5));
    maps.map(|map| Vector::from_slice(&cx.surface.at_place(&map.0, place)))
}

fn evened<'p>(
    cx: &Context<'_, 'p>,
    square: UvSquare<'_, 'p>,
    photo: Vector<'p>,
    light: Gaussian,
    amount: Float<'p>,
) -> Result<Vector<'p>, String> {
    let gains: [_; 3] = square.sized([LIGHT_SIDE; 2]).filter(&as_one_picture(cx, photo).0, EvenLight(light))?;
    // The photo's edges do not meet, and so nor do those of the gains.
    let half_texel = 0.5 / LIGHT_SIDE as f32;
    let place = xy(cx.surface.uv()).map(|axis| axis.within_tile().clamp(half_texel, 1.0 - half_texel));
    let evened = photo * Vector(gains.map(|gain| cx.literal(1.0).lerp(cx.builder.sample(gain, place), amount)));
    // A glint in a shadow must not end up brighter than white.
    Ok(evened * (photo.greatest().max(1.0) / evened.greatest().max(1.0)).min(1.0))
}

/// Gives what each channel has to be multiplied by for the light to be the same all over.
#[derive(Debug)]
struct EvenLight(Gaussian);

impl Filter for EvenLight {
    fn apply(&self, planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        /// A blur falls short of a slope that runs off the edge, so what is left is taken out in further rounds.
        const ROUNDS: usize = 3;
        /// Black is not brightened without end.
        const DARKEST: f32 = 1e-4;
        /// Light changes its color by no more than this. A greater change is the surface's own, and stays.
        const MOST_TINT: f32 = 1.12;

        let gains = |plane: &Plane| {
            let mean = (plane.values.iter().sum::<f32>() / plane.values.len() as f32).max(DARKEST);
            let mut gains = Plane { values: vec![1.0; plane.values.len()], wraps: false, ..*plane };
            for _ in 0..ROUNDS {
                let values = plane.values.iter().zip(&gains.values).map(|(value, gain)| value * gain).collect();
                let light = blurred_inside(self.0, Plane { values, ..gains });
                gains.values.iter_mut().zip(light.values).for_each(|(gain, light)| *gain *= mean / light.max(DARKEST));
            }
            gains
        };
        let sums = (0..planes[0].values.len()).map(|texel| planes.iter().map(|plane| plane.values[texel]).sum());
        let of_brightness = gains(&Plane { values: sums.collect(), ..planes[0] });
        let of_channel = |plane| {
            let mut gains = gains(plane);
            for (gain, common) in gains.values.iter_mut().zip(&of_brightness.values) {
                *gain = gain.max(common / MOST_TINT).min(common * MOST_TINT);
            }
            gains
        };
        planes.iter().map(of_channel).collect()
    }
}

/// With the picture mirrored at its edges, so that its outermost texels count no more than any others.
fn blurred_inside(gaussian: Gaussian, plane: Plane) -> Plane {
    let [width, height] = plane.size();
    let mirrored = plane.like([2 * width, 2 * height], |y, row| {
        let (forward, backward) = row.split_at_mut(width);
        forward.copy_from_slice(plane.row(y.min(2 * height - 1 - y) as isize));
        backward.copy_from_slice(forward);
        backward.reverse();
    });
    let gaussian = Gaussian { deviation: gaussian.deviation / 2.0, ..gaussian };
    let blurred = gaussian.blurred(Plane { wraps: true, ..mirrored });
    plane.like(plane.size(), |y, row| row.copy_from_slice(&blurred.row(y as isize)[..width]))
}

/// The places in the photo that show at a point of the tile, each with its weight.
struct Joints<'p> {
    patches: [(Point<'p>, Float<'p>); 4],
    /// How much of the photo's width the tile spans.
    period: Float<'p>,
}

impl<'p> Joints<'p> {
    /// At the tile's start along each axis, the photo's far end shows. `near_share` says how far its near end has taken
    /// over: along x at a place in the photo, or along y.
    fn new(cx: &Context<'_, 'p>, period: Point<'p>, near_share: impl Fn(usize, Point<'p>) -> Float<'p>) -> Self {
        let tile = in_tile(cx.surface.uv());
        let [x, y] = [0, 1].map(|axis| tile[axis] * period[axis]);
        let ends =
            |near: Float<'p>, axis: usize, share: Float<'p>| [(near, share), (near + period[axis], share.one_minus())];
        let [[first, second], [third, fourth]] = ends(y, 1, near_share(1, [x, y]))
            .map(|(y, row_weight)| ends(x, 0, near_share(0, [x, y])).map(|(x, weight)| ([x, y], weight * row_weight)));
        Self { patches: [first, second, third, fourth], period: period[0] }
    }

    fn blended(cx: &Context<'_, 'p>, overlap: f32) -> Self {
        let overlap = cx.parameter(overlap);
        Self::new(cx, [overlap.one_minus(); 2], |axis, place| (place[axis] / overlap).saturate().ease())
    }

    fn cut(cx: &Context<'_, 'p>, square: UvSquare<'_, 'p>, photo: Vector<'p>, overlap: f32) -> Result<Self, String> {
        let square = square.sized([cuts::SIDE as u32; 2]);
        let [periods, upright_cut, level_cut] = square.filter(&as_one_picture(cx, photo).0, FindCuts { overlap })?;
        let period = [0.0, 1.0].map(|axis| cx.builder.entry(periods, cx.literal(axis), cx.literal(0.0)));
        let look_up = |cut, along: Float<'p>| cx.builder.sample(cut, [along, cx.literal(0.5)]);
        Ok(Self::new(cx, period, |axis, [x, y]| {
            let past_cut = if axis == 0 { x - look_up(upright_cut, y) } else { y - look_up(level_cut, x / period[0]) };
            (past_cut / cuts::FEATHER + 0.5).saturate().ease()
        }))
    }

    /// A plain blend of unrelated patches is duller than either. This one keeps the photo's histogram, after Heitz and
    /// Neyret (*High-Performance By-Example Noise using a Histogram-Preserving Blending Operator*, 2018).
    fn joining(&self, cx: &Context<'_, 'p>, square: UvSquare<'_, 'p>, photo: Vector<'p>) -> Result<Vector<'p>, String> {
        let patches = self.patches.map(|(place, weight)| {
            let found = cx.surface.on_plane(&photo.0, place, weight.lift(1.0) / self.period, Edges::End);
            (Vector::from_slice(&found).map(Float::within_tile).only_where(weight), weight)
        });
        let weight_square = Float::sum_of_products(&patches.map(|(_, weight)| (weight, weight)));
        let mut preserved = photo;
        for (channel, whole) in as_one_picture(cx, photo).0.into_iter().enumerate() {
            let distribution = Distribution::over_square(square, whole)?;
            let terms =
                patches.map(|(color, weight)| (bell_from_rank(distribution.share_below(color.0[channel])), weight));
            preserved.0[channel] =
                distribution.quantile(rank_from_bell(Float::sum_of_products(&terms) / weight_square.sqrt()));
        }
        // Where one patch shows alone, it is the photo to the last bit.
        let is_blended = (weight_square.one_minus() * 20.0).saturate();
        Ok(Vector::combination(&patches).lerp(preserved.only_where(is_blended), is_blended))
    }
}

/// A value with this rank in a logistic distribution. That is nearly a Gaussian, and has a formula both ways.
fn bell_from_rank(rank: Float<'_>) -> Float<'_> {
    let rank = rank.clamp(1e-4, 1.0 - 1e-4);
    (rank / rank.one_minus()).log2()
}

fn rank_from_bell(value: Float<'_>) -> Float<'_> {
    value.lift(1.0) / ((-value).exp2() + 1.0)
}
