//! The panels, which the user can drag beside each other or into tabs.

use eframe::egui::{self, Margin, Stroke, Ui};
use egui_tiles::{
    Behavior, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use noiseloom_core::nodes::Name;

use super::{Editor, parameters, theme};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Pane {
    Canvas,
    Lit,
    Flat,
    Parameters,
    Inspector,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Dock(Tree<Pane>);

impl Default for Dock {
    /// The canvas, and two columns beside it.
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let [canvas, lit, flat, parameters, inspector] = Pane::ALL.map(|pane| tiles.insert_pane(pane));
        let previews = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [lit, flat], 0.5));
        let fields = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [parameters, inspector], 0.33));
        let mut columns = Linear::new(LinearDir::Horizontal, vec![canvas, previews, fields]);
        for (column, share) in [(canvas, 1.68), (previews, 0.72), (fields, 0.6)] {
            columns.shares.set_share(column, share);
        }
        let root = tiles.insert_container(columns);
        Self(Tree::new(egui::Id::unique("dock"), root, tiles))
    }
}

impl Pane {
    const ALL: [Self; 5] = [Self::Canvas, Self::Lit, Self::Flat, Self::Parameters, Self::Inspector];
}

impl Dock {
    /// A remembered one may lack a panel that has been added since.
    pub fn or_default(self) -> Self {
        if Pane::ALL.iter().all(|pane| self.0.tiles.find_pane(pane).is_some()) { self } else { Self::default() }
    }

    /// Brings a panel to the front of its tabs.
    pub fn reveal(&mut self, pane: Pane) {
        self.0.make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
    }
}

impl Editor {
    /// `is_free` is false while a dialog, menu or search has the pointer.
    pub(super) fn show_dock(&mut self, ui: &mut Ui, is_free: bool) {
        let mut tree = std::mem::replace(&mut self.dock.0, Tree::empty(egui::Id::NULL));
        let is_free = is_free && tree.dragged_id(ui.ctx()).is_none();
        let canvas = tree.tiles.find_pane(&Pane::Canvas);
        let inspected = self.session.active.clone();
        tree.ui(&mut Panels { editor: self, is_free, canvas, inspected: inspected.clone() }, ui);
        if inspected != self.session.active {
            ui.request_repaint();
        }
        self.dock.0 = tree;
    }
}

struct Panels<'e> {
    editor: &'e mut Editor,
    is_free: bool,
    canvas: Option<TileId>,
    /// The node that was active before the canvas had this frame's input. A field on its page may have text to hand over.
    inspected: Option<Name>,
}

impl Behavior<Pane> for Panels<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let editor = &mut *self.editor;
        let margin = match pane {
            Pane::Canvas => Margin::ZERO,
            Pane::Lit | Pane::Flat => Margin::same(4),
            Pane::Parameters | Pane::Inspector => Margin::same(8),
        };
        egui::CentralPanel::default().frame(theme::panel(margin)).show(ui, |ui| match pane {
            Pane::Canvas => {
                let strip =
                    egui::Panel::top("documents").frame(theme::panel(Margin { left: 4, top: 3, ..Margin::ZERO }));
                strip.show_separator_line(false).show(ui, |ui| editor.tab_strip(ui));
                editor.canvas.show(ui, &mut editor.session, &editor.thumbnails.pictures, self.is_free);
            }
            Pane::Lit => {
                if editor.session.is_animated() {
                    let bar = egui::Panel::bottom("playback").frame(theme::panel(Margin { top: 6, ..Margin::ZERO }));
                    bar.show_separator_line(false).show(ui, |ui| editor.playback.show(ui, &mut editor.session));
                }
                editor.preview.show_lit(ui, &mut editor.session);
            }
            Pane::Flat => editor.preview.show_flat(ui, &mut editor.session),
            Pane::Parameters => parameters::panel(ui, &mut editor.session),
            Pane::Inspector => editor.inspector(ui, self.inspected.clone()),
        });
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        match pane {
            Pane::Canvas => "Graph",
            Pane::Lit => "3D",
            Pane::Flat => "2D",
            Pane::Parameters => "Parameters",
            Pane::Inspector => "Inspector",
        }
        .into()
    }

    /// The canvas has the documents' tabs in that place.
    fn is_tab_bar_visible(&self, _: TileId, tabs: &Tabs) -> bool {
        tabs.children != self.canvas.as_slice()
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        /// About how wide a tab is.
        const TAB: f32 = 56.0;

        let Editor { preview, session, .. } = &mut *self.editor;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(4.0);
        match tabs.active.and_then(|active| tiles.get_pane(&active)) {
            Some(Pane::Lit) => preview.lit.tools(ui, session),
            Some(Pane::Flat) => preview.flat_tools(ui, session, TAB * tabs.children.len() as f32),
            Some(Pane::Parameters) => parameters::tools(ui),
            _ => {}
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    /// Tab is the key that enters a group.
    fn cycle_tabs_with_keyboard(&self) -> bool {
        false
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        28.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_bar_color(&self, _: &egui::Visuals) -> egui::Color32 {
        theme::PANEL
    }

    fn tab_outline_stroke(&self, _: &egui::Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        Stroke::new(self.gap_width(style), if state == ResizeState::Idle { theme::BORDER } else { theme::ACCENT })
    }

    fn tab_bg_color(&self, _: &egui::Visuals, _: &Tiles<Pane>, _: TileId, tab: &TabState) -> egui::Color32 {
        if tab.active { theme::RAISED } else { theme::PANEL }
    }
}
