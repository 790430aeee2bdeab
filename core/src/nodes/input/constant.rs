//! A value that several nodes can share.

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

node! {
    /// One whole number, such as the Iterations of a Repeat Zone.
    integer("Integer", Input);
    settings {
        /// The number.
        integer: integer(0).whole_range(i32::MIN, i32::MAX);
    }
    outputs {
        /// The number.
        integer: whole();
    }
    |cx| cx.parameter(integer as f32)
}

node! {
    /// One switch, to drive several inputs from one place.
    boolean("Boolean", Input).alias("Toggle");
    settings {
        /// Whether it is on.
        boolean: flag(false);
    }
    outputs {
        /// 1 if it is on, and 0 if not.
        boolean: flag();
    }
    |cx| cx.parameter(f32::from(boolean))
}

node! {
    /// One vector, to drive several inputs from one place.
    vector("Vector", Input);
    settings {
        /// The vector.
        vector: vector([0.0; 3]);
        /// With 2, its Z is 0.
        vector_dimensions: integer(3).whole_range(2, 4).hidden();
    }
    outputs {
        /// The vector.
        vector: vector();
    }
    |cx| Vector::from_fn(|axis| cx.parameter(if (axis as i32) < vector_dimensions { vector[axis] } else { 0.0 }))
}
