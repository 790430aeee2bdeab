//! The Bake dialog, and the bake that it runs in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use eframe::egui::{self, RichText, Ui};

use super::files::{Files, Purpose};
use super::inspector::labelled;
use super::session::{Session, Snapshot};
use super::theme::{self, Icon};
use super::worker::{Turn, Worker};
use crate::bake::{BakeError, BakeSettings, Format, Plan, Report, Samples, Size};
use crate::compile::{self, Map, Target};
use crate::eval::{Cancelled, Device};
use crate::graph::Graph;

enum Job {
    /// Finds which files a bake would write, or why it cannot.
    Plan(Arc<Graph>, BakeSettings, PathBuf),
    Bake(Arc<Graph>, BakeSettings, PathBuf),
    Picture(Arc<Graph>, BakeSettings, Target, PathBuf),
}

enum News {
    Planned(Result<Outlook, String>),
    Progress(f32),
    Finished(Result<(Report, Duration), String>),
}

struct Outlook {
    default_maps: Vec<Map>,
    files: usize,
    replaced: usize,
}

pub struct BakeDialog {
    pub is_open: bool,
    /// As typed. A relative one lies beside the graph's file.
    pub folder: String,
    settings: BakeSettings,
    size: String,
    planned: Option<(Snapshot, BakeSettings, PathBuf)>,
    outlook: Result<Outlook, String>,
    progress: Option<f32>,
    failure: Option<String>,
    cancelled: Arc<AtomicBool>,
    worker: Worker<Job, News>,
}

impl BakeDialog {
    pub fn new(context: &egui::Context, folder: String) -> Self {
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        let worker = Worker::spawn(context, move |job, turn| turn.deliver(work(job, turn, &flag)));
        let (settings, outlook) = (BakeSettings::default(), Err(String::new()));
        Self {
            is_open: false,
            folder,
            size: settings.size.to_string(),
            settings,
            planned: None,
            outlook,
            progress: None,
            failure: None,
            cancelled,
            worker,
        }
    }

    pub fn open(&mut self) {
        (self.is_open, self.planned, self.failure) = (true, None, None);
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Writes one tile of what the preview shows, at the bake's size.
    pub fn save_picture(&mut self, session: &Session, target: Target, path: PathBuf) {
        self.start(Job::Picture(session.graph().clone(), self.settings.clone(), target, path));
    }

    fn start(&mut self, job: Job) {
        self.cancelled.store(false, Ordering::Relaxed);
        (self.progress, self.failure) = (Some(0.0), None);
        self.worker.submit(job);
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session, files: &mut Files) {
        for news in self.worker.outcomes().collect::<Vec<_>>() {
            self.receive(news, session);
        }
        if let Some(progress) = self.progress {
            let mut cancel = false;
            let escaped = theme::dialog(context, "Baking", 380.0, |ui| {
                ui.add(egui::ProgressBar::new(progress).show_percentage().corner_radius(4));
                theme::buttons(ui, |ui| cancel = ui.add(theme::secondary("Cancel")).clicked());
            });
            self.cancelled.fetch_or(cancel || escaped, Ordering::Relaxed);
        } else if self.is_open && theme::dialog(context, "Bake Maps", 440.0, |ui| self.form(ui, session, files)) {
            self.is_open = false;
        }
    }

    fn receive(&mut self, news: News, session: &mut Session) {
        match news {
            News::Planned(outlook) => self.outlook = outlook,
            News::Progress(done) => self.progress = self.progress.map(|before| before.max(done)),
            News::Finished(outcome) => {
                (self.progress, self.planned) = (None, None);
                match outcome {
                    Ok((Report { files, notes }, time)) => {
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
                    Err(error) if self.is_open => self.failure = Some(error),
                    Err(error) => session.complain(error),
                }
            }
        }
    }

    fn form(&mut self, ui: &mut Ui, session: &Session, files: &mut Files) {
        let size = labelled(ui, "Size", |ui| {
            for preset in ["512", "1024", "2048", "4096"] {
                ui.selectable_value(&mut self.size, preset.to_owned(), preset);
            }
            ui.add(egui::TextEdit::singleline(&mut self.size).desired_width(f32::INFINITY))
                .accessible_name("Size")
                .on_hover_text("Any size, such as 3000 or 2048x1024");
            self.size.parse::<Size>().map_err(|error| format!("Size: {error}"))
        });
        self.settings.size = size.clone().unwrap_or(self.settings.size);
        labelled(ui, "Samples per texel", |ui| {
            for samples in [1, 4, 9, 16].into_iter().filter_map(|count| Samples::new(count).ok()) {
                ui.selectable_value(&mut self.settings.samples, samples, format!(" {} ", samples.count()));
            }
        });
        labelled(ui, "Format", |ui| {
            ui.selectable_value(&mut self.settings.format, None, "PNG").on_hover_text("8 bits, and 16 for height");
            ui.selectable_value(&mut self.settings.format, Some(Format::Png16), "16-bit PNG");
            ui.selectable_value(&mut self.settings.format, Some(Format::Exr), "EXR")
                .on_hover_text("Linear floats, unclamped");
        });
        labelled(ui, "Maps", |ui| self.maps(ui));
        labelled(ui, "Folder", |ui| {
            ui.add(egui::TextEdit::singleline(&mut self.folder).desired_width(ui.available_width() - 32.0))
                .accessible_name("Folder");
            if theme::tool(ui, Icon::FolderOpen, "Choose the Folder", false).clicked() {
                files.ask(Purpose::Folder, session);
            }
        });

        let folder = files.resolve(&self.folder);
        let request = Some((session.snapshot(), self.settings.clone(), folder.clone()));
        if self.planned != request {
            self.worker.submit(Job::Plan(session.graph().clone(), self.settings.clone(), folder.clone()));
            self.planned = request;
        }
        let outlook = size.as_ref().and(self.outlook.as_ref());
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
        theme::buttons(ui, |ui| {
            if ui.add_enabled(is_ready, theme::primary("Bake")).clicked() {
                self.start(Job::Bake(session.graph().clone(), self.settings.clone(), folder));
            }
            self.is_open &= !ui.add(theme::secondary("Close")).clicked();
        });
    }

    fn maps(&mut self, ui: &mut Ui) {
        let defaults = self.outlook.as_ref().map_or(&Map::ALL[..4], |outlook| &outlook.default_maps);
        let chosen = if self.settings.maps.is_empty() { defaults.to_vec() } else { self.settings.maps.clone() };
        egui::Grid::new("maps").spacing([14.0, 0.0]).show(ui, |ui| {
            for (index, map) in Map::ALL.into_iter().enumerate() {
                if ui.checkbox(&mut chosen.contains(&map), map.label()).changed() && chosen != [map] {
                    self.settings.maps =
                        Map::ALL.into_iter().filter(|other| chosen.contains(other) != (*other == map)).collect();
                }
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }
}

fn work(job: Job, turn: &Turn<'_, News>, cancelled: &AtomicBool) -> News {
    let run = |plan: Result<Plan, BakeError>, folder: &Path| {
        let start = Instant::now();
        let progress = |done| {
            turn.deliver(News::Progress(done));
            if cancelled.load(Ordering::Relaxed) || turn.is_superseded() { Err(Cancelled) } else { Ok(()) }
        };
        News::Finished(
            plan.and_then(|plan| plan.run(folder, &Device::Cpu, &progress))
                .map(|report| (report, start.elapsed()))
                .map_err(|error| error.to_string()),
        )
    };
    match job {
        Job::Plan(graph, settings, folder) => {
            let outlook = Plan::new(&graph, &settings).map(|plan| plan.paths(&folder)).map(|paths| Outlook {
                default_maps: compile::default_maps(&graph).unwrap_or_default(),
                files: paths.len(),
                replaced: paths.iter().filter(|path| path.exists()).count(),
            });
            News::Planned(outlook.map_err(|error| error.to_string()))
        }
        Job::Bake(graph, settings, folder) => run(Plan::new(&graph, &settings), &folder),
        Job::Picture(graph, settings, target, path) => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            run(Plan::picture(&graph, &settings, target, &name), path.parent().unwrap_or(Path::new(".")))
        }
    }
}
