//! The Bake dialog, and the bake that it runs in the background.

mod form;
mod packing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use eframe::egui::{self, RichText, Ui};
use noiseloom_core::bake::{BakeError, BakeSettings, Plan, Preset, Report};
use noiseloom_core::compile::{self, Target};
use noiseloom_core::eval::{Cancelled, Device};
use noiseloom_core::files::{DEFAULT_FOLDER, Grant, Use, is_built_in};
use noiseloom_core::graph::Graph;
use noiseloom_core::material::Map;

use super::files::Files;
use super::preview::Graphics;
use super::prop::OpenProp;
use super::request::Request;
use super::session::{Session, Snapshot};
use super::theme;
use super::worker::{Turn, Worker};
use crate::editor::dialog;
use form::Form;

/// What is baked: the document, or the whole model that it is one material of.
struct Work {
    document: Arc<Graph>,
    prop: Option<OpenProp>,
}

impl Work {
    fn of(session: &Session) -> Self {
        Self { document: session.graph().clone(), prop: session.prop.clone() }
    }

    fn plan(&self, settings: &BakeSettings) -> Result<Plan, BakeError> {
        match &self.prop {
            None => Plan::new(&self.document, settings),
            Some(prop) => Plan::for_prop(&prop.lead(&self.document), &prop.with_document(&self.document), settings),
        }
    }

    /// The maps that any of its materials sets.
    fn default_maps(&self) -> Vec<Map> {
        let prop = self.prop.as_ref().map(|prop| prop.with_document(&self.document));
        let graphs = prop.as_ref().map_or(std::slice::from_ref(&*self.document), |prop| prop.graphs());
        let used: Vec<_> = graphs.iter().flat_map(|graph| compile::default_maps(graph).unwrap_or_default()).collect();
        Map::ALL.into_iter().filter(|map| used.contains(map)).collect()
    }
}

/// The settings of the last bake.
fn remembered(session: &Session) -> Result<BakeSettings, BakeError> {
    session
        .prop
        .as_ref()
        .map_or_else(|| BakeSettings::of(session.graph()), |prop| Ok(BakeSettings::clone(&prop.settings)))
}

enum Job {
    /// Finds which files a bake would write, or why it cannot.
    Plan(Work, BakeSettings, PathBuf),
    /// On the GPU, if it is given the graphics.
    Bake(Work, BakeSettings, PathBuf, Option<Graphics>),
    Picture(Arc<Graph>, BakeSettings, Target, PathBuf),
}

enum News {
    /// With the maps that the material sets.
    Planned(Vec<Map>, Result<Outlook, BakeError>),
    Progress(f32),
    Finished(Result<(Report, Duration), BakeError>),
}

struct Outlook {
    files: usize,
    replaced: usize,
}

pub struct BakeDialog {
    pub is_open: bool,
    pub form: Form,
    /// Empty until they are known.
    default_maps: Vec<Map>,
    planned: Option<(Snapshot, BakeSettings, PathBuf)>,
    outlook: Result<Outlook, String>,
    progress: Option<f32>,
    failure: Option<String>,
    /// What the last bake lacked. Once the user has allowed that, it is run again.
    lacking: Option<Grant>,
    cancelled: Arc<AtomicBool>,
    graphics: Graphics,
    worker: Worker<Job, News>,
}

impl BakeDialog {
    pub fn new(context: &egui::Context, graphics: Graphics) -> Self {
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        let worker = Worker::spawn(context, move |job, turn| turn.deliver(work(job, turn, &flag)));
        let form = Form::default();
        let outlook = Err(String::new());
        Self {
            is_open: false,
            form,
            default_maps: Vec::new(),
            planned: None,
            outlook,
            progress: None,
            failure: None,
            lacking: None,
            cancelled,
            graphics,
            worker,
        }
    }

    pub fn open(&mut self, session: &Session) {
        let remembered = remembered(session);
        self.is_open = true;
        self.planned = None;
        self.failure = remembered.as_ref().err().map(ToString::to_string);
        self.form = Form::new(remembered.unwrap_or_default(), self.form.uses_gpu);
        self.default_maps = Vec::new();
    }

    /// Bakes as the graph was last baked. The first time, it asks how.
    pub fn repeat(&mut self, session: &Session) {
        match remembered(session).ok().and_then(|settings| Some((settings.out.clone()?, settings))) {
            Some((folder, settings)) => {
                let graphics = self.form.uses_gpu.then(|| self.graphics.clone());
                self.start(Job::Bake(Work::of(session), settings, folder, graphics));
            }
            None => self.open(session),
        }
    }

    /// Has the graph remember what the open form says, if that is sound and has been changed.
    pub fn keep_form(&self, session: &mut Session, files: &Files) {
        if self.is_open
            && let Ok(settings) = self.form.settings(files)
            && settings != remembered(session).unwrap_or_default()
        {
            remember(&settings, session, files);
        }
    }

    /// Takes a studio's own preset for the engine.
    pub fn choose_preset(&mut self, file: &Path) {
        self.failure = Preset::load(file).map(|preset| self.form.set_preset(preset)).err();
    }

    /// Whether the form or the progress of a bake is on the screen.
    pub fn is_showing(&self) -> bool {
        self.is_open || self.progress.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Writes one tile of what the preview shows, at the bake's size.
    pub fn save_picture(&mut self, session: &mut Session, target: Target, path: PathBuf) {
        self.start(Job::Picture(
            session.shown().0,
            BakeSettings::of(session.graph()).unwrap_or_default(),
            target,
            path,
        ));
    }

    fn start(&mut self, job: Job) {
        self.cancelled.store(false, Ordering::Relaxed);
        self.progress = Some(0.0);
        self.failure = None;
        self.worker.submit(job);
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session, files: &Files) {
        if let Some(grant) = self.lacking.take_if(|_| !files.is_asking())
            && session.graph().origin.access.grants().contains(&grant)
        {
            self.repeat(session);
        }
        let is_idle = !self.worker.is_busy();
        for news in self.worker.outcomes().collect::<Vec<_>>() {
            self.receive(news, session);
        }
        // A bake that has panicked sends no news of its end.
        self.progress.take_if(|_| is_idle);
        if let Some(progress) = self.progress {
            let mut cancel = false;
            let escaped = dialog::show(context, "Baking", 380.0, |ui| {
                ui.add(egui::ProgressBar::new(progress).show_percentage().corner_radius(4));
                dialog::buttons(ui, |ui| cancel = ui.add(theme::secondary("Cancel")).clicked());
            });
            self.cancelled.fetch_or(cancel || escaped, Ordering::Relaxed);
        } else if self.is_open && dialog::show(context, "Bake Maps", 520.0, |ui| self.contents(ui, session, files)) {
            self.is_open = false;
        }
    }

    fn receive(&mut self, news: News, session: &mut Session) {
        match news {
            News::Planned(default_maps, outlook) => {
                if let Some(denied) = outlook.as_ref().err().and_then(BakeError::denied) {
                    session.request(Request::AskForAccess(denied.clone()));
                }
                self.default_maps = default_maps;
                self.outlook = outlook.map_err(|error| error.to_string());
            }
            News::Progress(done) => self.progress = self.progress.map(|before| before.max(done)),
            News::Finished(outcome) => {
                self.progress = None;
                self.planned = None;
                match outcome {
                    Ok((Report { files, notes, .. }, time)) => {
                        self.is_open = false;
                        let folder = files.first().and_then(|file| file.parent()).unwrap_or(Path::new(""));
                        let summary = format!(
                            "Wrote {} to {} in {:.2} s",
                            super::count(files.len(), "file"),
                            folder.display(),
                            time.as_secs_f32()
                        );
                        session.say([vec![summary], notes].concat().join("\n"));
                    }
                    Err(error) => {
                        if let Some(denied) = error.denied() {
                            self.lacking = Some(denied.remedy());
                            session.request(Request::AskForAccess(denied.clone()));
                        }
                        if self.is_open { self.failure = Some(error.to_string()) } else { session.complain(error) }
                    }
                }
            }
        }
    }

    fn contents(&mut self, ui: &mut Ui, session: &mut Session, files: &Files) {
        // A software adapter is many times slower than the CPU's own back end.
        let has_gpu = self.graphics.open_gpu().is_some_and(|gpu| gpu.is_hardware());
        self.form.show(ui, &self.default_maps, has_gpu, session);
        let settings = self.form.settings(files);
        let folder =
            settings.as_ref().ok().and_then(|settings| settings.out.clone()).unwrap_or_else(|| {
                session.prop.as_ref().map_or(files.resolve(DEFAULT_FOLDER), OpenProp::default_folder)
            });
        let request = settings.clone().ok().map(|settings| (session.snapshot(), settings, folder.clone()));
        if let Some((_, settings, folder)) = request.clone().filter(|_| self.planned != request) {
            self.worker.submit(Job::Plan(Work::of(session), settings, folder));
            self.planned = request;
        }
        let outlook = settings.as_ref().and(self.outlook.as_ref());
        ui.separator();
        match (outlook, &self.failure) {
            (Err(error), _) | (_, Some(error)) => {
                ui.label(RichText::new(error.lines().take(4).collect::<Vec<_>>().join("\n")).color(theme::ERROR))
            }
            (Ok(Outlook { files, replaced: 0, .. }), _) => {
                ui.weak(format!("Writes {} to {}", super::count(*files, "file"), folder.display()))
            }
            (Ok(Outlook { files, replaced, .. }), _) => ui.weak(format!(
                "Writes {} to {}, replacing {replaced}",
                super::count(*files, "file"),
                folder.display()
            )),
        };
        let is_ready = outlook.is_ok();
        dialog::buttons(ui, |ui| {
            let bakes = ui.add_enabled(is_ready, theme::primary("Bake")).clicked();
            if let Some(settings) = settings.ok().filter(|_| bakes) {
                remember(&BakeSettings { out: Some(folder), ..settings }, session, files);
                self.repeat(session);
            }
            if ui.add(theme::secondary("Close")).clicked() {
                self.keep_form(session, files);
                self.is_open = false;
            }
        });
    }
}

/// Stores the settings in the graph. A folder or a model that it did not name already is the user's own choice.
fn remember(settings: &BakeSettings, session: &mut Session, files: &Files) {
    if let Some(prop) = &mut session.prop {
        prop.settings = Arc::new(settings.clone());
        return;
    }
    let before = session.graph().clone();
    let new_detail =
        settings.high.as_deref().filter(|&model| Some(model) != before.detail_file() && !is_built_in(model));
    let new_folder = settings.out.as_deref().filter(|&folder| Some(folder) != before.out_folder());
    let new_model = settings.mesh.as_deref().filter(|&model| Some(model) != before.model_file() && !is_built_in(model));
    // The default folder lies in the graph's own, unless whoever sent the graph has put a link in its place.
    let is_default = |folder: &&Path| files.has_file() && *folder == files.resolve(DEFAULT_FOLDER);
    let new_folder = new_folder.filter(|folder| !is_default(folder));
    let new_preset =
        settings.preset.and_then(|preset| preset.file.as_deref()).filter(|&file| Some(file) != before.preset_file());
    for (path, usage) in
        [(new_folder, Use::Write), (new_model, Use::Read), (new_detail, Use::Read), (new_preset, Use::Read)]
    {
        if let Some(path) = path {
            files.permissions.grant(session, &Grant::new(path, usage));
        }
    }
    session.edit(|tree| settings.store_in(tree.graph));
}

fn work(job: Job, turn: &Turn<'_, News>, cancelled: &AtomicBool) -> News {
    let run = |plan: Result<Plan, BakeError>, folder: &Path, device: &Device| {
        let start = Instant::now();
        let progress = |done| {
            turn.deliver(News::Progress(done));
            if cancelled.load(Ordering::Relaxed) || turn.is_superseded() { Err(Cancelled) } else { Ok(()) }
        };
        let report = plan.and_then(|plan| plan.run(folder, device, &progress));
        News::Finished(report.map(|report| (report, start.elapsed())))
    };
    match job {
        Job::Plan(work, settings, folder) => {
            let outlook = work.plan(&settings).map(|plan| plan.paths(&folder)).map(|paths| Outlook {
                files: paths.len(),
                replaced: paths.iter().filter(|path| path.exists()).count(),
            });
            News::Planned(work.default_maps(), outlook)
        }
        Job::Bake(work, settings, folder, graphics) => {
            let gpu = graphics.and_then(|graphics| graphics.gpu().ok());
            run(work.plan(&settings), &folder, &gpu.map_or(Device::Cpu, Device::Gpu))
        }
        Job::Picture(graph, settings, target, path) => {
            let mut graph = Graph::clone(&graph);
            graph.origin.access.grant(Grant::new(&path, Use::Write));
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            run(Plan::picture(&graph, &settings, target, &name), path.parent().unwrap_or(Path::new(".")), &Device::Cpu)
        }
    }
}
