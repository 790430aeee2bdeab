//! Makes the pictures that a program reads, upstream first, and frees each after its last reader.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::cpu::Pool;
use super::filters::Plane;
use super::{Cancelled, Device, Evaluator, Grid};
use crate::program::{Executable, Filter, Pass, Resolution, Table};

/// Bytes for each texel of a finished table.
const TABLE_BYTES: u64 = size_of::<[f32; 4]>() as u64;
/// The most bytes for each texel that making a table takes beside it.
const WORKING_BYTES: u64 = 28;

/// The tables of recent passes, so that an edit runs only the passes downstream of it.
#[derive(Default)]
pub struct PassCache {
    /// In order of use, with the most recent at the end.
    kept: IndexMap<u64, (Arc<Pass>, Arc<Table>)>,
    /// How many texels may be kept. The default keeps none.
    capacity: usize,
    runs: usize,
    /// How many samples of the passes were infinite or not a number, and were taken as 0.
    pub not_finite: u64,
}

impl PassCache {
    /// One that keeps up to 256 MB.
    pub fn for_previews() -> Self {
        Self { capacity: 1 << 24, ..Self::default() }
    }

    /// How many passes have been run.
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// The executable with all its tables made, unless `cancelled` comes to say so.
    pub fn resolve(
        &mut self,
        executable: &Executable,
        device: &Device,
        cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Executable, Cancelled> {
        let mut schedule = Schedule::of(executable, |pass| self.kept.contains_key(&pass.fingerprint));
        let mut made = HashMap::new();
        for pass in std::mem::take(&mut schedule.order) {
            let table = match self.kept.shift_remove(&pass.fingerprint) {
                Some((_, table)) => table,
                None => {
                    let table = self.run(pass, &filled(&pass.executable, &made), device, &cancelled)?;
                    schedule.done_with(pass).for_each(|source| drop(made.remove(&source.fingerprint)));
                    table
                }
            };
            self.kept.extend((self.capacity > 0).then(|| (pass.fingerprint, (pass.clone(), table.clone()))));
            made.insert(pass.fingerprint, table);
        }
        while self.kept.values().map(|(_, table)| table.entries.len()).sum::<usize>() > self.capacity {
            self.kept.shift_remove_index(0);
        }
        Ok(filled(executable, &made))
    }

    fn run(
        &mut self,
        pass: &Pass,
        executable: &Executable,
        device: &Device,
        cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Arc<Table>, Cancelled> {
        let input = pass.resolution.of_input(pass.filter);
        let [width, height] = input.size;
        let picture =
            Evaluator::new(executable, device).picture(&Grid::new(width, height, input.samples_across), cancelled)?;
        (self.runs, self.not_finite) = (self.runs + 1, self.not_finite + picture.not_finite);
        let pool = Pool::new(executable);
        let value_at = |points: &[Vec2]| {
            let coordinates: Vec<_> = (0..2).flat_map(|axis| points.iter().map(move |point| point[axis])).collect();
            pool.samples(&coordinates, points.len())
        };
        let enlargement = [0, 1].map(|axis| (input.size[axis] / pass.resolution.size[axis]) as usize);
        let filtered = |values| {
            Plane { width: width as usize, values, wraps: pass.wraps }
                .filtered(pass.filter, &value_at)
                .shrunk(enlargement)
        };
        let planes: Vec<_> = picture.planes.into_iter().map(filtered).collect();
        let width = planes[0].width;
        let height = planes[0].height();
        let mut entries = vec![[0.0; 4]; width * height];
        // A table's first row lies at the bottom.
        entries.par_chunks_mut(width).rev().enumerate().for_each(|(y, row)| {
            for (channel, plane) in planes.iter().enumerate() {
                row.iter_mut().zip(&plane.values[y * width..]).for_each(|(entry, &value)| entry[channel] = value);
            }
        });
        Ok(Arc::new(Table { width: width as u32, entries }))
    }
}

/// About the most memory that making an executable's tables takes at any one time, in bytes.
pub fn peak_memory(executable: &Executable) -> u64 {
    let texels = |resolution: Resolution| u64::from(resolution.size[0]) * u64::from(resolution.size[1]);
    let kept = |pass: &Pass| if pass.filter == Filter::Extremes { 0 } else { texels(pass.resolution) * TABLE_BYTES };
    let mut schedule = Schedule::of(executable, |_| false);
    let mut held = 0;
    let mut peak = 0;
    for pass in std::mem::take(&mut schedule.order) {
        peak = peak.max(held + texels(pass.resolution.of_input(pass.filter)) * WORKING_BYTES);
        held = held + kept(pass) - schedule.done_with(pass).map(|source| kept(source)).sum::<u64>();
    }
    peak
}

fn filled(executable: &Executable, made: &HashMap<u64, Arc<Table>>) -> Executable {
    let mut executable = executable.clone();
    for (place, pass) in std::mem::take(&mut executable.bindings.passes) {
        executable.bindings.tables[place as usize] = made[&pass.fingerprint].clone();
    }
    executable
}

#[derive(Default)]
struct Schedule<'a> {
    /// Each pass once, after those that it reads.
    order: Vec<&'a Arc<Pass>>,
    /// How many readers each has left.
    readers: HashMap<u64, usize>,
}

impl<'a> Schedule<'a> {
    /// What is upstream of a pass that `is_made` is left out.
    fn of(executable: &'a Executable, is_made: impl Fn(&Pass) -> bool) -> Self {
        let mut schedule = Self::default();
        schedule.add_sources(executable, &is_made);
        schedule
    }

    fn add_sources(&mut self, reader: &'a Executable, is_made: &impl Fn(&Pass) -> bool) {
        for pass in reader.bindings.passes.values() {
            if *self.readers.entry(pass.fingerprint).and_modify(|readers| *readers += 1).or_insert(1) == 1 {
                if !is_made(pass) {
                    self.add_sources(&pass.executable, is_made);
                }
                self.order.push(pass);
            }
        }
    }

    /// The passes that have no reader left once this one has run.
    fn done_with(&mut self, reader: &'a Pass) -> impl Iterator<Item = &'a Arc<Pass>> {
        reader.executable.bindings.passes.values().filter(|source| {
            *self.readers.entry(source.fingerprint).and_modify(|readers| *readers -= 1).or_default() == 0
        })
    }
}
