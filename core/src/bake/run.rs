//! Runs a plan: claims its files, finds the ranges that they need, and has them written.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::held::Holding;
use super::preset::MaterialFile;
use super::progress::{Meter, Progress};
use super::ranges::Treatment;
use super::writer::{Writer, writing};
use super::{BakeError, Plan};
use crate::compile::Target;
use crate::eval::{Device, RasterCache};
use crate::files::{Destination, Grant, Guard, Use, allow_open_files};
use crate::material::Map;
use crate::memory;

/// What a bake did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Each file that was written.
    pub files: Vec<PathBuf>,
    /// What the user should know about the values in them.
    pub notes: Vec<String>,
}

impl Plan {
    /// Writes the files into `folder`, which is created if need be.
    ///
    /// A frame's old files are replaced only once all its new ones are complete, and never if the bake reads them or
    /// they are read-only. A folder that the graph does not itself name is taken to be the caller's choice.
    pub fn run(&self, folder: &Path, device: &Device, progress: Progress<'_>) -> Result<Report, BakeError> {
        Ok(self.run_counting_stages(folder, device, progress)?.0)
    }

    /// [`Plan::run`], which also gives how many stages were run.
    #[doc(hidden)]
    pub fn run_counting_stages(
        &self,
        folder: &Path,
        device: &Device,
        progress: Progress<'_>,
    ) -> Result<(Report, usize), BakeError> {
        let mut access = self.job.graph.origin.access.clone();
        if self.job.graph.out_folder() != Some(folder) {
            access.grant(Grant::new(folder, Use::Write));
        }
        let completed = self.completed_for(folder)?;
        let plan = completed.as_ref().unwrap_or(self);
        let destinations = plan.claim(folder, &access, &mut Guard::default(), &self.job.graph.name)?;
        let cache = plan.raster_cache();
        Ok((plan.write_with(&cache, folder, &destinations, device, progress)?, cache.runs()))
    }

    /// [`Plan::run`], to what [`Plan::claim`] gave for this folder.
    #[doc(hidden)]
    pub fn write(
        &self,
        folder: &Path,
        destinations: &[Destination],
        device: &Device,
        progress: Progress<'_>,
    ) -> Result<Report, BakeError> {
        self.write_with(&self.raster_cache(), folder, destinations, device, progress)
    }

    /// One that knows the pictures of the bake in their order: first those that are measured, then those that are written.
    fn raster_cache(&self) -> RasterCache {
        /// A height's rasters are needed for its range, and again for its files. Those of an animation's frames, and
        /// those that resample, are kept for that up to this many bytes.
        const SPARE_BYTES: u64 = 1 << 30;

        if self.stage_memory == 0 && !self.resamples || self.holding != Holding::Streams {
            return RasterCache::default();
        }
        if self.staging.is_some() {
            return RasterCache::for_previews();
        }
        let (measured, measured_frames) = self.to_measure();
        let measuring = measured_frames.iter().map(|&frame| self.compile_some(&measured, frame, 0));
        let writing =
            self.sheets.iter().flat_map(|sheet| &sheet.frames).map(|&frame| self.compile(&self.targets, frame, 0));
        // A frame that does not compile is reported when its turn comes.
        let pipelines = measuring.chain(writing).map_while(Result::ok).flatten().map(|coat| coat.compiled.pipeline);
        let has_room = memory::reserve(2 * self.stage_memory + SPARE_BYTES).is_ok();
        RasterCache::for_sequence(pipelines, self.stage_memory + if has_room { SPARE_BYTES } else { 0 })
    }

    fn write_with(
        &self,
        cache: &RasterCache,
        folder: &Path,
        destinations: &[Destination],
        device: &Device,
        progress: Progress<'_>,
    ) -> Result<Report, BakeError> {
        let (measured, measured_frames) = self.to_measure();
        let measuring = if self.holding == Holding::Streams { measured_frames.len() } else { 0 };
        let pictures = measuring + self.sheets.iter().map(|sheet| sheet.frames.len()).sum::<usize>();
        let meter = Meter::new(progress, (pictures * self.sets.len()) as u64 * self.texels());
        let mut writer = Writer {
            plan: self,
            cache,
            turn: 0,
            device,
            meter: &meter,
            measured: &measured,
            ranges: self.fixed_ranges(),
            notes: self.notes().collect(),
            left_out: Vec::new(),
            held: None,
        };

        if let Some((kind, map)) = self.lacking_for_material
            && !self.has_earlier(kind, &self.sheets[0], folder)
        {
            let what = if self.writes_model() && kind == MaterialFile::Glb {
                "material"
            } else {
                &format!(".{}", kind.extension())
            };
            writer.notes.insert(format!("no {what} is written, since it needs {map} too"));
        }

        for kind in MaterialFile::ALL {
            if self.is_for_another_engine(kind) && self.has_earlier(kind, &self.sheets[0], folder) {
                let note =
                    "is not brought up to date, since these maps are for another engine; give each its own folder";
                writer.notes.insert(format!("the .{} {note}", kind.extension()));
            }
        }
        if self.order.outputs.iter().any(|output| output.is_whole && output.holds(Map::Specular)) {
            let scale = writer.ranges.get(&Map::Specular.into()).map(|range| range.high);
            writer.notes.extend(scale.map(|scale| format!("specular: white is a value of {scale}")));
        }

        allow_open_files();
        std::fs::create_dir_all(folder).map_err(writing(folder))?;
        match self.holding {
            Holding::Streams => writer.measure(&measured_frames)?,
            Holding::Holds | Holding::HoldsAndShades => writer.hold()?,
        }
        let by_path = destinations.iter().map(|destination| (destination.path(), destination)).collect();
        self.sheets.iter().try_for_each(|sheet| writer.write(sheet, folder, &by_path))?;
        let mut files: Vec<_> = destinations.iter().map(|destination| destination.path().to_owned()).collect();
        files.retain(|path| !writer.left_out.contains(path));
        Ok(Report { files, notes: writer.notes.into_iter().collect() })
    }

    /// The targets whose range is found beforehand, and the frames to find it over. That is the whole animation, so that
    /// a frame is the same however the job is split.
    pub(super) fn to_measure(&self) -> (Vec<Target>, IndexSet<u32>) {
        let is_animated = self.is_animated();
        let is_measured = |target: &&Target| match self.treatment(target) {
            Some(Treatment::Height | Treatment::ScaledDown) => true,
            // Most fit as they are, so a single picture is written first, and again only if it did not.
            Some(Treatment::NodeOutput) => is_animated || self.sets.len() > 1,
            Some(Treatment::PackedMap) | None => false,
        };
        let targets: Vec<_> = self.targets.iter().filter(is_measured).cloned().collect();
        let animation = (0..self.job.graph.animation.frames).filter(|_| is_animated);
        let frames = animation
            .chain(self.sheets.iter().flat_map(|sheet| sheet.frames.clone()))
            .filter(|_| !targets.is_empty())
            .collect();
        (targets, frames)
    }
}
