//! The elementary functions against the standard library's, in double precision.

use noiseloom_core::eval::cpu::Pool;
use noiseloom_core::eval::prepare_on_cpu;
use noiseloom_core::program::{Builder, Float};
use proptest::prelude::*;

use crate::support::seeded;

fn evaluate(function: for<'p> fn(Float<'p>, Float<'p>) -> Float<'p>, a: f32, b: f32) -> f32 {
    let builder = Builder::default();
    let pipeline = builder.pipeline(&[0, 1], &[function(builder.input(0), builder.input(1))]).unwrap();
    Pool::new(&prepare_on_cpu(&pipeline)).samples(&[a, b], 1)[0]
}

#[track_caller]
fn assert_near(actual: f32, expected: f64, tolerance: f64) {
    assert!(
        (f64::from(actual) - expected).abs() <= tolerance * expected.abs().max(1.0),
        "{actual}, expected {expected}"
    );
}

#[test]
fn whole_powers_are_exact() {
    for (base, exponent, expected) in [
        (3.0, 2.0, 9.0),
        (-2.0, 3.0, -8.0),
        (10.0, 6.0, 1e6),
        (2.0, -2.0, 0.25),
        (0.0, 0.0, 1.0),
        (-2.0, 0.5, 0.0),
        (0.0, -1.0, 0.0),
    ] {
        assert_eq!(evaluate(|a, b| a.pow(b), base, exponent), expected);
    }
    assert_eq!(evaluate(|a, _| a.exp(), 100.0, 0.0), f32::INFINITY);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sine_and_cosine(x in -2000f32..2000.0) {
        assert_near(evaluate(|x, _| x.sin(), x, 0.0), f64::from(x).sin(), 3e-7);
        assert_near(evaluate(|x, _| x.cos(), x, 0.0), f64::from(x).cos(), 3e-7);
    }

    #[test]
    fn exponentials_and_logarithms(x in -100f32..100.0, y in 0.01f32..3.0) {
        assert_near(evaluate(|x, _| x.exp2(), x, 0.0), f64::from(x).exp2(), 3e-7);
        assert_near(evaluate(|x, _| x.log2(), x.exp2(), 0.0), f64::from(x.exp2()).log2(), 3e-7);
        assert_near(evaluate(|x, y| x.pow(y), x.abs(), y), f64::from(x.abs()).powf(y.into()), 3e-6);
    }

    #[test]
    fn angles(y in -9f32..9.0, x in -9f32..9.0) {
        assert_near(evaluate(|y, x| y.atan2(x), y, x), f64::from(y).atan2(x.into()), 3e-7);
    }

    #[test]
    fn remainders_are_exact(x in -1e5f32..1e5, divisor in 0.3f32..50.0) {
        prop_assert_eq!(evaluate(|x, m| x.remainder(m), x, divisor), x % divisor);
    }
}
