//! The hashes behind Blender's textures. They match it bit for bit.

use super::{Formula, Lanes, Word};

/// Bob Jenkins' *lookup3* hash of one to four words, with seed 13.
#[inline(always)]
pub fn lookup3<L: Lanes, const N: usize>(lanes: &L, key: [L::Int; N]) -> L::Int {
    let start = 0xDEAD_BEEF_u32 as i32 + 4 * N as i32 + 13;
    let [mut a, mut b, mut c] = each![i < 3 => if i < N { key[i] + start } else { lanes.int(start) }];
    if N == 4 {
        stir(&mut a, &mut c, b, 4);
        stir(&mut b, &mut a, c, 6);
        stir(&mut c, &mut b, a, 8);
        stir(&mut a, &mut c, b, 16);
        stir(&mut b, &mut a, c, 19);
        stir(&mut c, &mut b, a, 4);
        a = a + key[N - 1];
    }
    c = close(c, b, 14);
    a = close(a, c, 11);
    b = close(b, a, 25);
    c = close(c, b, 16);
    a = close(a, c, 4);
    b = close(b, a, 14);
    close(c, b, 24)
}

#[inline(always)]
fn stir<W: Word>(target: &mut W, source: &mut W, third: W, places: u32) {
    *target = (*target - *source) ^ source.rotate_left(places);
    *source = *source + third;
}

#[inline(always)]
fn close<W: Word>(target: W, source: W, places: u32) -> W {
    (target ^ source) - source.rotate_left(places)
}

/// A number from 0 to 1, both included, made from every bit of the key. +0 and −0 are different keys.
#[inline(always)]
pub fn random<L: Lanes, const N: usize>(lanes: &L, key: [L::Float; N]) -> L::Float {
    lookup3(lanes, each![i < N => L::Int::from_bits(key[i])]).unsigned_to_float() * (1.0 / 4_294_967_296.0)
}

/// Three such numbers, of which the first is [`random`].
#[inline(always)]
pub fn random_color<L: Lanes, const N: usize>(lanes: &L, key: [L::Float; N]) -> [L::Float; 3] {
    let [x, y, z, w] = each![i < 4 => key[i.min(N - 1)]];
    let one = lanes.float(1.0);
    let two = lanes.float(2.0);
    let (green, blue) = match N {
        1 => (random(lanes, [x, one]), random(lanes, [x, two])),
        2 => (random(lanes, [x, y, one]), random(lanes, [x, y, two])),
        3 => (random(lanes, [x, y, z, one]), random(lanes, [x, y, z, two])),
        _ => (random(lanes, [z, x, w, y]), random(lanes, [w, z, y, x])),
    };
    [random(lanes, key), green, blue]
}

const PCG_MULTIPLIER: i32 = 1_664_525;

/// Two to four numbers from 0 to 1 for a cell: a signed variant of the PCG vector hashes of
/// Jarzynski and Olano, *Hash Functions for GPU Rendering* (2020).
#[inline(always)]
pub fn pcg<W: Word, const N: usize>(cell: [W; N]) -> [W::Float; N] {
    let words = couple(each![i < N => cell[i] * PCG_MULTIPLIER + 1_013_904_223]);
    let words = couple(each![i < N => words[i] ^ (words[i] >> 16)]);
    each![i < N => (words[i] & i32::MAX).to_float() * (1.0 / 2_147_483_648.0)]
}

#[inline(always)]
fn couple<W: Word, const N: usize>(mut words: [W; N]) -> [W; N] {
    for i in 0..N {
        let left = words[(i + N - 1) % N];
        let right = words[(i + 1) % N];
        let product = match (N, i) {
            (2, _) => right * PCG_MULTIPLIER,
            (4, 2) => words[0] * left,
            (4, 3) => words[1] * left,
            _ => left * right,
        };
        words[i] = words[i] + product;
    }
    words
}

#[derive(Clone, Copy)]
pub struct WhiteNoise<const D: usize> {}

impl<const D: usize> Formula for WhiteNoise<D> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let point = each![i < D => lanes.argument(i)];
        if lanes.wanted() > 1 {
            let [red, green, blue] = random_color(lanes, point);
            lanes.give(0, red);
            lanes.give(1, green);
            lanes.give(2, blue);
        } else {
            lanes.give(0, random(lanes, point));
        }
    }
}

#[derive(Clone, Copy)]
pub struct BrickTint;

impl Formula for BrickTint {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, lanes: &mut L) {
        let [column, row] = each![i < 2 => L::Int::from_whole(lanes.argument(i))];
        let seed = ((row << 16) + (column & 0xFFFF) + 1013) & i32::MAX;
        let seed = seed ^ (seed >> 13);
        let word = (seed * (seed * seed * 60493 + 19_990_303) + 1_376_312_589) & i32::MAX;
        lanes.give(0, word.to_float() * (1.0 / 2_147_483_648.0));
    }
}
