//! Spreads the pointer's events over frames, so that a drag in a slow frame is the same as in a quick one.
//!
//! Widgets see only the state of the pointer at the end of a frame. If a button's press or release shared a frame with
//! movement, a drag would begin or end in the wrong place.

use eframe::egui::{self, Event, RawInput};

#[derive(Default)]
pub struct PointerPacing {
    /// For the frames to come, in order.
    held_back: Vec<Event>,
}

/// How many of the events can share a frame.
fn first_batch(events: &[Event]) -> usize {
    let mut has_moved = false;
    let mut has_used_button = false;
    for (index, event) in events.iter().enumerate() {
        match event {
            Event::PointerMoved(_) if has_used_button => return index,
            Event::PointerButton { pressed: false, .. } if has_moved => return index,
            Event::PointerMoved(_) => has_moved = true,
            Event::PointerButton { .. } => has_used_button = true,
            _ => {}
        }
    }
    events.len()
}

impl egui::Plugin for PointerPacing {
    fn debug_name(&self) -> &'static str {
        "PointerPacing"
    }

    fn input_hook(&mut self, _: &egui::Context, input: &mut RawInput) {
        self.held_back.append(&mut input.events);
        input.events = self.held_back.drain(..first_batch(&self.held_back)).collect();
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.held_back.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
