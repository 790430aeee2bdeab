//! The plane, moved by the material's Displacement, as a mesh.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};

use glam::{Mat3, Vec2, Vec3};

use super::{ExportError, Exported};
use crate::bake::{BakeSettings, Sampling, Size, bake, review, sample};
use crate::compile::{Target, default_maps};
use crate::files::{Access, Scratch};
use crate::geometry::gltf::Document;
use crate::geometry::{Mesh, Shape, Vertex, Z_UP_FROM_Y_UP};
use crate::graph::{Graph, Projection};
use crate::limits;
use crate::material::Map;
use crate::surface::Footprint;

/// A sheet of the graph's size, with `quads` along each side.
pub fn mesh(graph: &Graph, quads: u32) -> Result<Exported<Mesh>, ExportError> {
    if !default_maps(graph)?.contains(&Map::Height) {
        return Err(ExportError::Flat);
    }
    if !(1..=limits::TERRAIN_SIDE).contains(&quads) {
        return Err(ExportError::TooManyQuads);
    }
    let targets = [Target::Displacement];
    let mut review = review(graph, &targets, Footprint::exact([1.0; 2]))?;
    review.note_seams(graph, &targets)?;
    let mut mesh = Shape::Terrain.mesh(quads);
    let heights =
        sample(graph, Target::Displacement, &mesh.vertices.iter().map(|vertex| vertex.uv.into()).collect::<Vec<_>>())?;
    if heights.iter().any(|[height, ..]| !height.is_finite()) {
        return Err(ExportError::NotFinite);
    }
    for (vertex, [height, ..]) in mesh.vertices.iter_mut().zip(heights) {
        vertex.position = vertex.position.with_z(height) * (graph.width() / Projection::USUAL_SIZE);
        vertex.normal = Vec3::ZERO;
    }
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize].position);
        triangle.iter().for_each(|&corner| mesh.vertices[corner as usize].normal += (b - a).cross(c - a));
    }
    for vertex in &mut mesh.vertices {
        vertex.normal = vertex.normal.normalize_or(Vec3::Z);
        vertex.tangent = Vec3::Y.cross(vertex.normal).normalize_or(Vec3::X).extend(1.0);
    }
    Ok(Exported { contents: mesh, notes: review.notes })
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

/// Binary glTF, with the maps that the `gltf` preset gives at `size`.
pub fn glb(graph: &Graph, mesh: Mesh, size: Size) -> Result<Exported<Vec<u8>>, ExportError> {
    let scratch = Scratch::new()?;
    let sampling = Some(Sampling::Texels);
    let settings = BakeSettings { size, preset: "gltf".parse().ok(), sampling, ..BakeSettings::default() };
    let report = bake(graph, &settings, scratch.path())?;
    let baked = report.files.iter().find(|path| path.extension().is_some_and(|extension| extension == "glb"));
    let baked = baked.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
    let mut materials = Document::read(baked, &Access::NOWHERE).map_err(io::Error::other)?.0.materials()?;
    for png in materials.iter_mut().filter_map(|material| material.image_mut("normalTexture")) {
        *png = relative_to_mesh(png, &mesh)?.into();
    }

    let mut contents = Vec::new();
    Document::of_mesh(&graph.name, &mesh).write(&mut contents, "noiseloom terrain", materials)?;
    // The heights are in the mesh, and the scales of the other maps are in the material.
    Ok(Exported { contents, notes: report.cautions })
}

/// The normal map of the flat plane, turned into one for the sheet. The sheet has the larger slopes itself, and would
/// otherwise show them twice.
fn relative_to_mesh(mut png: &File, sheet: &Mesh) -> Result<File, ExportError> {
    png.rewind()?;
    let mut reader = image::ImageReader::with_format(BufReader::new(png), image::ImageFormat::Png);
    reader.no_limits();
    let mut map = reader.decode()?.into_rgb8();
    let size = Vec2::new(map.width() as f32, map.height() as f32);
    let side = sheet.vertices.len().isqrt();
    for (x, y, texel) in map.enumerate_pixels_mut() {
        let place = Vec2::new(x as f32 + 0.5, size.y - y as f32 - 0.5) / size * (side - 1) as f32;
        let first = place.y as usize * side + place.x as usize;
        let within = place.fract();
        let blend = |of: fn(&Vertex) -> Vec3| {
            let row = |start: usize| of(&sheet.vertices[start]).lerp(of(&sheet.vertices[start + 1]), within.x);
            row(first).lerp(row(first + side), within.y).normalize()
        };
        let normal = blend(|vertex| vertex.normal);
        let tangent = blend(|vertex| vertex.tangent.truncate());
        let on_plane = Vec3::from(texel.0.map(f32::from)) / 127.5 - 1.0;
        let on_sheet =
            (Mat3::from_cols(tangent, normal.cross(tangent), normal).inverse() * on_plane).normalize_or(Vec3::Z);
        texel.0 = ((on_sheet + 1.0) * 127.5).round().to_array().map(|channel| channel as u8);
    }
    let mut png = BufWriter::new(tempfile::tempfile()?);
    map.write_with_encoder(image::codecs::png::PngEncoder::new(&mut png))?;
    Ok(png.into_inner().map_err(io::Error::from)?)
}
