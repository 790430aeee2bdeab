//! The exact distance to the points where a picture crosses 0 between one texel and the next.
//!
//! Crossings lie between texel centres, so a bevel made from them shows no steps.

use super::Plane;

/// What a picture without any crossing gives: more than any distance in the UV square.
const FAR: f32 = 2.0;

pub fn signed(plane: Plane) -> Plane {
    let on_rows = to_crossings_of_rows(&plane).transposed();
    let plane = plane.transposed();
    let on_columns = to_crossings_of_rows(&plane);
    let plane = plane.transposed();
    plane.like([plane.width, plane.height()], |y, row| {
        let [values, on_rows, on_columns] = [&plane, &on_rows, &on_columns].map(|plane| plane.row(y as isize));
        for (x, distance) in row.iter_mut().enumerate() {
            *distance = on_rows[x].min(on_columns[x]).sqrt() * if values[x] > 0.0 { 1.0 } else { -1.0 };
        }
    })
}

/// Squared distances, transposed.
fn to_crossings_of_rows(plane: &Plane) -> Plane {
    let (width, height) = (plane.width, plane.height());
    let within_rows = plane.like([width, height], |y, row| {
        let values = plane.row(y as isize);
        let crossing = |x: usize| {
            let (here, next) = (f64::from(values[x]), f64::from(values[plane.index(x as isize + 1, width)]));
            ((here > 0.0) != (next > 0.0)).then(|| (x as f64 + here / (here - next), 0.0))
        };
        lower_envelope((0..width).filter_map(crossing), plane.wraps, row);
    });
    let columns = within_rows.transposed();
    columns.like([height, width], |x, column| {
        let sites = (0..).zip(columns.row(x as isize)).filter(|(_, square)| **square < FAR * FAR);
        lower_envelope(sites.map(|(y, &square)| (f64::from(y), f64::from(square))), plane.wraps, column);
    })
}

/// Fills a line with the least of (distance to a site)² + that site's lift, in UV units. Sites come in order,
/// as their place in texels and their lift. The method is Felzenszwalb and Huttenlocher's (2012).
fn lower_envelope(sites: impl Iterator<Item = (f64, f64)> + Clone, wraps: bool, line: &mut [f32]) {
    let count = line.len() as f64;
    // Each parabola of the envelope: where it takes over, its place and its lift.
    let mut envelope: Vec<(f64, f64, f64)> = Vec::new();
    for tile in if wraps { &[-1.0, 0.0, 1.0][..] } else { &[0.0] } {
        for (place, lift) in sites.clone().map(|(place, lift)| (place / count + tile, lift)) {
            let meeting = |&(_, other, other_lift): &(f64, f64, f64)| {
                (place + other) / 2.0 + (lift - other_lift) / (2.0 * (place - other)).max(1e-12)
            };
            while envelope.pop_if(|last| meeting(last) <= last.0).is_some() {}
            envelope.push((envelope.last().map_or(f64::MIN, meeting), place, lift));
        }
    }
    let mut current = 0;
    for (x, square) in line.iter_mut().enumerate() {
        let at = x as f64 / count;
        while envelope.get(current + 1).is_some_and(|next| next.0 < at) {
            current += 1;
        }
        *square = envelope.get(current).map_or(FAR * FAR, |&(_, place, lift)| ((at - place).powi(2) + lift) as f32);
    }
}
