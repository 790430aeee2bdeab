//! The editor, driven by real input events and judged by its document.

mod browsing;
mod comforts;
mod editing;
mod habits;
mod keeping;
mod monkey;
mod overview;
mod panels;
mod parameters;
mod permissions;
mod preview_3d;
mod props;
mod reuse;
mod screen;
mod tabs;
mod toolkit;
mod typing;

use std::path::{Path, PathBuf};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, ViewportEvent, ViewportId, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use noiseloom::editor::{Editor, Options};
use noiseloom::graph::{Graph, Node};

pub const NONE: Modifiers = Modifiers::NONE;
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;

/// A window with a user in front of it.
pub struct User {
    pub window: Harness<'static, Editor>,
    pub folder: tempfile::TempDir,
    pointer: Pos2,
}

/// noise → math → bsdf → out, and a Mix that stands apart.
pub fn chain() -> Graph {
    Graph::new("chain")
        .with("noise", Node::new("noise_texture").at([0.0, 0.0]))
        .with("math", Node::new("math").at([260.0, 0.0]).link("value", "noise.factor"))
        .with("bsdf", Node::new("principled_bsdf").at([520.0, 0.0]).link("roughness", "math.value"))
        .with("out", Node::new("material_output").at([780.0, 0.0]).link("surface", "bsdf.bsdf"))
        .with("mix", Node::new("mix").at([260.0, 320.0]))
}

/// The data folder is the one that [`crate::command_line::command`] has in `folder`.
fn options(file: Option<PathBuf>, folder: &Path) -> Options {
    Options { file, data_folder: Some(folder.join("noiseloom")), ..Options::default() }
}

fn window(options: Options) -> Harness<'static, Editor> {
    let builder = Harness::builder()
        .with_size(vec2(1920.0, 1080.0))
        .with_step_dt(0.05)
        .allow_missing_glyphs()
        .with_accessibility_check(false);
    let mut window = builder.build_eframe(|creation| {
        creation.egui_ctx.add_plugin(screen::Screen::default());
        Editor::new(creation, options)
    });
    window.run_steps(4);
    window
}

impl User {
    pub fn open(graph: &Graph) -> Self {
        Self::open_text(&graph.to_json())
    }

    pub fn open_text(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("graph.json"), text).unwrap();
        Self::open_in(folder, Some("graph.json"))
    }

    pub fn open_in(folder: tempfile::TempDir, file: Option<&str>) -> Self {
        let options = options(file.map(|file| folder.path().join(file)), folder.path());
        Self { window: window(options), folder, pointer: Pos2::ZERO }
    }

    /// Asks the window to close, as its button does.
    pub fn close(&mut self) {
        let viewport = self.window.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
        self.window.run_steps(5);
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("graph.json")
    }

    pub fn graph(&self) -> &Graph {
        self.window.state().graph()
    }

    pub fn node(&self, id: &str) -> &Node {
        &self.graph().nodes[id]
    }

    /// What feeds an input, written `NODE.SOCKET`; empty if nothing does.
    pub fn source(&self, input: &str) -> String {
        self.graph().root().source_of(&input.into()).map_or(String::new(), ToString::to_string)
    }

    pub fn selected(&self) -> Vec<&str> {
        let mut ids: Vec<_> = self.window.state().selection().iter().map(|id| &**id).collect();
        ids.sort_unstable();
        ids
    }

    /// The topmost widget with this name.
    pub fn rect(&self, label: &str) -> Rect {
        self.window
            .query_all_by_label(label)
            .next_back()
            .unwrap_or_else(|| panic!("nothing is called {label:?}"))
            .rect()
    }

    pub fn at(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    pub fn header(&self, id: &str) -> Pos2 {
        self.rect(&format!("Node {id}")).center_top() + vec2(0.0, 6.0)
    }

    /// A spot of the canvas with nothing on it.
    pub fn nowhere(&self) -> Pos2 {
        self.rect("Canvas").left_bottom() + vec2(160.0, -110.0)
    }

    pub fn send(&mut self, event: Event) {
        self.window.event(event);
        self.window.step();
    }

    pub fn hold(&mut self, modifiers: Modifiers) {
        self.send(Event::ModifiersChanged(modifiers));
    }

    pub fn point(&mut self, position: Pos2) {
        self.pointer = position;
        self.send(Event::PointerMoved(position));
    }

    pub fn button(&mut self, button: PointerButton, modifiers: Modifiers, pressed: bool) {
        self.send(Event::PointerButton { pos: self.pointer, button, pressed, modifiers });
    }

    pub fn drag_with(&mut self, button: PointerButton, modifiers: Modifiers, from: Pos2, to: Pos2) {
        self.hold(modifiers);
        self.point(from);
        self.button(button, modifiers, true);
        if from != to {
            (1..=4).for_each(|step| self.point(from.lerp(to, step as f32 / 4.0)));
        }
        self.button(button, modifiers, false);
        self.hold(NONE);
        self.window.run_steps(2);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, NONE, from, to);
    }

    pub fn click_with(&mut self, modifiers: Modifiers, position: Pos2) {
        self.drag_with(PointerButton::Primary, modifiers, position, position);
    }

    pub fn click_at(&mut self, position: Pos2) {
        self.click_with(NONE, position);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.at(label));
    }

    pub fn click_containing(&mut self, text: &str) {
        self.click_at(self.window.get_by_label_contains(text).rect().center());
    }

    pub fn right_click(&mut self, position: Pos2) {
        self.drag_with(PointerButton::Secondary, NONE, position, position);
    }

    /// Runs a command by its name.
    pub fn run(&mut self, command: &str) {
        self.press(NONE, Key::F3);
        self.enter(command);
    }

    pub fn resize(&mut self, size: Vec2) {
        self.window.set_size(size);
        self.window.run_steps(4);
    }

    pub fn select(&mut self, id: &str) {
        self.click_at(self.header(id));
    }

    pub fn wire(&mut self, output: &str, input: &str) {
        self.drag(self.at(&format!("Output {output}")), self.at(&format!("Input {input}")));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(4);
    }

    /// Types the text, and then Enter.
    pub fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
        self.press(NONE, Key::Enter);
    }

    /// Adds the first node that the search finds, and puts it down.
    pub fn add(&mut self, query: &str, position: Pos2) {
        self.point(position);
        self.press(SHIFT, Key::A);
        self.enter(query);
        self.click_at(position);
    }

    pub fn nudge(&mut self, delta: Vec2) {
        self.point(self.pointer + delta);
    }

    /// Runs frames until work in the background makes the condition true.
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            self.window.step();
            if condition(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("it never happened");
    }

    pub fn settle(&mut self) {
        self.wait_until(|user| !user.window.state().is_busy());
        self.window.run_steps(3);
    }

    /// Ends the editor as a crash would, and starts it again with no file.
    pub fn restart(self) -> Self {
        Self::open_in(self.crash(), None)
    }

    pub fn crash(self) -> tempfile::TempDir {
        self.folder
    }
}
