//! The plane, moved by the material's Displacement, as a mesh.

use std::fmt::Write;
use std::fs::File;

use glam::Vec3;

use super::ExportError;
use crate::bake::{BakeSettings, Size, bake, sample};
use crate::compile::{Map, default_maps};
use crate::geometry::{Mesh, Shape, Textures, Z_UP_FROM_Y_UP, write_glb};
use crate::graph::Graph;
use crate::limits;

/// A sheet 2 units wide, with `quads` along each side.
pub fn mesh(graph: &Graph, quads: u32) -> Result<Mesh, ExportError> {
    if !default_maps(graph)?.contains(&Map::Height) {
        return Err(ExportError::Flat);
    }
    if !(1..=limits::TERRAIN_SIDE).contains(&quads) {
        return Err(ExportError::TooManyQuads);
    }
    let mut mesh = Shape::Terrain.mesh(quads);
    let heights = sample(graph, Map::Height, &mesh.vertices.iter().map(|vertex| vertex.uv.into()).collect::<Vec<_>>())?;
    if heights.iter().any(|[height, ..]| !height.is_finite()) {
        return Err(ExportError::NotFinite);
    }
    for (vertex, [height, ..]) in mesh.vertices.iter_mut().zip(heights) {
        (vertex.position.z, vertex.normal) = (height, Vec3::ZERO);
    }
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize].position);
        triangle.iter().for_each(|&corner| mesh.vertices[corner as usize].normal += (b - a).cross(c - a));
    }
    mesh.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Z));
    Ok(mesh)
}

/// Wavefront OBJ, with Y up.
pub fn obj(mesh: &Mesh) -> String {
    let mut text = String::new();
    for vertex in &mesh.vertices {
        let [position, normal] = [vertex.position, vertex.normal].map(|vector| Z_UP_FROM_Y_UP.transpose() * vector);
        let _ = writeln!(text, "v {} {} {}\nvt {} {}", position.x, position.y, position.z, vertex.uv.x, vertex.uv.y);
        let _ = writeln!(text, "vn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z);
    }
    for triangle in &mesh.triangles {
        let _ = writeln!(text, "f {}", triangle.map(|corner| format!("{0}/{0}/{0}", corner + 1)).join(" "));
    }
    text
}

/// Binary glTF, with the material's maps at `size`. It has no normal map, since the mesh itself has those slopes.
pub fn glb(graph: &Graph, mesh: Mesh, size: Size) -> Result<Vec<u8>, ExportError> {
    let (folder, mut bytes) = (tempfile::tempdir()?, Vec::new());
    let packs = "orm=ao,roughness,metallic".parse().into_iter().collect();
    let report = bake(
        graph,
        &BakeSettings { size, maps: vec![Map::BaseColor], packs, ..BakeSettings::default() },
        folder.path(),
    )?;
    let textures = Textures {
        base_color: Some(File::open(&report.files[0])?),
        orm: Some(File::open(&report.files[1])?),
        ..Textures::default()
    };
    write_glb(&mut bytes, &graph.name, &mesh.into(), textures)?;
    Ok(bytes)
}
