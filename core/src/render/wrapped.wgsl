// The material as baked maps. `maps.rs` prints the functions that read them.

const SHADOW_STEPS = 14;
// How many heights across a tile cast shadows.
const SHADOW_SIDE = 512.0;

fn in_maps(uv: vec2f) -> vec2f {
    return vec2f(uv.x, 1.0 - uv.y);
}

fn material_at(point: Point) -> Material {
    // The passes are jittered, so they can average a sharper level than one pass could show.
    const SHARPER = -0.8;
    var material = material_in_maps(in_maps(point.uv), SHARPER);
    // Normals can average out to nothing.
    material.normal.z += 1e-4;
    return material;
}

// The height, averaged down to `side` values across. Heights were baked for a tile 2 units wide.
fn lift(uv: vec2f, tile_length: f32, side: f32) -> f32 {
    let level = log2(f32(textureDimensions(layer_0).x) * view.tiling / side);
    // A terrain's rim must not blend with the heights of the opposite one.
    let margin = select(-1e9, 1.0 / side, view.sun_strength > 0.0) * view.tiling;
    let inside = clamp(uv, vec2f(margin), vec2f(view.tiling - margin));
    return height_in_maps(in_maps(inside), level) * tile_length / 2.0;
}

fn height_at(point: Point) -> f32 {
    return lift(point.uv, point.tile_length, SHADOW_SIDE);
}

// Relief that is finer than the quads would give its edges teeth.
fn height_at_corner(point: Point) -> f32 {
    return lift(point.uv, point.tile_length, view.quads);
}

// Marches over the terrain toward the sun, and keeps the narrowest clearance for a soft edge.
fn sunlight_at(point: Point) -> f32 {
    var light = 1.0;
    var travelled = 0.008 * (1.0 + 0.2 * chance(point.pixel.xy));
    for (var step = 0; step < 32; step++) {
        let ray = point.displaced + view.sun * travelled;
        if max(abs(ray.x), abs(ray.y)) > 1.0 { break; }
        let ground = lift((ray.xy * 0.5 + 0.5) * view.tiling, point.tile_length, SHADOW_SIDE) * view.displacement;
        light = min(light, 0.5 + 14.0 * (ray.z + 0.002 - ground) / travelled);
        travelled *= 1.19;
    }
    return smoothstep(0.0, 1.0, light);
}
