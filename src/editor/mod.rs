//! The editor's window. It draws from the document and hands edits back; workers do everything slow.

mod bake;
mod browser;
mod canvas;
mod catalog;
mod clipboard;
mod commands;
mod controls;
mod dialog;
mod dock;
mod dropping;
mod exporting;
mod exposing;
mod files;
mod groups;
mod inspector;
mod menus;
mod pacing;
mod palette;
mod parameters;
mod perform;
mod playback;
mod popups;
mod preview;
mod prop;
mod request;
mod reuse;
mod rows;
mod search;
mod session;
mod shelf;
mod status;
mod tabs;
mod theme;
mod typing;
mod variations;
mod view;
mod widgets;
mod worker;

use std::collections::HashSet;
use std::path::PathBuf;

use eframe::egui::{self, Event, Margin, Ui, ViewportCommand};
use noiseloom_core::graph::Graph;
use noiseloom_core::nodes::Name;
use noiseloom_core::render::{Environment, Scene};

use bake::BakeDialog;
use browser::{Browser, Pick};
pub use canvas::place_the_unplaced;
use canvas::{Canvas, CanvasOptions};
use commands::Command;
use dialog::Outcome;
use dock::{Dock, Pane};
use exporting::Exporter;
use files::Files;
use palette::PalettePicker;
use playback::Playback;
use popups::Popup;
pub use preview::Graphics;
use preview::{Preview, Thumbnails};
use request::{Intent, Purpose, Request};
use session::Session;
use shelf::Shelf;
use tabs::Tabs;
use variations::Variations;

const APP_ID: &str = "noiseloom";
const ICON: &[u8] = include_bytes!("../../packaging/noiseloom.png");

/// How an [`Editor`] starts.
#[derive(Default)]
pub struct Options {
    /// Without one, it offers the library, over a sample.
    pub file: Option<PathBuf>,
    /// Where autosaves go, and what graphs have been allowed. Without one neither is kept.
    pub data_folder: Option<PathBuf>,
    /// Without the system's file dialogs, paths are typed.
    pub system_dialogs: bool,
    /// Without it the previews keep to the CPU, and there is no 3D one.
    pub use_gpu: bool,
}

/// What is remembered from one run to the next, beside the sizes of the window and its panels.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Preferences {
    recent: Vec<PathBuf>,
    canvas: CanvasOptions,
    dock: Dock,
    scene: Scene,
}

/// The whole window.
pub struct Editor {
    session: Session,
    canvas: Canvas,
    tabs: Tabs,
    dock: Dock,
    preview: Preview,
    thumbnails: Thumbnails,
    files: Files,
    bake: BakeDialog,
    exporter: Exporter,
    shelf: Shelf,
    browser: Option<Browser>,
    variations: Option<Variations>,
    palette: PalettePicker,
    playback: Playback,
    popup: Option<Popup>,
    /// Waits for the next frame, in which any text that is being typed is taken in.
    after_typing: Option<Command>,
    shows_shortcuts: bool,
    title: String,
}

/// Opens the window, and returns when it is closed.
pub fn run(file: Option<PathBuf>) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([860.0, 520.0]);
    let options =
        Options { file, data_folder: noiseloom_core::files::data_folder(), system_dialogs: true, use_gpu: true };
    let native = eframe::NativeOptions {
        viewport,
        // The system's own menu would take Cmd+H, and quit on Cmd+Q without asking about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    eframe::run_native(APP_ID, native, Box::new(|creation| Ok(Box::new(Editor::new(creation, options)))))
}

/// "1 node", "2 nodes"
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Editor {
    pub fn new(creation: &eframe::CreationContext<'_>, options: Options) -> Self {
        let context = &creation.egui_ctx;
        theme::install(context);
        context.add_plugin(pacing::PointerPacing::default());
        // A press on the canvas can put another page in the inspector, so its field must hand its text over by then.
        context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
        let preferences: Preferences =
            creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        let mut session = Session::new(files::from_library("rust").unwrap_or_default());
        let mut files = Files::new(context, &session, options.data_folder.as_deref(), options.system_dialogs);
        files.recent = preferences.recent;
        files.look_for_orphans();
        let mut shelf = Shelf::new(options.data_folder.as_deref());
        let browser = (options.file.is_none() && !files.is_asking()).then(|| Browser::new(context, shelf.items()));
        if let Some(file) = options.file {
            files.attempt(Intent::Open(file), &mut session);
        }
        let mut canvas = Canvas::default();
        canvas.options = preferences.canvas;
        let graphics = Graphics::new(options.use_gpu);
        Self {
            session,
            canvas,
            preview: Preview::new(context, graphics.clone(), Scene { orbit: [0.0; 2], zoom: 1.0, ..preferences.scene }),
            thumbnails: Thumbnails::new(context, graphics.rasters.clone()),
            files,
            bake: BakeDialog::new(context, graphics),
            tabs: Tabs::default(),
            dock: preferences.dock.or_default(),
            exporter: Exporter::new(context),
            shelf,
            browser,
            variations: None,
            palette: PalettePicker::new(context),
            playback: Playback::default(),
            popup: None,
            after_typing: None,
            shows_shortcuts: false,
            title: String::new(),
        }
    }

    /// The document as it is now.
    pub fn graph(&self) -> &Graph {
        self.session.graph()
    }

    /// The ids of the selected nodes.
    pub fn selection(&self) -> &HashSet<Name> {
        &self.session.selection
    }

    /// The window's title, which starts with a star while there is unsaved work.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether a preview or a bake is still being worked on.
    pub fn is_busy(&self) -> bool {
        self.preview.is_busy()
            || self.thumbnails.is_busy()
            || self.bake.is_busy()
            || self.files.is_busy()
            || self.palette.is_busy()
            || self.exporter.is_busy()
            || self.variations.as_ref().is_some_and(Variations::is_busy)
    }

    /// Whether the canvas and the shortcuts may act: no dialog, menu or search is open.
    fn is_free(&self, context: &egui::Context) -> bool {
        self.popup.is_none()
            && !self.files.is_asking()
            && !context.any_popup_open()
            && self.browser.is_none()
            && self.variations.is_none()
            && !self.shows_shortcuts
            && !self.bake.is_showing()
    }

    fn handle_keys(&mut self, context: &egui::Context) {
        // Tab is a shortcut here, and a button with the focus would take Space and Enter from the canvas.
        context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        for (index, event) in context.input(|input| input.events.clone()).into_iter().enumerate() {
            if self.canvas.is_busy() || self.popup.is_some() {
                break;
            }
            if let Event::Paste(text) = &event {
                self.paste(text);
            } else if let Some(command) = Command::from_event(&event) {
                self.perform(context, command);
                if self.popup.is_some() {
                    // The letter of the shortcut must not be typed into the field that it opened.
                    context.input_mut(|input| {
                        let types = matches!(input.events.get(index + 1), Some(Event::Text(_)));
                        input.events.drain(..=index + usize::from(types));
                    });
                }
            }
        }
    }

    /// A Mac's Delete key is Backspace. It comes after the panels, since over a value it resets that instead.
    fn delete_on_backspace(&mut self, context: &egui::Context) {
        let is_backspace =
            |event: &Event| matches!(event, Event::Key { key: egui::Key::Backspace, pressed: true, repeat: false, .. });
        let is_idle = !self.canvas.is_busy() && self.popup.is_none() && !context.text_edit_focused();
        if context.os().is_mac() && is_idle && context.input(|input| input.events.iter().any(is_backspace)) {
            self.perform(context, Command::Delete);
        }
    }

    fn panels(&mut self, ui: &mut Ui, is_free: bool) {
        egui::Panel::top("menus").frame(theme::panel(Margin::symmetric(6, 4))).show(ui, |ui| self.menu_bar(ui));
        egui::Panel::bottom("status").frame(theme::panel(Margin::symmetric(10, 2))).show(ui, |ui| self.status_bar(ui));
        if !self.session.is_animated() {
            self.playback.stop();
        }
        self.preview.update(ui.ctx(), &mut self.session);
        egui::CentralPanel::default()
            .frame(egui::Frame::NONE.fill(theme::BORDER))
            .show(ui, |ui| self.show_dock(ui, is_free));
    }

    fn look_at_active(&mut self) {
        self.preview.look_at_active(&mut self.session);
        self.dock.reveal(if self.session.viewed.is_some() { Pane::Flat } else { Pane::Lit });
    }

    /// For another document.
    fn reset_previews(&mut self) {
        self.palette.forget();
        self.thumbnails.forget();
        self.preview.lit.reset();
    }

    /// Carries out what the panels and the dialogs have asked for.
    fn handle_requests(&mut self, context: &egui::Context) {
        for request in self.session.take_requests() {
            context.request_repaint();
            match request {
                Request::AddNode(end) => self.open_add_menu(end),
                Request::NodeMenu => self.popup = Some(Popup::NodeMenu(self.canvas.view.screen(self.canvas.pointer))),
                Request::PreviewActiveNode => self.look_at_active(),
                Request::ShowTab { place, closes } => self.go_to_tab(context, place, closes),
                Request::Perform(command) => self.perform(context, command),
                Request::PickFile(purpose) => self.files.ask(purpose, &self.session),
                Request::AskForAccess(denied) => {
                    self.files.permissions.need(self.session.graph(), &denied.path, denied.usage)
                }
                Request::Attempt(intent) => self.attempt(context, intent),
                Request::ResetCanvas => {
                    self.canvas.reset();
                    self.palette.forget();
                }
                Request::ResetViews => {
                    self.canvas.reset();
                    self.reset_previews();
                    self.mention_newer_sources();
                    self.browser = None;
                }
            }
        }
    }

    fn show_browser(&mut self, context: &egui::Context) {
        let has_prop = self.session.prop.is_some();
        let outcome = match self.browser.as_mut().map(|browser| browser.show(context, has_prop)) {
            None | Some(Outcome::Open) => return,
            Some(outcome) => outcome,
        };
        self.browser = None;
        context.memory_mut(egui::Memory::stop_text_input);
        context.request_repaint();
        let Outcome::Chosen(pick) = outcome else { return };
        self.canvas.point_at(context.pointer_latest_pos());
        match pick {
            Pick::Open(item) => self.attempt(context, Intent::Open(item.path.clone())),
            Pick::Add(item) => self.add_item(&item, None),
            Pick::Carry(item) => {
                self.add_item(&item, None);
                self.canvas.drop_on_release();
            }
            Pick::NewMaterial => self.attempt(context, Intent::New),
            Pick::OpenFile => self.files.ask(Purpose::Open, &self.session),
        }
    }

    fn show_variations(&mut self, context: &egui::Context) {
        match self.variations.as_mut().map(|sheet| sheet.show(context)) {
            None | Some(Outcome::Open) => return,
            Some(Outcome::Dismissed) => {}
            Some(Outcome::Chosen(seed)) => self.session.edit(|tree| tree.graph.seed = seed),
        }
        self.variations = None;
        context.request_repaint();
    }

    fn dialogs(&mut self, context: &egui::Context) {
        self.breadcrumb(context);
        self.show_popup(context);
        if self.shows_shortcuts {
            self.shortcut_sheet(context);
        }
        self.show_browser(context);
        self.show_variations(context);
        self.take_dropped_files(context);
        self.exporter.update(&mut self.session);
        self.palette.update(&mut self.session);
        self.bake.show(context, &mut self.session, &self.files);
        match self.files.update(context, &mut self.session) {
            Some((Purpose::Picture(target), path)) => self.bake.save_picture(&mut self.session, target, path),
            Some((Purpose::Export(kind), path)) => self.exporter.start(&mut self.session, kind, path),
            Some((Purpose::Part, path)) => self.add_file(&path),
            Some((Purpose::Preset, path)) => self.bake.choose_preset(&path),
            Some((Purpose::Environment, path)) => self.preview.lit.scene.environment = Environment::File(path),
            Some((Purpose::Palette(setting), path)) => self.palette.take_from(path, setting, &self.session),
            Some((Purpose::NodeFile(_, setting), path)) => {
                self.session.try_edit(|tree| {
                    tree.set_setting(&setting.node, &setting.socket, (*path.to_string_lossy()).into())
                });
            }
            Some((Purpose::DetailedModel, path)) => self.bake.form.high = path.display().to_string(),
            Some((Purpose::Model, path)) if self.bake.is_open => self.bake.form.mesh = path.display().to_string(),
            Some((Purpose::Model, path)) => {
                self.preview.lit.model = Some(path);
                self.preview.lit.shows_model = true;
            }
            Some((_, folder)) => self.bake.form.folder = folder.display().to_string(),
            None => {}
        }
        self.update_tabs(context);
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        if !theme::is_installed(context) {
            return context.request_repaint();
        }
        let before = self.session.snapshot();
        let message = self.session.message.clone();
        let (is_held, was_pressed) = context
            .input(|input| (input.pointer.any_down() || input.pointer.any_released(), input.pointer.any_pressed()));
        if (was_pressed || !is_held) && !self.canvas.is_busy() && !matches!(self.popup, Some(Popup::Rename { .. })) {
            self.session.end_gesture();
        }
        if was_pressed {
            self.session.message = None;
        }
        if let Some(message) = worker::take_panic(context) {
            self.session.complain(message);
        }
        let due = self.after_typing.take();
        if due.is_some() {
            context.memory_mut(egui::Memory::stop_text_input);
        }
        let is_free = self.is_free(context);
        let takes_keys = is_free
            && !context.text_edit_focused()
            && !widgets::is_about_to_type(context)
            && context.dragged_id().is_none();
        if takes_keys {
            self.handle_keys(context);
        } else {
            self.after_typing = self.urgent_command(context);
        }
        self.after_typing = self.intercept_closing(context).or(self.after_typing);
        self.handle_requests(context);
        self.panels(ui, is_free && self.popup.is_none());
        if takes_keys {
            self.delete_on_backspace(context);
        }
        self.handle_requests(context);
        if let Some(command) = due {
            self.perform_after_typing(context, command);
        }
        self.dialogs(context);
        self.thumbnails.update(context, &mut self.session, &self.canvas);

        let title = self.files.title(&self.session);
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        // Panels that were drawn before a change have yet to show it.
        if before != self.session.snapshot()
            || message != self.session.message
            || self.after_typing.is_some()
            || self.session.has_requests()
        {
            context.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        let preferences = Preferences {
            recent: self.files.recent.clone(),
            canvas: self.canvas.options,
            dock: self.dock.clone(),
            scene: self.preview.lit.scene.clone(),
        };
        eframe::set_value(storage, eframe::APP_KEY, &preferences);
    }
}
