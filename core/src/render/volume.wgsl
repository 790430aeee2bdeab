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

@fragment
fn shade(ray: Ray) -> @location(0) vec4f {
    const STEP = 0.022;
    let direction = normalize(ray.entry - view.eye);
    let toward_sun = dot(direction, view.sun);
    let sky = textureSampleLevel(diffuse_light, around, in_panorama(vec3f(0.0, 0.0, 1.0)), 0.0).rgb * vec3f(0.2, 0.26, 0.38);
    var radiance = vec3f(0.0);
    var through = 1.0;
    var at = ray.entry + direction * STEP * chance(ray.pixel.xy);
    for (var step = 0; step < 160 && through > 0.01 && all(abs(at) <= vec3f(1.001)); step++) {
        let cloud = textureSampleLevel(color_and_density, clamped, at * 0.5 + 0.5, 0.0);
        if cloud.a > 1e-3 {
            let depth = textureSampleLevel(depths, clamped, at * 0.5 + 0.5, 0.0).xy;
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
