//! The Curvature node: a height less its blurred self.

use super::gaussian::Gaussian;
use crate::kernels::Real;

node! {
    /// Finds the ridges of a height, where paint wears off, and its grooves, where dirt stays.
    curvature("Curvature", Filter).alias("Edge Wear");
    inputs {
        /// The relief: bright is high.
        height: float(0.0).hide_value().passes();
        /// How wide the ridges and grooves are, in UV units.
        radius: float(0.01).range(0.0, 1.0).slider(0.0, 0.1);
        /// Multiplies how far each point stands above or below its surroundings.
        strength: float(4.0).positive(20.0);
    }
    outputs {
        /// 0.5 on flat ground and even slopes, brighter on ridges and darker in grooves.
        factor: float();
        /// Bright on ridges alone.
        ridges: float();
        /// Bright in grooves alone.
        grooves: float();
    }
    |cx| {
        let [surroundings] = cx.filtered([height], Gaussian::all_round(cx, radius));
        let bulge = (height.require_periodic() - surroundings) * strength;
        (bulge.mul_add(0.5, 0.5).saturate(), bulge.saturate(), (-bulge).saturate())
    }
}
