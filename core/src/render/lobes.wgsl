// The layers of a material under the environment: sheen, coat, and a base of metal, glass or paint.
// A lobe that the material lacks has a constant strength of 0, so its branch is compiled away.

// One point as the light meets it. The directions are in world space.
struct Shading {
    to_eye: vec3f,
    // That of the shape, without the normal map.
    smooth_normal: vec3f,
    normal: vec3f,
    coat_normal: vec3f,
    // The way that highlights are stretched.
    brushing: vec3f,
    // The share of the key light that the relief lets reach it.
    key_share: f32,
}

fn greatest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// What a white matte surface with this normal gives back.
fn scattered_light(at: Shading, normal: vec3f) -> vec3f {
    let open = textureSampleLevel(diffuse_light, around, in_panorama(normal), 0.0).rgb;
    let hidden = view.key_light * max(dot(normal, view.key_direction), 0.0) * (1.0 - at.key_share);
    return max(open - hidden, 0.1 * open);
}

fn blurred_light(direction: vec3f, roughness: f32) -> vec3f {
    return textureSampleLevel(reflections, around, in_panorama(direction), 5.0 * sqrt(roughness)).rgb;
}

fn mirrored_light(at: Shading, normal: vec3f, roughness: f32) -> vec3f {
    // A rough lobe leans from the mirror direction toward the normal.
    let lobe = normalize(mix(reflect(-at.to_eye, normal), normal, roughness * roughness * roughness));
    let width = 2.0 * (view.key_spread + roughness * roughness);
    let faces_key = 1.0 - smoothstep(0.6 * width, 1.3 * width, acos(clamp(dot(lobe, view.key_direction), -1.0, 1.0)));
    return blurred_light(lobe, roughness) * (1.0 - 0.85 * faces_key * (1.0 - at.key_share));
}

// The shares of the light that a GGX surface reflects in one bounce, and in several (Fdez-Agüera, 2019).
struct Reflection {
    once: vec3f,
    again: vec3f,
}

fn reflection(face_on: vec3f, edge_on: f32, cosine: f32, roughness: f32) -> Reflection {
    let terms = textureSampleLevel(response, clamped, vec2f(cosine, roughness), 0.0).xy;
    let once = face_on * terms.x + max(vec3f(edge_on), face_on) * terms.y;
    let missing = 1.0 - terms.x - terms.y;
    let mean_fresnel = face_on + (1.0 - face_on) / 21.0;
    return Reflection(once, missing * once * mean_fresnel / (1.0 - mean_fresnel * missing));
}

// What a surface reflects under a thin film: Airy's sum of the waves, for one wavelength a channel.
fn under_film(bare: vec3f, material: Material, cosine: f32) -> vec3f {
    const WAVELENGTHS = vec3f(615.0, 545.0, 460.0);
    if material.thin_film <= 0.0 {
        return bare;
    }
    let film = max(material.thin_film_ior, 1.0);
    let root = sqrt(min(bare, vec3f(0.98)));
    let base = (1.0 + root) / (1.0 - root);
    let outer = (1.0 - film) / (1.0 + film);
    let inner = (film - base) / (film + base);
    let path = 2.0 * material.thin_film * sqrt(film * film - 1.0 + cosine * cosine);
    // The wavelengths within a channel drift out of step in a thick film.
    let coherence = exp(-path * path / 4e6);
    let interference = 2.0 * outer * inner * cos(2.0 * PI * path / WAVELENGTHS) * coherence;
    return (outer * outer + inner * inner + interference) / (1.0 + outer * outer * inner * inner + interference);
}

// A brushed surface reflects as a row of smoother ones that are tilted along the brushing.
fn base_mirrored_light(at: Shading, material: Material) -> vec3f {
    const TAPS = 6;
    if material.anisotropy <= 0.0 {
        return mirrored_light(at, at.normal, material.roughness);
    }
    let narrowing = sqrt(1.0 - 0.9 * saturate(material.anisotropy));
    let width = material.roughness * material.roughness;
    let spread = width * sqrt(max(1.0 / (narrowing * narrowing) - narrowing * narrowing, 0.0));
    var light = vec3f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        // Evenly over GGX's slopes along one axis. Each pass takes others.
        let share = 0.95 * (2.0 * (f32(tap) + fract(view.chance + 0.5)) / f32(TAPS) - 1.0);
        let tilted = normalize(at.normal + at.brushing * spread * share / sqrt(1.0 - share * share));
        light += mirrored_light(at, tilted, sqrt(width * narrowing));
    }
    return light / f32(TAPS);
}

// What shows through glass. A solid is taken to be a ball that touches the surface here.
fn transmitted_light(at: Shading, material: Material) -> vec3f {
    let ior = max(material.ior, 1.0);
    let inside = refract(-at.to_eye, at.normal, 1.0 / ior);
    let leaving = refract(inside, -reflect(at.smooth_normal, inside), ior);
    let direction = select(-at.to_eye, leaving + 1e-3 * inside, material.glass_thickness > 0.0);
    let path = material.glass_thickness * abs(dot(inside, at.normal));
    return blurred_light(normalize(direction), material.roughness) * exp(-max(material.absorption, vec3f(0.0)) * path);
}

// Light that spreads under the surface forgets the bumps first, and then which side it came from.
fn body_light(at: Shading, material: Material) -> vec3f {
    let matte = scattered_light(at, at.normal);
    if material.subsurface <= 0.0 {
        return matte;
    }
    let radius = max(material.subsurface_radius, vec3f(0.0));
    let near = scattered_light(at, at.smooth_normal);
    let far = 0.5 * (near + scattered_light(at, -at.smooth_normal));
    let spread = mix(mix(matte, near, radius / (radius + 0.01)), far, radius / (radius + 0.5));
    return mix(matte, spread, saturate(material.subsurface));
}

// The share of the light that a white sheen gives back from this side.
fn sheen_albedo(cosine: f32, roughness: f32) -> f32 {
    let face_on = 0.36 * pow(roughness, 3.7);
    let power = clamp(0.7 * pow(roughness, -1.8), 1.0, 8.0);
    let profile = 0.5 * (power + 1.0) * (power + 2.0) * pow(max(1.0 - cosine, 1e-6), power);
    return saturate(face_on + (0.46 * roughness * roughness - face_on) * profile);
}

fn base_light(at: Shading, material: Material) -> vec3f {
    let cosine = dot(at.normal, at.to_eye);
    let ratio = (material.ior - 1.0) / (material.ior + 1.0);
    let untinted = ratio * ratio * 2.0 * max(material.specular, 0.0);
    let face_on = under_film(saturate(untinted * material.specular_tint), material, cosine);
    let gloss = reflection(face_on, saturate(sqrt(sqrt(untinted / 0.04))), cosine, material.roughness);
    let metal = reflection(under_film(material.base_color, material, cosine), 1.0, cosine, material.roughness);

    let entering = 1.0 - greatest(gloss.once + gloss.again);
    var body = body_light(at, material);
    if material.transmission > 0.0 {
        body = mix(body, transmitted_light(at, material), saturate(material.transmission));
    }
    return mix(gloss.once, metal.once, material.metallic) * base_mirrored_light(at, material)
        + mix(gloss.again, metal.again, material.metallic) * scattered_light(at, at.normal)
        + material.base_color * entering * (1.0 - material.metallic) * body;
}

// The light in a hollow, as a share of that in the open. What its walls hide, they give back in part, again and again.
fn light_in_hollow(material: Material) -> vec3f {
    let hidden = 1.0 - saturate(material.ao);
    return material.ao / max(1.0 - material.base_color * hidden, vec3f(0.05));
}

fn environment_light(at: Shading, material: Material) -> vec3f {
    var light = base_light(at, material);
    if material.coat > 0.0 {
        let roughness = saturate(material.coat_roughness);
        let coat = reflection(vec3f(0.04), 1.0, dot(at.coat_normal, at.to_eye), roughness).once * saturate(material.coat);
        light = mix(light, mirrored_light(at, at.coat_normal, roughness), coat);
    }
    if material.sheen > 0.0 {
        let albedo = sheen_albedo(dot(at.normal, at.to_eye), clamp(material.sheen_roughness, 0.01, 1.0));
        let fuzz = saturate(material.sheen_tint) * saturate(material.sheen) * albedo;
        // Fibres throw most of the light back toward where it came from.
        light = light * (1.0 - greatest(fuzz)) + fuzz * scattered_light(at, normalize(at.normal + at.to_eye));
    }
    return light * light_in_hollow(material);
}
