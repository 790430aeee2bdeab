//! Times the window's own work for one frame, from input to triangles, with 500 nodes on the canvas.
//!
//! It counts the processor time of that thread alone, while the previews go on working beside it.

use cpu_time::ThreadTime;

use eframe::App;
use eframe::egui::{self, Event, Modifiers, PointerButton, Rect, pos2, vec2};
use noiseloom::editor::{Editor, Options};
use noiseloom::graph::{Graph, Node};

/// Twenty-five rows of twenty nodes, all of which reach the material.
fn graph() -> Graph {
    let mut graph = Graph::new("large");
    for index in 0..498u16 {
        let before = format!("{}", index.saturating_sub(1));
        let node = match index % 3 {
            0 => Node::new("noise_texture"),
            1 => Node::new("color_ramp").link("factor", &format!("{before}.factor")),
            _ if index == 2 => Node::new("mix").link("a", &format!("{before}.color")),
            _ => Node::new("mix").link("a", &format!("{before}.color")).link("b", &format!("{}.result", index - 3)),
        };
        graph = graph.with(&index.to_string(), node.at([f32::from(index % 20) * 280.0, f32::from(index / 20) * 400.0]));
    }
    graph
        .with("bsdf", Node::new("principled_bsdf").at([5700.0, 0.0]).link("base_color", "497.result"))
        .with("output", Node::new("material_output").at([6000.0, 0.0]).link("surface", "bsdf.bsdf"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("large.json");
    graph().save(&file)?;
    let (context, mut frame) = (egui::Context::default(), eframe::Frame::_new_kittest());
    let creation = eframe::CreationContext::_new_kittest(context.clone());
    let mut editor = Editor::new(&creation, Options { file: Some(file), ..Options::default() });
    let mut milliseconds = |events: Vec<Event>| {
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1920.0, 1080.0)));
        let start = ThreadTime::now();
        let mut output = context
            .run_ui(egui::RawInput { screen_rect, events, ..Default::default() }, |ui| editor.ui(ui, &mut frame));
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64() * 1e3
    };

    let centre = pos2(700.0, 500.0);
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let click = |pressed| Event::PointerButton {
        pos: centre,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    (0..5).for_each(|_| _ = milliseconds(vec![Event::PointerMoved(centre)]));
    for (name, opening) in [
        ("all in view", vec![key(egui::Key::Home)]),
        ("moving all 500", vec![key(egui::Key::A), key(egui::Key::G)]),
        ("close enough to read", vec![click(true), click(false), Event::Zoom(5.0)]),
    ] {
        opening.into_iter().for_each(|event| _ = milliseconds(vec![event]));
        let mut times: Vec<_> =
            (0..200u8).map(|step| milliseconds(vec![Event::PointerMoved(centre + vec2(step.into(), 0.0))])).collect();
        times.sort_by(f64::total_cmp);
        println!("{name:<22} median {:.1} ms, 95th percentile {:.1} ms", times[100], times[190]);
    }
    Ok(())
}
