//! Paints a drawing, and measures the distance to its outline.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::kernels::color::linear_from_srgb;
use crate::nodes::filter::contour::Contour;
use crate::raster::{Drawing, Filter, FilterRun, Plane};

choices! {
    pub enum Ink {
        Automatic = "AUTO" "Automatic Mask",
        Painted = "ALPHA" "All That Is Painted",
        Dark = "DARK" "Dark Parts",
        Light = "LIGHT" "Light Parts",
    }
}

/// A filter that takes no picture. It gives the distance to the drawing's outline in its own units, and its colors.
#[derive(Debug)]
pub struct Painting {
    pub drawing: Arc<Drawing>,
    /// Texels to one of the drawing's units, unless that would be too many.
    pub density: f32,
    /// How far round the drawing the distance is exact, in those units.
    pub margin: f32,
    pub has_color: bool,
    pub ink: Ink,
}

/// The texels that a drawing is painted on.
pub struct Sheet {
    /// Those that the drawing itself covers.
    painted: [u32; 2],
    /// Those beyond it at each side.
    margin: u32,
    /// The size of one, in the drawing's units.
    pub texel: Vec2,
}

impl Sheet {
    fn size(&self) -> [usize; 2] {
        self.painted.map(|side| (side + 2 * self.margin) as usize)
    }

    pub fn extent(&self) -> Vec2 {
        Vec2::from(self.size().map(|side| side as f32)) * self.texel
    }

    /// A plane of one value of each painted texel, with 0 in the margin.
    fn plane(&self, texels: &[[u8; 4]], value_of: impl Fn([u8; 4]) -> f32) -> Plane {
        let [width, height] = self.size();
        let margin = self.margin as usize;
        let mut values = vec![0.0; width * height];
        for (row, texels) in values.chunks_mut(width).skip(margin).zip(texels.chunks(self.painted[0] as usize)) {
            row[margin..].iter_mut().zip(texels).for_each(|(value, &texel)| *value = value_of(texel));
        }
        Plane { width, values, wraps: false }
    }
}

impl Painting {
    pub fn of_text(drawing: Arc<Drawing>) -> Self {
        Self { drawing, density: 512.0, margin: 0.3, has_color: false, ink: Ink::Painted }
    }

    pub fn of_svg(drawing: Arc<Drawing>, ink: Ink) -> Self {
        Self { drawing, density: 1600.0, margin: 0.125, has_color: true, ink }
    }

    pub fn sheet(&self) -> Sheet {
        const MOST_TEXELS: f32 = 2048.0 * 2048.0;
        const LONGEST_SIDE: f32 = 16384.0;

        let [low, high] = self.drawing.corners();
        let with_margins = high - low + 2.0 * self.margin;
        let most = (MOST_TEXELS / with_margins.element_product()).sqrt().min(LONGEST_SIDE / with_margins.max_element());
        let density = self.density.min(most);
        let painted = ((high - low) * density).ceil().max(Vec2::ONE);
        let texel = ((high - low) / painted).max(Vec2::splat(0.5 / density));
        Sheet { painted: painted.as_uvec2().to_array(), margin: (self.margin * density).ceil().max(2.0) as u32, texel }
    }
}

impl Filter for Painting {
    fn apply(&self, _: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        let sheet = self.sheet();
        let texels = self.drawing.painted(sheet.painted);
        let mut ink = sheet.plane(&texels, self.ink.share_in(&texels));
        ink.values.iter_mut().for_each(|value| *value -= 0.5);
        let longer_side = sheet.extent().max_element();
        let mut distances = Contour::Zero.distances(ink, sheet.extent() / longer_side, None);
        distances.values.iter_mut().for_each(|distance| *distance *= longer_side);

        let linear: [f32; 256] = std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0));
        let channels = (0..3).filter(|_| self.has_color);
        let colors = channels.map(|channel| sheet.plane(&texels, |texel| linear[usize::from(texel[channel])]));
        std::iter::once(distances).chain(colors).collect()
    }
}

impl Ink {
    /// How much of a premultiplied texel is the figure, from 0 to 1.
    fn share_in(self, texels: &[[u8; 4]]) -> impl Fn([u8; 4]) -> f32 {
        /// A color that differs from the background by this much in any channel is all figure.
        const FULL_CONTRAST: f32 = 0.4;

        let as_shares = |texel: [u8; 4]| Vec4::from(texel.map(f32::from)) / 255.0;
        let background = if self == Self::Automatic { background_of(texels).map(as_shares) } else { None };
        let strength = move |texel: [u8; 4]| {
            let texel = as_shares(texel);
            let brightness = texel.truncate().element_sum() / 3.0;
            match (self, background) {
                (Self::Dark, _) => texel.w - brightness,
                (Self::Light, _) => brightness,
                (_, Some(background)) => (texel - background * texel.w).abs().max_element().min(FULL_CONTRAST),
                (_, None) => texel.w,
            }
        };
        // A drawing that is pale all over still has a figure.
        let strongest = texels.iter().copied().map(strength).fold(1e-2, f32::max);
        move |texel| strength(texel) / strongest
    }
}

/// On a page that is nearly covered, and in more than one color, the commonest one.
fn background_of(texels: &[[u8; 4]]) -> Option<[u8; 4]> {
    const NEARLY_ALL: f32 = 0.95;

    let mut counts: FxHashMap<[u8; 4], usize> = FxHashMap::default();
    for run in texels.chunk_by(|a, b| a == b).filter(|run| run[0][3] == u8::MAX) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let is_covered = counts.values().sum::<usize>() as f32 >= NEARLY_ALL * texels.len() as f32;
    let (&commonest, _) = counts.iter().max_by_key(|&(color, count)| (count, color))?;
    (is_covered && counts.len() > 1).then_some(commonest)
}
