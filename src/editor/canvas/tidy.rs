//! Automatic layout: columns by distance from the output, with each node level with those that it feeds.
//!
//! A frame is laid out inside first, and then placed as one block.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use indexmap::IndexMap;
use noiseloom_core::graph::{Graph, Tree, TreeMut, dependency_order};
use noiseloom_core::nodes::{Name, Role};

use super::folding::folded_to_fit;
use super::scene::{FRAME_HEADER, FRAME_MARGIN, Scene, Side};
use super::wiring::{GAP, shift};

const VERTICAL_GAP: f32 = 24.0;
/// That of the canvas, as the window first is.
const USUAL_SHAPE: f32 = 1.15;

/// Lays out these nodes with their top left corner at `origin`. With the `shape` of a window, as its width over its
/// height, a long layout is folded into rows that fill that better.
pub fn tidy(tree: &mut TreeMut<'_>, ids: &HashSet<Name>, origin: Pos2, shape: Option<f32>) {
    let scene = Scene::new(tree.tree(), true);
    let corners = arrange(tree.tree(), &scene, ids, shape);
    for (id, corner) in corners {
        shift(tree, &id, origin + corner - scene.shapes[&id].rect.min);
    }
}

/// Gives a position to each node that has none, below those that have one.
pub fn place_the_unplaced(graph: &mut Graph) {
    let groups: Vec<_> = graph.trees().map(|tree| tree.key().cloned()).collect();
    for group in groups {
        let mut tree = graph.edit(group.as_deref());
        let (unplaced, placed): (HashSet<_>, _) =
            tree.tree().nodes.keys().cloned().partition(|id| tree.tree().nodes[id].position.is_none());
        if !unplaced.is_empty() {
            let below = Scene::new(tree.tree(), true)
                .bounds(&placed)
                .map_or(Pos2::ZERO, |rect| rect.left_bottom() + vec2(0.0, GAP));
            tidy(&mut tree, &unplaced, below, Some(USUAL_SHAPE));
        }
    }
}

/// Lays out each tree in which nodes hide each other. Those from Blender often do, since they are smaller there.
pub fn untangle(graph: &mut Graph) {
    let groups: Vec<_> = graph.trees().map(|tree| tree.key().cloned()).collect();
    for group in groups {
        let mut tree = graph.edit(group.as_deref());
        let scene = Scene::new(tree.tree(), true);
        let solid = scene.shapes.values().filter(|shape| !matches!(shape.role, Role::Frame | Role::Reroute));
        let rects: Vec<_> = solid.map(|shape| shape.rect).collect();
        let overlaps = |(number, rect): (usize, &Rect)| rects[..number].iter().any(|other| other.intersects(*rect));
        if rects.iter().enumerate().any(overlaps) {
            let all = scene.shapes.keys().cloned().collect();
            tidy(&mut tree, &all, Pos2::ZERO, Some(USUAL_SHAPE));
        }
    }
}

/// The top left corner of each node, from that of the whole.
fn arrange(tree: Tree<'_>, scene: &Scene, ids: &HashSet<Name>, shape: Option<f32>) -> Vec<(Name, Vec2)> {
    let frames = |id: &Name| tree.frames_around(id).take_while(|frame| ids.contains(*frame)).collect::<Vec<_>>();
    let mut levels: IndexMap<Option<&Name>, Vec<&Name>> = IndexMap::new();
    for id in tree.nodes.keys().filter(|id| ids.contains(*id)) {
        levels.entry(frames(id).first().copied()).or_default().push(id);
    }
    levels.sort_by_cached_key(|frame, _| Reverse(frame.map_or(0, |frame| frames(frame).len() + 1)));

    let inset = vec2(FRAME_MARGIN, FRAME_HEADER + FRAME_MARGIN / 2.0);
    let mut blocks: HashMap<&Name, Rect> =
        scene.shapes.iter().map(|(id, shape)| (id, Rect::from_min_size(Pos2::ZERO, shape.rect.size()))).collect();
    let within = |blocks: &HashMap<&Name, Rect>, id: &Name, outermost: Option<&Name>| {
        let chain = std::iter::once(id).chain(frames(id)).take_while(|&member| Some(member) != outermost);
        chain.map(|member| blocks[member].min.to_vec2()).fold(Vec2::ZERO, |sum, offset| sum + offset)
    };
    for (frame, members) in &levels {
        let places: HashMap<_, _> = members.iter().copied().zip(0..).collect();
        let end = |side, address: &noiseloom_core::graph::Address| {
            let id = tree.nodes.get_key_value(&address.node)?.0;
            let (member, &place) =
                std::iter::once(id).chain(frames(id)).find_map(|member| places.get_key_value(member))?;
            let down = scene.pin(side, address)?.position.y - scene.shapes[id].rect.top();
            Some((place, down + within(&blocks, id, Some(member)).y))
        };
        let edges = scene
            .links
            .iter()
            .filter_map(|link| Some(Edge { from: end(Side::Output, &link.from)?, to: end(Side::Input, &link.to)? }));
        let edges: Vec<_> = edges.filter(|edge| edge.from.0 != edge.to.0).collect();
        let mut rects = columns(&members.iter().map(|id| blocks[id].size()).collect::<Vec<_>>(), &edges);
        if let (None, Some(shape)) = (frame, shape) {
            let links: Vec<_> = edges.iter().map(|edge| [edge.from.0, edge.to.0]).collect();
            rects = folded_to_fit(rects, &links, shape);
        }
        let bounds = rects.iter().fold(Rect::NOTHING, |bounds, &rect| bounds.union(rect));
        let offset = if frame.is_some() { inset } else { Vec2::ZERO } - bounds.min.to_vec2();
        blocks.extend(members.iter().copied().zip(rects.iter().map(|rect| rect.translate(offset))));
        blocks.extend(
            frame.map(|frame| {
                (frame, Rect::from_min_size(Pos2::ZERO, bounds.size() + inset + Vec2::splat(FRAME_MARGIN)))
            }),
        );
    }
    levels.values().flatten().map(|&id| (id.clone(), within(&blocks, id, None))).collect()
}

/// Each end is a block, and how far below its top the socket lies.
struct Edge {
    from: (usize, f32),
    to: (usize, f32),
}

fn columns(sizes: &[Vec2], edges: &[Edge]) -> Vec<Rect> {
    let mut outgoing = vec![Vec::new(); sizes.len()];
    edges.iter().for_each(|edge| outgoing[edge.from.0].push(edge));
    let mut column = vec![0; sizes.len()];
    let mut members: Vec<Vec<usize>> = Vec::new();
    for block in dependency_order(sizes.len(), |block| outgoing[block].iter().map(|edge| edge.to.0).collect()) {
        column[block] = outgoing[block].iter().map(|edge| column[edge.to.0] + 1).max().unwrap_or(0);
        members.resize(members.len().max(column[block] + 1), Vec::new());
        members[column[block]].push(block);
    }

    let mut rects = vec![Rect::ZERO; sizes.len()];
    let mut right = 0.0;
    for blocks in members {
        // Each wishes its link to run level.
        let wish = |block: usize| {
            let tops = outgoing[block].iter().map(|edge| rects[edge.to.0].top() + edge.to.1 - edge.from.1);
            tops.sum::<f32>() / outgoing[block].len().max(1) as f32
        };
        let mut wishes: Vec<_> = blocks.iter().map(|&block| (block, wish(block))).collect();
        let socket = |&(block, top): &(usize, f32)| top + outgoing[block].first().map_or(0.0, |edge| edge.from.1);
        wishes.sort_by(|a, b| socket(a).total_cmp(&socket(b)));
        let mut free = f32::MIN;
        let mut pushed = 0.0;
        for &(block, wish) in &wishes {
            rects[block] = Rect::from_min_size(pos2(right - sizes[block].x, wish.max(free)), sizes[block]);
            pushed += rects[block].top() - wish;
            free = rects[block].bottom() + VERTICAL_GAP;
        }
        blocks
            .iter()
            .for_each(|&block| rects[block] = rects[block].translate(vec2(0.0, -pushed / blocks.len() as f32)));
        right -= blocks.iter().map(|&block| sizes[block].x).fold(0.0, f32::max) + GAP;
    }
    rects
}
