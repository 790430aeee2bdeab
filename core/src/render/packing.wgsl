// Fills the finest level of one layer of a material's maps, from the planes that its program has filled.

struct Layer {
    // Where each of its four channels starts among the planes.
    starts: vec4u,
}

@group(0) @binding(0) var<storage> layer: Layer;
@group(0) @binding(1) var<storage> planes: array<f32>;
@group(0) @binding(2) var level: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {
    let size = textureDimensions(level);
    if any(at.xy >= size) { return; }
    let places = layer.starts + (at.y * size.x + at.x);
    let texel = vec4f(planes[places.x], planes[places.y], planes[places.z], planes[places.w]);
    // Just under the greatest half float.
    textureStore(level, at.xy, clamp(texel, vec4f(-6e4), vec4f(6e4)));
}
