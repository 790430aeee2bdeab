//! Walks a graph from an output back to its sources, and has each node record its operations.
//!
//! Faults are tolerated, so that the editor can preview a graph that is being mended: a node of an
//! unknown type, or a link that dangles or closes a cycle, counts as no link at all.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexSet;

use super::{CompileError, flow};
use crate::graph::{Address, Fault, Graph, Interface, Node, Port, Tree};
use crate::limits;
use crate::material::Shader;
use crate::nodes::{Context, Flow, Name, Remark, Role, Signal, SocketType, Value, is_projected, tile_width};
use crate::program::{Float, Vector};
use crate::surface::{Attribute, Domain, Surface, View};

/// One use of one node: the nodes of a group have a use for each Group node that leads to them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub scope: usize,
    pub node: usize,
}

/// One use of a tree, or one run of a zone in it.
struct Scope<'g> {
    tree: Tree<'g>,
    /// The Group node that it is entered through.
    caller: Option<Site>,
    depth: usize,
    /// The sum of the seeds of the Group nodes that lead to it.
    added_seed: u32,
    /// For a run of a zone, the scope that it lies in and its own nodes. Any other node is that scope's.
    zone: Option<(usize, Rc<HashSet<usize>>)>,
}

pub const TOP_LEVEL: usize = 0;

pub type Outputs<'p> = Vec<(Name, Option<Signal<'p>>)>;

pub struct Lowering<'g, 'p> {
    pub surface: Surface<'p>,
    pub remarks: IndexSet<(Remark, Fault)>,
    scopes: Vec<Scope<'g>>,
    inner_scopes: HashMap<Site, usize>,
    /// For each run of a zone, by the node that asks for it and the run's number.
    zone_scopes: HashMap<(Site, u32), usize>,
    /// The nodes of each zone, by its end. All its runs share them.
    zone_members: HashMap<Site, Rc<HashSet<usize>>>,
    /// How many zones are being lowered, one inside the other.
    zone_depth: usize,
    /// Numbers the sites, which is how their parameters are known. Owner 0 is the surface.
    owners: IndexSet<Site>,
    /// A site has no outputs while its sources are being lowered.
    lowered: HashMap<Site, Outputs<'p>>,
    /// For each tree by its group's key, the outputs that something is linked to.
    read_outputs: HashMap<Option<&'g Name>, HashSet<&'g Address>>,
    /// Set when the lowering is only to find out whether faults matter.
    pub tracer: Option<FaultTracer<'p>>,
}

/// Has every faulty node give one special value, so that whatever depends on such a node depends on that value.
pub struct FaultTracer<'p> {
    pub marker: Float<'p>,
    /// The group and the node of each fault.
    places: HashSet<(Option<Name>, Option<Name>)>,
}

impl<'p> FaultTracer<'p> {
    pub fn new(surface: &Surface<'p>, faults: &[Fault]) -> Self {
        // It varies, so that no node takes a short cut past it.
        let marker = surface.uv().0[0] + surface.builder.parameter(0.0);
        // It might be a Bump, and so have a part in the height.
        surface.reliefs.record(Vector::splat(marker), marker);
        Self { marker, places: faults.iter().map(|fault| (fault.group.clone(), fault.node.clone())).collect() }
    }

    /// Whether the node has a fault, or is a use of a group that has one of its own or at its output.
    fn is_faulty(&self, tree: Tree<'_>, index: usize) -> bool {
        let has_fault = |tree: Tree<'_>, index: Option<usize>| {
            let id = index.and_then(|index| tree.nodes.get_index(index)).map(|(id, _)| id.clone());
            self.places.contains(&(tree.key().cloned(), id))
        };
        let inside = tree.inside(&tree.nodes[index]);
        has_fault(tree, Some(index))
            || inside.is_some_and(|inside| has_fault(inside, None) || has_fault(inside, inside.active_output()))
    }
}

impl<'g, 'p> Lowering<'g, 'p> {
    pub fn new(graph: &'g Graph, surface: Surface<'p>) -> Self {
        let scopes = vec![Scope { tree: graph.root(), caller: None, depth: 0, added_seed: 0, zone: None }];
        Self {
            surface,
            remarks: IndexSet::new(),
            scopes,
            inner_scopes: HashMap::new(),
            zone_scopes: HashMap::new(),
            zone_members: HashMap::new(),
            zone_depth: 0,
            owners: IndexSet::new(),
            lowered: HashMap::new(),
            read_outputs: HashMap::new(),
            tracer: None,
        }
    }

    /// From here on, nodes see this view and this shading normal. Work that depends on neither is still shared.
    pub fn look(&mut self, view: View, normal: Vector<'p>) {
        self.surface.view = view;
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

    /// The sites that feed a site directly, across the walls of groups too.
    fn sources(&mut self, site: Site) -> Vec<Site> {
        if self.is_traced_fault(site) {
            return Vec::new();
        }
        let reader = self.counterpart(site).unwrap_or(site);
        self.feeding(reader, self.interface(reader).inputs_in_use())
    }

    /// [`Lowering::sources`], but for those that only feed inputs which are lowered apart.
    fn sources_beside(&mut self, site: Site) -> Vec<Site> {
        if self.is_traced_fault(site) {
            return Vec::new();
        }
        let reader = self.counterpart(site).unwrap_or(site);
        self.feeding(reader, self.interface(reader).inputs_in_use().filter(|port| !self.is_lowered_apart(reader, port)))
    }

    /// The sites that are linked to these inputs of a site.
    fn feeding<'a>(&self, site: Site, ports: impl Iterator<Item = &'a Port>) -> Vec<Site> {
        let links = &self.node(site).links;
        ports.filter_map(|port| self.site(site.scope, &links.get(&port.key)?.node)).collect()
    }

    /// Whether it is a Project node that has a surface to project onto. On the plane, it is lowered like any other.
    fn projects(&self, site: Site) -> bool {
        let is_project = self.node(site).role() == Some(Role::Projection) && !self.node(site).muted;
        is_project && !matches!(self.surface.domain, Domain::Plane(_)) && !self.is_traced_fault(site)
    }

    /// Whether what feeds this input of a site is lowered for another surface than the site itself is.
    fn is_lowered_apart(&self, site: Site, port: &Port) -> bool {
        let node = self.node(site);
        let is_stamp = port.socket.is_stamp && self.surface.is_displaced();
        let is_displaced = port.socket.is_displaced && node.links.contains_key("displacement");
        (is_stamp || is_displaced) && !node.muted || self.projects(site) && is_projected(&port.key)
    }

    /// The inputs of a Project node, with those that it projects lowered in a tile.
    fn projected_inputs(&mut self, site: Site, interface: &Interface) -> Result<Vec<Option<Signal<'p>>>, CompileError> {
        let outer_inputs = self.inputs(site, interface);
        let width =
            tile_width(self.node(site).settings(), interface.inputs.iter().map(|port| &*port.key).zip(&outer_inputs));
        let apart = self.inputs_apart(site, interface);
        let outside = self.surface.enter_tile(width);
        let inputs = self.with_inputs_lowered_again(site, interface, &apart, outer_inputs)?;
        self.surface.leave_tile(outside);
        Ok(inputs)
    }

    /// The inputs of any other node. Some see another normal than the node does.
    fn inputs_with_own_normal(
        &mut self,
        site: Site,
        interface: &Interface,
    ) -> Result<Vec<Option<Signal<'p>>>, CompileError> {
        let outer_inputs = self.inputs(site, interface);
        let apart = self.inputs_apart(site, interface);
        if apart.is_empty() {
            return Ok(outer_inputs);
        }
        let flat = self.surface.attribute(Attribute::Normal);
        let mut given = interface.inputs.iter().zip(&outer_inputs);
        let normal = match given.find_map(|(port, signal)| signal.as_ref().filter(|_| &*port.key == "displacement")) {
            Some(offset) => self.surface.displaced(self.surface.shading_normal, offset.to_vector().dot(flat).wrapped()),
            None if apart.iter().any(|port| port.socket.is_displaced) => self.surface.shading_normal,
            // A stamp is read elsewhere, where the Displacement's normal would be another place's.
            None => flat,
        };
        let outer_normal = std::mem::replace(&mut self.surface.shading_normal, normal);
        let inputs = self.with_inputs_lowered_again(site, interface, &apart, outer_inputs)?;
        self.surface.shading_normal = outer_normal;
        Ok(inputs)
    }

    fn inputs_apart<'a>(&self, site: Site, interface: &'a Interface) -> Vec<&'a Port> {
        interface.inputs_in_use().filter(|port| self.is_lowered_apart(site, port)).collect()
    }

    /// `outer_inputs`, with those at the ports `apart` lowered for the surface as it is now.
    fn with_inputs_lowered_again(
        &mut self,
        site: Site,
        interface: &Interface,
        apart: &[&Port],
        outer_inputs: Vec<Option<Signal<'p>>>,
    ) -> Result<Vec<Option<Signal<'p>>>, CompileError> {
        // What a running zone has been given cannot be lowered again.
        let is_given = |site: Site| matches!(self.node(site).flow(), Some(Flow::RepeatInput | Flow::ClosureInput));
        let given =
            self.lowered.iter().filter(|(site, _)| is_given(**site)).map(|(site, outputs)| (*site, outputs.clone()));
        let given = given.chain([(site, Vec::new())]).collect();
        let outer_lowered = std::mem::replace(&mut self.lowered, given);

        for source in self.feeding(site, apart.iter().copied()) {
            self.lower_from(source)?;
        }
        let inner_inputs = self.inputs(site, interface);
        self.lowered = outer_lowered;
        let is_apart = |port: &Port| apart.iter().any(|other| other.key == port.key);
        let both = interface.inputs.iter().zip(inner_inputs.into_iter().zip(outer_inputs));
        Ok(both.map(|(port, (inner, outer))| if is_apart(port) { inner } else { outer }).collect())
    }

    /// The sites that feed an input, directly or not.
    pub fn upstream(&mut self, site: Site, key: &str) -> HashSet<Site> {
        let source = self.node(site).links.get(key).and_then(|source| self.site(site.scope, &source.node));
        let mut pending = Vec::from_iter(source);
        let mut found = HashSet::new();
        while let Some(site) = pending.pop().filter(|_| found.len() < limits::EXPANDED_NODES) {
            if found.insert(site) {
                pending.extend(self.sources(site));
            }
        }
        found
    }

    /// Every use of the nodes that `is_wanted`, with those at the top level first.
    pub fn sites_where(&mut self, is_wanted: impl Fn(&Node) -> bool) -> Vec<Site> {
        let graph = self.scopes[TOP_LEVEL].tree.graph;
        if !graph.trees().any(|tree| tree.nodes.values().any(|node| is_wanted(node))) {
            return Vec::new();
        }
        let mut found = Vec::new();
        let mut visited = 0;
        let mut scopes = std::collections::VecDeque::from([TOP_LEVEL]);
        while let Some(scope) = scopes.pop_front().filter(|_| visited < limits::EXPANDED_NODES) {
            for site in (0..self.scopes[scope].tree.nodes.len()).map(|node| Site { scope, node }) {
                visited += 1;
                if is_wanted(self.node(site)) {
                    found.push(site);
                } else if !self.node(site).muted {
                    scopes.extend(self.enter(site));
                }
            }
        }
        found
    }

    /// The signal at one of a site's outputs, if it gives one.
    pub fn output_of(&mut self, site: Site, key: &str) -> Result<Option<Signal<'p>>, CompileError> {
        let id = self.place(site).node.unwrap_or_default();
        self.output(site.scope, &Address::new(id, key))
    }

    pub fn is_traced_fault(&self, site: Site) -> bool {
        self.tracer.as_ref().is_some_and(|tracer| tracer.is_faulty(self.scopes[site.scope].tree, site.node))
    }

    /// Says something about a node.
    pub fn remark(&mut self, kind: Remark, site: Site, message: impl Into<String>) {
        self.remarks.insert((kind, Fault { message: message.into(), ..self.place(site) }));
    }

    fn site(&self, scope: usize, id: &str) -> Option<Site> {
        Some(self.site_at(scope, self.scopes[scope].tree.nodes.get_index_of(id)?))
    }

    /// The use of a node that is seen from a scope.
    pub fn site_at(&self, mut scope: usize, node: usize) -> Site {
        while let Some((outer, _)) = self.scopes[scope].zone.as_ref().filter(|(_, members)| !members.contains(&node)) {
            scope = *outer;
        }
        Site { scope, node }
    }

    pub fn tree(&self, site: Site) -> Tree<'g> {
        self.scopes[site.scope].tree
    }

    /// What reaches the end of a zone if its start gives `given`. None if zones nest past the limit.
    ///
    /// `run` is the node that asks, and a number that tells its runs apart.
    pub fn run_zone(
        &mut self,
        end: Site,
        run: (Site, u32),
        given: Outputs<'p>,
    ) -> Result<Option<Vec<Option<Signal<'p>>>>, CompileError> {
        let Scope { tree, caller, depth, added_seed, .. } = self.scopes[end.scope];
        let Some(start) = tree.zone_start(self.node(end)).filter(|_| self.zone_depth < limits::GROUP_DEPTH) else {
            return Ok(None);
        };
        let members = self.zone_members.entry(end).or_insert_with(|| Rc::new(tree.zone_members(start, end.node)));
        let scope = *self.zone_scopes.entry(run).or_insert_with(|| {
            self.scopes.push(Scope { tree, caller, depth, added_seed, zone: Some((end.scope, members.clone())) });
            self.scopes.len() - 1
        });
        self.lowered.insert(Site { scope, node: start }, given);
        if self.lowered.len() > limits::EXPANDED_NODES {
            return Err(CompileError::TooManyNodes);
        }
        let end = Site { scope, ..end };
        self.zone_depth += 1;
        self.sources(end).into_iter().try_for_each(|source| self.lower_from(source))?;
        self.zone_depth -= 1;
        Ok(Some(self.inputs(end, &self.interface(end))))
    }

    pub fn node(&self, site: Site) -> &'g Node {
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

    pub fn interface(&self, site: Site) -> Interface {
        self.scopes[site.scope].tree.interface(self.node(site)).unwrap_or_default()
    }

    fn signal(&self, scope: usize, address: &Address) -> Option<Signal<'p>> {
        let site = self.site(scope, &address.node)?;
        if let Some(tracer) = self.tracer.as_ref().filter(|_| self.is_traced_fault(site)) {
            return Some(Signal::shader(Shader::of_value(tracer.marker)));
        }
        let outputs = self.lowered.get(&site)?;
        outputs.iter().find(|(key, _)| *key == address.socket)?.1.clone()
    }

    fn enter(&mut self, caller: Site) -> Option<usize> {
        let Scope { tree, depth, added_seed, .. } = self.scopes[caller.scope];
        let added_seed = added_seed.wrapping_add(self.node(caller).settings().integer("seed", 0) as u32);
        let tree = tree.inside(self.node(caller)).filter(|_| depth < limits::GROUP_DEPTH)?;
        Some(*self.inner_scopes.entry(caller).or_insert_with(|| {
            self.scopes.push(Scope { tree, caller: Some(caller), depth: depth + 1, added_seed, zone: None });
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
                    let sources = self.sources_beside(site);
                    tasks.extend(sources.into_iter().map(Task::Visit));
                }
                Task::Lower(site) if self.is_traced_fault(site) => {}
                Task::Lower(site) => {
                    let interface = self.interface(site);
                    let signals = match self.node(site).flow() {
                        Some(flow) => flow::lower(self, site, flow, &interface)?,
                        None => self.lower(site, &interface)?,
                    };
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

    fn lower(&mut self, site: Site, interface: &Interface) -> Result<Vec<Option<Signal<'p>>>, CompileError> {
        let node = self.node(site);
        if let Some(reader) = self.counterpart(site) {
            let inputs = self.interface(reader);
            let signals = self.inputs(reader, &inputs).into_iter().zip(&inputs.inputs);
            return Ok(signals.map(|(signal, port)| Some(signal?.through(port.socket.kind))).collect());
        }
        Ok(match node.declaration() {
            Some(declaration) if node.muted || declaration.role == Role::Reroute => self.pass_through(site, interface),
            Some(_) if let Some(open) = self.open_value(site, interface) => vec![Some(open)],
            Some(declaration) => {
                let inputs = if self.projects(site) {
                    self.projected_inputs(site, interface)?
                } else {
                    self.inputs_with_own_normal(site, interface)?
                };
                let Scope { tree, added_seed, .. } = self.scopes[site.scope];
                let outer_seed = self.surface.enter_seed(added_seed);
                let id = self.place(site).node.unwrap_or_default();
                let read_outputs =
                    self.read_outputs.entry(tree.key()).or_insert_with(|| tree.links().map(|(from, _)| from).collect());
                let is_read = |key: &str| read_outputs.contains(&Address::new(id.clone(), key));
                let context = Context::new(&self.surface, node.settings(), &inputs, &is_read);
                let outputs = (declaration.lower)(&context);
                let mut remarks = context.into_remarks();
                self.surface.leave_seed(outer_seed);
                remarks.extend(self.surface.take_failure().map(|reason| (Remark::Failure, reason)));
                let has_failed = remarks.iter().any(|(kind, _)| *kind == Remark::Failure);
                for (kind, message) in remarks {
                    self.remark(kind, site, message);
                }
                self.note_8_bit_colors(site, interface);
                if let Some(tracer) = self.tracer.as_ref().filter(|_| has_failed) {
                    return Ok(vec![Some(Signal::shader(Shader::of_value(tracer.marker))); outputs.len()]);
                }
                let from_constants = inputs.iter().flatten().all(Signal::is_constant);
                let folds = |signal: &Signal| {
                    from_constants && declaration.folds(signal.kind()) && signal.to_vector().is_uniform()
                };
                outputs
                    .into_iter()
                    .map(|signal| Some(if folds(&signal) { signal.into_constant() } else { signal }))
                    .collect()
            }
            None => Vec::new(),
        })
    }

    /// What a muted node or a reroute gives.
    pub fn pass_through(&self, site: Site, interface: &Interface) -> Vec<Option<Signal<'p>>> {
        let node = self.node(site);
        let passed = |output: usize| self.signal(site.scope, &node.links[&interface.bypass(node, output)?.key]);
        (0..interface.outputs.len()).map(passed).collect()
    }

    /// Has the builder record on the site's behalf.
    pub fn act_for(&mut self, site: Site) {
        self.surface.builder.set_owner(1 + self.owners.insert_full(site).0 as u32);
    }

    /// The site that the builder knows by this number. None stands for the surface itself.
    pub fn site_of_owner(&self, owner: u32) -> Option<Site> {
        self.owners.get_index((owner as usize).checked_sub(1)?).copied()
    }

    fn note_8_bit_colors(&mut self, site: Site, interface: &Interface) {
        let node = self.node(site);
        let unlinked = interface.inputs_in_use().filter(|port| !node.links.contains_key(&port.key));
        let colors = unlinked.filter(|port| port.socket.kind == SocketType::Color).map(|port| port.value_in(node));
        if colors.chain(node.settings.values()).any(Value::is_like_8_bit_color) {
            self.remark(
                Remark::Note,
                site,
                "a color looks as if it ran from 0 to 255, but its numbers run from 0 to 1",
            );
        }
    }

    /// What stands for an input or a setting that is exposed as one of the builder's open parameters.
    fn open_parameter(&self, node: &Node, key: &str, kind: SocketType, value: &Value) -> Option<Signal<'p>> {
        let key = node.exposed.get(key)?.key();
        let is_triple = matches!(kind, SocketType::Vector | SocketType::Color);
        let numbers = [0, 1, 2].map(|axis| {
            let component = if is_triple { axis } else { 0 };
            self.surface.builder.open_parameter(&key, component, value.components()[component])
        });
        Some(Signal::data(kind, Vector([numbers[0]?, numbers[1]?, numbers[2]?])).into_constant())
    }

    /// What a Value or Color node gives, if that is an open parameter.
    fn open_value(&self, site: Site, interface: &Interface) -> Option<Signal<'p>> {
        let node = self.node(site);
        let ([], [output]) = (&interface.inputs[..], &interface.outputs[..]) else { return None };
        let (_, value) = self.tree(site).exposable(node, node.exposed.contains_key("value").then_some("value")?)?;
        self.open_parameter(node, "value", output.socket.kind, &value)
    }

    pub fn inputs(&mut self, site: Site, interface: &Interface) -> Vec<Option<Signal<'p>>> {
        self.act_for(site);
        let node = self.node(site);
        let builder = self.surface.builder;
        let stored = |port: &Port| {
            let kind = port.socket.kind;
            if let Some(item) = port.value_in(node).as_text() {
                return Signal::menu((builder, item.into()));
            }
            if let Some(open) = self.open_parameter(node, &port.key, kind, port.value_in(node)) {
                return open;
            }
            let components = port.value_in(node).components();
            let parameter = |axis: usize| builder.parameter(components[axis]);
            let is_triple = matches!(kind, SocketType::Vector | SocketType::Color);
            let number = || Context::stored_number(builder, port.value_in(node));
            let value = if is_triple { Vector::from_fn(parameter) } else { Vector::splat(number()) };
            Signal::data(kind, value).into_constant()
        };
        let signal = |port: &Port| {
            let linked = node.links.get(&port.key).and_then(|source| self.signal(site.scope, source));
            linked.or_else(|| (!port.socket.link_only).then(|| stored(port))).filter(|_| port.in_use)
        };
        interface.inputs.iter().map(signal).collect()
    }
}
