// The material as a program, evaluated at each point. `solid_material` is printed from it.

// Each runs the graph again.
const SHADOW_STEPS = 5;

fn material_at(point: Point) -> Material {
    let generated = point.position * view.generated_scale + view.generated_offset;
    let to_eye = normalize(view.eye - point.displaced);
    return solid_material(point.position, generated, view.generated_scale, point.uv, point.tile_length, point.normal, point.tangent, view.pixel, to_eye);
}

fn height_at(point: Point) -> f32 {
    return material_at(point).height;
}

fn height_at_corner(point: Point) -> f32 {
    return height_at(point);
}

// A terrain's long shadows would take the whole graph again at each of many steps.
fn sunlight_at(point: Point) -> f32 {
    return 1.0;
}
