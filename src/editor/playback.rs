//! The bar that plays and scrubs an animated graph.

use eframe::egui::{self, Ui};

use super::session::Session;
use super::theme::{self, Icon};

#[derive(Default)]
pub struct Playback {
    /// While it plays: the window's time at frame 0.
    started: Option<f64>,
}

impl Playback {
    pub fn toggle(&mut self, context: &egui::Context, session: &Session) {
        let elapsed = f64::from(session.frame() as f32 / session.graph().animation.fps);
        self.started = self.started.is_none().then(|| context.time() - elapsed);
    }

    pub fn stop(&mut self) {
        self.started = None;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let animation = session.graph().animation;
        let mut frame = session.frame();
        if let Some(started) = self.started {
            frame =
                (((ui.ctx().time() - started) * f64::from(animation.fps)) as u64 % u64::from(animation.frames)) as u32;
            ui.ctx().request_repaint_after_secs(1.0 / animation.fps);
        }
        ui.horizontal(|ui| {
            let (icon, name) = if self.started.is_some() { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            if theme::tool(ui, icon, name, false).clicked() {
                self.toggle(ui.ctx(), session);
            }
            ui.spacing_mut().slider_width = ui.available_width() - 52.0;
            if ui.add(egui::Slider::new(&mut frame, 0..=animation.frames - 1)).accessible_name("Frame").changed() {
                self.stop();
            }
        });
        session.set_frame(frame);
    }
}
