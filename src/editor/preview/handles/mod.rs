//! Handles over the flat preview, which edit the active node where it shows.

mod grip;
mod placement;
mod strokes;

use eframe::egui::{Response, Ui};
use noiseloom_core::nodes::SettingKind;

use crate::editor::session::Session;
use crate::editor::view::View;
use grip::Overlay;

/// Pairs of a gesture and what it does.
pub type Hint = &'static [(&'static str, &'static str)];

/// `picture` is the response of what lies under the handles. Gives what the status bar should say about them.
pub fn show(ui: &Ui, view: View, picture: &Response, session: &mut Session) -> Option<Hint> {
    let id = session.active.clone()?;
    let node = session.tree().node(&id)?.clone();
    let declaration = node.declaration()?;
    // With other coordinates, the figure does not lie where its inputs say.
    if node.links.contains_key("vector") {
        return None;
    }
    let overlay = Overlay::new(ui, view);
    if let Some(placement) = declaration.placement {
        return placement::show(&overlay, placement, &id, &node, session);
    }
    let setting = declaration.settings.iter().find(|setting| setting.kind == SettingKind::Strokes)?;
    let before = node.settings().strokes(setting.key);
    let after = strokes::edited(&overlay, picture, before.clone());
    if after != before {
        session.try_edit(|tree| tree.set_setting(&id, setting.key, after.into()));
    }
    Some(strokes::HINT)
}
