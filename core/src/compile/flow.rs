//! Lowers zones, bundles and menus. None leaves a trace in the program: a loop is unrolled, and a closure is inlined.

use std::rc::Rc;

use indexmap::IndexMap;

use super::CompileError;
use super::lower::{Lowering, Outputs, Site};
use crate::graph::{Interface, Port};
use crate::limits;
use crate::material::Shader;
use crate::nodes::{Flow, Name, Packet, Remark, Signal, SocketType};

type Signals<'p> = Vec<Option<Signal<'p>>>;
/// Values by the names of their sockets, which is how bundles and closures match them up.
type Named<'p> = IndexMap<Name, Signal<'p>>;

/// One signal for each of the node's outputs.
pub fn lower<'p>(
    lowering: &mut Lowering<'_, 'p>,
    site: Site,
    flow: Flow,
    interface: &Interface,
) -> Result<Signals<'p>, CompileError> {
    let is_zone = matches!(flow, Flow::RepeatInput | Flow::RepeatOutput | Flow::ClosureInput);
    if lowering.node(site).muted && !is_zone {
        return Ok(lowering.pass_through(site, interface));
    }
    let inputs = lowering.inputs(site, interface);
    // A faulty node that is being traced gives a shader in place of a packet, and so has a say in every output.
    let needs_packet =
        |port: &Port| matches!(port.socket.kind, SocketType::Menu | SocketType::Bundle | SocketType::Closure);
    let is_marker =
        |(signal, port): &(&Option<Signal<'p>>, &Port)| needs_packet(port) && matches!(signal, Some(Signal::Shader(_)));
    if let Some((marker, _)) = inputs.iter().zip(&interface.inputs).find(is_marker) {
        return Ok(vec![marker.clone(); interface.outputs.len()]);
    }

    let mut node = FlowNode { lowering, site, interface, inputs };
    Ok(match flow {
        Flow::RepeatInput => {
            node.iteration(site, 0, &node.own_inputs()).into_iter().map(|(_, signal)| signal).collect()
        }
        Flow::RepeatOutput => node.repeat()?,
        Flow::ClosureInput => node.outputs_from(&Named::new()),
        Flow::ClosureOutput => vec![node.packet(Packet::Closure { scope: site.scope, node: site.node })],
        Flow::EvaluateClosure => node.evaluate()?,
        Flow::CombineBundle => vec![node.packet(Packet::Bundle(Rc::new(node.own_inputs())))],
        Flow::SeparateBundle => node.outputs_from(&joined(&node.inputs)),
        Flow::JoinBundle => vec![node.packet(Packet::Bundle(Rc::new(joined(&node.inputs))))],
        Flow::MenuSwitch => node.switch(),
        Flow::Conversion => node.outputs_from(&node.own_inputs()),
    })
}

/// The items of all the bundles among these. Of two with one name, the first counts.
fn joined<'p>(signals: &[Option<Signal<'p>>]) -> Named<'p> {
    let mut joined = Named::new();
    for signal in signals.iter().flatten() {
        if let Signal::Packet(_, Packet::Bundle(items)) = signal {
            for (name, item) in items.iter() {
                joined.entry(name.clone()).or_insert_with(|| item.clone());
            }
        }
    }
    joined
}

struct FlowNode<'a, 'g, 'p> {
    lowering: &'a mut Lowering<'g, 'p>,
    site: Site,
    interface: &'a Interface,
    inputs: Signals<'p>,
}

impl<'p> FlowNode<'_, '_, 'p> {
    fn packet(&self, packet: Packet<'p>) -> Option<Signal<'p>> {
        Some(Signal::Packet(self.lowering.surface.builder, packet))
    }

    /// What reaches the inputs that the user has given a node.
    fn own(&self, site: Site, inputs: &[Option<Signal<'p>>]) -> Named<'p> {
        let own = &self.lowering.node(site).sockets.inputs;
        let signals = &inputs[inputs.len() - own.len()..];
        let named = own.iter().zip(signals).filter_map(|(socket, signal)| {
            Some((socket.port().socket.label.clone(), signal.clone()?.through(socket.kind)))
        });
        named.collect()
    }

    fn own_inputs(&self) -> Named<'p> {
        self.own(self.site, &self.inputs)
    }

    /// The value of this name, or else 0.
    fn value_for(&self, port: &Port, values: &Named<'p>) -> Option<Signal<'p>> {
        let kind = port.socket.kind;
        let is_usable = |signal: &&Signal<'p>| signal.kind().converts_to(kind) || self.lowering.tracer.is_some();
        match values.get(&port.socket.label).filter(is_usable) {
            Some(signal) => Some(signal.clone().through(kind)),
            None => kind
                .is_numeric()
                .then(|| Signal::data(kind, self.lowering.surface.builder.vector([0.0; 3])).into_constant()),
        }
    }

    fn outputs_from(&self, values: &Named<'p>) -> Signals<'p> {
        self.interface.outputs.iter().map(|port| self.value_for(port, values)).collect()
    }

    /// What the start of a zone gives with these values.
    fn given(&self, start: Site, values: &Named<'p>) -> Outputs<'p> {
        let outputs = self.lowering.interface(start).outputs;
        outputs.iter().map(|port| (port.key.clone(), self.value_for(port, values))).collect()
    }

    fn iteration(&self, start: Site, number: u32, state: &Named<'p>) -> Outputs<'p> {
        let mut given = self.given(start, state);
        let number = Signal::whole(self.lowering.surface.builder.literal(number as f32)).into_constant();
        given
            .iter_mut()
            .filter(|(key, _)| &**key == "iteration")
            .for_each(|(_, signal)| *signal = Some(number.clone()));
        given
    }

    fn start_of(&self, end: Site) -> Option<Site> {
        Some(self.lowering.site_at(end.scope, self.lowering.tree(end).zone_start(self.lowering.node(end))?))
    }

    fn fail(&mut self, message: String) -> Signals<'p> {
        self.lowering.remark(Remark::Failure, self.site, message);
        match &self.lowering.tracer {
            Some(tracer) => vec![Some(Signal::shader(Shader::of_value(tracer.marker))); self.interface.outputs.len()],
            None => self.outputs_from(&Named::new()),
        }
    }

    fn too_deep(&mut self) -> Signals<'p> {
        self.fail(format!("zones nest deeper than the limit of {}", limits::GROUP_DEPTH))
    }

    fn repeat(&mut self) -> Result<Signals<'p>, CompileError> {
        let Some(start) = self.start_of(self.site) else { return Ok(Vec::new()) };
        if self.lowering.is_traced_fault(start) {
            return Ok(vec![self.inputs[0].clone(); self.interface.outputs.len()]);
        }
        let first = self.lowering.inputs(start, &self.lowering.interface(start));
        let count = first[0].as_ref().and_then(|count| count.to_float().now());
        let count = match count {
            _ if self.lowering.node(self.site).muted || self.lowering.node(start).muted => 0,
            Some(count) if count < limits::ITERATIONS as f32 + 1.0 => count as u32,
            Some(_) => return Ok(self.fail(format!("it has more Iterations than the limit of {}", limits::ITERATIONS))),
            None => {
                let message = "Iterations is one number for the whole surface, and cannot take a link that varies";
                return Ok(self.fail(message.to_owned()));
            }
        };
        // The nodes of the zone have been lowered once already, and that was the first iteration.
        let mut state = if count == 0 { self.own(start, &first) } else { self.own_inputs() };
        for number in 1..count {
            let given = self.iteration(start, number, &state);
            let Some(results) = self.lowering.run_zone(self.site, (self.site, number), given)? else {
                return Ok(self.too_deep());
            };
            state = self.own(self.site, &results);
        }
        Ok(self.outputs_from(&state))
    }

    fn evaluate(&mut self) -> Result<Signals<'p>, CompileError> {
        let mut values = self.own_inputs();
        if let Some(Signal::Packet(_, Packet::Closure { scope, node })) = self.inputs[0]
            && let end = (Site { scope, node })
            && let Some(start) = self.start_of(end)
        {
            let given = self.given(start, &values);
            let Some(results) = self.lowering.run_zone(end, (self.site, 0), given)? else { return Ok(self.too_deep()) };
            values.extend(self.own(end, &results));
        }
        Ok(self.outputs_from(&values))
    }

    /// The chosen input, and then for each input whether it is the one.
    fn switch(&mut self) -> Signals<'p> {
        let items: Vec<_> = self.interface.inputs[1..].iter().map(|port| port.socket.label.clone()).collect();
        let chosen = match &self.inputs[0] {
            Some(Signal::Packet(_, Packet::Menu(name))) if !name.is_empty() => {
                match items.iter().position(|item| item == name) {
                    Some(chosen) => chosen,
                    None => return self.fail(format!("its Menu is {name:?}; choose from: {}", items.join(", "))),
                }
            }
            _ => 0,
        };
        let kind = self.interface.outputs.first().map_or(SocketType::Color, |port| port.socket.kind);
        let switched = self.inputs.get(1 + chosen).cloned().flatten().map(|signal| signal.through(kind));
        let is_chosen = |item: usize| Signal::flag(self.lowering.surface.builder.literal(f32::from(item == chosen)));
        std::iter::once(switched).chain((0..items.len()).map(|item| Some(is_chosen(item).into_constant()))).collect()
    }
}
