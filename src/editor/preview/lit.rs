//! The 3D preview: the material on a shape that can be turned.

use std::path::PathBuf;

use eframe::egui::{self, Color32, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, pos2};
use noiseloom_core::bake::BakeSettings;
use noiseloom_core::geometry::Shape;
use noiseloom_core::render::{Environment, RenderError, Scene, Wrap};

use super::Graphics;
use super::lit_refiner::{Job, LitFrame, LitRefiner, Subject};
use crate::editor::request::{Intent, Purpose, Request};
use crate::editor::session::Session;
use crate::editor::theme::{self, Icon};
use crate::editor::widgets::name;
use crate::editor::worker::Worker;

const DEGREES_A_POINT: f32 = 0.45;

pub struct Lit {
    pub scene: Scene,
    /// The model that was chosen for this view. Without one, it is the one that the graph bakes onto.
    pub model: Option<PathBuf>,
    /// Whether the model takes the place of the shape.
    pub shows_model: bool,
    job: Option<Job>,
    shown: Option<Result<(TextureHandle, String), String>>,
    worker: Worker<Job, Result<LitFrame, RenderError>>,
}

impl Lit {
    pub fn new(context: &egui::Context, graphics: Graphics, scene: Scene) -> Self {
        let mut refiner = LitRefiner::new(graphics);
        Self {
            scene,
            model: None,
            shows_model: true,
            job: None,
            shown: None,
            worker: Worker::spawn(context, move |job, turn| refiner.work(job, turn)),
        }
    }

    /// For another document.
    pub fn reset(&mut self) {
        self.model = None;
        self.shows_model = true;
        self.scene.orbit = [0.0; 2];
        self.scene.zoom = 1.0;
    }

    fn model_for(&self, session: &Session) -> Option<Subject> {
        let file = || self.model.clone().or_else(|| BakeSettings::of(session.graph()).ok()?.mesh);
        session.prop.clone().map(Subject::Prop).or_else(|| file().map(Subject::File))
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn timing(&self) -> &str {
        if let Some(Ok((_, timing))) = &self.shown { timing } else { "" }
    }

    /// From the right.
    pub fn tools(&mut self, ui: &mut Ui, session: &mut Session) {
        let options = theme::tool(ui, Icon::SlidersHorizontal, "Light and Mapping", false);
        egui::Popup::menu(&options)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.options(ui, session));
        ui.add_space(4.0);
        let has_model = self.model_for(session).is_some();
        let is_on_model = has_model && self.shows_model;
        if theme::tool(ui, Icon::Shapes, "Your Own Model", is_on_model).clicked() {
            self.shows_model = true;
            if session.prop.is_none() && (is_on_model || !has_model) {
                session.request(Request::PickFile(Purpose::Model));
            }
        }
        for (shape, icon) in
            Shape::ALL.into_iter().zip([Icon::Circle, Icon::Box, Icon::Cylinder, Icon::Square, Icon::Mountain]).rev()
        {
            if theme::tool(ui, icon, &format!("{shape:?}"), session.graph().shape == shape && !is_on_model).clicked() {
                self.shows_model = false;
                session.edit(|tree| tree.graph.shape = shape);
            }
        }
    }

    fn options(&mut self, ui: &mut Ui, session: &mut Session) {
        let scene = &mut self.scene;
        ui.set_width(250.0);
        ui.weak("Material");
        ui.radio_value(&mut scene.wrap, Wrap::Uv, "Baked maps, as in an engine");
        ui.radio_value(&mut scene.wrap, Wrap::Solid, "Evaluated in 3D, as in Blender");
        ui.add(egui::Slider::new(&mut scene.tiling, 1..=8).text("Tiling"));
        ui.add(egui::Slider::new(&mut scene.displacement, 0.0..=4.0).max_decimals(2).text("Displacement"));
        ui.separator();
        ui.weak("Light");
        for environment in Environment::BUILT_IN {
            let label = environment.name();
            ui.radio_value(&mut scene.environment, environment, label);
        }
        let own = matches!(scene.environment, Environment::File(_)).then(|| scene.environment.name());
        if ui.radio(own.is_some(), own.unwrap_or("Your own .hdr or .exr…".to_owned())).clicked() {
            session.request(Request::PickFile(Purpose::Environment));
            ui.close();
        }
        ui.add(
            egui::Slider::new(&mut scene.light_rotation, -180.0..=180.0).suffix("°").max_decimals(0).text("Rotation"),
        );
        ui.add(egui::Slider::new(&mut scene.exposure, -4.0..=4.0).max_decimals(1).text("Exposure"));
    }

    /// Gives whether the pointer is over it.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, session: &mut Session) -> bool {
        let response = ui.interact(area, ui.scope_id().with("lit"), Sense::CLICK | Sense::DRAG);
        name(&response, "3D Preview");
        let model = self.model_for(session).filter(|_| self.shows_model);
        let drag = response.drag_delta() * DEGREES_A_POINT;
        let scene = &mut self.scene;
        if std::mem::replace(&mut scene.shape, session.graph().shape) != scene.shape {
            scene.orbit = [0.0; 2];
            scene.zoom = 1.0;
        }
        if ui.input(|input| input.modifiers.shift || input.pointer.secondary_down()) {
            scene.light_rotation = (scene.light_rotation + drag.x + 180.0).rem_euclid(360.0) - 180.0;
        } else {
            scene.turn(-drag.x, drag.y);
        }
        if response.hovered() {
            scene.zoom = (scene.zoom
                * ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp()))
            .clamp(0.4, 16.0);
        }
        if response.double_clicked() {
            scene.orbit = [0.0; 2];
            scene.zoom = 1.0;
        }

        if let Some((Subject::Prop(prop), pointer)) =
            model.as_ref().zip(response.interact_pointer_pos()).filter(|_| response.clicked())
        {
            let place = (pointer - area.center()) / area.size() * 2.0;
            let scene = Scene { model: Some((*prop.shown).clone()), ..scene.clone() };
            let slot =
                scene.slot_at(glam::vec2(place.x, -place.y), area.aspect_ratio()).filter(|&slot| slot != prop.slot);
            slot.into_iter().for_each(|slot| session.request(Request::Attempt(Intent::EditSlot(slot))));
        }

        let size = (area.size() * ui.pixels_per_point()).round().max(egui::Vec2::splat(1.0));
        let job = Job { graph: session.shown(), model, scene: scene.clone(), size: [size.x as u32, size.y as u32] };
        if self.job.as_ref() != Some(&job) {
            self.worker.submit(job.clone());
            self.job = Some(job);
        }
        if let Some(outcome) = self.worker.outcomes().last() {
            if let Some(denied) = outcome.as_ref().err().and_then(RenderError::denied) {
                session.request(Request::AskForAccess(denied.clone()));
            }
            self.shown = Some(outcome.map_err(|error| error.to_string()).map(|LitFrame { image, timing, trouble }| {
                trouble.into_iter().for_each(|trouble| session.complain(trouble));
                (ui.ctx().load_texture("3D preview", image, TextureOptions::LINEAR), timing)
            }));
        }
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 4, theme::CANVAS);
        match &self.shown {
            Some(Ok((texture, _))) => {
                let fitted = texture.size_vec2() * area.size().min_elem() / texture.size_vec2().min_elem();
                painter.image(
                    texture.id(),
                    Rect::from_center_size(area.center(), fitted),
                    Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            Some(Err(error)) => super::explain(&painter, error),
            None => {}
        }
        response.hovered()
    }
}
