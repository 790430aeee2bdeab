// A displaced, lit surface. The material comes from `material_at`, `height_at` and `sunlight_at`,
// and `SHADOW_STEPS` says how many heights a shadow may read.
// `struct Material` is printed from the table of channels. Its normal is in tangent space.

// In tiles.
const SHORTEST_SHADOW = 0.003;

struct Corner {
    @location(0) tangent: vec4f,
    @location(1) position: vec3f,
    @location(2) freedom: f32,
    @location(3) normal: vec3f,
    @location(4) tile_length: f32,
    @location(5) uv: vec2f,
}

// The point before it is displaced, which is where the material is evaluated.
struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) tangent: vec4f,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tile_length: f32,
    @location(4) uv: vec2f,
    @location(5) displaced: vec3f,
    @location(6) freedom: f32,
}

@vertex
fn place(corner: Corner) -> Point {
    var point = Point(vec4f(0.0), corner.tangent, corner.position, corner.normal, corner.tile_length / view.tiling, corner.uv * view.tiling, corner.position, corner.freedom);
    point.displaced += corner.normal * height_at_corner(point) * view.displacement * corner.freedom;
    point.pixel = view.clip_from_world * vec4f(point.displaced, 1.0);
    return point;
}

// The share of the key light that gets past the relief. It walks toward the light, and keeps the narrowest clearance.
fn key_share_at(point: Point, frame: mat3x3f) -> f32 {
    if view.shadow_reach == 0.0 || view.sun_strength > 0.0 {
        return 1.0;
    }
    let to_light = view.key_direction * frame;
    let level_length = max(length(to_light.xy), 1e-3);
    let own_height = height_at(point);
    let growth = pow(view.shadow_reach / SHORTEST_SHADOW, 1.0 / f32(SHADOW_STEPS));
    var travelled = SHORTEST_SHADOW * point.tile_length * pow(growth, chance(point.pixel.xy));
    // The tangent of the angle at which the relief hides the sky.
    var horizon = 0.0;
    for (var step = 0; step < SHADOW_STEPS; step++) {
        let offset = to_light.xy / level_length * travelled;
        var ahead = point;
        ahead.uv += offset / point.tile_length;
        ahead.position += frame * vec3f(offset, 0.0);
        horizon = max(horizon, (height_at(ahead) - own_height) * view.displacement * point.freedom / travelled);
        travelled *= growth;
    }
    return smoothstep(-view.key_spread, view.key_spread, atan2(to_light.z, level_length) - atan(horizon));
}

// A bumped normal can face away from the eye, which the real surface would hide.
fn facing(normal: vec3f, to_eye: vec3f) -> vec3f {
    let unit = normalize(normal);
    return normalize(unit + to_eye * max(0.02 - dot(unit, to_eye), 0.0));
}

fn sun_light(material: Material, normal: vec3f, to_eye: vec3f) -> vec3f {
    let halfway = normalize(view.sun + to_eye);
    let lit = max(dot(normal, view.sun), 0.0);
    let alpha = max(material.roughness * material.roughness, 0.02);
    let slope = dot(normal, halfway) * dot(normal, halfway) * (alpha * alpha - 1.0) + 1.0;
    let seen = max(dot(normal, to_eye), 1e-3);
    let lobe = alpha * alpha / (PI * slope * slope) * 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
    let tint = mix(vec3f(0.04), material.base_color, material.metallic);
    let fresnel = tint + (1.0 - tint) * pow(1.0 - saturate(dot(halfway, to_eye)), 5.0);
    return (material.base_color * (1.0 - material.metallic) * (1.0 - fresnel) / PI + fresnel * lobe) * lit * vec3f(1.0, 0.9, 0.76);
}

@fragment
fn shade(interpolated: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var point = interpolated;
    point.normal = normalize(point.normal);
    point.tangent = vec4f(normalize(point.tangent.xyz - point.normal * dot(point.normal, point.tangent.xyz)), sign(point.tangent.w));
    var material = material_at(point);
    material.base_color = saturate(material.base_color);
    material.metallic = saturate(material.metallic);
    material.roughness = saturate(material.roughness);
    // Over many passes, this blends surfaces in the right order without sorting them.
    if material.alpha <= chance(point.pixel.xy) * 0.998 {
        discard;
    }

    let frame = mat3x3f(point.tangent.xyz, cross(point.normal, point.tangent.xyz) * point.tangent.w, point.normal);
    let to_eye = normalize(view.eye - point.displaced);
    let side = select(-1.0, 1.0, is_front);
    let normal = facing(frame * material.normal * side, to_eye);
    let coat_normal = facing(frame * (material.coat_normal + vec3f(0.0, 0.0, 1e-4)) * side, to_eye);
    let brushing = frame * material.anisotropy_direction;
    let at = Shading(to_eye, point.normal * side, normal, coat_normal, brushing, key_share_at(point, frame));

    var radiance = environment_light(at, material);
    if view.sun_strength > 0.0 {
        radiance = 0.3 * radiance + sun_light(material, normal, to_eye) * view.sun_strength * sunlight_at(point);
    }
    return vec4f(tone_mapped(radiance + max(material.emission, vec3f(0.0))), 1.0);
}
