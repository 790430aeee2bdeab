//! Files that are dropped on the window. A picture, a drawing or a font becomes a node; anything else is opened.

use std::path::{Path, PathBuf};

use eframe::egui::{self, vec2};
use noiseloom_core::files::{Grant, Use};
use noiseloom_core::graph::Node;
use noiseloom_core::nodes::{SettingKind, registry};

use super::Editor;
use super::request::Intent;

/// From one node to the next, when several files are dropped together.
const PITCH: egui::Vec2 = vec2(260.0, 0.0);

impl Editor {
    pub(super) fn take_dropped_files(&mut self, context: &egui::Context) {
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if dropped.is_empty() || self.files.is_asking() {
            return;
        }
        let readers: Vec<_> = dropped.iter().filter_map(|file| Some((file, reader_of(file)?))).collect();
        if readers.is_empty() {
            return self.attempt(context, Intent::Open(dropped[0].clone()));
        }

        self.browser = None;
        self.session.end_gesture();
        let is_in_view = self.canvas.view.visible().contains(self.canvas.pointer);
        let corner = if is_in_view { self.canvas.pointer } else { self.canvas.view.centre }.round();
        for (file, _) in &readers {
            self.files.permissions.grant(&mut self.session, &Grant::new(file, Use::Read));
        }
        let placed = readers
            .into_iter()
            .zip(0u16..)
            .map(|((_, node), column)| node.at((corner + PITCH * f32::from(column)).into()));
        let added = self.session.try_edit(|tree| Ok(Vec::from_iter(placed.map(|node| tree.add(node)))));
        self.session.select(added.unwrap_or_default());
    }
}

/// A node of the first type that reads such a file, set to this one.
fn reader_of(file: &Path) -> Option<Node> {
    let extension = file.extension()?.to_str()?.to_lowercase();
    let reads_it =
        |kind: &SettingKind| matches!(kind, SettingKind::Path(file) if file.extensions().contains(&&*extension));
    registry().iter().find_map(|kind| {
        let setting = kind.settings.iter().find(|setting| reads_it(&setting.kind))?;
        Some(Node::new(kind.id).setting(setting.key, &*file.to_string_lossy()))
    })
}
