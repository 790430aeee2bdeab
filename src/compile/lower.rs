//! Walks a graph from an output back to its sources, and has each node record its operations.
//!
//! Faults are tolerated, so that the editor can preview a graph that is being mended: a node of an
//! unknown type, or a link that dangles or closes a cycle, counts as no link at all.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::CompileError;
use crate::graph::{Address, Fault, Graph, Interface, Node, Port, Tree};
use crate::limits;
use crate::nodes::{Category, Context, Name, Remark, Role, Signal, SocketType, Surface};
use crate::program::{Axis, Float, Vector};

/// One use of one node: the nodes of a group have a use for each Group node that leads to them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub scope: usize,
    pub node: usize,
}

/// One use of a tree.
struct Scope<'g> {
    tree: Tree<'g>,
    /// The Group node that it is entered through.
    caller: Option<Site>,
    depth: usize,
}

pub const TOP_LEVEL: usize = 0;

type Outputs<'p> = Vec<(Name, Option<Signal<'p>>)>;

pub struct Lowering<'g, 'p> {
    pub surface: Surface<'p>,
    pub remarks: IndexSet<(Remark, Fault)>,
    scopes: Vec<Scope<'g>>,
    inner_scopes: HashMap<Site, usize>,
    /// Numbers the sites, which is how their parameters are known. Owner 0 is the surface.
    owners: IndexSet<Site>,
    /// A site has no outputs while its sources are being lowered.
    lowered: HashMap<Site, Outputs<'p>>,
}

impl<'g, 'p> Lowering<'g, 'p> {
    pub fn new(graph: &'g Graph, surface: Surface<'p>) -> Self {
        let scopes = vec![Scope { tree: graph.root(), caller: None, depth: 0 }];
        Self {
            surface,
            remarks: IndexSet::new(),
            scopes,
            inner_scopes: HashMap::new(),
            owners: IndexSet::new(),
            lowered: HashMap::new(),
        }
    }

    /// From here on, nodes see this normal. Work that does not depend on it is still shared.
    pub fn set_shading_normal(&mut self, normal: Vector<'p>) {
        self.surface.shading_normal = normal;
        self.lowered.clear();
    }

    /// The scope that is reached by entering each of these Group nodes in turn.
    pub fn descend(&mut self, path: &[Name]) -> Option<usize> {
        path.iter().try_fold(TOP_LEVEL, |scope, id| self.enter(self.site(scope, id)?))
    }

    /// The signal at an output, if it gives one.
    pub fn output(&mut self, scope: usize, address: &Address) -> Result<Option<Signal<'p>>, CompileError> {
        if let Some(site) = self.site(scope, &address.node) {
            self.lower_from(site)?;
        }
        Ok(self.signal(scope, address))
    }

    /// The signal that a link brings to an input, if one does.
    pub fn linked(&mut self, site: Site, key: &str) -> Result<Option<Signal<'p>>, CompileError> {
        self.node(site).links.get(key).map_or(Ok(None), |source| self.output(site.scope, source))
    }

    fn site(&self, scope: usize, id: &str) -> Option<Site> {
        Some(Site { scope, node: self.scopes[scope].tree.nodes.get_index_of(id)? })
    }

    fn node(&self, site: Site) -> &'g Node {
        &self.scopes[site.scope].tree.nodes[site.node]
    }

    /// A fault at the site, with no message yet.
    pub fn place(&self, site: Site) -> Fault {
        let tree = self.scopes[site.scope].tree;
        Fault {
            group: tree.key().cloned(),
            node: tree.nodes.get_index(site.node).map(|(id, _)| id.clone()),
            message: String::new(),
        }
    }

    fn interface(&self, site: Site) -> Interface {
        self.scopes[site.scope].tree.interface(self.node(site)).unwrap_or_default()
    }

    fn signal(&self, scope: usize, address: &Address) -> Option<Signal<'p>> {
        let outputs = self.lowered.get(&self.site(scope, &address.node)?)?;
        outputs.iter().find(|(key, _)| *key == address.socket)?.1.clone()
    }

    fn enter(&mut self, caller: Site) -> Option<usize> {
        let Scope { tree, depth, .. } = self.scopes[caller.scope];
        let tree = tree.inside(self.node(caller)).filter(|_| depth < limits::GROUP_DEPTH)?;
        Some(*self.inner_scopes.entry(caller).or_insert_with(|| {
            self.scopes.push(Scope { tree, caller: Some(caller), depth: depth + 1 });
            self.scopes.len() - 1
        }))
    }

    /// The node whose inputs come out of this one's outputs unchanged, across the wall of a group.
    fn counterpart(&mut self, site: Site) -> Option<Site> {
        let node = self.node(site);
        match node.role()? {
            Role::GroupInput => self.scopes[site.scope].caller,
            Role::Group if !node.muted => {
                let scope = self.enter(site)?;
                Some(Site { scope, node: self.scopes[scope].tree.active_output()? })
            }
            _ => None,
        }
    }

    fn lower_from(&mut self, root: Site) -> Result<(), CompileError> {
        enum Task {
            Visit(Site),
            Lower(Site),
        }
        let mut tasks = vec![Task::Visit(root)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Visit(site) if self.lowered.contains_key(&site) => {}
                Task::Visit(site) => {
                    self.lowered.insert(site, Vec::new());
                    if self.lowered.len() > limits::EXPANDED_NODES {
                        return Err(CompileError::TooManyNodes);
                    }
                    tasks.push(Task::Lower(site));
                    let reader = self.counterpart(site).unwrap_or(site);
                    let (interface, links) = (self.interface(reader), &self.node(reader).links);
                    let sources = interface
                        .inputs_in_use()
                        .filter_map(|port| self.site(reader.scope, &links.get(&port.key)?.node));
                    tasks.extend(sources.map(Task::Visit));
                }
                Task::Lower(site) => {
                    let interface = self.interface(site);
                    let signals = self.lower(site, &interface);
                    let outputs = interface
                        .outputs
                        .iter()
                        .zip(signals)
                        .map(|(port, signal)| (port.key.clone(), signal.filter(|_| port.in_use)));
                    self.lowered.insert(site, outputs.collect());
                }
            }
        }
        Ok(())
    }

    fn lower(&mut self, site: Site, interface: &Interface) -> Vec<Option<Signal<'p>>> {
        let node = self.node(site);
        if let Some(reader) = self.counterpart(site) {
            let inputs = self.interface(reader);
            let signals = self.inputs(reader, &inputs).into_iter().zip(&inputs.inputs);
            return signals.map(|(signal, port)| Some(signal?.through(port.socket.kind))).collect();
        }
        match node.declaration() {
            Some(declaration) if node.muted || declaration.role == Role::Reroute => self.pass_through(site, interface),
            Some(declaration) => {
                let inputs = self.inputs(site, interface);
                let (tree, place) = (self.scopes[site.scope].tree, self.place(site));
                let is_read = |key: &str| {
                    tree.links().any(|(from, _)| Some(&from.node) == place.node.as_ref() && &*from.socket == key)
                };
                let context = Context::new(&self.surface, node.settings(), &inputs, &is_read);
                let outputs = (declaration.lower)(&context);
                self.remarks.extend(
                    context
                        .into_remarks()
                        .into_iter()
                        .map(|(kind, message)| (kind, Fault { message, ..place.clone() })),
                );
                let from_constants =
                    !matches!(declaration.category, Category::Texture | Category::Pattern | Category::Filter)
                        && inputs.iter().flatten().all(Signal::is_constant);
                // Of the nodes without inputs, Blender folds Value but not Color.
                let folds = |signal: &Signal| {
                    from_constants
                        && signal.to_vector().is_uniform()
                        && (!inputs.is_empty() || signal.kind() == SocketType::Float)
                };
                outputs
                    .into_iter()
                    .map(|signal| Some(if folds(&signal) { signal.into_constant() } else { signal }))
                    .collect()
            }
            None => Vec::new(),
        }
    }

    /// What a muted node gives: for each output, the first link among the inputs that pass to it.
    fn pass_through(&self, site: Site, interface: &Interface) -> Vec<Option<Signal<'p>>> {
        let node = self.node(site);
        let passed = |(index, output): (usize, &Port)| {
            let linked = || {
                interface.inputs_in_use().filter(|input| {
                    (input.socket.passes)(node.settings(), index) && node.links.contains_key(&input.key)
                })
            };
            let input = match node.role() {
                Some(Role::Group) => linked()
                    .filter(|input| input.socket.kind.converts_to(output.socket.kind))
                    .min_by_key(|input| input.socket.kind != output.socket.kind),
                _ => linked().next(),
            };
            self.signal(site.scope, &node.links[&input?.key])
        };
        interface.outputs.iter().enumerate().map(passed).collect()
    }

    /// Has the builder record on the site's behalf.
    pub fn act_for(&mut self, site: Site) {
        self.surface.builder.set_owner(1 + self.owners.insert_full(site).0 as u32);
    }

    /// Notes the nodes that keep these outputs from tiling or looping.
    pub fn note_breaks(&mut self, outputs: &[Float<'p>]) {
        for (axis, owner) in self.surface.builder.breaks(outputs) {
            let what =
                if axis == Axis::Time { "loop: it depends on the time" } else { "tile: it depends on the coordinates" };
            let message = format!("it cannot {what} in a way that does not repeat");
            let place = self.owners.get_index((owner as usize).wrapping_sub(1)).map(|&site| self.place(site));
            self.remarks.extend(place.map(|place| (Remark::Note, Fault { message, ..place })));
        }
    }

    fn inputs(&mut self, site: Site, interface: &Interface) -> Vec<Option<Signal<'p>>> {
        self.act_for(site);
        let (node, builder) = (self.node(site), self.surface.builder);
        let stored = |port: &Port| {
            let (kind, components) = (port.socket.kind, port.value_in(node).components());
            let parameter = |axis: usize| builder.parameter(components[axis]);
            let is_triple = matches!(kind, SocketType::Vector | SocketType::Color);
            let value = if is_triple { Vector::from_fn(parameter) } else { Vector::splat(parameter(0)) };
            Signal::Data { kind, value, constant: true }
        };
        let signal = |port: &Port| {
            let linked = node.links.get(&port.key).and_then(|source| self.signal(site.scope, source));
            linked.or_else(|| (!port.socket.link_only).then(|| stored(port))).filter(|_| port.in_use)
        };
        interface.inputs.iter().map(signal).collect()
    }
}
