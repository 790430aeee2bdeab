//! A number or a color that several nodes can share.

use crate::nodes::Context;
use crate::nodes::prelude::*;

node! {
    /// One number, to drive several inputs from one place.
    value("Value", Input).alias("Number").alias("Constant");
    settings {
        /// The number.
        value: number(0.0);
    }
    outputs {
        /// The number.
        value: float();
    }
    |cx| match cx.settings.0.get("value").filter(|stored| stored.as_number().is_some()) {
        Some(stored) => Context::stored_number(cx.builder, stored),
        None => cx.parameter(value),
    }
}

node! {
    /// One color, to drive several inputs from one place.
    color("Color", Input).alias("RGB");
    settings {
        /// The color.
        value: color([0.5; 3]).label("Color");
    }
    outputs {
        /// The color.
        color: color();
    }
    |cx| Vector(value.map(|channel| cx.parameter(channel)))
}
