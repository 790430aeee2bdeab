// A displaced, lit surface. The material comes from `material_at`, `height_at` and `sunlight_at`.
// `struct Material` is printed from the table of channels. Its normal is in tangent space.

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
}

@vertex
fn place(corner: Corner) -> Point {
    var point = Point(vec4f(0.0), corner.tangent, corner.position, corner.normal, corner.tile_length / view.tiling, corner.uv * view.tiling, corner.position);
    point.displaced += corner.normal * height_at(point) * corner.freedom;
    point.pixel = view.clip_from_world * vec4f(point.displaced, 1.0);
    return point;
}

// GGX under the environment. Light that bounces more than once between microfacets is put back as
// Fdez-Agüera describes (2019), and what a dielectric does not reflect goes to its diffuse layer.
fn environment_light(material: Material, normal: vec3f, to_eye: vec3f) -> vec3f {
    let roughness = material.roughness;
    let terms = textureSampleLevel(response, clamped, vec2f(dot(normal, to_eye), roughness), 0.0).xy;
    let tint = mix(vec3f(0.04), material.base_color, material.metallic);
    let once = tint * terms.x + terms.y;
    let missing = 1.0 - terms.x - terms.y;
    let mean_fresnel = tint + (1.0 - tint) / 21.0;
    let again = missing * once * mean_fresnel / (1.0 - mean_fresnel * missing);
    let diffuse = material.base_color * (1.0 - material.metallic) * (1.0 - once - again);

    // A rough lobe leans from the mirror direction toward the normal.
    let lobe = normalize(mix(reflect(-to_eye, normal), normal, roughness * roughness * roughness));
    let mirrored = textureSampleLevel(reflections, around, in_panorama(lobe), 5.0 * sqrt(roughness)).rgb;
    let scattered = textureSampleLevel(diffuse_light, around, in_panorama(normal), 0.0).rgb;
    return (once * mirrored + (again + diffuse) * scattered) * material.ao;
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
    var normal = normalize(frame * material.normal) * select(-1.0, 1.0, is_front);
    // A bumped normal can face away from the eye, which the real surface would hide.
    normal = normalize(normal + to_eye * max(0.02 - dot(normal, to_eye), 0.0));

    var radiance = environment_light(material, normal, to_eye);
    if view.sun_strength > 0.0 {
        radiance = 0.3 * radiance + sun_light(material, normal, to_eye) * view.sun_strength * sunlight_at(point);
    }
    return vec4f(tone_mapped(radiance + max(material.emission, vec3f(0.0))), 1.0);
}
