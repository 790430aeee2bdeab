//! The 3D preview, judged by the pictures that the window is given to show.

use eframe::egui::{ColorImage, Event, Pos2, Vec2};
use noiseloom::editor::Options;
use noiseloom::graph::Graph;

use super::{User, chain, options, window};
use crate::baking::bsdf;

fn with_gpu(graph: &Graph) -> Option<User> {
    crate::gpu::gpu()?;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("graph.json");
    graph.save(&file).unwrap();
    let window = window(Options { use_gpu: true, ..options(Some(file), folder.path()) });
    Some(User { window, folder, pointer: Pos2::ZERO })
}

/// Waits for a picture of which the condition is true.
fn wait_for(user: &mut User, condition: impl Fn(&ColorImage) -> bool) {
    user.wait_until(|user| user.pictures("3D preview").iter().any(|image| condition(image)));
}

/// Which of red, green and blue is at least half as bright again as the others, in the middle.
fn hue(image: &ColorImage) -> Option<usize> {
    let [red, green, blue, _] = image[(image.width() / 2, image.height() / 2)].to_array().map(f32::from);
    let channels = [red, green, blue];
    (0..3).find(|&own| (0..3).all(|other| other == own || channels[own] > 1.5 * channels[other]))
}

/// The share of the picture that the shape covers.
fn coverage(image: &ColorImage) -> f32 {
    let alphas = image.as_raw().chunks(4).map(|pixel| pixel[3]);
    alphas.filter(|&alpha| alpha > 127).count() as f32 / (image.width() * image.height()) as f32
}

#[test]
fn it_shows_the_material_and_follows_edits_and_the_pointer() {
    let graph = chain().with("bsdf", bsdf().at([520.0, 0.0]).input("base_color", [0.8, 0.0, 0.0]));
    let Some(mut user) = with_gpu(&graph) else { return };
    wait_for(&mut user, |image| hue(image) == Some(0) && (0.3..0.8).contains(&coverage(image)));

    user.click("Base Color");
    user.click_at(user.rect("Hue").lerp_inside([2.0 / 3.0, 0.5]));
    user.click_at(user.nowhere());
    wait_for(&mut user, |image| hue(image) == Some(2));

    user.point(user.at("3D Preview") + Vec2::splat(5.0));
    user.send(Event::Zoom(0.5));
    wait_for(&mut user, |image| (0.05..0.25).contains(&coverage(image)));
}

#[test]
fn a_lost_device_is_replaced() {
    if crate::gpu::gpu().is_none() {
        return;
    }
    let graphics = noiseloom::editor::Graphics::new(true);
    let first = graphics.gpu().unwrap();
    first.device.destroy();
    drop(first.device.poll(wgpu::PollType::wait_indefinitely()));
    assert!(graphics.open_gpu().is_none());
    assert!(!graphics.gpu().unwrap().is_lost());
}
