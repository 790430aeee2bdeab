//! The permutation and the gradients that a seed gives each basis of the Fractal Noise node.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4};

choices! {
    pub enum Basis {
        OriginalPerlin = "ORIGINAL_PERLIN" "Original Perlin",
        ImprovedPerlin = "IMPROVED_PERLIN" "Improved Perlin",
        Simplex = "SIMPLEX" "Simplex",
        OpenSimplex2 = "OPENSIMPLEX2" "OpenSimplex2",
        Value = "VALUE" "Value Noise",
    }
}

/// From Ken Perlin's reference implementation of improved noise (2002).
#[rustfmt::skip]
const PUBLISHED: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58,
    17, 182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9,
    129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193,
    238, 210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157,
    184, 84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128,
    195, 78, 66, 215, 61, 156, 180,
];

/// SplitMix64. It is written out because saved graphs must look the same for ever, whatever a library does.
pub struct Dice(pub u64);

/// A seed of any length in 64 bits. One that fits is kept as it is.
pub fn folded(seed: i128) -> i64 {
    i64::try_from(seed).unwrap_or_else(|_| (Dice((seed >> 64) as u64).word() ^ seed as u64) as i64)
}

impl Dice {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ word >> 31
    }

    /// From 0 up to 1.
    pub fn roll(&mut self) -> f32 {
        (self.word() >> 40) as f32 / (1 << 24) as f32
    }

    fn direction(&mut self, dimensions: usize) -> Vec4 {
        loop {
            let point =
                Vec4::from_array(std::array::from_fn(
                    |axis| if axis < dimensions { 2.0 * self.roll() - 1.0 } else { 0.0 },
                ));
            if (1e-3..=1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }
}

/// Toward the middle of one of a cube's twelve edges, four of them twice over; in 4D, of a hypercube's 32.
fn edge(hash: usize, dimensions: usize) -> Vec4 {
    let sign = |bit: usize| if hash >> bit & 1 == 0 { 1.0 } else { -1.0 };
    let mut edge = Vec4::ZERO;
    if dimensions == 4 {
        (0..3).for_each(|bit| edge[(hash / 8 + 1 + bit) % 4] = sign(bit));
        return edge;
    }
    let (first, second) = match hash % 16 {
        0..4 => (0, 1),
        4..8 => (0, 2),
        12 | 14 => (1, 0),
        _ => (1, 2),
    };
    edge[first] = sign(0);
    edge[second] = sign(1);
    edge
}

/// One of 24, 48 or 160 directions that are spread evenly, along spirals.
fn even(hash: usize, dimensions: usize) -> Vec4 {
    let count = [24, 48, 160][dimensions - 2];
    let step = (hash * count / 256) as f32 + 0.5;
    let share = step / count as f32;
    let turn = |turns: f32| Vec2::from_angle(turns * TAU);
    match dimensions {
        2 => turn(share).extend(0.0).extend(0.0),
        3 => (turn(step * 0.618_034) * 2.0 * (share * (1.0 - share)).sqrt()).extend(1.0 - 2.0 * share).extend(0.0),
        _ => (turn(step / 2f32.sqrt()) * share.sqrt(), turn(step / 1.533_751_2) * (1.0 - share).sqrt()).into(),
    }
}

/// The first entries of the kernel's table. Gradients are scaled so that the noise spans about ±1.
pub fn seed_table(basis: Basis, dimensions: usize, seed: i64) -> Vec<[f32; 4]> {
    let mut dice = Dice(seed as u64);
    let mut permutation = PUBLISHED.map(usize::from);
    if seed != 0 {
        (1..256).rev().for_each(|last| permutation.swap(last, (dice.roll() * (last + 1) as f32) as usize));
    }
    let simplex_gain = [99.2, 107.6, 108.6][dimensions - 2];
    let held = permutation.map(|hash| match basis {
        Basis::OriginalPerlin => dice.direction(dimensions) * std::f32::consts::SQRT_2,
        // The plane z = 0 of the 3D noise, which takes one more turn through the permutation.
        Basis::ImprovedPerlin if dimensions == 2 => edge(permutation[hash], 3),
        Basis::ImprovedPerlin => edge(hash, dimensions),
        Basis::Simplex if dimensions == 2 => {
            Vec2::from_angle((hash % 8) as f32 * TAU / 8.0).extend(0.0).extend(0.0) * simplex_gain
        }
        Basis::Simplex => edge(if dimensions == 3 { hash % 12 } else { hash }, dimensions).normalize() * simplex_gain,
        Basis::OpenSimplex2 => even(hash, dimensions) * simplex_gain,
        Basis::Value => Vec4::splat(hash as f32 / 127.5 - 1.0),
    });
    permutation.iter().map(|&next| [next as f32; 4]).chain(held.map(Vec4::into)).collect()
}
