//! A material as a WGSL struct, for the 3D view and for exported shaders.

use super::Map;

/// `struct Material`, with a field for each map under its key.
pub fn declaration() -> String {
    let field = |map: Map| format!("    {map}: {},\n", if map.components() == 1 { "f32" } else { "vec3f" });
    format!("struct Material {{\n{}}}\n\n", Map::ALL.map(field).concat())
}

/// The statement that returns one. `component` gives the expression for one number of one map, unless that has its default.
pub fn returned(component: impl Fn(Map, usize) -> Option<String>) -> String {
    let component =
        |map: Map, index: usize| component(map, index).unwrap_or_else(|| format!("{:?}", map.default_value()[index]));
    let field = |map: Map| match map.components() {
        1 => format!("        {},\n", component(map, 0)),
        _ => format!("        vec3f({}),\n", [0, 1, 2].map(|index| component(map, index)).join(", ")),
    };
    format!("    return Material(\n{}    );\n", Map::ALL.map(field).concat())
}
