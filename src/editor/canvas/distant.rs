//! A node from afar: its picture, a title that can still be read, and any fault or note.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, FontId, Id, Rect, Sense, Stroke, StrokeKind, Vec2, pos2, vec2};
use noiseloom_core::nodes::Name;

use super::paint::{NodePainter, messages};
use super::scene::NodeShape;
use super::wiring::GAP;
use crate::editor::catalog::help_for;
use crate::editor::theme::{self, Icon};
use crate::editor::widgets::Tip;

/// In screen points. A node that is narrower has no room for a word.
const NARROWEST_TITLED: f32 = 24.0;
const BADGE: f32 = 16.0;

impl NodePainter<'_, '_> {
    pub(super) fn distant(&self, id: &Name, shape: &NodeShape, rect: Rect) {
        let node = &shape.node;
        let is_titled = rect.width() >= NARROWEST_TITLED;
        let color = node.declaration().map_or(theme::BUTTON, |declaration| theme::of_category(declaration.category));
        let stroke = self.outline(id).map_or(Stroke::NONE, |color| Stroke::new(1.5, color));
        let radius = if is_titled { 3.0 } else { 0.0 };
        self.painter().rect(rect, radius, color.lerp_to_gamma(theme::RAISED, 0.35), stroke, StrokeKind::Outside);

        let title_height = if is_titled { self.title(node.title(), rect) } else { 0.0 };
        let below_title = rect.with_min_y(rect.top() + title_height).shrink(1.5);
        if let Some(texture) = self.thumbnails.texture(id).filter(|_| below_title.is_positive()) {
            let picture =
                Align2::CENTER_TOP.align_size_within_rect(Vec2::splat(below_title.size().min_elem()), below_title);
            self.painter().image(texture, picture, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        if is_titled {
            let tip = Tip { name: node.title(), help: help_for(self.session.tree(), node) };
            self.pen.interact(rect, Id::unique(("distant", id)), Sense::hover(), tip);
        }
        if node.muted {
            self.painter().rect_filled(rect, radius, theme::CANVAS.gamma_multiply(0.6));
        }
        self.badges(id, rect);
    }

    /// On one line or two, and never broken within a word. Gives its height.
    fn title(&self, title: &str, node: Rect) -> f32 {
        let font = FontId::proportional((node.width() * 0.2).clamp(9.0, 12.0).round());
        // It may use half of the gap on each side.
        let width = (node.width() + GAP * self.view.zoom - 2.0).round();
        let line = |text: &str| {
            let mut job = LayoutJob::simple_singleline(text.to_owned(), font.clone(), Color32::WHITE);
            job.wrap = TextWrapping::truncate_at_width(width);
            self.painter().layout_job(job)
        };
        let whole = line(title);
        let middle_space = title.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(title.len() / 2));
        let lines = match middle_space.filter(|_| whole.elided) {
            Some(at) => vec![line(&title[..at]), line(&title[at + 1..])],
            None => vec![whole],
        };
        let mut height = 1.0;
        for line in lines {
            let corner = node.center_top() + vec2(-line.size().x / 2.0, height);
            height += line.size().y;
            self.painter().galley(corner, line, Color32::WHITE);
        }
        height
    }

    /// They are as large at any zoom.
    fn badges(&self, id: &Name, rect: Rect) {
        let kinds = [
            (&self.faults, "Fault", Icon::TriangleAlert, theme::ERROR),
            (&self.notes, "Note", Icon::Info, theme::WARNING),
        ];
        let mut centre = rect.right_bottom();
        for (all, name, icon, color) in kinds {
            let help = &messages(all, id);
            if !help.is_empty() {
                self.painter().circle_filled(centre, BADGE / 2.0 + 1.0, color);
                self.painter().text(
                    centre,
                    Align2::CENTER_CENTER,
                    icon.unicode(),
                    theme::icon_font(12.0),
                    theme::BORDER,
                );
                let badge = Rect::from_center_size(centre, Vec2::splat(BADGE));
                self.pen.interact(badge, Id::unique((name, id)), Sense::hover(), Tip { name, help });
                centre.x -= BADGE + 2.0;
            }
        }
    }
}
