//! Has the images and the material files of one sheet written, and puts them in their places together.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::engine::BakedSet;
use super::factors::Survey;
use super::ledger::Ledger;
use super::ranges::Extent;
use super::sheet::Sheet;
use super::writer::{Writer, writing};
use super::{BakeError, BakedFile, Channel, Plan};
use crate::compile::Target;
use crate::files::{Destination, Digest, PendingFile};

pub struct Delivery<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    destinations: HashMap<&'a Path, &'a Destination>,
}

impl<'a> Delivery<'a> {
    pub fn new(plan: &'a Plan, folder: &'a Path, destinations: &'a [Destination]) -> Self {
        let destinations = destinations.iter().map(|destination| (destination.path(), destination)).collect();
        Self { plan, folder, destinations }
    }

    fn create(&self, path: &Path) -> Result<PendingFile, BakeError> {
        let destination = self.destinations.get(path).ok_or_else(|| io::Error::other("it appeared while the bake ran"));
        destination.and_then(|destination| PendingFile::create(destination)).map_err(writing(path))
    }

    pub fn deliver(&self, sheet: &Sheet, writers: &mut [Writer<'_>], ledger: &mut Ledger<'_>) -> Result<(), BakeError> {
        let plan = self.plan;
        let sets = (0..plan.sets.len()).map(|set| self.write_set(sheet, set, writers, ledger));
        let (images, sets): (Vec<_>, Vec<_>) = sets.collect::<Result<_, _>>()?;
        let engine_files = plan.engine_files(sheet, self.folder);
        let has_own_factors = engine_files.iter().any(|file| file.holds_factors());

        let mut finished = Vec::new();
        for ((images, baked), set) in images.into_iter().zip(&sets).zip(&plan.sets) {
            if !has_own_factors {
                ledger.record_factors(&baked.whole);
            }
            for (image, output) in images.into_iter().zip(&plan.order.outputs) {
                let range = |channel: &Channel| {
                    let stretched = channel.target().filter(|_| output.splat_layers.is_empty());
                    stretched
                        .filter(|_| output.format.white().is_some())
                        .map_or([0.0, 1.0], |target| ledger.range_of(target))
                };
                let details = BakedFile::image(plan, sheet, set, output);
                let ranges = output.channels.iter().take(details.channels.len()).map(range).collect();
                if baked.needs(output, has_own_factors) {
                    finished.push((image, BakedFile { ranges, ..details }));
                }
            }
        }
        for engine_file in &engine_files {
            let file = self.create(&engine_file.path)?;
            engine_file.write(plan, sheet, &sets, &ledger.ranges, &file).map_err(writing(&engine_file.path))?;
            finished.push((file, BakedFile::material(&engine_file.path)));
        }

        ledger.check()?;
        let (files, details): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
        for (file, details) in files.iter().zip(details) {
            // Once a file is in its place, another job may replace it.
            let digest = file.handle().and_then(|handle| Digest::of_open_file(&handle));
            ledger
                .files
                .push(BakedFile { digest: digest.map_err(writing(&self.folder.join(&details.name)))?, ..details });
        }
        PendingFile::commit_all(files).map_err(|(path, source)| BakeError::Write { path, source })
    }

    /// Gives a file for each of the plan's outputs, and what was found in them.
    fn write_set(
        &self,
        sheet: &Sheet,
        set: usize,
        writers: &mut [Writer<'_>],
        ledger: &mut Ledger<'_>,
    ) -> Result<(Vec<PendingFile>, BakedSet<'a>), BakeError> {
        let plan = self.plan;
        let paths = plan.order.outputs.iter().map(|output| self.folder.join(sheet.file_name(output, &plan.sets[set])));
        let paths: Vec<_> = paths.collect();
        let mut images = Vec::new();
        let mut of_materials: HashMap<usize, HashMap<Target, Extent>> = HashMap::new();
        let mut of_all = HashMap::new();
        for writer in writers {
            let group = writer.group;
            let own_paths: Vec<_> = group.images.iter().map(|&image| paths[image].clone()).collect();
            let (files, extents) = writer.write(sheet, set, &own_paths, &|path| self.create(path), ledger)?;
            images.extend(group.images.iter().copied().zip(files));
            for (material, extents) in extents {
                for (target, extent) in group.targets.iter().zip(extents) {
                    for known in [&mut of_all, of_materials.entry(material as usize).or_default()] {
                        let known = known.entry(target.clone()).or_insert(Extent::EMPTY);
                        *known = known.union(extent);
                    }
                }
            }
        }
        images.sort_by_key(|(image, _)| *image);
        let images: Vec<_> = images.into_iter().map(|(_, file)| file).collect();

        let handles = images.iter().zip(&paths).map(|(file, path)| file.handle().map(Arc::new).map_err(writing(path)));
        let survey = |material: usize| {
            let extents = of_materials.remove(&material).unwrap_or_default();
            (material, Survey { plan, usage: &plan.order.usages[material], extents })
        };
        let baked = BakedSet {
            images: handles.collect::<Result<_, _>>()?,
            whole: Survey { plan, usage: &plan.order.usage, extents: of_all },
            materials: plan.materials_in(set).into_iter().map(survey).collect(),
        };
        Ok((images, baked))
    }
}
