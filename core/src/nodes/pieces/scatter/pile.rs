//! Lays a Scatter's copies over a point, and finds the one on top.

use std::f32::consts::{SQRT_2, TAU};

use super::layout::{Layout, Window};
use super::maps::{At, CellReader, Maps};
use crate::nodes::Context;
use crate::nodes::filter::contour::{Contour, DistanceTo};
use crate::nodes::pieces::piece::Piece;
use crate::nodes::pieces::random::digits;
use crate::nodes::planar::{Point, turned_back};
use crate::nodes::prelude::*;
use crate::program::Truth;

choices! {
    pub enum Combine {
        Max = "MAX" "Maximum",
        Add = "ADD" "Add",
        Height = "HEIGHT" "Pile by Height",
        Ground = "GROUND" "Lie on the Ground",
    }
}

pub struct Scatter<'c, 'p> {
    cx: &'c Context<'c, 'p>,
    layout: Layout<'p>,
    reader: CellReader<'c, 'p>,
    maps: Maps<'p>,
    combine: Combine,
    /// The height of each stamp.
    stamps: &'c [Float<'p>],
    reach: Reach<'p>,
    window: Window<'p>,
}

/// How far copies reach from their centres, in cells.
struct Reach<'p> {
    /// That of the largest.
    radius: Float<'p>,
    /// A copy that would reach farther is made smaller, and so stays whole.
    limit: f32,
}

/// One copy, as seen from the point being shaded.
#[derive(Clone, Copy)]
pub struct Instance<'p> {
    /// Whether the point lies on it.
    pub is_there: Truth<'p>,
    /// See [`Piece::key`].
    pub key: Float<'p>,
    pub uv: Point<'p>,
    /// In UV space.
    centre: Point<'p>,
    /// In UV units.
    pub size: Point<'p>,
    pub angle: Float<'p>,
    /// The number of its stamp.
    pub stamp: Float<'p>,
    /// Its size beside the largest that it could have had.
    scale: Float<'p>,
    /// A random number, which darkens it or places it in the pile.
    level: Float<'p>,
    maps: Maps<'p>,
    /// Whether the point is near enough for the rest to be worth working out.
    is_near: Truth<'p>,
}

impl<'p> Reach<'p> {
    fn of(cx: &Context<'_, 'p>, layout: &Layout<'p>, reader: &CellReader<'_, 'p>, maps: &Maps<'p>) -> Self {
        /// As a Size. Each point then looks at thousands of copies.
        const LARGEST: f32 = 64.0;
        /// The loop must have a limit before the map has been read.
        const LARGEST_BY_MAP: f32 = 10.0;
        /// Where the map's greatest value cannot be known, every point pays for this.
        const LARGEST_UNSEEN: f32 = 2.0;

        let radius_of = |size: f32| size / SQRT_2 * layout.cell_height().now().unwrap_or(1.0).min(1.0).sqrt();
        let radius = maps.radius();
        let (radius, limit) = match (radius.now(), || reader.greatest(radius)) {
            (Some(now), _) => {
                if now > radius_of(LARGEST) {
                    cx.note("copies so large would overlap thousands deep, and are made smaller; lower Size or Count");
                }
                (radius, radius_of(LARGEST))
            }
            (None, greatest) if let Some(greatest) = greatest() => (greatest, LARGEST_BY_MAP / SQRT_2),
            _ => {
                cx.note("in a shader, or where it reads the model, a Size that varies is taken as 2 at most");
                (cx.literal(f32::MAX), LARGEST_UNSEEN / SQRT_2)
            }
        };
        Self { radius: radius.min(cx.parameter(limit)), limit }
    }
}

impl<'c, 'p> Scatter<'c, 'p> {
    pub fn new(
        cx: &'c Context<'c, 'p>,
        layout: Layout<'p>,
        maps: Maps<'p>,
        combine: Combine,
        stamps: &'c [Float<'p>],
    ) -> Self {
        let reader = CellReader::new(cx, layout);
        let maps = Maps { ground: maps.ground.require_periodic(), ..maps };
        let reach = Reach::of(cx, &layout, &reader, &maps);
        let window = layout.window(cx, reach.radius);
        Self { cx, layout, reader, maps, combine, stamps, reach, window }
    }

    /// The result, and the copy on top.
    pub fn pile(&self) -> (Float<'p>, Instance<'p>) {
        const NONE: f32 = -1.0;

        let cx = self.cx;
        let add_copy = |number: Float<'p>, [sum, top, number_on_top]: [Float<'p>; 3]| {
            let copy = self.copy(number);
            let above_floor = copy.is_near.select(self.rise_of(&copy).only_where(copy.is_near.0), 0.0);
            [sum + above_floor, top.max(above_floor), above_floor.greater(top).select(number, number_on_top)]
        };
        let start = [0.0, 0.0, NONE].map(|value| cx.literal(value));
        let [sum, top, number_on_top] = cx.builder.repeat(self.window.count, self.most_rounds(), start, add_copy);
        let result = match self.combine {
            Combine::Add => sum,
            Combine::Ground => self.maps.ground + top,
            Combine::Max | Combine::Height => top,
        };
        (result, Instance { is_there: number_on_top.greater(NONE), ..self.copy(number_on_top.max(0.0)) })
    }

    /// It grows in great steps, since it is part of the program and each step compiles that again.
    fn most_rounds(&self) -> u32 {
        const MOST: u32 = 1 << 16;
        let needed = self.layout.most_in_window(self.reach.radius.now().unwrap_or(self.reach.limit));
        std::iter::successors(Some(16), |rounds| Some(rounds * 4))
            .find(|&rounds| rounds == MOST || rounds as f32 >= needed)
            .unwrap_or(MOST)
    }

    /// The copy of the window's cell that has this number.
    fn copy(&self, number: Float<'p>) -> Instance<'p> {
        let Self { layout, reader, .. } = self;
        let (cell, from_middle) = layout.cell_in(&self.window, number);
        let site = layout.site(cell, layout.placing_maps().map(|map| reader.read(map, At::Middle, cell)));
        let [[key, shrink, _], [_, turn, pick], [chance, level, _]] = site.dice.map(digits);
        let [x, y] = layout.offset_from_copy(&site, from_middle);
        let maps = self.maps.read_with(|map| reader.read(map, At::CopyCentre, cell));

        let is_in_reach = x.mul_add(x, y * y).less(self.reach.radius * self.reach.radius);
        let is_kept = chance.less(maps.density);
        let scale = (shrink * maps.size_variation).one_minus();
        let fitting = self.reach.radius.safe_div(maps.radius()).min(1.0);
        let width = (maps.size * fitting * scale).max(1e-6);
        let size = [width, (width * maps.aspect).max(1e-6)];
        let angle = (turn - 0.5).mul_add(maps.rotation_variation * TAU, maps.rotation) + layout.turn(cell);
        let [across, up] = turned_back([x, y], angle);
        let [across, up] = [across / size[0], up / size[1]];
        Instance {
            is_there: across.abs().max(up.abs()).at_most(0.5) & is_kept,
            key,
            uv: [across + 0.5, up + 0.5],
            centre: layout.centre(&site),
            size: size.map(|side| side * layout.cell_width()),
            angle,
            stamp: (pick * self.stamps.len() as f32).floor(),
            scale,
            level,
            maps,
            // A density that has to be looked up costs more than it would save here.
            is_near: if maps.density.is_uniform() { is_in_reach & is_kept } else { is_in_reach },
        }
    }

    /// How far a copy stands above the floor or the ground at the point. It is 0 beside the copy.
    fn rise_of(&self, copy: &Instance<'p>) -> Float<'p> {
        let Maps { value_variation, thickness, drape, ground, .. } = copy.maps;
        let of_each = self.stamps.iter().enumerate().map(|(number, &height)| {
            let is_it = copy.shows(number, self.stamps.len());
            is_it.select(copy.read(self.cx, &[height])[0].only_where(is_it.0), 0.0)
        });
        let stamp = of_each.reduce(|sum, height| sum + height).expect("there is a stamp");
        let in_pile = stamp.lerp(copy.level, value_variation);
        match self.combine {
            Combine::Max | Combine::Add => stamp * (copy.level * value_variation).one_minus(),
            Combine::Height => stamp.greater(0.0).select(in_pile, 0.0),
            Combine::Ground => {
                let base = (ground - self.maps.ground) * drape.one_minus();
                stamp.greater(0.0).select(in_pile.mul_add(thickness * copy.scale, base), 0.0)
            }
        }
    }
}

impl<'p> Instance<'p> {
    /// Whether the point lies on it, and it is this one of `count` stamps.
    pub fn shows(&self, stamp: usize, count: usize) -> Truth<'p> {
        if count == 1 { self.is_there } else { self.is_there & self.stamp.equals(stamp as f32) }
    }

    /// Values of a stamp, at the point's place on this copy.
    pub fn read(&self, cx: &Context<'_, 'p>, values: &[Float<'p>]) -> Vec<Float<'p>> {
        cx.surface.on_stamp(values, self.uv, self.size[0].min(self.size[1]), self.key)
    }

    pub fn as_piece(&self, cx: &Context<'_, 'p>) -> Piece<'p> {
        let Self { is_there, key, uv, centre, size, .. } = *self;
        // A stamp may have any outline and be partly hidden, so its edge has to be found in a picture.
        let to_edge = cx.surface.filtered([is_there.select(key + 1.0, 0.0)], DistanceTo(Contour::Jumps(0.0)));
        let nothing = [cx.literal(0.0)];
        let [to_edge] = if cx.is_read("distance") { cx.or_fail(to_edge, nothing) } else { to_edge.unwrap_or(nothing) };
        Piece { is_there, key, random: digits(key)[2], uv, centre, size, distance: is_there.select(to_edge, -to_edge) }
    }
}
