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
        self.draw_with_maps_from(&Device::Cpu, graph, scene, passes)
    }

    fn draw_with_maps_from(&mut self, device: &Device, graph: &Graph, scene: &Scene, passes: u32) -> RgbaImage {
        let recipe = Recipe::new(graph, scene.wrap, scene.model.as_ref(), 64, 1);
        let material = recipe.unwrap().make(&gpu().unwrap(), device, &Default::default(), &|| false).unwrap();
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
fn maps_that_stay_on_the_gpu_look_like_those_from_the_cpu() {
    let Some(mut studio) = Studio::open() else { return };
    let [uploaded, in_place] = [Device::Cpu, Device::Gpu(gpu().unwrap())]
        .map(|device| studio.draw_with_maps_from(&device, &crate::mesh::bumpy(), &Scene::default(), 1));
    let greatest = uploaded.iter().zip(in_place.iter()).map(|(a, &b)| a.abs_diff(b)).max();
    assert!(greatest <= Some(3), "{greatest:?}");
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

/// The mean green of the middle of the picture, and of the ring near the sphere's edge.
fn middle_and_edge(image: &RgbaImage) -> [f32; 2] {
    [0.0..0.2, 0.8..0.87].map(|ring| {
        let radius =
            |x: u32, y: u32| (glam::vec2(x as f32, y as f32) + 0.5 - SIDE as f32 / 2.0).length() * 2.0 / SIDE as f32;
        let pixels = image.enumerate_pixels().filter(|&(x, y, _)| ring.contains(&radius(x, y)));
        crate::support::mean(&Vec::from_iter(pixels.map(|(.., pixel)| linear_from_srgb(f32::from(pixel[1]) / 255.0))))
    })
}

#[test]
fn each_lobe_gives_the_light_that_it_should_in_a_white_furnace() {
    let Some(mut studio) = Studio::open() else { return };
    let scene = Scene { environment: Environment::White, tone_mapping: false, exposure: -1.0, ..Scene::default() };
    let black = || bsdf().input("base_color", [0.0; 3]).input("roughness", 0.0);
    for (surface, face_on) in [
        (black().input("ior", 2.0), 1.0 / 9.0),
        (black().input("specular_ior_level", 0.0).input("coat_weight", 1.0), 0.04),
        (black().input("base_color", [1.0; 3]).input("transmission_weight", 1.0), 1.0),
        // A quarter of a wave of green, at the root of the index under it, cancels the reflection.
        (black().input("thin_film_ior", 1.225).input("thin_film_thickness", 111.0), 0.0),
    ] {
        let [middle, _] = middle_and_edge(&studio.draw(&material(surface), &scene, 1));
        crate::support::assert_close(&[middle * 2.0], &[face_on], 0.01);
    }
    let velvet = black().input("specular_ior_level", 0.0).input("sheen_weight", 1.0);
    let [middle, edge] = middle_and_edge(&studio.draw(&material(velvet), &scene, 1));
    assert!(edge > 4.0 * middle);
}

#[test]
fn in_3d_a_layer_weight_follows_the_camera() {
    let Some(mut studio) = Studio::open() else { return };
    let graph = Graph::new("m")
        .with("view", Node::new("layer_weight"))
        .with("out", Node::new("material_output").link("surface", "view.facing"));
    let scene = Scene { wrap: Wrap::Solid, tone_mapping: false, orbit: [70.0, 20.0], ..Scene::default() };
    let [middle, edge] = middle_and_edge(&studio.draw(&graph, &scene, 1));
    assert!(middle < 0.03 && edge > 0.45, "{middle} {edge}");
}

#[test]
fn relief_casts_shadows_on_a_plane_that_fills_the_picture() {
    let Some(mut studio) = Studio::open() else { return };
    // The shading is that of a flat surface, so only shadows can darken it.
    let graph = material(bsdf().link("normal", "at.true_normal"))
        .with("at", Node::new("geometry"))
        .with("mask", Node::new("checker_texture"))
        .with("lift", Node::new("displacement").link("height", "mask.factor").input("scale", 0.1))
        .with(
            "out",
            Node::new("material_output").link("surface", "bsdf.bsdf").link("displacement", "lift.displacement"),
        );
    let [flat, raised] = [0.0, 1.0].map(|displacement| {
        let image = studio.draw(
            &graph,
            &Scene { shape: Shape::Plane, displacement, tone_mapping: false, exposure: -1.0, ..Scene::default() },
            2,
        );
        assert_eq!(coverage(&image), (SIDE * SIDE) as f32);
        crate::support::mean(&radiances(&image))
    });
    assert!(raised < 0.95 * flat, "{raised} {flat}");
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
