//! Blender's Mix node.

use super::blend::Blend;
use crate::nodes::Context;
use crate::nodes::prelude::*;

choices! {
    enum DataType {
        Float = "FLOAT" "Float",
        Vector = "VECTOR" "Vector",
        Color = "RGBA" "Color",
    }
}

choices! {
    enum FactorMode {
        Uniform = "UNIFORM" "Uniform",
        NonUniform = "NON_UNIFORM" "Non-Uniform",
    }
}

fn per_axis(data_type: DataType, mode: FactorMode) -> bool {
    data_type == DataType::Vector && mode == FactorMode::NonUniform
}

node! {
    /// Blends A into B by a factor or a mask. Colors can also be combined as in a paint program.
    mix("Mix", Color)
        .alias_with("Mix Color", [("data_type", "RGBA".into())])
        .alias_with("Mix Vector", [("data_type", "VECTOR".into())])
        .alias_with("Blend", [("data_type", "RGBA".into())])
        .alias("Lerp");
    settings {
        /// What is mixed: numbers, vectors or colors.
        data_type: choice(DataType::Float).label("Type");
        /// Whether each axis has a factor of its own.
        factor_mode: choice(FactorMode::Uniform) if data_type == DataType::Vector;
        /// How B is combined with A before the factor fades it in.
        blend_type: choice(Blend::Mix).label("Blend").title().needs("data_type", DataType::Color)
            if data_type == DataType::Color;
        /// Keeps each channel of the result between 0 and 1.
        clamp_result: flag(false) if data_type == DataType::Color;
        /// Keeps the factor between 0 and 1, so that the result never overshoots A or B.
        clamp_factor: flag(true);
    }
    inputs {
        /// 0 gives A and 1 gives B. Link a mask here.
        factor: factor(1.0) if !per_axis(data_type, factor_mode);
        /// For each axis, 0 gives A and 1 gives B.
        factors: vector([0.5; 3]).key("factor").range(0.0, 1.0) if per_axis(data_type, factor_mode);
        /// The result where the factor is 0.
        a: float(0.0).passes() if data_type == DataType::Float;
        /// The result where the factor is 1.
        b: float(0.0).passes() if data_type == DataType::Float;
        /// The result where the factor is 0.
        vector_a: vector([0.0; 3]).key("a").passes() if data_type == DataType::Vector;
        /// The result where the factor is 1.
        vector_b: vector([0.0; 3]).key("b").passes() if data_type == DataType::Vector;
        /// The color underneath, which shows where the factor is 0.
        color_a: color([0.5; 3]).key("a").passes() if data_type == DataType::Color;
        /// The color on top, which shows where the factor is 1.
        color_b: color([0.5; 3]).key("b").passes() if data_type == DataType::Color;
    }
    outputs {
        /// The blend.
        result: float() if data_type == DataType::Float;
        /// The blend.
        vector: vector().key("result") if data_type == DataType::Vector;
        /// The blend.
        color: color().key("result") if data_type == DataType::Color;
    }
    |cx| {
        let factors = if per_axis(data_type, factor_mode) { factors } else { Vector::splat(factor) };
        let factors = if clamp_factor { factors.map(Real::saturate) } else { factors };
        let factor = factors.0[0];
        let color = mixed_colors(cx, blend_type, [color_a, color_b], factor, clamp_result);
        let vector = Vector::from_fn(|axis| vector_a.0[axis].blend(vector_b.0[axis], factors.0[axis]));
        if data_type == DataType::Vector {
            cx.surface.reliefs.record_mix(vector, [vector_a, vector_b], factors.0[2]);
        }
        (a.only_where(factor.one_minus()).blend(b.only_where(factor), factor), vector, color)
    }
}

fn mixed_colors<'p>(
    cx: &Context<'_, 'p>,
    blend: Blend,
    [under, over]: [Vector<'p>; 2],
    factor: Float<'p>,
    clamps: bool,
) -> Vector<'p> {
    // At a factor of 0 every blend gives what is underneath, and at 1 only a plain mix hides it.
    let shown_under = if blend == Blend::Mix { under.only_where(factor.one_minus()) } else { under };
    let color = blend.apply(shown_under, over.only_where(factor), factor);
    let color = if clamps { color.map(Real::saturate) } else { color };
    if blend == Blend::Mix {
        cx.surface.reliefs.record_mix(color, [under, over], factor);
    }
    color
}
