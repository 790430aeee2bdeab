//! Gives a Color Ramp the colors of a picture, which is read in the background.

use std::path::{Path, PathBuf};

use eframe::egui;
use noiseloom_core::graph::Address;
use noiseloom_core::nodes::{Name, Stop};
use noiseloom_core::raster::{self, AlphaUse, ColorSpace, Reading};

use super::session::Session;
use super::widgets::shorten;
use super::worker::Worker;

const STOPS: usize = 8;

pub struct PalettePicker {
    /// The setting that waits for the stops, and the groups that it lies in.
    waiting: Option<(Vec<Name>, Address)>,
    worker: Worker<PathBuf, Result<Vec<Stop>, String>>,
}

impl PalettePicker {
    pub fn new(context: &egui::Context) -> Self {
        let worker = Worker::spawn(context, |picture: PathBuf, turn| {
            let stops = stops_of(&picture);
            if !turn.is_superseded() {
                turn.deliver(stops);
            }
        });
        Self { waiting: None, worker }
    }

    pub fn is_busy(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn take_from(&mut self, picture: PathBuf, setting: Address, session: &Session) {
        self.waiting = Some((session.path.clone(), setting));
        self.worker.submit(picture);
    }

    /// For another document.
    pub fn forget(&mut self) {
        self.waiting = None;
    }

    pub fn update(&mut self, session: &mut Session) {
        let Some(outcome) = self.worker.outcomes().last() else { return };
        let Some((_, setting)) = self.waiting.take().filter(|(path, _)| *path == session.path) else { return };
        match outcome {
            Ok(stops) => {
                session.end_gesture();
                session.try_edit(|tree| tree.set_setting(&setting.node, &setting.socket, stops.into()));
            }
            Err(error) => session.complain(error),
        }
    }
}

fn stops_of(picture: &Path) -> Result<Vec<Stop>, String> {
    let reading = Reading { color_space: ColorSpace::Automatic, alpha: AlphaUse::Keep };
    let raster =
        raster::read(picture, reading).map_err(|error| format!("Cannot read {}: {error}", picture.display()))?;
    let colors = raster.palette(STOPS);
    if colors.is_empty() {
        return Err(format!("{} is clear all over, so it has no colors to take", picture.display()));
    }
    let gaps = (colors.len() - 1).max(1) as f32;
    let stop = |(index, [red, green, blue]): (usize, [f32; 3])| Stop {
        position: shorten(index as f32 / gaps),
        color: [red, green, blue, 1.0].map(shorten),
    };
    Ok(colors.into_iter().enumerate().map(stop).collect())
}
