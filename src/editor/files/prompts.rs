//! The questions that keep work from being lost.

use eframe::egui;

use super::Files;
use crate::editor::dialog::question;
use crate::editor::request::Purpose;
use crate::editor::session::Session;

impl Files {
    pub(super) fn prompt(&mut self, context: &egui::Context, session: &mut Session) {
        let name = self.name(session);
        if let Some(error) = &self.error {
            if question(context, "That Did Not Work", error, &["OK"], Some(0)).is_some() {
                self.error = None;
            }
        } else if let Some(intent) = self.pending.clone() {
            let text = format!("{name} has changes that are not saved.");
            let Some(answer) = question(context, "Save Your Changes?", &text, &["Save", "Cancel", "Discard"], Some(1))
            else {
                return;
            };
            self.pending = None;
            match answer {
                0 => self.save(session, Some(intent)),
                2 => self.carry_out(intent, session),
                _ => {}
            }
        } else if let Some(blend) = self.needs_blender.clone() {
            let text = "A .blend file is read by Blender 5.2 or newer, which is not in any of its usual places here.";
            let Some(answer) = question(context, "Blender Was Not Found", text, &["Find It…", "Cancel"], Some(1))
            else {
                return;
            };
            self.needs_blender = None;
            if answer == 0 {
                self.ask(Purpose::Blender(blend), session);
            }
        } else if self.changed_on_disk {
            let text = format!(
                "Another program has changed {name}, and so have you. If you reload it, Undo brings your version back."
            );
            match question(context, "The File Changed on Disk", &text, &["Keep Mine", "Reload"], Some(0)) {
                Some(0) => self.keep_mine(),
                Some(_) => self.reload(session),
                None => {}
            }
        } else if !self.orphans.is_empty() && self.is_stand_in {
            self.offer_recovery(context, session);
        } else {
            self.permissions.ask(context, session);
        }
    }

    fn offer_recovery(&mut self, context: &egui::Context, session: &mut Session) {
        let text = self.orphans[0].description();
        let Some(answer) = question(context, "Recover Your Work?", &text, &["Recover", "Later", "Discard"], Some(1))
        else {
            return;
        };
        let orphan = self.orphans.remove(0);
        match answer {
            0 => {
                self.replace(session, orphan.graph.clone(), orphan.graph.origin.file.clone());
                self.saved = None;
                self.watch.expect(orphan.file_stamp);
                self.autosave.adopt(orphan);
            }
            2 => orphan.discard(),
            _ => {}
        }
    }
}
