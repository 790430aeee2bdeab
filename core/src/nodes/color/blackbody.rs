//! Blender's Blackbody node.

use crate::nodes::prelude::*;
use crate::program::Table;

/// Least-squares fits to what Cycles bakes, each from the temperature at its start. With k in
/// thousands of kelvin, red and green are a/k + b + c·k, and blue is a cubic in k.
const FITS: [(f32, [[f32; 4]; 3]); 9] = [
    (0.0, [[0.0, 5.414_154, 0.0, 0.0], [0.0; 4], [0.0; 4]]),
    (800.0, [[1.61944, 5.03077, -2.05044, 0.0], [0.0; 4], [0.0; 4]]),
    (965.0, [[2.48886, 3.2267, -1.11347, 0.0], [-0.755_977, 0.478_295, 0.316_723, 0.0], [0.0; 4]]),
    (1167.0, [[3.34195, 1.76517, -0.486_636, 0.0], [-1.02362, 0.936_639, 0.120_221, 0.0], [0.0; 4]]),
    (1449.0, [[4.09526, 0.725_855, -0.127_469, 0.0], [-1.26568, 1.27052, 0.004_872_91, 0.0], [0.0; 4]]),
    (
        1902.0,
        [
            [4.67102, 0.126_725, 0.029_129_8, 0.0],
            [-1.42526, 1.43969, -0.040_114_2, 0.0],
            [-0.022_273_5, -0.250_482, 0.175_317, -0.019_702_8],
        ],
    ),
    (
        3315.0,
        [
            [4.59583, 0.150_366, 0.028_754_2, 0.0],
            [-1.17552, 1.30405, -0.021_637_3, 0.0],
            [-0.737_901, 0.386_124, -0.016_417_9, -0.000_161_944],
        ],
    ),
    (
        6365.0,
        [
            [3.78778, 0.399_137, 0.009_360_56, 0.0],
            [-0.500_786, 1.09096, -0.004_598_22, 0.0],
            [-0.752_156, 0.423_997, -0.027_301_4, 0.000_672_492],
        ],
    ),
    (12000.0, [[0.0, 0.826_424_7, 0.0, 0.0], [0.0, 0.994_484_2, 0.0, 0.0], [1.565_931_4, 0.0, 0.0, 0.0]]),
];

node! {
    /// The color of something that glows with heat, at a brightness of 1.
    blackbody("Blackbody", Color).alias("Temperature").alias("Kelvin");
    inputs {
        /// In kelvin: 1000 is lava, 2700 a light bulb, 6500 daylight.
        temperature: float(6500.0).range(800.0, 12000.0).passes();
    }
    outputs {
        /// The glow.
        color: color();
    }
    |cx| {
        let table = cx.table(std::sync::Arc::new(Table { width: 3, entries: FITS.iter().flat_map(|(_, fit)| *fit).collect() }));
        let row = FITS[1..].iter().fold(cx.literal(0.0), |row, (start, _)| row + temperature.at_least(*start).0);
        let k = temperature.clamp(800.0, 12000.0) * 0.001;
        Vector::from_fn(|channel| {
            let [a, b, c, d] = cx.builder.fetch(table, cx.literal(channel as f32), row);
            if channel < 2 { a / k + b + c * k } else { d.mul_add(k, c).mul_add(k, b).mul_add(k, a) }.max(0.0)
        })
    }
}
