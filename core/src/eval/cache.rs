//! Keeps the rasters of stages, so that an edit or the next frame runs only the stages that have changed.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use crate::program::{Fingerprint, Pipeline};
use crate::raster::Raster;

/// What one stage has made.
pub(super) type Rasters = Vec<Arc<Raster>>;

/// A stage, and how finely it or its sources were resampled.
pub(super) type Key = (Fingerprint, u32);

/// Any number of threads may share one. The default keeps nothing.
#[derive(Default)]
pub struct RasterCache {
    /// In bytes.
    capacity: u64,
    /// The last turn that needs each stage, if the work to come is known. Then no other stage is kept.
    last_turns: Option<HashMap<Fingerprint, usize>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In order of use, with the most recent at the end.
    kept: IndexMap<Key, Rasters>,
    turn: usize,
    runs: usize,
}

impl RasterCache {
    /// Keeps the rasters that were used last, up to 256 MB.
    pub fn for_previews() -> Self {
        Self { capacity: 256 << 20, ..Self::default() }
    }

    /// For pipelines that will be prepared in this order. A *turn* is a place in that order, counted from 0.
    /// It keeps only what a later turn will read.
    pub fn for_sequence(pipelines: impl IntoIterator<Item = Pipeline>, capacity: u64) -> Self {
        let mut made = HashSet::new();
        let mut last_turns = HashMap::new();
        for (turn, pipeline) in pipelines.into_iter().enumerate() {
            let exact = pipeline.resampling.as_ref().and_then(|resampling| resampling.exact.as_ref());
            for pipeline in std::iter::once(&pipeline).chain(exact) {
                let mut needed: HashSet<_> = pipeline.last.sources().collect();
                // These are held throughout the turn anyway, and so a turn can be taken again for nothing.
                last_turns.extend(needed.iter().map(|&stage| (stage, turn)));
                for stage in pipeline.stages.iter().rev() {
                    if !needed.contains(&stage.fingerprint) {
                        continue;
                    }
                    if made.insert(stage.fingerprint) {
                        needed.extend(stage.sources());
                    } else {
                        last_turns.insert(stage.fingerprint, turn);
                    }
                }
            }
        }
        Self { capacity, last_turns: Some(last_turns), ..Self::default() }
    }

    /// Frees what only the turns before this one needed.
    pub fn begin_turn(&self, turn: usize) {
        let mut state = self.state();
        state.turn = turn;
        state.kept.retain(|&(stage, _), _| self.is_wanted(stage, turn));
    }

    /// How many stages have been run for want of their rasters.
    pub fn runs(&self) -> usize {
        self.state().runs
    }

    pub(super) fn get(&self, key: Key) -> Option<Rasters> {
        let kept = &mut self.state().kept;
        let rasters = kept.shift_remove(&key)?;
        kept.insert(key, rasters.clone());
        Some(rasters)
    }

    /// Takes in what a stage has just made.
    pub(super) fn put(&self, key: Key, rasters: &Rasters) {
        let mut state = self.state();
        state.runs += 1;
        if !self.is_wanted(key.0, state.turn) || bytes(rasters) > self.capacity {
            return;
        }
        state.kept.insert(key, rasters.clone());
        while state.kept.values().map(bytes).sum::<u64>() > self.capacity {
            state.kept.shift_remove_index(0);
        }
    }

    fn is_wanted(&self, stage: Fingerprint, turn: usize) -> bool {
        self.last_turns.as_ref().is_none_or(|last_turns| last_turns.get(&stage).is_some_and(|&last| last >= turn))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bytes(rasters: &Rasters) -> u64 {
    rasters.iter().flat_map(|raster| raster.levels()).map(|level| level.bytes().len() as u64).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Builder;
    use crate::raster::{Plane, Resolution};

    /// 400 bytes.
    fn rasters() -> Rasters {
        vec![Arc::new(Plane { width: 10, values: vec![0.0; 100], wraps: false }.into())]
    }

    /// Three stages in a row, of which only the last changes with the frame.
    fn frame(number: f32) -> Pipeline {
        let builder = Builder::default();
        let uv = [builder.input(0), builder.input(1)];
        let resolution = Resolution { size: [10; 2], samples_across: 1, is_draft: false };
        let mut value = uv[0];
        for addend in [1.0, 2.0, number] {
            let raster = builder.rasters(&[value + addend], resolution).unwrap()[0];
            value = builder.sample(raster, uv);
        }
        builder.pipeline(&[0, 1], &[value]).unwrap()
    }

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let cache = RasterCache { capacity: 800, ..RasterCache::default() };
        cache.put((1, 0), &rasters());
        cache.put((2, 0), &rasters());
        cache.get((1, 0));
        cache.put((3, 0), &rasters());
        assert_eq!([1, 2, 3].map(|stage| cache.get((stage, 0)).is_some()), [true, false, true]);
    }

    #[test]
    fn a_sequence_keeps_only_what_a_later_turn_reads() {
        let cache = RasterCache::for_sequence([frame(0.0), frame(5.0)], u64::MAX);
        let keys: Vec<_> = frame(0.0).stages.iter().map(|stage| (stage.fingerprint, 0)).collect();
        keys.iter().for_each(|&key| cache.put(key, &rasters()));
        let kept = || keys.iter().map(|&key| cache.get(key).is_some()).collect::<Vec<_>>();
        assert_eq!(kept(), [false, true, true]);
        cache.begin_turn(1);
        assert_eq!(kept(), [false, true, false]);
    }
}
