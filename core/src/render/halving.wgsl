// Makes a mip level from the one before it.

@group(0) @binding(0) var finer: texture_2d<f32>;
@group(0) @binding(1) var level: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u) {
    if any(at.xy >= textureDimensions(level)) { return; }
    var sum = vec4f();
    for (var corner = 0u; corner < 4u; corner++) {
        sum += textureLoad(finer, 2u * at.xy + vec2u(corner & 1u, corner >> 1u), 0);
    }
    textureStore(level, at.xy, sum / 4.0);
}
