//! Tells a picture that tiles from one that does not.

use super::Level;

/// How many texels of each line are looked at.
const PROBES: u32 = 256;

/// Whether the step from each edge to the opposite one is like those between the lines inside.
pub fn meet(level: &Level) -> bool {
    let across = lines_meet(level.width, level.height, |column, row| level.texel(column, row));
    let up = lines_meet(level.height, level.width, |row, column| level.texel(column, row));
    across && up
}

/// `texel` takes the number of a line, and a place along it.
fn lines_meet(lines: u32, length: u32, texel: impl Fn(u32, u32) -> [f32; 4]) -> bool {
    /// A smaller step is too faint to see.
    const VISIBLE: f32 = 2.0 / 255.0;

    let places = || (0..length).step_by(length.div_ceil(PROBES) as usize);
    let step = |from: u32, to: u32| {
        let change = |place| (glam::Vec4::from(texel(from, place)) - glam::Vec4::from(texel(to, place))).abs();
        places().map(|place| change(place).max_element()).sum::<f32>() / places().len() as f32
    };
    // Bricks or a checker may change as sharply at the edge as they do inside, so the greatest step inside counts.
    let greatest_inside = (1..lines).map(|line| step(line - 1, line)).fold(0.0, f32::max);
    step(lines - 1, 0) <= (1.25 * greatest_inside).max(VISIBLE)
}
