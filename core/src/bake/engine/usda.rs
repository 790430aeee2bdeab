//! A USD layer as text: the plane or the model, with a UsdPreviewSurface for each material.

use glam::{Vec2, Vec3};
use indexmap::IndexSet;

use super::blocks::{Input, MARK, Material, identifier, numbers};
use super::description::{Coverage, Stored};
use crate::bake::ranges::Range;
use crate::bake::staging::Staging;
use crate::geometry::{self, Z_UP_FROM_Y_UP, bounds};
use crate::material::Map;

/// Each input that a map feeds, its type, and the output of the image that it takes.
const INPUTS: [(Map, &str, &str, &str); 10] = [
    (Map::BaseColor, "diffuseColor", "color3f", "rgb"),
    (Map::Metallic, "metallic", "float", "r"),
    (Map::Roughness, "roughness", "float", "r"),
    (Map::Normal, "normal", "normal3f", "rgb"),
    (Map::Height, "displacement", "float", "r"),
    (Map::Ao, "occlusion", "float", "r"),
    (Map::Emission, "emissiveColor", "color3f", "rgb"),
    (Map::Alpha, "opacity", "float", "a"),
    (Map::Coat, "clearcoat", "float", "r"),
    (Map::CoatRoughness, "clearcoatRoughness", "float", "r"),
];

/// The triangles of one object that have one material.
pub struct Mesh {
    name: String,
    /// Its place among the file's.
    material: usize,
    /// Three for each triangle, in the world's space with Z up.
    corners: Vec<Corner>,
}

struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

pub fn of_plane(plane: &geometry::Mesh) -> Vec<Mesh> {
    let corners =
        plane.corners().map(|vertex| Corner { position: vertex.position, normal: vertex.normal, uv: vertex.uv });
    vec![Mesh { name: "plane".to_owned(), material: 0, corners: corners.collect() }]
}

/// As it stands. The file's materials are those of [`Staging::slots_in_sets`].
pub fn of_model(staging: &Staging) -> Vec<Mesh> {
    let mut meshes = Vec::new();
    for part in &staging.subject.model().parts {
        let normal_placement = part.normal_placement();
        // A mirrored object would turn its faces inside out.
        let order = if part.placement.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for (material, &slot_in_set) in staging.slots_in_sets.iter().enumerate() {
            let triangles =
                (0..part.faces.len()).filter(|&face| (part.faces[face].slot, part.faces[face].set) == slot_in_set);
            let corner = |vertex: geometry::Vertex| Corner {
                position: part.placement.transform_point3(vertex.position),
                normal: (normal_placement * vertex.normal).normalize_or(Vec3::Z),
                uv: vertex.uv,
            };
            let corners: Vec<_> =
                triangles.flat_map(|face| order.map(|place| corner(part.triangle(face)[place]))).collect();
            if !corners.is_empty() {
                meshes.push(Mesh { name: format!("{}_{}", identifier(&part.name), meshes.len()), material, corners });
            }
        }
    }
    meshes
}

pub fn document(name: &str, materials: &[Material], meshes: &[Mesh]) -> String {
    let root = identifier(name);
    let looks = String::from_iter(materials.iter().map(|material| look(&root, material)));
    let meshes =
        String::from_iter(meshes.iter().map(|mesh| mesh_prim(mesh, &path_of(&root, &materials[mesh.material]))));
    format!(
        r#"#usda 1.0
(
    defaultPrim = "{root}"
    doc = "{MARK}"
    metersPerUnit = 1
    upAxis = "Y"
)

def Xform "{root}" (
    kind = "component"
)
{{
    def Scope "Looks"
    {{
{looks}    }}
{meshes}}}
"#
    )
}

/// A texture reader for each map that a material reads from an image.
pub fn image_blocks(name: &str, materials: &[Material]) -> Vec<String> {
    materials.iter().flat_map(|material| readers(&identifier(name), material)).collect()
}

fn path_of(root: &str, material: &Material) -> String {
    format!("/{root}/Looks/{}", material.name)
}

fn shader(name: &str, id: &str, lines: &[String]) -> String {
    let lines = String::from_iter(lines.iter().map(|line| format!("                {line}\n")));
    format!(
        "            def Shader \"{name}\"\n            {{\n                uniform token info:id = \"{id}\"\n{lines}            }}\n"
    )
}

fn readers(root: &str, material: &Material) -> Vec<String> {
    let reader = |(map, Stored { range, is_srgb, .. }, file): (Map, Stored, &str)| {
        let Range { low, high } = if map == Map::Normal { Range { low: -1.0, high: 1.0 } } else { range };
        let quote = if file.contains('@') { "@@@" } else { "@" };
        let mut lines = vec![
            format!("asset inputs:file = {quote}./{}{quote}", file.replace("@@@", "\\@@@")),
            format!("token inputs:sourceColorSpace = \"{}\"", if is_srgb { "sRGB" } else { "raw" }),
            format!("float2 inputs:st.connect = <{}/uv.outputs:result>", path_of(root, material)),
            "token inputs:wrapS = \"repeat\"".to_owned(),
            "token inputs:wrapT = \"repeat\"".to_owned(),
        ];
        if (Range { low, high }) != Range::UNIT {
            lines.push(format!("float4 inputs:scale = ({}, 1)", numbers(&[high - low; 3])));
            lines.push(format!("float4 inputs:bias = ({}, 0)", numbers(&[low; 3])));
        }
        let outputs = INPUTS.into_iter().filter(|(own, ..)| *own == map).map(|(.., output)| output);
        lines.extend(
            outputs.map(|output| format!("{} outputs:{output}", if output == "rgb" { "float3" } else { "float" })),
        );
        shader(&material.block_name(map), "UsdUVTexture", &lines)
    };
    material.images(INPUTS.map(|(map, ..)| map)).map(reader).collect()
}

fn look(root: &str, material: &Material) -> String {
    let path = path_of(root, material);
    let mut lines = Vec::new();
    for (map, input, kind, output) in INPUTS.into_iter().filter(|(map, ..)| material.uses(map.lobe().unwrap_or(*map))) {
        lines.push(match material.input(map) {
            Input::Image(block) => format!("{kind} inputs:{input}.connect = <{path}/{block}.outputs:{output}>"),
            Input::Value([factor, ..]) => format!("{kind} inputs:{input} = {factor}"),
        });
    }
    lines.extend((material.baked.coverage == Coverage::Mask).then(|| "float inputs:opacityThreshold = 0.5".to_owned()));
    lines.extend(["token outputs:surface", "token outputs:displacement"].map(str::to_owned));
    let surface = shader("surface", "UsdPreviewSurface", &lines);
    let uv = ["string inputs:varname = \"st\"", "float2 outputs:result"].map(str::to_owned);
    let uv = shader("uv", "UsdPrimvarReader_float2", &uv);
    format!(
        r#"        def Material "{}"
        {{
            token outputs:surface.connect = <{path}/surface.outputs:surface>
            token outputs:displacement.connect = <{path}/surface.outputs:displacement>

{}        }}
"#,
        material.name,
        [vec![surface, uv], readers(root, material)].concat().join("\n")
    )
}

/// With commas between them, and each in brackets.
fn tuples<const N: usize>(values: impl Iterator<Item = [f32; N]>) -> String {
    Vec::from_iter(values.map(|value| format!("({})", numbers(&value)))).join(", ")
}

fn mesh_prim(Mesh { name, corners, .. }: &Mesh, material: &str) -> String {
    let y_up = |vector: Vec3| Z_UP_FROM_Y_UP.transpose() * vector;
    let mut points = IndexSet::new();
    let index_of =
        |corner: &Corner| points.insert_full(y_up(corner.position).to_array().map(f32::to_bits)).0.to_string();
    let indices = Vec::from_iter(corners.iter().map(index_of)).join(", ");
    let extent = tuples(bounds(corners.iter().map(|corner| y_up(corner.position))).iter().map(Vec3::to_array));
    let points = tuples::<3>(points.into_iter().map(|point| point.map(f32::from_bits)));
    let normals = tuples(corners.iter().map(|corner| y_up(corner.normal).to_array()));
    let uvs = tuples(corners.iter().map(|corner| corner.uv.to_array()));
    let counts = vec!["3"; corners.len() / 3].join(", ");
    format!(
        r#"
    def Mesh "{name}" (
        prepend apiSchemas = ["MaterialBindingAPI"]
    )
    {{
        rel material:binding = <{material}>
        uniform token subdivisionScheme = "none"
        float3[] extent = [{extent}]
        int[] faceVertexCounts = [{counts}]
        int[] faceVertexIndices = [{indices}]
        point3f[] points = [{points}]
        normal3f[] normals = [{normals}] (
            interpolation = "faceVarying"
        )
        texCoord2f[] primvars:st = [{uvs}] (
            interpolation = "faceVarying"
        )
    }}
"#
    )
}
