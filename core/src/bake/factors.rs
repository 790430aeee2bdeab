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
    /// The frames of an animation, and the tiles of a terrain, all get the same files.
    pub(super) fn may_leave_out(&self, target: &Target) -> bool {
        let Target::Map(map) = target else { return false };
        let mut holders = self.order.outputs.iter().filter(|output| output.holds(*map));
        map.may_be_factor() && !self.is_in_pieces() && holders.all(|output| output.is_optional)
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
            None if self.plan.is_in_pieces() => return None,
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

    /// The channels that have no file and are not at their defaults, and so have to be typed into an engine by hand.
    pub fn loose_factors(&self) -> Vec<(Map, Vec<f32>)> {
        let has_file = |map: Map| self.plan.order.outputs.iter().any(|output| output.holds(map) && self.needs(output));
        let loose = |map: Map| {
            let factor = self.factor(map).filter(|&factor| factor != map.default_value() && !has_file(map))?;
            Some((map, factor[..map.components()].iter().map(|number| (number * 1e4).round() / 1e4).collect()))
        };
        let maps = Map::ALL.into_iter().filter(|map| map.may_be_factor() && self.plan.order.has_every_lobe);
        maps.filter_map(loose).collect()
    }
}
