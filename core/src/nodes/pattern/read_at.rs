//! The Read At node. It evaluates its input somewhere else, and so loses no resolution.

use crate::nodes::data_type::{DataType, either_output};
use crate::nodes::planar::in_tile;
use crate::nodes::prelude::*;

node! {
    /// Reads a pattern at another place. With the Center of Tiles, Scatter or Flood Fill, each piece gets one value of it;
    /// with their UV, each gets a copy of it.
    read_at("Read At", Pattern)
        .alias("Per Piece")
        .alias("Sample at Center")
        .alias("Flood Fill to Grayscale")
        .alias_with("Flood Fill to Color", [("data_type", "RGBA".into())])
        .alias("Flood Fill Mapper")
        .alias("Custom UV");
    settings {
        /// What kind of value it works on.
        data_type: choice(DataType::Float).label("Type");
    }
    inputs {
        /// The pattern to read. Only its own tile is used.
        input: float(0.0).hide_value().passes() if data_type == DataType::Float;
        /// The pattern to read. Only its own tile is used.
        color: color([0.0; 3]).key("input").hide_value().passes() if data_type == DataType::Color;
        /// Where to read it, in UV space.
        place: vector([0.5, 0.5, 0.0]).slider(0.0, 1.0);
    }
    outputs {
        /// The pattern's value there.
        result: float() if data_type == DataType::Float;
        /// The pattern's value there.
        colors: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let pattern = data_type.pick(input, color);
        let found = Vector::from_slice(&cx.surface.at_place(&pattern.0, in_tile(place)));
        either_output(&found.map(Float::within_tile).0)
    }
}
