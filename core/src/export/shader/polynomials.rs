//! A smooth table, such as a ramp's, as a few polynomials.

use std::fmt::Write;

use glam::DVec4;

use super::vector;
use crate::program::Table;

/// A table that takes more pieces than this is left as it is.
const MOST_PIECES: usize = 48;

/// A run of entries, as a polynomial of how far along it each lies.
struct Piece {
    first: usize,
    last: usize,
    /// From the constant term up.
    coefficients: Vec<DVec4>,
}

impl Piece {
    /// The line through its ends.
    fn straight(entries: &[DVec4], first: usize, last: usize) -> Self {
        Self { first, last, coefficients: vec![entries[first], entries[last] - entries[first]] }
    }

    /// The cubic through its ends and two entries between them. It must have four.
    fn curved(entries: &[DVec4], first: usize, last: usize) -> Self {
        let mut piece = Self::straight(entries, first, last);
        let [early, late] = [first + (last - first).div_ceil(4), last - (last - first).div_ceil(4)];
        // What the line misses, over t · (1 − t), is itself a line.
        let bend = |index: usize| {
            let t = piece.along(index);
            (entries[index] - piece.at(index)) / (t * (1.0 - t))
        };
        let slope = (bend(late) - bend(early)) / (piece.along(late) - piece.along(early));
        let start = bend(early) - slope * piece.along(early);
        piece.coefficients[1] += start;
        piece.coefficients.extend([slope - start, -slope]);
        piece
    }

    fn along(&self, index: usize) -> f64 {
        (index - self.first) as f64 / (self.last - self.first).max(1) as f64
    }

    fn at(&self, index: usize) -> DVec4 {
        self.coefficients.iter().rev().fold(DVec4::ZERO, |sum, &coefficient| sum * self.along(index) + coefficient)
    }

    /// Whether it gives each of its entries more closely than 16 bits could.
    fn fits(&self, entries: &[DVec4]) -> bool {
        let is_close = |index: usize| {
            (self.at(index) - entries[index]).abs().cmple(entries[index].abs().max(DVec4::ONE) * 4e-6).all()
        };
        (self.first..=self.last).all(is_close)
    }

    /// The longest that starts at this entry. A line is taken unless a cubic is much longer, since it keeps a 0 exact.
    fn longest(entries: &[DVec4], first: usize) -> Self {
        let grown = |make: fn(&[DVec4], usize, usize) -> Self, least_last: usize| {
            (least_last..entries.len())
                .map(|last| make(entries, first, last))
                .take_while(|piece| piece.fits(entries))
                .last()
        };
        let straight = grown(Self::straight, first).unwrap_or_else(|| Self::straight(entries, first, first));
        let curved =
            grown(Self::curved, first + 3).filter(|curved| curved.last - first > 2 * (straight.last - first) + 2);
        curved.unwrap_or(straight)
    }

    /// In terms of `index`.
    fn expression(&self) -> String {
        let along = format!("((index - {}.0) / {}.0)", self.first, (self.last - self.first).max(1));
        let terms = self.coefficients.iter().rev().skip_while(|&&coefficient| coefficient == DVec4::ZERO);
        let terms = terms.map(|coefficient| vector(coefficient.as_vec4().to_array()));
        terms.reduce(|higher, term| format!("{term} + {along} * ({higher})")).unwrap_or("vec4f(0.0)".to_owned())
    }
}

/// The body of a function of `column`, if the table is one row that is smooth enough.
pub fn accessor_body(table: &Table) -> Option<String> {
    let entries: Vec<_> = table.entries.iter().map(|entry| DVec4::from_array(entry.map(f64::from))).collect();
    if table.height() != 1 || entries.iter().any(|entry| !entry.abs().cmplt(DVec4::splat(1e30)).all()) {
        return None;
    }
    let next = |piece: &Piece| (piece.last + 1 < entries.len()).then(|| Piece::longest(&entries, piece.last + 1));
    let pieces = Vec::from_iter(std::iter::successors(Some(Piece::longest(&entries, 0)), next).take(MOST_PIECES + 1));
    let (last, others) = pieces.split_last().filter(|_| pieces.len() <= MOST_PIECES)?;
    let mut body = format!("    let index = clamp(floor(column), 0.0, {}.0);\n", last.last);
    for piece in others {
        let _ = writeln!(body, "    if index <= {}.0 {{ return {}; }}", piece.last, piece.expression());
    }
    Some(body + &format!("    return {};\n", last.expression()))
}
