// Marches through a cube of cloud that is lit by the sun and the sky.

@group(1) @binding(0) var color_and_density: texture_3d<f32>;
// The optical depth toward the sun, and straight up.
@group(1) @binding(1) var depths: texture_3d<f32>;

struct Ray {
    @builtin(position) pixel: vec4f,
    @location(0) entry: vec3f,
}

@vertex
fn place(@location(1) position: vec3f) -> Ray {
    return Ray(view.clip_from_world * vec4f(position, 1.0), position);
}

// Henyey and Greenstein's phase function, times 4π.
fn phase(cosine: f32, lean: f32) -> f32 {
    return (1.0 - lean * lean) / pow(1.0 + lean * lean - 2.0 * lean * cosine, 1.5);
}

fn cloud_at(at: vec3f) -> vec4f {
    return textureSampleLevel(color_and_density, clamped, at * 0.5 + 0.5, 0.0);
}

// The optical depth toward the sun, and straight up. The grid of depths is too coarse for the shadows of small billows,
// so the first stretch of each way is marched through the cloud itself.
fn depths_at(at: vec3f) -> vec2f {
    const TAPS = 3;
    const NEAR = 0.06;
    const UP = vec3f(0.0, 0.0, 1.0);
    var depth = vec2f(
        textureSampleLevel(depths, clamped, (at + view.sun * NEAR) * 0.5 + 0.5, 0.0).x,
        textureSampleLevel(depths, clamped, (at + UP * NEAR) * 0.5 + 0.5, 0.0).y,
    );
    let stride = NEAR / f32(TAPS);
    for (var tap = 0; tap < TAPS; tap++) {
        let distance = (f32(tap) + 0.5) * stride;
        depth += vec2f(cloud_at(at + view.sun * distance).a, cloud_at(at + UP * distance).a) * stride;
    }
    return depth;
}

@fragment
fn shade(ray: Ray) -> @location(0) vec4f {
    const STEP = 0.011;
    let direction = normalize(ray.entry - view.eye);
    let toward_sun = dot(direction, view.sun);
    let sky = textureSampleLevel(diffuse_light, around, in_panorama(vec3f(0.0, 0.0, 1.0)), 0.0).rgb * vec3f(0.2, 0.26, 0.38);
    var radiance = vec3f(0.0);
    var through = 1.0;
    var at = ray.entry + direction * STEP * chance(ray.pixel.xy);
    for (var step = 0; step < 320 && through > 0.01 && all(abs(at) <= vec3f(1.001)); step++) {
        let cloud = cloud_at(at);
        if cloud.a > 1e-3 {
            let depth = depths_at(at);
            // Light that has scattered many times reaches deeper, and has forgotten its direction.
            let sun = exp(-depth.x) * phase(toward_sun, 0.3) + 0.35 * exp(-0.22 * depth.x);
            let light = vec3f(2.3, 2.1, 1.8) * sun + sky * (0.3 + 0.7 * exp(-0.15 * depth.y));
            let stopped = through * (1.0 - exp(-cloud.a * STEP));
            radiance += stopped * light * saturate(cloud.rgb / cloud.a);
            through -= stopped;
        }
        at += direction * STEP;
    }
    let alpha = 1.0 - through;
    return vec4f(tone_mapped(radiance / max(alpha, 1e-4)) * alpha, alpha);
}
