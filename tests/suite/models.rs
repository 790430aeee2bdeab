//! Models for tests, and ways to look at what has been baked onto one.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use image::Rgb32FImage;
use noiseloom::Access;
use noiseloom::graph::{Graph, Node};
use noiseloom_core::geometry::Model;

use crate::baking::{bsdf, material};
use crate::command_line::{Run, noiseloom, put};

/// An OBJ object of one quad, whose corners are given with Z up. The UVs run from the first pair to the second.
pub fn quad(name: &str, corners: [[f32; 3]; 4], uvs: Option<[[f32; 2]; 2]>) -> String {
    let points: String = corners.iter().map(|[x, y, z]| format!("v {x} {z} {}\n", -y)).collect();
    let face = match uvs {
        Some([[a, b], [c, d]]) => format!("vt {a} {b}\nvt {c} {b}\nvt {c} {d}\nvt {a} {d}\nf -4/-4 -3/-3 -2/-2 -1/-1"),
        None => "f -4 -3 -2 -1".to_owned(),
    };
    format!("o {name}\nusemtl {name}\n{points}{face}\n")
}

/// The corners of a level square of side 1 that starts at this x.
pub fn floor_at(x: f32) -> [[f32; 3]; 4] {
    [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x + 1.0, 1.0, 0.0], [x, 1.0, 0.0]]
}

/// A box about the origin with these half-sizes, and no UVs.
pub fn block([x, y, z]: [f32; 3]) -> String {
    let point = |corner: u8| {
        let sign = |bit: u8| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
        format!("v {} {} {}\n", x * sign(0), z * sign(1), y * sign(2))
    };
    (0..8).map(point).collect::<String>() + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
}

/// It glows in the color of its place in the world, divided by 16 and from a half.
pub fn showing_position() -> Graph {
    let scaled = Node::new("vector_math").setting("operation", "MULTIPLY_ADD").link("vector", "geometry.position");
    material(bsdf().link("emission_color", "scaled.vector").input("emission_strength", 1.0))
        .with("geometry", Node::new("geometry"))
        .with("scaled", scaled.input("vector_2", [1.0 / 16.0; 3]).input("vector_3", [0.5; 3]))
}

/// A bake of the graph `m.json` onto a model, into the folder `out`.
pub struct Baked {
    pub folder: tempfile::TempDir,
    pub run: Run,
    model: PathBuf,
}

impl Baked {
    pub fn new(graph: &Graph, (name, contents): (&str, impl AsRef<[u8]>), options: &str) -> Self {
        let baked = Self::attempt(graph, (name, contents), options);
        baked.run.assert_succeeded();
        baked
    }

    pub fn attempt(graph: &Graph, (name, contents): (&str, impl AsRef<[u8]>), options: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        put(folder.path(), name, contents);
        graph.save(folder.path().join("m.json")).unwrap();
        let run = noiseloom(folder.path(), &format!("bake m.json --mesh {name} --out out {options}"));
        Self { model: folder.path().join(name), folder, run }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("out").join(file)
    }

    pub fn files(&self) -> Vec<String> {
        crate::baking::names(&self.path(""))
    }

    pub fn image(&self, file: &str) -> Rgb32FImage {
        image::open(self.path(file)).unwrap().into_rgb32f()
    }

    pub fn has_new_uvs(&self) -> bool {
        self.run.stderr.contains("new UVs")
    }

    /// The one that the maps are for.
    pub fn model(&self) -> Model {
        load(&Some(self.path("m.glb")).filter(|glb| glb.exists()).unwrap_or(self.model.clone()))
    }

    /// What a map holds at a point of the model.
    pub fn at(&self, file: &str, point: [f32; 3]) -> Vec3 {
        let holds_point = |(position, uvs): (&[Vec3; 3], [Vec2; 3])| {
            let [a, b, c] = *position;
            let point = Vec3::from(point);
            let normal = (b - a).cross(c - a);
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).cross(to - point).dot(normal));
            let weights = Vec3::from(weights) / normal.length_squared();
            let is_on_it = (point - a).dot(normal.normalize()).abs() < 1e-4 && weights.min_element() > -1e-5;
            is_on_it.then(|| uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z)
        };
        let triangles = triangles(&self.model());
        let uv =
            triangles.iter().find_map(|(position, uvs)| holds_point((position, *uvs))).expect("it is on the model");
        texel(&self.image(file), uv)
    }

    /// That each face of a model in [`showing_position`] finds its own position in the map of this name.
    #[track_caller]
    pub fn assert_faces_have_own_texels(&self, file: impl Fn(Vec2) -> String) {
        for (position, uvs) in triangles(&self.model()) {
            let uv = uvs.into_iter().sum::<Vec2>() / 3.0;
            let shown = (texel(&self.image(&file(uv)), uv) - 0.5) * 16.0;
            let middle = position.into_iter().sum::<Vec3>() / 3.0;
            assert!(shown.distance(middle) < 0.12, "{middle} shows {shown}");
        }
    }
}

pub fn load(path: &Path) -> Model {
    Model::load(path, &Access::EVERYWHERE).unwrap()
}

/// Each one's corners in the world, and their UVs.
pub fn triangles(model: &Model) -> Vec<([Vec3; 3], [Vec2; 3])> {
    let parts = model.parts.iter();
    parts
        .flat_map(|part| (0..part.faces.len()).map(|triangle| (part.placed(triangle), part.uvs_of(triangle))))
        .collect()
}

/// As a texture that repeats gives it.
pub fn texel(image: &Rgb32FImage, uv: Vec2) -> Vec3 {
    let place = Vec2::new(uv.x, -uv.y).rem_euclid(Vec2::ONE) * Vec2::new(image.width() as f32, image.height() as f32);
    image[((place.x as u32).min(image.width() - 1), (place.y as u32).min(image.height() - 1))].0.into()
}
