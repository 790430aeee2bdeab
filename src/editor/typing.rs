//! Saving and closing take in the text that is still being typed.
//!
//! A field hands its text to the document when it loses the keyboard. So such a command waits for one more frame, in
//! which the keyboard is taken away, and is carried out at the end of it.

use eframe::egui::{self, ViewportCommand};

use super::Editor;
use super::commands::Command;

impl Editor {
    /// The command that this frame's input gives, if it is one that works while the other shortcuts do not.
    pub(super) fn urgent_command(&self, context: &egui::Context) -> Option<Command> {
        let is_urgent = |command: &Command| matches!(command, Command::Save | Command::SaveAs | Command::Quit);
        let command = context.input(|input| input.events.iter().filter_map(Command::from_event).find(is_urgent));
        command.filter(|_| !self.files.is_asking() && !self.canvas.is_busy())
    }

    /// Holds the window open until it is known what becomes of the work in it.
    pub(super) fn intercept_closing(&self, context: &egui::Context) -> Option<Command> {
        let is_closing = context.input(|input| input.viewport().close_requested()) && !self.files.may_quit;
        is_closing.then(|| {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            Command::Quit
        })
    }

    /// Call it once the panels have been drawn without the keyboard.
    pub(super) fn perform_after_typing(&mut self, context: &egui::Context, command: Command) {
        self.finish_renaming();
        self.bake.keep_form(&mut self.session, &self.files);
        self.perform(context, command);
    }
}
