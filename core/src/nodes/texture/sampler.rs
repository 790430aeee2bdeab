//! Reads a picture between its texels.

use crate::nodes::prelude::*;

choices! {
    pub enum Interpolation {
        Linear = "Linear" "Linear",
        Closest = "Closest" "Closest",
        Cubic = "Cubic" "Cubic",
        Smart = "Smart" "Smart",
    }
}

choices! {
    pub enum Extension {
        Repeat = "REPEAT" "Repeat",
        Extend = "EXTEND" "Extend",
        Clip = "CLIP" "Clip",
        Mirror = "MIRROR" "Mirror",
    }
}

/// A way to read a picture whose first row lies at the bottom of the UV square.
#[derive(Clone, Copy)]
pub struct Sampler {
    pub interpolation: Interpolation,
    pub extension: Extension,
}

impl Sampler {
    /// The coordinates, made to cross the picture a whole number of times in a tile.
    pub fn repeating<'p>(&self, uv: [Float<'p>; 2]) -> [Float<'p>; 2] {
        let period = match self.extension {
            Extension::Repeat => 1.0,
            Extension::Mirror => 2.0,
            Extension::Extend | Extension::Clip => return uv,
        };
        let fitted = uv[0].origin().repeating(&uv, uv[0].lift(period));
        [fitted[0], fitted[1]]
    }

    /// `texel` gives the channels at a whole column and row of a picture of this size.
    pub fn at<'p>(
        &self,
        uv: [Float<'p>; 2],
        size: [Float<'p>; 2],
        texel: impl Fn(Float<'p>, Float<'p>) -> [Float<'p>; 4],
    ) -> [Float<'p>; 4] {
        let [columns, rows] = [0, 1].map(|axis| self.taps(uv[axis], size[axis]));
        let weighted = |taps: &[(Float<'p>, Float<'p>)], entry: &dyn Fn(Float<'p>) -> [Float<'p>; 4]| {
            let entries: Vec<_> = taps.iter().map(|&(index, weight)| (entry(index), weight)).collect();
            [0, 1, 2, 3].map(|channel| {
                Float::sum_of_products(
                    &entries.iter().map(|(entry, weight)| (entry[channel], *weight)).collect::<Vec<_>>(),
                )
            })
        };
        weighted(&rows, &|row| weighted(&columns, &|column| texel(column, row)))
    }

    /// The texels that count along one axis, and their weights.
    fn taps<'p>(&self, coordinate: Float<'p>, size: Float<'p>) -> Vec<(Float<'p>, Float<'p>)> {
        let place = coordinate * size - 0.5;
        let t = place.fract();
        let s = place.fract().one_minus();
        let spline = |t: Float<'p>| (t * t * (t * 3.0 - 6.0) + 4.0) / 6.0;
        let (first, weights) = match self.interpolation {
            Interpolation::Closest => ((coordinate * size).floor(), vec![t.lift(1.0)]),
            Interpolation::Linear => (place.floor(), vec![s, t]),
            Interpolation::Cubic | Interpolation::Smart => {
                (place.floor() - 1.0, vec![s * s * s / 6.0, spline(t), spline(s), t * t * t / 6.0])
            }
        };
        let wrap = |index: Float<'p>, period: Float<'p>| index - period * ((index + 0.5) / period).floor();
        let tap = |(step, weight): (u8, Float<'p>)| {
            let index = first + f32::from(step);
            match self.extension {
                Extension::Extend => (index, weight),
                Extension::Repeat => (wrap(index, size), weight),
                Extension::Clip => (index, (index.at_least(0.0) & index.less(size)).select(weight, 0.0)),
                Extension::Mirror => (size - 0.5 - (wrap(index, size * 2.0) - size + 0.5).abs(), weight),
            }
        };
        (0..).zip(weights).map(tap).collect()
    }
}
