// What every pass of the 3D view shares: the camera, the light and the tone curve.

const PI = 3.14159265;

struct View {
    clip_from_world: mat4x4f,
    environment_from_world: mat4x4f,
    eye: vec3f,
    // How many of the shape's quads lie across a tile.
    quads: f32,
    sun: vec3f,
    sun_strength: f32,
    // Generated coordinates are position * generated_scale + generated_offset.
    generated_scale: vec3f,
    tiling: f32,
    generated_offset: vec3f,
    tone_mapping: f32,
    // The length that one pixel covers at the shape.
    pixel: f32,
    // From 0 to 1, and different in each pass.
    chance: f32,
    exposure: f32,
    // Scales the heights.
    displacement: f32,
    // The brightest patch of the environment. See `KeyLight`.
    key_direction: vec3f,
    key_spread: f32,
    key_light: vec3f,
    // How far a relief throws its shadow at most, in tiles. With 0 it throws none.
    shadow_reach: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var reflections: texture_2d<f32>;
@group(0) @binding(2) var diffuse_light: texture_2d<f32>;
@group(0) @binding(3) var response: texture_2d<f32>;
@group(0) @binding(4) var around: sampler;
@group(0) @binding(5) var clamped: sampler;

fn in_panorama(in_world: vec3f) -> vec2f {
    let direction = (view.environment_from_world * vec4f(in_world, 0.0)).xyz;
    let azimuth = atan2(direction.y, direction.x + 1e-9);
    return vec2f(0.5 - azimuth / (2.0 * PI), acos(clamp(direction.z, -1.0, 1.0)) / PI);
}

// A number from 0 to 1 that differs from pixel to pixel, and fills the range evenly over the passes.
fn chance(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + view.chance);
}

// In the manner of AgX, Blender's default: colors are drawn in toward white, go through an S-curve
// over 16.5 stops, and are drawn out again. Highlights so fade to white without changing hue.
fn tone_mapped(unexposed: vec3f) -> vec3f {
    let radiance = unexposed * view.exposure;
    if view.tone_mapping == 0.0 {
        return radiance;
    }
    let inset = mix(max(radiance, vec3f(0.0)), vec3f(dot(radiance, vec3f(0.21, 0.39, 0.4))), 0.16);
    let stops = log2(max(inset, vec3f(1e-6)) / 0.18);
    let curve = 1.0 / (1.0 + exp2(-0.8 * stops + 0.08));
    let shown = pow(clamp(curve * 1.03 - 0.008, vec3f(0.0), vec3f(1.0)), vec3f(2.2));
    return clamp(mix(shown, vec3f(dot(shown, vec3f(0.21, 0.39, 0.4))), -0.17), vec3f(0.0), vec3f(1.0));
}
