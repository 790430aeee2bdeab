//! Points that lie at random but never close together, on a tile that wraps.
//!
//! Each stays near a cell of its own, so a Scatter finds them as it does those of a grid. They start at random, and each
//! in turn moves to the best of a few other places if that is farther from its neighbours. This is Mitchell's
//! best-candidate method (1991), run several times over.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::nodes::texture::seed_table::Dice;
use crate::program::Table;
use crate::recent::Recent;

pub const MOST_ACROSS: f32 = 1024.0;
/// In cells, along either axis. Half a cell would leave the grid showing.
pub const FARTHEST_STRAY: f32 = 0.75;
/// No point gains from having more room than this, in cells. Without a limit they would settle into a honeycomb.
const ENOUGH_ROOM: f32 = 0.8;
const ROUNDS: usize = 6;
const CANDIDATES: usize = 12;

/// For each of `side` × `side` cells, the way from its middle to its point.
pub fn strays(side: usize, seed: u32) -> Arc<Table> {
    static TABLES: Recent<(usize, u32), Arc<Table>> = Recent::new();

    let make = || {
        let entries = spaced_out(side, seed).into_iter().map(|stray| [stray.x, stray.y, 0.0, 0.0]).collect();
        Ok::<_, Infallible>(Arc::new(Table { width: side as u32, entries }))
    };
    let Ok(table) = TABLES.get_or_make((side, seed), make);
    table
}

fn spaced_out(side: usize, seed: u32) -> Vec<Vec2> {
    let mut dice = Dice(seed.into());
    let mut anywhere = || (vec2(dice.roll(), dice.roll()) * 2.0 - 1.0) * FARTHEST_STRAY;
    let mut strays: Vec<_> = (0..side * side).map(|_| anywhere()).collect();
    let mut neighbours = Vec::new();
    for cell in (0..ROUNDS).flat_map(|_| 0..side * side) {
        neighbours.clear();
        neighbours.extend(neighbours_of(cell, side, &strays));
        let room_at = |place: Vec2| {
            neighbours.iter().map(|other| other.distance_squared(place)).fold(ENOUGH_ROOM * ENOUGH_ROOM, f32::min)
        };
        let mut room = room_at(strays[cell]);
        for _ in 0..CANDIDATES {
            if room >= ENOUGH_ROOM * ENOUGH_ROOM {
                break;
            }
            let candidate = anywhere();
            let candidate_room = room_at(candidate);
            if candidate_room > room {
                strays[cell] = candidate;
                room = candidate_room;
            }
        }
    }
    strays
}

/// The points of the cells round one, as seen from its middle.
fn neighbours_of(cell: usize, side: usize, strays: &[Vec2]) -> impl Iterator<Item = Vec2> {
    let beside = move |index: usize, step: isize| (index as isize + step).rem_euclid(side as isize) as usize;
    let steps = (-2..=2).flat_map(|y| (-2..=2).map(move |x| (x, y)));
    let others =
        steps.map(move |(x, y)| (beside(cell / side, y) * side + beside(cell % side, x), vec2(x as f32, y as f32)));
    others.filter(move |&(other, _)| other != cell).map(|(other, step)| step + strays[other])
}
