//! The Spread node, which fills the space between shapes from the nearest of them.

use rayon::prelude::*;

use super::nearest::{PointTree, lower_envelope};
use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::prelude::*;
use crate::raster::{Filter, FilterRun, Places, Plane, Resolution, SurfaceFilter};

node! {
    /// Gives each point the value of the nearest shape. It grows cells from any shapes, and pads a cut-out.
    spread("Spread", Filter).alias("Nearest").alias("Padding").alias("Extend").alias("Dilation Fill");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The values to spread.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The values to spread.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// The shapes: whatever is brighter than 0.5. Unlinked, they are wherever the input is not black.
        mask: linked_float(0.0);
        /// How far the values spread, in UV units. Beyond that the input stays as it is.
        radius: float(1.0).range(0.0, 1.0);
    }
    outputs {
        /// The shapes, and their values all round them.
        result: float() if data_type == DataType::Float;
        /// The shapes, and their values all round them.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let pattern = data_type.pick(input, color).require_periodic();
        let is_in_shape = mask.map_or(pattern.greatest().greater(0.0), |mask| mask.greater(0.5));
        let nearest = NearestValue { radius: cx.uniform_value(radius, "Radius").max(0.0) };
        let (_, spread) = either_output(&cx.filtered_beside(&data_type.channels(input, color), &[is_in_shape.0], nearest));
        either_output(&Vector::select(is_in_shape, pattern, spread).0)
    }
}

/// Its last plane is 1 on the shapes.
#[derive(Debug)]
struct NearestValue {
    radius: f32,
}

/// Each plane, with each texel taken from the one that `sources` names.
fn gathered(planes: &[Plane], sources: &[usize]) -> Vec<Plane> {
    let gather = |plane: &Plane| Plane { values: sources.iter().map(|&texel| plane.values[texel]).collect(), ..*plane };
    planes.iter().map(gather).collect()
}

impl Filter for NearestValue {
    /// It finds the nearest shape in each row, and then for each texel the row whose find is nearest.
    fn apply(&self, mut planes: Vec<Plane>, _: FilterRun<'_>) -> Vec<Plane> {
        const NO_SHAPE: f32 = -1.0;

        let Some(mask) = planes.pop() else { return planes };
        let [width, height] = mask.size();
        let columns_in_rows = mask.like(mask.size(), |y, row| {
            let shapes = (0..).zip(mask.row(y as isize)).filter(|(_, value)| **value > 0.5);
            let sites: Vec<_> = shapes.map(|(x, _)| (f64::from(x), 0.0)).collect();
            row.fill(NO_SHAPE);
            lower_envelope(&sites, width, 1.0, mask.wraps, |x, _, site| row[x] = sites[site].0 as f32);
        });
        let columns_in_rows = columns_in_rows.transposed();

        let sources_of_column = |x: usize| {
            let finds = columns_in_rows.row(x as isize);
            let square_to = |column: f32| {
                let gap = (column - x as f32).abs() / width as f32;
                (if mask.wraps { gap.min(1.0 - gap) } else { gap }).powi(2)
            };
            let rows = (0..).zip(finds).filter(|(_, column)| **column != NO_SHAPE);
            let sites: Vec<_> = rows.map(|(y, &column)| (f64::from(y), square_to(column))).collect();
            let mut sources: Vec<_> = (0..height).map(|y| y * width + x).collect();
            lower_envelope(&sites, height, 1.0, mask.wraps, |y, square, site| {
                let row = sites[site].0 as usize;
                if square <= self.radius * self.radius || self.radius >= 1.0 {
                    sources[y] = row * width + finds[row] as usize;
                }
            });
            sources
        };
        let by_column: Vec<_> = (0..width).into_par_iter().map(sources_of_column).collect();
        let sources: Vec<_> = (0..height).flat_map(|y| by_column.iter().map(move |column| column[y])).collect();
        gathered(&planes, &sources)
    }

    /// A texel at the edge of a shape must not be mixed with what lies outside it.
    fn input_resolution(&self, result: Resolution) -> Resolution {
        Resolution { samples_across: 1, ..result }
    }
}

impl SurfaceFilter for NearestValue {
    fn apply_on_model(&self, mut planes: Vec<Plane>, places: &Places) -> Vec<Plane> {
        let Some(mask) = planes.pop() else { return planes };
        let is_in_shape = |texel: usize| mask.values[texel] > 0.5;
        let outline = PointTree::of_outline(places, mask.width, is_in_shape);
        let source = |texel: usize| {
            let place = places.0[texel].filter(|_| !is_in_shape(texel));
            place.and_then(|place| outline.nearest(place.position, self.radius)).map_or(texel, |(_, nearest)| nearest)
        };
        gathered(&planes, &(0..mask.values.len()).into_par_iter().map(source).collect::<Vec<_>>())
    }
}
