//! The flat preview: one map or output, evaluated for just the pixels that show.

use std::ops::RangeInclusive;

use eframe::egui::{
    self, Align2, Color32, FontId, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use noiseloom_core::compile::{CompileError, Target};
use noiseloom_core::eval::Grid;
use noiseloom_core::material::Content;

use super::Graphics;
use super::display::{Layer, Look};
use super::flat_refiner::{FlatRefiner, Frame, Job, Patch};
use super::handles::{self, Hint};
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon};
use crate::editor::view::View;
use crate::editor::widgets::name;
use crate::editor::worker::Worker;

/// In screen points a tile. Beyond the upper limit, neighbouring pixels would share their coordinates.
const ZOOM: RangeInclusive<f32> = 32.0..=500_000.0;
pub const FOOTER: f32 = 30.0;

pub struct Flat {
    look: Look,
    is_tiled: bool,
    view: View,
    /// The view fits the picture until the user moves it.
    is_fitted: bool,
    /// What the handles that are showing can do.
    handles_hint: Option<Hint>,
    job: Option<Job>,
    shown: Option<Result<(Frame, Vec<TextureHandle>), CompileError>>,
    worker: Worker<Job, Result<Frame, CompileError>>,
}

impl Flat {
    pub fn new(context: &egui::Context, graphics: Graphics) -> Self {
        let mut refiner = FlatRefiner::new(graphics);
        let worker = Worker::spawn(context, move |job, turn| refiner.work(&job, turn));
        Self {
            look: Look::default(),
            is_tiled: false,
            view: View::default(),
            is_fitted: true,
            handles_hint: None,
            job: None,
            shown: None,
            worker,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn timing(&self) -> &str {
        self.frame().map_or("", |frame| &frame.timing)
    }

    pub fn hint(&self) -> Hint {
        self.handles_hint.unwrap_or(&[("Drag", "Pan"), ("Wheel", "Zoom"), ("Double Click", "Fit")])
    }

    fn frame(&self) -> Option<&Frame> {
        Some(&self.shown.as_ref()?.as_ref().ok()?.0)
    }

    /// From the right.
    pub fn tools(&mut self, ui: &mut Ui) {
        self.look.marks_out_of_range ^=
            theme::tool(ui, Icon::Contrast, "Mark values above 1 red, and below 0 blue", self.look.marks_out_of_range)
                .clicked();
        if theme::tool(ui, Icon::Grid2x2, "Show 2 × 2 tiles", self.is_tiled).clicked() {
            self.is_tiled = !self.is_tiled;
            self.is_fitted = true;
        }
        let channels = [(None, "RGB"), (Some(0), "R"), (Some(1), "G"), (Some(2), "B")];
        let current = channels.iter().find(|(channel, _)| *channel == self.look.channel).map_or("", |(_, name)| name);
        let list = egui::ComboBox::from_id_salt("channel").selected_text(current).width(0.0).show_ui(ui, |ui| {
            for (channel, name) in channels {
                ui.selectable_value(&mut self.look.channel, channel, name);
            }
        });
        list.response.accessible_name("Channel");
    }

    /// Gives whether the pointer is over it.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, session: &mut Session, target: Target) -> bool {
        let (area, footer) = area.split_top_bottom_at_y(area.bottom() - FOOTER);
        let response = ui.interact(area, ui.scope_id().with("flat"), Sense::CLICK | Sense::DRAG);
        name(&response, "Flat Preview");
        self.view.area = area;
        self.view.pan(response.drag_delta());
        let wheeled =
            response.hover_pos().is_some_and(|pointer| ui.input(|input| self.view.follow_wheel(input, pointer, &ZOOM)));
        // Ctrl+click adds a point to a path, however soon it follows the last.
        let asks_to_fit = response.double_clicked() && !ui.input(|input| input.modifiers.command);
        self.is_fitted = asks_to_fit || self.is_fitted && !wheeled && !response.dragged();
        if self.is_fitted {
            self.view.fit(
                Rect::from_min_size(Pos2::ZERO, Vec2::splat(if self.is_tiled { 2.0 } else { 1.0 })),
                0.0,
                &ZOOM,
            );
        }

        let job = Job { graph: session.shown(), target, patches: self.patches(ui.pixels_per_point()), look: self.look };
        if self.job.as_ref() != Some(&job) && !job.patches.is_empty() {
            self.worker.submit(job.clone());
            self.job = Some(job);
        }
        if let Some(outcome) = self.worker.outcomes().last() {
            self.shown = Some(outcome.map(|mut frame| {
                frame.trouble.iter().for_each(|trouble| session.complain(trouble));
                let upload = |(.., image): &mut (_, _, egui::ColorImage)| {
                    ui.ctx().load_texture("preview", std::mem::take(image), TextureOptions::LINEAR)
                };
                let textures = frame.patches.iter_mut().map(upload).collect();
                (frame, textures)
            }));
        }
        self.paint(ui, footer, response.hover_pos());
        self.handles_hint = handles::show(ui, self.view, &response, session);
        response.contains_pointer()
    }

    /// The part of each tile that shows. Tiles that show the same part share one patch.
    fn patches(&self, pixels_per_point: f32) -> Vec<Patch> {
        let mut patches: Vec<Patch> = Vec::new();
        for corner in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)]
            .into_iter()
            .take(if self.is_tiled { 4 } else { 1 })
        {
            let part = self
                .view
                .visible()
                .expand(0.5 / self.view.zoom)
                .translate(-corner)
                .intersect(Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
            let size = (part.size() * self.view.zoom * pixels_per_point).round();
            if size.min_elem() < 1.0 {
                continue;
            }
            let grid = Grid {
                origin: [part.left(), 1.0 - part.bottom()],
                extent: part.size().into(),
                ..Grid::new(size.x as u32, size.y as u32, 1)
            };
            match patches.iter_mut().find(|patch| patch.grid == grid) {
                Some(patch) => patch.places.push(part.translate(corner)),
                None => patches.push(Patch { grid, places: vec![part.translate(corner)] }),
            }
        }
        patches
    }

    fn paint(&self, ui: &Ui, footer: Rect, pointer: Option<Pos2>) {
        let painter = ui.painter_at(self.view.area);
        painter.rect_filled(self.view.area, 4, theme::CANVAS);
        let (frame, textures) = match &self.shown {
            Some(Ok(shown)) => shown,
            Some(Err(error)) => return super::explain(&painter, &error.to_string()),
            None => return,
        };
        for ((places, ..), texture) in frame.patches.iter().zip(textures) {
            for &place in places {
                painter.image(
                    texture.id(),
                    self.view.screen_rect(place),
                    Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
        }
        let row = footer.shrink2(vec2(0.0, 3.0)).translate(vec2(0.0, 2.0));
        let readout = pointer.and_then(|pointer| readout(frame, self.view.plane(pointer)));
        // In a narrow panel, the values under the pointer need the histogram's place.
        let has_histogram = readout.is_none() || row.width() > 390.0;
        let (text, hills) = row.split_left_right_at_x(row.right() - if has_histogram { 96.0 } else { 0.0 });
        if has_histogram {
            ui.painter().rect_filled(hills, 3, theme::FIELD);
            ui.painter().add(frame.histogram.shape(hills.shrink(2.0), theme::WEAK));
            ui.interact(hills, ui.scope_id().with("histogram"), Sense::hover())
                .on_hover_text("How often each value occurs, from 0 at the left to 1 at the right");
        }
        let readout =
            readout.unwrap_or_else(|| format!("Values from {:.3} to {:.3}", frame.extremes[0], frame.extremes[1]));
        let label = ui.interact(text, ui.scope_id().with("readout"), Sense::hover());
        label.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, &readout));
        ui.painter_at(text).text(
            text.left_center(),
            Align2::LEFT_CENTER,
            &readout,
            FontId::proportional(11.0),
            theme::WEAK,
        );
    }
}

/// The coordinates and the values at a point.
fn readout(frame: &Frame, point: Pos2) -> Option<String> {
    let (place, picture) = frame
        .patches
        .iter()
        .find_map(|(places, picture, _)| Some((places.iter().find(|place| place.contains(point))?, picture)))?;
    let within = (point - place.min) / place.size();
    let [column, row] = [(within.x, picture.width), (within.y, picture.height)]
        .map(|(along, count)| ((along * count as f32) as u32).min(count - 1));
    let [red, green, blue] = Layer::new(picture, frame.channels).value((row * picture.width + column) as usize);
    let value = if frame.channels.content == Content::Grey {
        format!("{red:.4}")
    } else {
        format!("{red:.3}  {green:.3}  {blue:.3}")
    };
    Some(format!("u {:.3}  v {:.3}   →   {value}", point.x.fract(), 1.0 - point.y.fract()))
}
