//! Graphs and edits drawn at random from the whole registry.

use std::collections::HashSet;

use noiseloom::graph::{Address, Document, EditError, Gesture, Graph, GroupClash, Node, TreeMut};
use noiseloom_core::compile::{self, Target};
use noiseloom_core::eval::{Device, Grid, prepare_on_cpu};
use noiseloom_core::nodes::{Name, SocketType};
use noiseloom_core::program::Builder;
use noiseloom_core::surface::Footprint;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{every_mode, raw_picture, seeded};

/// What to do, four choices among whatever there is to choose from, and a number.
type Edit = (u8, [Index; 4], f32);

fn edits(numbers: impl Strategy<Value = f32>) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0u8..20, any::<[Index; 4]>(), numbers), 20..70)
}

fn apply(tree: &mut TreeMut<'_>, modes: &[Node], &(what, picks, number): &Edit) -> Result<(), EditError> {
    let ids: Vec<Name> = tree.tree().nodes.keys().cloned().collect();
    if what < 4 || ids.is_empty() {
        tree.add(picks[0].get(modes).clone());
        return Ok(());
    }
    let (first, second) = (picks[0].get(&ids), picks[1].get(&ids));
    let interface = |id: &Name| tree.tree().interface(&tree.tree().nodes[id]).unwrap_or_default();
    let (inputs, outputs) = (interface(first).inputs, interface(second).outputs);
    let input = (!inputs.is_empty())
        .then(|| picks[2].get(&inputs))
        .map(|port| (Address::new(first.clone(), port.key.clone()), port.socket.kind));
    let both = HashSet::from([first.clone(), second.clone()]);
    match (what, input) {
        (4..12, Some((input, _))) if !outputs.is_empty() => {
            tree.connect(&Address::new(second.clone(), picks[3].get(&outputs).key.clone()), &input)?
        }
        (12..15, Some((input, SocketType::Vector | SocketType::Color))) => {
            tree.set_input(&input, [number, -number, 0.5].into())?
        }
        (12..15, Some((input, _))) => tree.set_input(&input, number.into())?,
        (15, _) => tree.dissolve(&HashSet::from([first.clone()])),
        (16, _) => tree.update(first, |node| node.muted ^= true),
        (17, _) => drop(tree.group_nodes(&both)?),
        (18, _) => drop(tree.ungroup(first)?),
        _ => drop(tree.insert(&tree.tree().extract(&both), GroupClash::UseExisting)?),
    }
    Ok(())
}

fn built(edits: &[Edit]) -> Document {
    let (mut document, modes) = (Document::new(Graph::default()), every_mode());
    for (edit, gesture) in edits.iter().zip(0..) {
        let _ = document.edit(Gesture(gesture), |graph| apply(&mut graph.edit(None), &modes, edit));
    }
    document
}

/// Every output of every node.
fn values(graph: &Graph, builder: &Builder) -> Option<Vec<f32>> {
    let outputs = |(id, node): (&Name, &std::sync::Arc<Node>)| {
        let interface = graph.root().interface(node).unwrap();
        interface
            .outputs_in_use()
            .map(|port| Address::new(id.clone(), port.key.clone()).into())
            .collect::<Vec<Target>>()
    };
    let targets: Vec<_> = graph.nodes.iter().flat_map(outputs).collect();
    let compiled = compile::compile_with(builder, graph, &targets, Footprint::exact([0.2; 2]).into()).ok()?;
    let executable = prepare_on_cpu(&compiled.pipeline);
    let picture = raw_picture(&executable, &Device::Cpu, &Grid::new(5, 5, 1));
    let outputs = compiled.channels.iter().flat_map(|channels| channels.outputs);
    Some(outputs.flat_map(|output| picture.planes[output].clone()).collect())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn edits_keep_a_graph_sound_and_undo_to_the_start_and_redo_to_the_end(edits in edits(-3f32..3.0)) {
        let mut document = built(&edits);
        let end = document.graph().clone();
        prop_assert_eq!(end.faults(), []);
        prop_assert_eq!(&Graph::from_json(&end.to_json()).unwrap(), &*end);
        edits.iter().for_each(|_| document.undo());
        prop_assert_eq!(&**document.graph(), &Graph::default());
        edits.iter().for_each(|_| document.redo());
        prop_assert_eq!(document.graph(), &end);
    }

    #[test]
    fn any_graph_is_the_same_with_the_optimiser_off(edits in edits(0.1f32..3.0)) {
        let graph = built(&edits).graph().clone();
        if let Some((plain, naive)) = values(&graph, &Builder::default()).zip(values(&graph, &Builder::naive())) {
            // The folder does not fuse a multiplication and an addition, so a texel on a border can fall on the other side.
            let differing = plain.iter().zip(&naive).filter(|(a, b)| (*a - *b).abs() > 2e-4 * a.abs().max(1.0)).count();
            prop_assert!(differing <= plain.len() / 200, "{differing} of {} in {}", plain.len(), graph.to_json());
        }
    }

    #[test]
    fn values_that_overflow_never_crash_or_reach_a_picture(
        edits in edits(prop::sample::select(&[f32::MAX, f32::MIN, 1e-40, 0.0, -1.0, 3e9, 1e20][..])),
        seamless: bool,
    ) {
        let graph = Graph { seamless, ..Graph::clone(built(&edits).graph()) };
        prop_assert!(values(&graph, &Builder::default()).unwrap_or_default().iter().all(|value| value.is_finite()));
    }
}
