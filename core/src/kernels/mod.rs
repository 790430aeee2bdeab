//! The maths of hashes, noises and patterns: pure functions that know nothing of graphs.
//!
//! Each kernel is written once, generic over [`Lanes`]. The CPU runs it on SIMD vectors, and the
//! WGSL writer runs it on values that record what is done to them.
//!
//! Everything that touches a lane is `#[inline(always)]`, closures included. A function that is not
//! inlined is compiled without AVX and runs over ten times slower, with no warning. For the same
//! reason kernels use `for` and `each!`, and not iterator adapters.

/// `each![i < N => f(i)]` is `[f(0), …, f(N - 1)]`, with no closure that could stay out of line.
macro_rules! each {
    ($index:ident < $count:expr => $element:expr) => {{
        let $index: usize = 0;
        let mut array = [$element; $count];
        #[allow(clippy::needless_range_loop)]
        for $index in 1..$count {
            array[$index] = $element;
        }
        array
    }};
}

/// Declares the arguments that a kernel takes after its point, so that its node and its code agree on them by name.
macro_rules! arguments {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<F> {
            $($(#[$field_doc])* pub $field: F,)*
        }

        impl<F: Copy> $name<F> {
            const COUNT: usize = [$(stringify!($field)),*].len();

            pub fn in_order(self) -> Vec<F> {
                vec![$(self.$field),*]
            }

            /// Those that are not used are never loaded.
            #[inline(always)]
            fn read(lanes: &impl $crate::kernels::Lanes<Float = F>, dimensions: usize) -> Self {
                let [$($field),*] = each![index < $name::<()>::COUNT => lanes.argument(dimensions + index)];
                Self { $($field),* }
            }
        }
    };
}

pub mod color;
mod cubes;
mod elementary;
mod family;
mod fractal;
mod gabor;
mod hash;
mod lanes;
mod lattice;
mod perlin;
mod real;
mod single;
mod voronoi;

pub use elementary::Elementary;
pub use family::{Blend, Fade, FamilyArguments, Sum, skew};
pub use fractal::{FractalArguments, FractalKind};
pub use gabor::GaborArguments;
pub use lanes::{Lanes, MAX_ROUNDS, Site, Word};
pub use lattice::Entry;
pub use real::{Mask, Operand, Real, Scalar};
pub(crate) use real::{constant_operators, operators};
pub use single::{Single, random_of_words};
pub use voronoi::{Feature, Metric, VoronoiArguments};

/// A computation too large or too branchy to spell out as basic operations.
///
/// A point is `dimensions` arguments in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// One of the elementary functions.
    Elementary(Elementary),
    /// Point, amplitude, offset → amplitude × gradient noise at their sum. Free where the amplitude is 0.
    Perlin { dimensions: usize },
    /// Point, [`FractalArguments`] → a sum of octaves of gradient noise.
    Fractal { dimensions: usize, kind: FractalKind },
    /// Point, [`VoronoiArguments`] →
    /// distance, total amplitude or range, color (3), position (4), which may be `relative` to the point.
    Voronoi { dimensions: usize, feature: Feature, metric: Metric, relative: bool },
    /// Point (2D to 4D), [`FamilyArguments`], a direction → sum, total amplitude, gradient (4).
    /// For the Swiss sum that gradient is only what warps it, and one more result is its true slope along the direction.
    Family { dimensions: usize, blend: Blend, sum: Sum },
    /// A whole point → its counterpart in the first tile.
    Reduce { dimensions: usize },
    /// Point → a random color (3) made from the point's bits.
    WhiteNoise { dimensions: usize },
    /// Point (2D or 3D), [`GaborArguments`] → the real and imaginary sum of the impulses.
    Gabor { dimensions: usize },
    /// Column, row → a random number for that brick.
    BrickTint,
}

/// The code of one kernel, with its dimensions fixed at compile time.
pub trait Formula: Copy {
    /// Reads the arguments from `lanes` and gives it the results.
    fn evaluate<L: Lanes>(self, lanes: &mut L);
}

/// What a back end does with a kernel's code.
pub trait Runner {
    /// One bit for each result that something reads.
    fn wanted_results(&self) -> u32;

    /// Whether the samples are expected to differ in x and y alone. See [`Kernel::is_told_of_slices`].
    fn is_on_slice(&self) -> bool {
        false
    }

    /// Runs or records `formula`.
    fn run(self, formula: impl Formula);
}

impl Kernel {
    /// How many results the kernel gives.
    pub fn result_count(self) -> usize {
        match self {
            Self::Elementary(_) | Self::Perlin { .. } | Self::Fractal { .. } | Self::BrickTint => 1,
            Self::Gabor { .. } => 2,
            Self::WhiteNoise { .. } => 3,
            Self::Voronoi { .. } => 9,
            Self::Family { .. } => 7,
            Self::Reduce { .. } => 4,
        }
    }

    /// Whether it has one more argument before its seed: 1 if its point is the same for all samples but for x and y. It is
    /// then faster, and gives the same values but for rounding.
    pub fn is_told_of_slices(self) -> bool {
        matches!(self, Self::Perlin { dimensions } | Self::Fractal { dimensions, .. } | Self::Family { dimensions, .. } if dimensions > 2)
    }

    /// Hands the kernel's code to `runner`.
    pub fn dispatch(self, runner: impl Runner) {
        macro_rules! in_dimensions {
            ($dimensions:expr, $module:ident::$formula:ident $fields:tt) => {
                match $dimensions {
                    1 => runner.run($module::$formula::<1> $fields),
                    2 => runner.run($module::$formula::<2> $fields),
                    3 => runner.run($module::$formula::<3> $fields),
                    _ => runner.run($module::$formula::<4> $fields),
                }
            };
        }
        let is_on_slice = self.is_told_of_slices() && runner.is_on_slice();
        macro_rules! sliced_in_dimensions {
            ($dimensions:expr, $module:ident::$formula:ident $fields:tt) => {
                match ($dimensions, is_on_slice) {
                    (1, _) => runner.run($module::$formula::<1, false> $fields),
                    (2, _) => runner.run($module::$formula::<2, true> $fields),
                    (3, false) => runner.run($module::$formula::<3, false> $fields),
                    (3, true) => runner.run($module::$formula::<3, true> $fields),
                    (_, false) => runner.run($module::$formula::<4, false> $fields),
                    (_, true) => runner.run($module::$formula::<4, true> $fields),
                }
            };
        }
        match self {
            Self::Elementary(function) => function.dispatch(runner),
            Self::BrickTint => runner.run(hash::BrickTint),
            Self::Gabor { dimensions: 2 } => runner.run(gabor::Gabor::<2> {}),
            Self::Gabor { .. } => runner.run(gabor::Gabor::<3> {}),
            Self::Perlin { dimensions } => sliced_in_dimensions!(dimensions, perlin::Perlin {}),
            Self::WhiteNoise { dimensions } => in_dimensions!(dimensions, hash::WhiteNoise {}),
            Self::Fractal { dimensions, kind } => sliced_in_dimensions!(dimensions, fractal::Fractal { kind }),
            Self::Reduce { dimensions } => in_dimensions!(dimensions, lattice::Reduce {}),
            Self::Family { dimensions: dimensions @ (2 | 3), blend, sum }
                if (dimensions == 2 || is_on_slice) && family::is_plain(blend, sum, runner.wanted_results()) =>
            {
                match dimensions {
                    2 => runner.run(family::PlainOnSlice::<2> { blend, sum }),
                    _ => runner.run(family::PlainOnSlice::<3> { blend, sum }),
                }
            }
            Self::Family { dimensions: 2, blend, sum } => runner.run(family::Family::<2> { blend, sum }),
            Self::Family { dimensions: 3, blend, sum } => runner.run(family::Family::<3> { blend, sum }),
            Self::Family { blend, sum, .. } => runner.run(family::Family::<4> { blend, sum }),
            Self::Voronoi { dimensions, feature, metric, relative } => match feature {
                Feature::F1
                    if metric == Metric::Euclidean && runner.wanted_results() >> voronoi::FIRST_SITE_RESULT == 0 =>
                {
                    in_dimensions!(dimensions, voronoi::Nearest {})
                }
                Feature::DistanceToEdge => in_dimensions!(dimensions, voronoi::Edges {}),
                Feature::NSphereRadius => in_dimensions!(dimensions, voronoi::Radius {}),
                _ => in_dimensions!(dimensions, voronoi::Cells { feature, metric, relative }),
            },
        }
    }
}
