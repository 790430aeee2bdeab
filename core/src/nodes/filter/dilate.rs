//! The Dilate and Erode node: the greatest or the least value within a disc.

use super::nearest::PointTree;
use crate::nodes::data_type::{DataType, either_output};
use crate::raster::{Filter, FilterRun, Places, Plane, SurfaceFilter};

/// The work grows with the radius, so it has a limit.
const WIDEST: f32 = 0.1;

choices! {
    enum Operation {
        Dilate = "DILATE" "Dilate",
        Erode = "ERODE" "Erode",
        Close = "CLOSE" "Close Gaps",
        Open = "OPEN" "Remove Specks",
    }
}

node! {
    /// Widens or narrows the bright parts of a pattern, and keeps their greys.
    dilate("Dilate and Erode", Filter).alias("Grow").alias("Morphology").alias_with("Shrink", [("operation", "ERODE".into())]);
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
        /// Closing is dilating and then eroding, and removing specks is the other way round.
        operation: choice(Operation::Dilate).title();
    }
    inputs {
        /// The pattern.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// How far the edges move, in UV units.
        radius: float(0.01).range(0.0, WIDEST);
    }
    outputs {
        /// The changed pattern.
        result: float() if data_type == DataType::Float;
        /// The changed pattern.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let radius = cx.uniform_value(radius, "Radius");
        if radius > WIDEST {
            cx.note(&format!("Radius is taken as {WIDEST}; a Distance node grows a mask by any amount"));
        }
        let morphology = Morphology { operation, radius: radius.clamp(0.0, WIDEST) };
        either_output(&cx.filtered_channels(&data_type.channels(input, color), morphology))
    }
}

#[derive(Debug)]
struct Morphology {
    operation: Operation,
    radius: f32,
}

impl Morphology {
    /// To erode is to dilate the negative.
    fn by(&self, dilated: impl Fn(Plane) -> Plane, planes: Vec<Plane>) -> Vec<Plane> {
        let negative = |mut plane: Plane| {
            plane.values.iter_mut().for_each(|value| *value = -*value);
            plane
        };
        let eroded = |plane| negative(dilated(negative(plane)));
        let changed = |plane| match self.operation {
            Operation::Dilate => dilated(plane),
            Operation::Erode => eroded(plane),
            Operation::Close => eroded(dilated(plane)),
            Operation::Open => dilated(eroded(plane)),
        };
        planes.into_iter().map(changed).collect()
    }
}

impl Filter for Morphology {
    fn apply(&self, planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane> {
        self.by(|plane| dilated(&plane, self.radius, run), planes)
    }
}

impl SurfaceFilter for Morphology {
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        let tree = PointTree::new(places.on_surface().map(|(texel, place)| (place.position, texel)).collect());
        let dilated = |plane: Plane| {
            let greatest_near = tree.greatest_within(self.radius, &plane.values);
            places.filled(&plane, |texel, place| greatest_near(place.position).max(plane.values[texel]))
        };
        self.by(dilated, planes)
    }
}

/// A disc is a stack of chords. The rows are taken in from the widest chord to the narrowest, and what has been gathered
/// is widened between them. So each row ends up widened by its own chord.
fn dilated(plane: &Plane, radius: f32, run: FilterRun<'_>) -> Plane {
    // Without the margin, a disc whose radius is whole would have a spike of one texel at each side.
    let [across, down] = plane.size().map(|side| radius * side as f32 + 0.3);
    let half_chord = |rows: isize| (across * (1.0 - (rows as f32 / down).powi(2)).max(0.0).sqrt()) as usize;
    let last = down as isize;
    plane.like(plane.size(), |y, row| {
        if (run.is_cancelled)() {
            return;
        }
        row.copy_from_slice(plane.row(y as isize));
        let mut padded = vec![0.0; row.len() + 2];
        for rows in 0..=last {
            let [above, below] = [-rows, rows].map(|step| plane.row(y as isize + step));
            for ((greatest, &above), &below) in row.iter_mut().zip(above).zip(below) {
                *greatest = greater(*greatest, greater(above, below));
            }
            let next_half_chord = if rows < last { half_chord(rows + 1) } else { 0 };
            for _ in next_half_chord..half_chord(rows) {
                widen_by_a_texel(row, &mut padded, plane.wraps);
            }
        }
    })
}

/// `padded` is room for the row and a texel at each end.
fn widen_by_a_texel(row: &mut [f32], padded: &mut [f32], wraps: bool) {
    let [first, last] = [row[0], row[row.len() - 1]];
    padded[1..=row.len()].copy_from_slice(row);
    [padded[0], padded[row.len() + 1]] = if wraps { [last, first] } else { [first, last] };
    for ((value, &left), &right) in row.iter_mut().zip(&*padded).zip(&padded[2..]) {
        *value = greater(*value, greater(left, right));
    }
}

/// Unlike `f32::max`, this is one instruction. Planes hold no NaN.
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
