//! The basic operations, defined once for the folder, the CPU and the shader writer.

use crate::kernels::{Mask, Real};

macro_rules! basic_operations {
    ($($(#[$doc:meta])* $name:ident |$($argument:ident),*| $result:expr;)*) => {
        /// An operation on up to three numbers. Truth is 1 and falsehood 0.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Basic {
            $($(#[$doc])* $name,)*
        }

        impl Basic {
            /// Hands the operation's code to `runner`, so that a loop is compiled for each one.
            #[inline(always)]
            pub fn dispatch<R: Real, T>(self, runner: impl BasicRunner<R, T>) -> T {
                match self {
                    $(Self::$name => runner.run(#[inline(always)] |[$($argument),*]: [R; _]| $result),)*
                }
            }
        }
    };
}

basic_operations! {
    Add |a, b| a + b;
    Sub |a, b| a - b;
    Mul |a, b| a * b;
    Div |a, b| a / b;
    Neg |a| -a;
    Abs |a| a.abs();
    Floor |a| a.floor();
    Sqrt |a| a.sqrt();
    Min |a, b| a.min(b);
    Max |a, b| a.max(b);
    Less |a, b| a.less(b).select(1.0, 0.0);
    AtMost |a, b| a.at_most(b).select(1.0, 0.0);
    Equals |a, b| a.equals(b).select(1.0, 0.0);
    Select |condition, a, b| condition.equals(0.0).select(b, a);
    // The rest could be spelt with those above. They are common enough to be worth one pass over memory.
    MulAdd |a, b, c| a * b + c;
    Lerp |a, b, amount| a + amount * (b - a);
    Clamp |a, low, high| a.clamp(low, high);
    SafeDiv |a, b| a.safe_div(b);
    Blend |a, b, amount| amount.one_minus() * a + amount * b;
    // These three compute nothing. They tell the builder how a value tiles.
    /// Marks a coordinate that has been rounded to move by whole periods, so that what is made of it repeats.
    AssumePeriodic |a| a;
    /// Marks a value that is only ever evaluated inside one tile, as a stamp is. Nothing upstream of it has to repeat.
    WithinTile |a| a;
    /// Marks a value that ends up in a picture. If it differs from one tile to the next, its node may cause a seam.
    RequirePeriodic |a| a;
}

/// What a back end does with the code of a [`Basic`] operation of `N` arguments.
pub trait BasicRunner<R, T> {
    fn run<const N: usize>(self, operation: impl Fn([R; N]) -> R) -> T;
}

impl<R: Real> BasicRunner<R, R> for &[R] {
    fn run<const N: usize>(self, operation: impl Fn([R; N]) -> R) -> R {
        operation(std::array::from_fn(|index| self[index]))
    }
}
