//! Nodes that ask about a scene. A bake has none, so each gives a constant, and says so.

use crate::nodes::Context;
use crate::nodes::prelude::*;

/// Says what a bake lacks, and gives 0.
fn lacking<'p>(cx: &Context<'_, 'p>, what: &str) -> Float<'p> {
    cx.note(&format!("a bake has no {what}, so it gives a constant"));
    cx.literal(0.0)
}

node! {
    /// Where the camera is. A bake has none, so it is taken to look at the surface from 5 units away.
    camera_data("Camera Data", Input).unlisted();
    outputs {
        /// Always straight ahead, which is the camera's +Z.
        view_vector: vector();
        /// Always 5.
        view_z_depth: float();
        /// Always 5.
        view_distance: float();
    }
    |cx| {
        let zero = lacking(cx, "camera");
        (Vector([zero, zero, cx.literal(1.0)]), cx.literal(5.0), cx.literal(5.0))
    }
}

node! {
    /// Facts about a strand of hair. A bake has none.
    curves_info("Curves Info", Input).unlisted();
    outputs {
        /// Always 0.
        is_strand: float();
        /// Always 0.
        intercept: float();
        /// Always 0.
        length: float();
        /// Always 0.
        thickness: float();
        /// Always 0.
        tangent_normal: vector();
        /// Always 0.
        random: float();
    }
    |cx| {
        let zero = lacking(cx, "strands");
        (zero, zero, zero, zero, zero.into(), zero)
    }
}

node! {
    /// Facts about a particle. A bake has none.
    particle_info("Particle Info", Input).unlisted();
    outputs {
        /// Always 0.
        index: float();
        /// One number for the whole object.
        random: float();
        /// Always 0.
        age: float();
        /// Always 0.
        lifetime: float();
        /// Always 0.
        location: vector();
        /// Always 0.
        size: float();
        /// Always 0.
        velocity: vector();
        /// Always 0.
        angular_velocity: vector();
    }
    |cx| {
        let zero = lacking(cx, "particles");
        (zero, cx.literal(0.860_31), zero, zero, zero.into(), zero, zero.into(), zero.into())
    }
}

node! {
    /// Facts about a point of a point cloud. A bake has none.
    point_info("Point Info", Input).unlisted();
    outputs {
        /// Always 0.
        position: vector();
        /// Always 0.
        radius: float();
        /// Always 0.
        random: float();
    }
    |cx| {
        let zero = lacking(cx, "point cloud");
        (zero.into(), zero, zero)
    }
}

node! {
    /// The smoke and fire of a simulation. A bake has none.
    volume_info("Volume Info", Input).unlisted();
    outputs {
        /// Always black.
        color: color();
        /// Always 0.
        density: float();
        /// Always 0.
        flame: float();
        /// Always 0.
        temperature: float();
    }
    |cx| {
        let zero = lacking(cx, "simulation");
        (zero.into(), zero, zero, zero)
    }
}

node! {
    /// The place along one of Freestyle's lines. A bake has none.
    uv_along_stroke("UV Along Stroke", Input).unlisted();
    settings {
        /// Kept for Blender. It has no effect.
        use_tips: flag(false).hidden();
    }
    outputs {
        /// Always 0.
        uv: vector().label("UV");
    }
    |cx| {
        let zero = lacking(cx, "strokes");
        zero.into()
    }
}

node! {
    /// How a lamp fades with the distance. A bake gives its strength from 1 unit away.
    light_falloff("Light Falloff", Color).unlisted();
    inputs {
        /// The strength of the lamp.
        strength: float(100.0).positive(1000.0);
        /// Dims the light close to the lamp.
        smooth: float(0.0).positive(10.0);
    }
    outputs {
        /// The strength from 1 unit away.
        quadratic: float();
        /// The strength from 1 unit away.
        linear: float();
        /// The strength from 1 unit away.
        constant: float();
    }
    |cx| {
        lacking(cx, "distance to a lamp");
        let strength = strength / (smooth.max(0.0) + 1.0);
        (strength, strength, strength)
    }
}

choices! {
    enum Source {
        Internal = "INTERNAL" "Internal",
        External = "EXTERNAL" "External",
    }
}

node! {
    /// The measured beam of a lamp. A bake has none, and gives what Cycles does without a file.
    ies_texture("IES Texture", Texture).unlisted();
    settings {
        /// Kept for Blender. It is never read.
        filepath: text().hidden();
        /// Kept for Blender. It has no effect.
        mode: choice(Source::Internal).hidden();
    }
    inputs {
        /// Kept for Blender. It has no effect.
        vector: linked_vector();
        /// Scales the result.
        strength: float(1.0).positive(10.0);
    }
    outputs {
        /// 100 times the Strength.
        factor: float();
    }
    |cx| {
        lacking(cx, "lamps");
        strength * 100.0
    }
}

choices! {
    enum SkyModel {
        SingleScattering = "SINGLE_SCATTERING" "Single Scattering",
        MultipleScattering = "MULTIPLE_SCATTERING" "Multiple Scattering",
        Preetham = "PREETHAM" "Preetham",
        HosekWilkie = "HOSEK_WILKIE" "Hosek / Wilkie",
    }
}

node! {
    /// A world's daylight. A bake gives one blue.
    sky_texture("Sky Texture", Texture).unlisted();
    settings {
        /// The two newer models are about ten times as bright.
        sky_type: choice(SkyModel::MultipleScattering).hidden();
        /// Kept for Blender. It has no effect.
        sun_disc: flag(true).hidden();
        /// Kept for Blender. It has no effect.
        sun_size: number(0.009_512_044).hidden();
        /// Kept for Blender. It has no effect.
        sun_intensity: number(1.0).hidden();
        /// Kept for Blender. It has no effect.
        sun_elevation: number(0.261_799_4).hidden();
        /// Kept for Blender. It has no effect.
        sun_rotation: number(0.0).hidden();
        /// Kept for Blender. It has no effect.
        altitude: number(100.0).hidden();
        /// Kept for Blender. It has no effect.
        air_density: number(1.0).hidden();
        /// Kept for Blender. It has no effect.
        aerosol_density: number(1.0).hidden();
        /// Kept for Blender. It has no effect.
        ozone_density: number(1.0).hidden();
        /// Kept for Blender. It has no effect.
        sun_direction: vector([0.0, 0.0, 1.0]).hidden();
        /// Kept for Blender. It has no effect.
        turbidity: number(2.2).hidden();
        /// Kept for Blender. It has no effect.
        ground_albedo: number(0.3).hidden();
    }
    inputs {
        /// Kept for Blender. It has no effect.
        vector: linked_vector();
    }
    outputs {
        /// The blue of a clear sky.
        color: color();
    }
    |cx| {
        lacking(cx, "sky");
        let is_bright = matches!(sky_type, SkyModel::SingleScattering | SkyModel::MultipleScattering);
        cx.builder.vector([0.2, 0.35, 0.6]) * if is_bright { 10.0 } else { 1.0 }
    }
}
