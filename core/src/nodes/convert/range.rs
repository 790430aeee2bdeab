//! Blender's Map Range and Clamp.

use crate::nodes::prelude::*;

choices! {
    enum Interpolation {
        Linear = "LINEAR" "Linear",
        Stepped = "STEPPED" "Stepped Linear",
        SmoothStep = "SMOOTHSTEP" "Smooth Step",
        SmootherStep = "SMOOTHERSTEP" "Smoother Step",
    }
}

choices! {
    enum DataType {
        Float = "FLOAT" "Float",
        Vector = "FLOAT_VECTOR" "Vector",
    }
}

fn between<'p>(value: Float<'p>, a: Float<'p>, b: Float<'p>) -> Float<'p> {
    value.clamp(a.min(b), a.max(b))
}

fn remap<'p>(
    interpolation: Interpolation,
    [value, from_min, from_max, to_min, to_max, steps]: [Float<'p>; 6],
) -> Float<'p> {
    let along = (value - from_min).safe_div(from_max - from_min);
    let along = match interpolation {
        Interpolation::Linear => along,
        Interpolation::Stepped => steps.greater(0.0).select((along * (steps + 1.0)).floor() / steps, 0.0),
        Interpolation::SmoothStep => along.ease(),
        Interpolation::SmootherStep => along.saturate().quintic(),
    };
    to_min.lerp(to_max, along)
}

node! {
    /// Stretches one range of values onto another: more contrast, a softer mask, a roughness from a noise.
    map_range("Map Range", Converter).alias("Remap").alias_with("Smoothstep", [("interpolation_type", "SMOOTHSTEP".into())]);
    settings {
        /// One number, or each axis of a vector.
        data_type: choice(DataType::Float).label("Type");
        /// A straight line, stairs, or an S-curve.
        interpolation_type: choice(Interpolation::Linear).label("Interpolation");
        /// Keeps the result between To Min and To Max.
        clamp: flag(true) if matches!(interpolation_type, Interpolation::Linear | Interpolation::Stepped);
    }
    inputs {
        /// The number to change.
        value: float(1.0).passes() if data_type == DataType::Float;
        /// The value that becomes To Min.
        from_min: float(0.0).passes() if data_type == DataType::Float;
        /// The value that becomes To Max.
        from_max: float(1.0).passes() if data_type == DataType::Float;
        /// The result at From Min.
        to_min: float(0.0).passes() if data_type == DataType::Float;
        /// The result at From Max.
        to_max: float(1.0).passes() if data_type == DataType::Float;
        /// How many stairs lead up.
        steps: float(4.0).positive(16.0).passes() if data_type == DataType::Float && interpolation_type == Interpolation::Stepped;
        /// The vector to change.
        vector: vector([0.0; 3]).hide_value().passes() if data_type == DataType::Vector;
        /// The values that become To Min.
        from_low: vector([0.0; 3]).key("from_min").passes() if data_type == DataType::Vector;
        /// The values that become To Max.
        from_high: vector([1.0; 3]).key("from_max").passes() if data_type == DataType::Vector;
        /// The results at From Min.
        to_low: vector([0.0; 3]).key("to_min").passes() if data_type == DataType::Vector;
        /// The results at From Max.
        to_high: vector([1.0; 3]).key("to_max").passes() if data_type == DataType::Vector;
        /// How many stairs lead up each axis.
        stairs: vector([4.0; 3]).key("steps").passes() if data_type == DataType::Vector && interpolation_type == Interpolation::Stepped;
    }
    outputs {
        /// The changed number.
        result: float() if data_type == DataType::Float;
        /// The changed vector.
        vector: vector() if data_type == DataType::Vector;
    }
    |cx| {
        let limited = |result, low, high| if clamp { between(result, low, high) } else { result };
        let inputs = [value, from_min, from_max, to_min, to_max, steps];
        let result = remap(interpolation_type, inputs);
        // For an empty range Cycles gives 0, but Blender's own folding of constants gives To Min.
        let result = if inputs.into_iter().all(Float::is_uniform) { result } else { from_min.equals(from_max).select(0.0, result) };
        let of_axis = |axis: usize| remap(interpolation_type, [vector, from_low, from_high, to_low, to_high, stairs].map(|input| input.0[axis]));
        (limited(result, to_min, to_max), Vector::from_fn(|axis| limited(of_axis(axis), to_low.0[axis], to_high.0[axis])))
    }
}

choices! {
    enum ClampType {
        MinMax = "MINMAX" "Min Max",
        Range = "RANGE" "Range",
    }
}

node! {
    /// Keeps a number between two limits.
    clamp("Clamp", Converter).alias("Limit");
    settings {
        /// Range also works with the limits the wrong way round.
        clamp_type: choice(ClampType::MinMax).label("Type");
    }
    inputs {
        /// The number to limit.
        value: float(1.0).passes();
        /// The least result.
        min: float(0.0).passes();
        /// The greatest result.
        max: float(1.0).passes();
    }
    outputs {
        /// The limited number.
        result: float();
    }
    |cx| if clamp_type == ClampType::Range { between(value, min, max) } else { value.clamp(min, max) }
}

node! {
    /// Squeezes any number into 0 to 1 along an S-curve. Old files have it; Map Range does more.
    squeeze_value_legacy("Squeeze Value (Legacy)", Converter).unlisted();
    inputs {
        /// The number.
        value: float(0.0).passes();
        /// Higher makes the curve steeper.
        width: float(1.0);
        /// The number that gives 0.5.
        center: float(0.0);
    }
    outputs {
        /// From 0 to 1.
        value: float();
    }
    |cx| cx.literal(1.0) / (((center - value) * width).exp() + 1.0)
}
