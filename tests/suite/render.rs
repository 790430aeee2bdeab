//! The lit 3D view.

use image::RgbaImage;
use noiseloom::graph::{Graph, Node};
use noiseloom_core::eval::Device;
use noiseloom_core::geometry::Shape;
use noiseloom_core::kernels::color::linear_from_srgb;
use noiseloom_core::render::{Environment, Film, Recipe, Renderer, Scene, Wrap};

use crate::baking::{bsdf, material};
use crate::gpu::gpu;

const SIDE: u32 = 48;

struct Studio(Renderer);

impl Studio {
    fn open() -> Option<Self> {
        Some(Self(Renderer::new(gpu()?).unwrap()))
    }

    fn draw(&mut self, graph: &Graph, scene: &Scene, passes: u32) -> RgbaImage {
        let recipe = Recipe::new(graph, scene.wrap, scene.model(), 64, 1);
        let material = recipe.unwrap().make(&gpu().unwrap(), &Device::Cpu, &Default::default(), &|| false).unwrap();
        let mut film = Film::new(SIDE, SIDE);
        (0..passes).for_each(|_| self.0.expose(&mut film, &material, scene).unwrap());
        film.develop()
    }
}

fn coverage(image: &RgbaImage) -> f32 {
    image.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

fn radiances(image: &RgbaImage) -> Vec<f32> {
    image.pixels().filter(|pixel| pixel[3] == 255).map(|pixel| linear_from_srgb(f32::from(pixel[1]) / 255.0)).collect()
}

#[test]
fn white_metal_in_a_white_furnace_neither_gains_nor_loses_light() {
    let Some(mut studio) = Studio::open() else { return };
    // Half as bright as white, so that a gain would show too.
    let folder = tempfile::tempdir().unwrap();
    image::Rgb32FImage::from_pixel(8, 4, [0.5; 3].into()).save(folder.path().join("furnace.exr")).unwrap();
    let scene = Scene {
        environment: Environment::File(folder.path().join("furnace.exr")),
        tone_mapping: false,
        ..Scene::default()
    };
    for roughness in [0.0, 0.1, 0.25, 0.5, 0.75, 1.0] {
        let graph = material(bsdf().input("base_color", [1.0; 3]).input("metallic", 1.0).input("roughness", roughness));
        let radiances = radiances(&studio.draw(&graph, &scene, 1));
        assert!(radiances.len() > 1000);
        assert!(radiances.iter().all(|radiance| (radiance / 0.5 - 1.0).abs() < 0.05), "at roughness {roughness}");
    }
}

#[test]
fn a_smooth_black_dielectric_reflects_4_percent_head_on() {
    let Some(mut studio) = Studio::open() else { return };
    let scene = Scene { environment: Environment::White, tone_mapping: false, ..Scene::default() };
    let image = studio.draw(&material(bsdf().input("base_color", [0.0; 3]).input("roughness", 0.0)), &scene, 1);
    crate::support::assert_close(
        &[linear_from_srgb(f32::from(image[(SIDE / 2, SIDE / 2)][1]) / 255.0)],
        &[0.04],
        0.002,
    );
}

#[test]
fn height_moves_the_outline_and_alpha_thins_it() {
    let Some(mut studio) = Studio::open() else { return };
    for wrap in [Wrap::Uv, Wrap::Solid] {
        let scene = Scene { wrap, ..Scene::default() };
        let plain = coverage(&studio.draw(&material(bsdf()), &scene, 4));
        let sunk = material(bsdf())
            .with(
                "lift",
                Node::new("vector_math").setting("operation", "SCALE").link("vector", "at.normal").input("scale", -0.2),
            )
            .with("out", Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.vector"));
        assert!(coverage(&studio.draw(&sunk, &scene, 4)) < 0.7 * plain);

        let scene = Scene { shape: Shape::Plane, ..scene };
        let [solid, thin] =
            [1.0, 0.3].map(|alpha| coverage(&studio.draw(&material(bsdf().input("alpha", alpha)), &scene, 4)));
        assert!((thin / solid - 0.3).abs() < 0.03);
    }
}

#[test]
fn on_a_plane_the_baked_maps_and_the_graph_in_3d_look_the_same() {
    let Some(mut studio) = Studio::open() else { return };
    let mut graph = material(bsdf().link("base_color", "noise.color").link("normal", "bump.normal"))
        .with("noise", Node::new("noise_texture").input("scale", 2.0).input("detail", 0.0))
        .with("bump", Node::new("bump").link("height", "noise.factor").input("distance", 0.5));
    for _ in 0..2 {
        let [baked, solid] = [Wrap::Uv, Wrap::Solid]
            .map(|wrap| radiances(&studio.draw(&graph, &Scene { shape: Shape::Plane, wrap, ..Scene::default() }, 1)));
        let difference = baked.iter().zip(&solid).map(|(a, b)| (a - b).abs()).sum::<f32>() / baked.len() as f32;
        assert!(difference < 0.01, "{difference}");
        graph.edit(None).set_input(&"bump.distance".into(), (-0.5).into()).unwrap();
    }
    assert_eq!(studio.0.compilations(), 1, "the value edit compiled nothing");
}

#[test]
fn shapes_face_outward_and_their_tangents_follow_u() {
    for shape in Shape::ALL {
        let mesh = shape.mesh(24);
        for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.vertices[index as usize])) {
            let (face, (first, second)) =
                ((b.position - a.position).cross(c.position - a.position), (b.uv - a.uv, c.uv - a.uv));
            if face.length() > 1e-6 {
                let along_u = ((b.position - a.position) * second.y - (c.position - a.position) * first.y)
                    / first.perp_dot(second);
                assert!(
                    face.dot(a.normal) > 0.0 && first.perp_dot(second) > 0.0 && along_u.dot(a.tangent.truncate()) > 0.0,
                    "{shape:?}"
                );
            }
        }
    }
}
