//! Which Ambient Occlusion from Height node gives the `ao` map.

use std::collections::HashSet;

use super::CompileError;
use super::lower::{Lowering, Site};
use crate::graph::Node;
use crate::nodes::{AO_MAP_NODE, Category, Remark, Role};

/// How near a marked node's height is to the material. The nearest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    SharesDisplacement,
    SharesSurface,
    Unrelated,
}

/// Of the nodes that are marked as the `ao` map, at the top level or in a group, the one that gives it.
///
/// A new node is marked, so one that was added and left lying must not count: one with no relief to look at, or with
/// one that has nothing to do with the material's own.
pub fn choose_ao_node(
    lowering: &mut Lowering<'_, '_>,
    output: Site,
    has_relief: bool,
) -> Result<Option<Site>, CompileError> {
    /// Each takes a walk through the graph.
    const MOST: usize = 64;

    let (kind, setting) = AO_MAP_NODE;
    let marked = lowering.sites_where(|node| &*node.kind == kind && !node.muted && node.settings().flag(setting, true));
    if marked.is_empty() {
        return Ok(None);
    }
    let displacement = lowering.upstream(output, "displacement");
    let surface = lowering.upstream(output, "surface");
    // A material of plain values has nothing that a height could be related to.
    let has_patterns = surface.iter().any(|&site| draws_pattern(lowering.node(site)));
    let mut candidates = Vec::new();
    for site in marked.into_iter().take(MOST) {
        let mut own = lowering.upstream(site, "height");
        own.retain(|&source| works_on_patterns(lowering.node(source)));
        own.insert(site);
        let shares = |sites: &HashSet<Site>| !own.is_disjoint(sites);
        let kinship = match (shares(&displacement), shares(&surface)) {
            (true, _) => Kinship::SharesDisplacement,
            (false, true) => Kinship::SharesSurface,
            (false, false) => Kinship::Unrelated,
        };
        if kinship == Kinship::Unrelated && (has_relief || has_patterns) {
            lowering.remark(Remark::Note, site, "it is not the ao map, since its Height is no part of the material");
        } else if lowering.linked(site, "height")?.is_some_and(|height| !height.to_float().is_uniform()) {
            candidates.push((kinship, site));
        }
    }
    candidates.sort_by_key(|(kinship, _)| *kinship);
    if let [(_, chosen), _, ..] = candidates[..] {
        let message =
            "several nodes are marked as the ao map, and this one gives it; switch Use as AO Map off on the rest";
        lowering.remark(Remark::Note, chosen, message);
    }
    Ok(candidates.first().map(|(_, site)| *site))
}

/// Sharing only coordinates, a number or a reroute does not make two patterns related.
fn works_on_patterns(node: &Node) -> bool {
    node.declaration().is_none_or(|kind| kind.role == Role::Compute && kind.category != Category::Input)
}

fn draws_pattern(node: &Node) -> bool {
    node.declaration().is_some_and(|kind| matches!(kind.category, Category::Texture | Category::Pattern))
}
