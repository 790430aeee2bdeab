//! Folds a long line of columns into rows, as words wrap on a page.

use eframe::egui::{Rect, Vec2, vec2};

/// A layout that is narrower than this reads well as it is, in canvas units.
const SHORT: f32 = 1500.0;
/// Each further row, and each link that has to run backward, must make the whole this much larger in the window.
const LEAST_GAIN: f32 = 1.1;
/// No more of those links are counted, so that a very long layout is folded however many it has.
const MOST_BACKWARD_LINKS: usize = 8;
const ROW_GAP: f32 = 70.0;

/// The blocks of a column have the same right edge, and each link leads from one block to another. `shape` is the window's
/// width over its height.
pub fn folded_to_fit(blocks: Vec<Rect>, links: &[[usize; 2]], shape: f32) -> Vec<Rect> {
    // How high a window of that shape must be to hold them at full size.
    let window_for = |blocks: &[Rect]| (bounds(blocks).size() / vec2(shape, 1.0)).max_elem();
    let width = bounds(&blocks).width();
    if width < SHORT {
        return blocks;
    }
    let cost = |(rows, blocks): &(i32, Vec<Rect>)| {
        let backward = links.iter().filter(|&&[from, to]| blocks[from].right() > blocks[to].left());
        window_for(blocks) * LEAST_GAIN.powi(rows + backward.take(MOST_BACKWARD_LINKS).count() as i32)
    };
    let layouts = (1..=8).map(|rows| (rows, folded(&blocks, width / rows as f32)));
    layouts.min_by(|a, b| cost(a).total_cmp(&cost(b))).map_or(blocks.clone(), |(_, blocks)| blocks)
}

fn bounds(blocks: &[Rect]) -> Rect {
    blocks.iter().fold(Rect::NOTHING, |bounds, &block| bounds.union(block))
}

/// Each column goes to the row that its middle lies in.
fn folded(blocks: &[Rect], row_width: f32) -> Vec<Rect> {
    let start = bounds(blocks).left();
    let row_of = |block: &Rect| {
        let column = blocks.iter().filter(|other| other.right() == block.right());
        let left = column.map(Rect::left).fold(f32::MAX, f32::min);
        ((left.midpoint(block.right()) - start) / row_width) as usize
    };
    let rows: Vec<_> = blocks.iter().map(row_of).collect();
    let mut shifts = vec![Vec2::ZERO; rows.iter().max().map_or(0, |last| last + 1)];
    let mut top = 0.0;
    for (row, shift) in shifts.iter_mut().enumerate() {
        let members: Vec<_> =
            blocks.iter().zip(&rows).filter(|(_, own)| **own == row).map(|(block, _)| *block).collect();
        if !members.is_empty() {
            *shift = vec2(0.0, top) - bounds(&members).min.to_vec2();
            top += bounds(&members).height() + ROW_GAP;
        }
    }
    blocks.iter().zip(rows).map(|(block, row)| block.translate(shifts[row])).collect()
}
