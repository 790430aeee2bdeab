//! What a bake finds out as it goes.

use indexmap::{IndexMap, IndexSet};

use super::factors::Survey;
use super::ranges::{Extent, Range, Ranges, Treatment, short};
use super::{BakeError, BakedFile, Plan, Report};
use crate::compile::Target;
use crate::material::Map;

pub struct Ledger<'a> {
    plan: &'a Plan,
    pub ranges: Ranges,
    /// Each line for the user, and whether it is a caution. The others only say how to read the files.
    notes: IndexMap<String, bool>,
    factors: IndexMap<String, Vec<f32>>,
    pub files: Vec<BakedFile>,
}

impl<'a> Ledger<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let mut ledger = Self {
            plan,
            ranges: plan.fixed_ranges(),
            notes: IndexMap::new(),
            factors: IndexMap::new(),
            files: Vec::new(),
        };
        ledger.caution(plan.notes());
        if plan.order.outputs.iter().any(|output| output.is_whole && output.holds(Map::Specular)) {
            let scale = ledger.ranges.get(&Map::Specular.into()).map(|range| range.high);
            ledger.inform(scale.map(|scale| format!("specular: white is a value of {scale}")));
        }
        ledger
    }

    pub fn caution(&mut self, notes: impl IntoIterator<Item = String>) {
        self.notes.extend(notes.into_iter().map(|note| (note, true)));
    }

    fn inform(&mut self, note: Option<String>) {
        self.notes.extend(note.map(|note| (note, false)));
    }

    fn cautions(&self) -> Vec<String> {
        self.notes.iter().filter(|(_, is_caution)| **is_caution).map(|(note, _)| note.clone()).collect()
    }

    /// Stops a strict bake that has anything to caution about.
    pub fn check(&self) -> Result<(), BakeError> {
        let cautions = self.cautions();
        if self.plan.is_strict && !cautions.is_empty() { Err(BakeError::Strict(cautions)) } else { Ok(()) }
    }

    /// Whether a target's range is still to be found as its files are written, unless it has been measured.
    pub fn is_unsettled(&self, target: &Target) -> bool {
        match self.plan.treatment(target) {
            Some(Treatment::GivenRange(_)) => true,
            treatment => treatment.is_some() && !self.ranges.contains_key(target),
        }
    }

    /// Acts on the ranges that were found. Gives whether any target is to be stored otherwise than it was.
    pub fn treat(&mut self, found: impl IntoIterator<Item = (Target, Extent)>) -> bool {
        let before = self.ranges.len();
        for (target, found) in found {
            let Some(treatment) = self.plan.treatment(&target) else { continue };
            if self.plan.may_leave_out(&target) && found.constant().is_some() {
                continue;
            }
            match treatment.apply(&target, found.range()) {
                (Some(range), note) => {
                    self.ranges.insert(target, range);
                    self.inform(note);
                }
                (None, note) => self.caution(note),
            }
        }
        self.ranges.len() > before
    }

    /// For a set whose factors no material file holds.
    pub fn record_factors(&mut self, survey: &Survey<'_>) {
        let factors = survey.loose_factors();
        let describe = |(map, numbers): &(Map, Vec<f32>)| {
            format!("{map} {}", Vec::from_iter(numbers.iter().map(f32::to_string)).join(","))
        };
        let list = Vec::from_iter(factors.iter().map(describe)).join("; ");
        self.inform((!factors.is_empty()).then(|| format!("these are the same everywhere, and get no file: {list}")));
        self.factors.extend(factors.into_iter().map(|(map, numbers)| (map.to_string(), numbers)));
    }

    /// What 0 and 1 stand for in the files of a target.
    pub fn range_of(&self, target: &Target) -> [f32; 2] {
        let Range { low, high } = self.ranges.get(target).copied().unwrap_or(Range::UNIT);
        [low, high]
    }

    pub fn into_report(self, folder: &std::path::Path) -> Report {
        let plain_outputs = self.plan.order.outputs.iter().filter(|output| output.splat_layers.is_empty());
        let baked: IndexSet<_> = plain_outputs.flat_map(|output| output.maps()).collect();
        let range = |map: Map| baked.contains(&map).then(|| self.range_of(&map.into()));
        Report {
            files: self.files.iter().map(|file| folder.join(&file.name)).collect(),
            notes: self.notes.keys().cloned().collect(),
            cautions: self.cautions(),
            height_range: range(Map::Height),
            emission_strength: range(Map::Emission).map(|[_, white]| short(white)),
            factors: self.factors,
            details: self.files,
        }
    }
}
