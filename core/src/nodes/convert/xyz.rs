//! Between a vector and its components.

use crate::nodes::prelude::*;

node! {
    /// Splits a vector into three numbers.
    separate_xyz("Separate XYZ", Converter).alias("Split Vector");
    inputs {
        /// The vector to split.
        vector: vector([0.0; 3]).passes();
    }
    outputs {
        /// The first component. Of coordinates, it rises from left to right.
        x: float();
        /// The second component. Of coordinates, it rises from bottom to top.
        y: float();
        /// The third component.
        z: float();
    }
    |cx| vector.0.into()
}

node! {
    /// Builds a vector from three numbers.
    combine_xyz("Combine XYZ", Converter).alias("Make Vector");
    inputs {
        /// The first component.
        x: float(0.0).passes();
        /// The second component.
        y: float(0.0).passes();
        /// The third component.
        z: float(0.0).passes();
    }
    outputs {
        /// The vector.
        vector: vector();
    }
    |cx| Vector([x, y, z])
}
