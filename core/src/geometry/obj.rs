//! Reads an OBJ file by the rules of Blender's importer.
//!
//! `o` starts an object and `g` does not. `usemtl` and `s` last until the next one, across objects too.

use std::collections::HashSet;
use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::error::{ModelError, check_files, check_triangles, unreadable};
use super::part::unique;
use super::polygons::{Corner, Polygons, Style};
use super::{Model, Part, Slot, Z_UP_FROM_Y_UP};
use crate::kernels::color::linear_from_srgb;
use crate::limits;

pub fn read(path: &Path) -> Result<Model, ModelError> {
    let files = vec![path.to_owned()];
    // The text is held three times over, beside what is parsed from it.
    check_files(&files, 6)?;
    let bytes = std::fs::read(path).map_err(unreadable)?;
    // A backslash continues a line.
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\\\r\n", " ").replace("\\\n", " ");

    let mut reader = Reader::default();
    reader.start_object(&path.file_stem().unwrap_or_default().to_string_lossy());
    for line in text.split(['\n', '\r']) {
        reader.read_line(line).map_err(|reason| unreadable(format!("{reason}, in the line {:?}", excerpt(line))))?;
        if reader.triangles > limits::TRIANGLES {
            return Err(ModelError::TooLarge);
        }
    }
    check_triangles(reader.triangles)?;
    let slots = reader.materials.iter().map(|name| Slot::named(name)).collect();
    Ok(Model { parts: reader.into_parts(), slots, files, ..Model::default() })
}

fn excerpt(line: &str) -> String {
    line.trim().chars().take(60).collect()
}

#[derive(Default)]
struct Reader {
    positions: Vec<Vec3>,
    /// For each position.
    colors: Vec<Option<Vec4>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    objects: Vec<Object>,
    /// Those that faces use.
    materials: IndexSet<String>,
    material: String,
    is_smooth: bool,
    triangles: usize,
}

/// Its corners still count their points through the whole file.
struct Object {
    name: String,
    corners: Vec<Corner>,
    /// The number of corners of each face, and its style.
    faces: Vec<(usize, Style)>,
}

impl Reader {
    fn start_object(&mut self, name: &str) {
        self.objects.push(Object { name: name.to_owned(), corners: Vec::new(), faces: Vec::new() });
    }

    fn read_line(&mut self, line: &str) -> Result<(), &'static str> {
        let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        // A name may have a # in it, so only numbers can be followed by a comment.
        let words = || rest.split('#').next().unwrap_or_default().split_whitespace();
        match keyword {
            "v" => {
                let numbers = numbers(words(), 3)?;
                self.positions.push(Z_UP_FROM_Y_UP * Vec3::from_slice(&numbers));
                let color = numbers.get(3..6).map(|color| Vec3::from_slice(color).map(linear_from_srgb));
                self.colors.push(color.map(|color| color.extend(1.0)));
            }
            "vt" => self.uvs.push(Vec2::from_slice(&numbers(words().chain(["0"]), 2)?)),
            "vn" => self.normals.push(Z_UP_FROM_Y_UP * Vec3::from_slice(&numbers(words(), 3)?)),
            "f" => self.add_face(words().map(|word| self.corner(word)).collect::<Result<_, _>>()?),
            "o" => self.start_object(rest.trim()),
            "usemtl" => rest.trim().clone_into(&mut self.material),
            "s" => self.is_smooth = !matches!(words().next(), None | Some("0" | "off" | "null")),
            _ => {}
        }
        Ok(())
    }

    /// From `point/uv/normal`. A UV or a normal that is not there is left out.
    fn corner(&self, word: &str) -> Result<Corner, &'static str> {
        let mut numbers = word.split('/');
        let mut next = |count: usize| {
            let number: isize = numbers.next()?.parse().ok()?;
            // A negative number counts back from the last so far.
            if number < 0 { count.checked_add_signed(number) } else { (number as usize).checked_sub(1) }
                .filter(|&index| index < count)
        };
        Ok(Corner {
            point: next(self.positions.len()).ok_or("a face names a vertex that is not there")? as u32,
            uv: next(self.uvs.len()).map(|index| self.uvs[index]),
            normal: next(self.normals.len()).map(|index| self.normals[index]),
        })
    }

    fn add_face(&mut self, corners: Vec<Corner>) {
        let Some(object) = self.objects.last_mut().filter(|_| corners.len() >= 3) else { return };
        let slot = self.materials.insert_full(self.material.clone()).0 as u32;
        self.triangles += corners.len() - 2;
        object.faces.push((corners.len(), Style { slot, is_smooth: self.is_smooth }));
        object.corners.extend(corners);
    }

    fn into_parts(self) -> Vec<Part> {
        let mut names = HashSet::new();
        let mut parts = Vec::new();
        for Object { name, mut corners, faces } in self.objects.into_iter().filter(|object| !object.faces.is_empty()) {
            let mut used: IndexSet<_, FxBuildHasher> = corners.iter().map(|corner| corner.point).collect();
            used.sort_unstable();
            for corner in &mut corners {
                corner.point = used.get_index_of(&corner.point).unwrap_or_default() as u32;
            }
            let mut polygons = Polygons::default();
            polygons.topology.points = used.iter().map(|&point| self.positions[point as usize]).collect();
            let colors: Option<_> = used.iter().map(|&point| self.colors[point as usize]).collect();
            polygons.colors = colors.unwrap_or_default();
            let mut rest = corners.as_slice();
            for (count, style) in faces {
                polygons.add(rest.split_off(..count).unwrap_or_default(), style);
            }
            let name = unique(&name, |name| names.contains(name));
            names.insert(name.clone());
            parts.push(polygons.into_part(name));
        }
        parts
    }
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>, least: usize) -> Result<Vec<f32>, &'static str> {
    let numbers: Vec<f32> = words.map(str::parse).collect::<Result<_, _>>().map_err(|_| "a number is malformed")?;
    match numbers.len() {
        count if count < least => Err("a number is missing"),
        _ if !numbers.iter().all(|number| number.is_finite()) => Err("a vertex is infinite or not a number"),
        _ => Ok(numbers),
    }
}
