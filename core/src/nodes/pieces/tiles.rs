//! The Tiles node.

use super::bonds::{Floor, Thread, Unit};
use super::piece::Piece;
use super::random::{combined_seed, rolled};
use crate::nodes::planar::{in_tile, whole_count};
use crate::nodes::prelude::*;
use crate::nodes::profile::Profile;

choices! {
    enum Bond {
        Running = "RUNNING" "Running Bond",
        Stack = "STACK" "Stack Bond",
        English = "ENGLISH" "English Bond",
        Flemish = "FLEMISH" "Flemish Bond",
        Ashlar = "ASHLAR" "Ashlar",
        Herringbone = "HERRINGBONE" "Herringbone",
        Chevron = "CHEVRON" "Chevron",
        Basket = "BASKET" "Basket",
        Hexagon = "HEXAGON" "Hexagons",
        Weave = "WEAVE" "Weave",
    }
}

node! {
    /// Lays bricks, planks, tiles or threads in a bond. It always tiles, so a count may be rounded to one that repeats.
    tiles("Tiles", Pattern)
        .alias("Tile Generator")
        .alias("Bricks")
        .alias_with("Tile Random", [("bond", "ASHLAR".into())])
        .alias_with("Parquet", [("bond", "HERRINGBONE".into())]);
    settings {
        /// How the pieces are laid.
        bond: choice(Bond::Running).searchable();
        /// How the bevel rises.
        profile: choice(Profile::Round);
        /// Lays the planks at 45°, so that the zigzags run straight up.
        diagonal: flag(true) if bond == Bond::Herringbone;
    }
    inputs {
        /// Where to sample the pattern. Unlinked, it is the UV coordinates.
        vector: linked_vector();
        /// How many pieces lie across the tile, or how many zigzags.
        columns: whole(4).range(1.0, 1024.0).slider(1.0, 32.0) if bond != Bond::Weave;
        /// How many lie up the tile.
        rows: whole(10).range(1.0, 1024.0).slider(1.0, 64.0)
            if !matches!(bond, Bond::Herringbone | Bond::Basket | Bond::Hexagon | Bond::Weave);
        /// How far each row is shifted beside the one below, as a share of a piece.
        offset: factor(0.5) if bond == Bond::Running;
        /// How much the stones differ in size.
        unevenness: factor(0.8) if bond == Bond::Ashlar;
        /// How many times as long as wide a plank is.
        ratio: whole(4).range(1.0, 32.0).slider(1.0, 10.0) if matches!(bond, Bond::Herringbone | Bond::Basket);
        /// How steeply the planks rise.
        angle: float(std::f32::consts::FRAC_PI_4).angle().range(-1.4, 1.4) if bond == Bond::Chevron;
        /// How many threads lie across the tile.
        threads: whole(12).range(2.0, 1024.0).slider(2.0, 128.0) if bond == Bond::Weave;
        /// How many threads each upright one passes over at a time. More than 1 gives a twill.
        over: whole(1).range(1.0, 8.0) if bond == Bond::Weave;
        /// How many it then passes under.
        under: whole(1).range(1.0, 8.0) if bond == Bond::Weave;
        /// How wide the joints are, in UV units. Link a noise to make the edges wander. A piece's UV and Size reach to
        /// the middle of its joints.
        gap: float(0.008).positive(0.05);
        /// How wide the bevel is, in UV units.
        bevel: float(0.012).positive(0.1);
        /// Rounds off the corners. At 1 the short sides are half circles.
        rounding: factor(0.15) if bond != Bond::Weave;
        /// How much lower than the others a piece may lie.
        height_variation: factor(0.2) if bond != Bond::Weave;
        /// How much lower one side of a piece may lie than the other.
        tilt: factor(0.2) if bond != Bond::Weave;
        /// Each whole number gives other random numbers.
        seed: whole(0).slider(0.0, 100.0);
    }
    outputs {
        /// The relief: 0 in the joints, and up to 1 on the pieces.
        height: float();
        /// 1 on the headers, the weft, or the planks that lie the second way.
        crosswise: float().advanced();
    }
    shared_outputs(piece: Piece);
    |cx| {
        let seed = combined_seed(cx, seed);
        let columns = whole_count(if bond == Bond::Weave { threads } else { columns });
        let floor = Floor { point: in_tile(vector.unwrap_or_else(|| cx.surface.uv())), columns, rows: whole_count(rows) };
        let thread = Thread::on_top(floor.weave(whole_count(over), whole_count(under)), gap);
        let unit = match bond {
            Bond::Running => floor.running(offset),
            Bond::Stack => floor.running(cx.literal(0.0)),
            Bond::English => floor.english(),
            Bond::Flemish => floor.flemish(),
            Bond::Ashlar => floor.ashlar(unevenness.saturate(), seed),
            Bond::Herringbone => floor.herringbone(whole_count(ratio), diagonal),
            Bond::Chevron => floor.chevron(angle),
            Bond::Basket => floor.basket(whole_count(ratio)),
            Bond::Hexagon => floor.hexagons(),
            Bond::Weave => thread.unit,
        };
        let (piece, sinking) = laid(&unit, gap, rounding, seed);
        let rise = profile.rise(piece.distance, bevel);
        let height = match bond {
            Bond::Weave => piece.is_there.select(rise.lerp(thread.lift.ease(), cx.literal(LIFT_SHARE)), 0.0),
            _ => rise * (sinking * height_variation).one_minus() * (piece.gradient() * tilt).one_minus(),
        };
        ((height, (unit.is_crosswise & piece.is_there).0), piece)
    }
}

/// How much of a weave's height comes from going over and under. The rest is the threads' own roundness.
const LIFT_SHARE: f32 = 0.55;

/// The unit less its joints, and a random number for how low it lies.
fn laid<'p>(unit: &Unit<'p>, gap: Float<'p>, rounding: Float<'p>, seed: Float<'p>) -> (Piece<'p>, Float<'p>) {
    let [key, sinking, _] = rolled(unit.index, seed);
    let to_sides = Vector(unit.to_sides).map(|distance| distance - gap * 0.5);
    let corner = (unit.size[0].min(unit.size[1]) - gap).max(0.0) * 0.5 * rounding.saturate();
    let into_corner = to_sides.map(|distance| (corner - distance).max(0.0));
    let distance = corner - into_corner.length() + (to_sides.least() - corner).max(0.0);
    let Unit { uv, centre, size, .. } = *unit;
    (Piece { is_there: distance.at_least(0.0), key, random: key, uv, centre, size, distance }, sinking)
}
