// How a program reads its uniforms, tables and rasters. `bindings.rs` fills the buffers.

// A table, or one level of a raster.
struct Place {
    // In entries for a table, and in words for a raster.
    start: u32,
    width: u32,
    height: u32,
    channels: u32,
    // 8 or 16 for whole numbers, and 32 for floats.
    bits: u32,
    // Of a raster's full level: where the places of its mipmaps start, and how many there are.
    first_mipmap: u32,
    mipmap_count: u32,
}

@group(1) @binding(0) var<storage> uniforms: array<f32>;
@group(1) @binding(1) var<storage> table_places: array<Place>;
@group(1) @binding(2) var<storage> table_entries: array<vec4f>;
// The full level of each raster, and then all the mipmaps.
@group(1) @binding(3) var<storage> raster_places: array<Place>;
@group(1) @binding(4) var<storage> raster_words: array<u32>;

fn uniform_value(index: u32) -> f32 {
    return uniforms[index];
}

fn inside_place(place: Place, column: f32, row: f32) -> vec2u {
    return min(vec2u(max(vec2f(column, row), vec2f(0.0))), vec2u(place.width, place.height) - 1u);
}

fn table_entry(table: u32, column: f32, row: f32) -> vec4f {
    let place = table_places[table];
    let at = inside_place(place, column, row);
    return table_entries[place.start + at.y * place.width + at.x];
}

// Rows are counted from the bottom, and stored from the top.
fn texel_number(place: Place, column: f32, row: f32) -> u32 {
    let at = inside_place(place, column, row);
    return (place.height - 1u - at.y) * place.width + at.x;
}

fn stored_sample(place: Place, number: u32) -> f32 {
    let in_a_word = 32u / place.bits;
    let word = raster_words[place.start + number / in_a_word];
    let white = 0xffffffffu >> (32u - place.bits);
    let whole = (word >> (number % in_a_word * place.bits)) & white;
    return select(f32(whole) / f32(white), bitcast<f32>(word), place.bits == 32u);
}

fn raster_texel(raster: u32, column: f32, row: f32, level: f32) -> vec4f {
    let full = raster_places[raster];
    let mipmap = min(u32(max(level, 0.0)), full.mipmap_count);
    let place = raster_places[select(full.first_mipmap + mipmap - 1u, raster, mipmap == 0u)];
    let first = texel_number(place, column, row) * place.channels;
    // Grey is read three times over.
    let stride = u32(place.channels >= 3u);
    let alpha = select(1.0, stored_sample(place, first + place.channels - 1u), place.channels % 2u == 0u);
    return vec4f(stored_sample(place, first), stored_sample(place, first + stride), stored_sample(place, first + 2u * stride), alpha);
}

fn plane_texel(place: Place, column: f32, row: f32) -> f32 {
    return bitcast<f32>(raster_words[place.start + texel_number(place, column, row)]);
}

fn raster_sample(raster: u32, wraps: bool, u: f32, v: f32) -> vec4f {
    let place = raster_places[raster];
    let size = vec2f(f32(place.width), f32(place.height));
    let at = vec2f(u, v) * size - 0.5;
    var first = floor(at);
    let share = at - first;
    var second = first + 1.0;
    if wraps {
        first -= floor((first + 0.5) / size) * size;
        second = select(vec2f(0.0), first + 1.0, first < size - 1.0);
    }
    let lower = mix(plane_texel(place, first.x, first.y), plane_texel(place, second.x, first.y), share.x);
    let upper = mix(plane_texel(place, first.x, second.y), plane_texel(place, second.x, second.y), share.x);
    return vec4f(mix(lower, upper, share.y));
}
