// The material as a program, evaluated at each point. `solid_material` is printed from it.

fn material_at(point: Point) -> Material {
    let generated = point.position * view.generated_scale + view.generated_offset;
    return solid_material(point.position, generated, view.generated_scale, point.uv, point.tile_length, point.normal, point.tangent, view.pixel);
}

fn height_at(point: Point) -> f32 {
    return material_at(point).height;
}

// Shadows would take the whole graph again at every step.
fn sunlight_at(point: Point) -> f32 {
    return 1.0;
}
