//! Runs a plan: claims its files, finds the ranges that they need, and has them written.

use std::path::Path;

use indexmap::IndexMap;

use super::delivery::Delivery;
use super::ledger::Ledger;
use super::preset::MaterialFile;
use super::progress::{Meter, Progress};
use super::ranges::Extent;
use super::writer::{Writer, writing};
use super::{BakeError, Plan, Report};
use crate::eval::Device;
use crate::files::{Destination, Grant, Guard, Use, allow_open_files};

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
        plan.write_counting_stages(folder, &destinations, device, progress)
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
        Ok(self.write_counting_stages(folder, destinations, device, progress)?.0)
    }

    fn write_counting_stages(
        &self,
        folder: &Path,
        destinations: &[Destination],
        device: &Device,
        progress: Progress<'_>,
    ) -> Result<(Report, usize), BakeError> {
        let mut ledger = Ledger::new(self);
        ledger.caution(self.notes_on_material_files(folder));
        ledger.check()?;
        allow_open_files();
        std::fs::create_dir_all(folder).map_err(writing(folder))?;

        let meter = Meter::new(progress, self.groups.iter().map(|group| group.workload(self)).sum());
        let mut writers: Vec<_> = self.groups.iter().map(|group| Writer::new(self, group, device, &meter)).collect();
        let mut found = IndexMap::new();
        for writer in &mut writers {
            for (target, extent) in writer.measure(&mut ledger)? {
                found.entry(target).and_modify(|known: &mut Extent| *known = known.union(extent)).or_insert(extent);
            }
        }
        ledger.treat(found);

        let delivery = Delivery::new(self, folder, destinations);
        self.sheets.iter().try_for_each(|sheet| delivery.deliver(sheet, &mut writers, &mut ledger))?;
        Ok((ledger.into_report(folder), writers.iter().map(Writer::stages_run).sum()))
    }

    fn notes_on_material_files(&self, folder: &Path) -> Vec<String> {
        let has_earlier = |kind| self.has_earlier(kind, &self.sheets[0], folder);
        let mut notes = Vec::new();
        if let Some((kind, map)) = self.lacking_for_material.filter(|&(kind, _)| !has_earlier(kind)) {
            let is_model_written = self.writes_model() && kind == MaterialFile::Glb;
            let what = if is_model_written { "material".to_owned() } else { format!(".{}", kind.extension()) };
            notes.push(format!("no {what} is written, since it needs {map} too"));
        }
        for kind in MaterialFile::ALL.into_iter().filter(|&kind| self.is_for_another_engine(kind) && has_earlier(kind))
        {
            let note = "is not brought up to date, since these maps are for another engine; give each its own folder";
            notes.push(format!("the .{} {note}", kind.extension()));
        }
        notes
    }
}
