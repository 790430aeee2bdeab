//! Everything that can be added to a graph, under every name that someone might look for it by.

use noiseloom_core::graph::{Node, Tree};
use noiseloom_core::nodes::{Category, NodeType, Prominence, Role, SettingKind, Value, registry};

/// A node, set up to suit a name.
pub struct Offer {
    pub name: String,
    /// What the name stands for, where that is not plain.
    pub detail: &'static str,
    pub category: Category,
    /// Whether it is in its category's menu, and not only in the search.
    pub is_listed: bool,
    pub node: Node,
}

/// Nodes come before their other names, and those before their modes.
pub fn offers(tree: Tree<'_>) -> Vec<Offer> {
    let belongs = |kind: &&NodeType| match kind.role {
        Role::Group => false,
        // It comes with its start.
        Role::Flow(flow) if flow.start().is_some() => false,
        Role::GroupInput | Role::GroupOutput => tree.group.is_some(),
        Role::MaterialOutput => tree.group.is_none(),
        _ => true,
    };
    let kinds = || registry().iter().filter(belongs);
    let offer = |kind: &NodeType, name: &str, settings: &[(&str, Value)]| Offer {
        name: name.to_owned(),
        detail: if name.starts_with(kind.label) { "" } else { kind.label },
        category: kind.category,
        is_listed: kind.is_listed && name.starts_with(kind.label),
        node: settings
            .iter()
            .fold(Node::new(kind.id).with_first_sockets(), |node, (key, value)| node.setting(key, value.clone())),
    };

    let mut offers: Vec<_> = kinds().map(|kind| offer(kind, kind.label, &[])).collect();
    offers.extend(
        kinds().flat_map(|kind| kind.aliases.iter().map(move |alias| offer(kind, alias.name, &alias.settings))),
    );
    let can_nest = |inner: &Tree<'_>| {
        tree.key().is_none_or(|own| inner.key() != Some(own) && !tree.graph.groups_used_by(inner.nodes).contains(own))
    };
    for key in tree.graph.trees().filter(can_nest).filter_map(Tree::key) {
        offers.push(Offer {
            name: key.to_string(),
            detail: "Group",
            category: Category::Layout,
            is_listed: true,
            node: Node::new("group").setting("group", &**key),
        });
    }
    let mut modes = Vec::new();
    for (kind, setting) in kinds().flat_map(|kind| kind.settings.iter().map(move |setting| (kind, setting))) {
        if let (SettingKind::Choice(options), Prominence::Searchable | Prominence::Title) =
            (&setting.kind, setting.prominence)
        {
            for option in *options {
                let settings: Vec<_> = setting
                    .needs
                    .into_iter()
                    .chain([(setting.key, option.id)])
                    .map(|(key, id)| (key, id.into()))
                    .collect();
                modes.push(Offer { detail: kind.label, is_listed: false, ..offer(kind, option.label, &settings) });
            }
        }
    }
    // So that Math's Multiply comes before the blend mode, which takes two settings to reach.
    modes.sort_by_key(|offer| offer.node.settings.len());
    offers.extend(modes);
    offers
}

/// What a node does. A group says that itself.
pub fn help_for<'g>(tree: Tree<'g>, node: &Node) -> &'g str {
    let own = tree.inside(node).and_then(|inside| inside.group).map(|(_, group)| group.description.as_str());
    let usual =
        node.declaration().map_or("This version of noiseloom has no such node.", |declaration| declaration.help);
    own.filter(|description| !description.is_empty()).unwrap_or(usual)
}
