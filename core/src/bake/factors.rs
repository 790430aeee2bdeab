//! Which of the channels that may be factors are, once their values are known.

use std::collections::HashMap;

use super::Plan;
use super::outputs::Output;
use super::ranges::Extent;
use crate::compile::{Target, Usage};
use crate::material::Map;

/// What was found in the pictures of one set, for one of its materials or for them all.
pub struct Survey<'a> {
    pub plan: &'a Plan,
    pub usage: &'a Usage,
    pub extents: HashMap<Target, Extent>,
}

impl Plan {
    /// Whether the target's file is left out if its values turn out to be the same everywhere.
    ///
    /// The frames of an animation all get the same files.
    pub(super) fn may_leave_out(&self, target: &Target) -> bool {
        let Target::Map(map) = target else { return false };
        let mut holders = self.order.outputs.iter().filter(|output| output.holds(*map));
        map.may_be_factor() && !self.is_animated() && holders.all(|output| output.is_optional)
    }
}

impl Survey<'_> {
    pub fn extent(&self, target: impl Into<Target>) -> Option<Extent> {
        self.extents.get(&target.into()).copied().filter(|&extent| extent != Extent::EMPTY)
    }

    /// The value of a channel that needs no image. One of a lobe that is nowhere has its default.
    pub fn factor(&self, map: Map) -> Option<[f32; 3]> {
        let usage = self.usage;
        let lacks_lobe = map.lobe().is_some_and(|lobe| self.factor(lobe) == Some(lobe.default_value()));
        let factor = match usage.factor(map) {
            _ if lacks_lobe => map.default_value(),
            Some(factor) => factor,
            None if !usage.maps.contains(&map) => map.default_value(),
            None if self.plan.is_animated() => return None,
            None => self.extent(map)?.constant().filter(|&factor| map.can_be(factor))?,
        };
        // The fit leaves traces of lobes that are not there.
        let is_near_default =
            factor.iter().zip(map.default_value()).all(|(value, default)| (value - default).abs() < 1e-3);
        Some(if is_near_default { map.default_value() } else { factor })
    }

    pub fn needs(&self, output: &Output) -> bool {
        !output.is_optional || output.maps().any(|map| self.factor(map).is_none())
    }

    /// What has to be typed into an engine by hand, if anything has.
    pub fn note_on_factors(&self) -> Option<String> {
        let has_file = |map: Map| self.plan.order.outputs.iter().any(|output| output.holds(map) && self.needs(output));
        let describe = |map: Map| {
            let factor = self.factor(map).filter(|&factor| factor != map.default_value() && !has_file(map))?;
            let numbers = factor[..map.components()].iter().map(|number| ((number * 1e4).round() / 1e4).to_string());
            Some(format!("{map} {}", Vec::from_iter(numbers).join(",")))
        };
        let factors: Vec<_> = Map::ALL.into_iter().filter(|map| map.may_be_factor()).filter_map(describe).collect();
        (self.plan.order.has_every_lobe && !factors.is_empty())
            .then(|| format!("these are the same everywhere, and get no file: {}", factors.join("; ")))
    }
}
