//! The Musgrave Texture of old tutorials becomes a Noise Texture on loading, as in Blender 4.1.

use std::collections::HashMap;

use super::{Address, Node, TreeMut};
use crate::kernels::{Real, Scalar};
use crate::nodes::{Name, Value};

/// An input: a number, or a link.
#[derive(Clone)]
enum Term {
    Number(f32),
    Link(Address),
}
use Term::{Link, Number};

impl Term {
    /// Takes the input out of the node. A faulty value is left there, to be reported.
    fn take(node: &mut Node, key: &str) -> Self {
        let number = node.inputs.get(key).and_then(Value::as_number).inspect(|_| drop(node.inputs.remove(key)));
        node.links.remove(key).map_or(Number(number.unwrap_or(2.0)), Link)
    }

    fn feed(self, node: &mut Node, key: &str) {
        match self {
            Number(number) => drop(node.inputs.entry(key.into()).or_insert(number.into())),
            Link(source) => drop(node.links.insert(key.into(), source)),
        }
    }
}

impl TreeMut<'_> {
    pub(super) fn convert_musgraves(&mut self) {
        let ids: Vec<_> = self
            .tree()
            .nodes
            .iter()
            .filter(|(_, node)| &*node.kind == "musgrave_texture")
            .map(|(id, _)| id.clone())
            .collect();
        let heights: HashMap<_, _> = ids.iter().map(|id| (id.clone(), self.convert_musgrave(id))).collect();
        let is_height = |source: &Address| ["height", "fac", "factor"].contains(&&*source.socket);
        let readers: Vec<_> = (self.tree().links())
            .filter(|(from, _)| is_height(from))
            .filter_map(|(from, to)| Some((to, heights.get(&from.node)?.clone())))
            // The Mix that fades a noise is the one reader that keeps the noise itself.
            .filter(|(to, height)| !(to.node == height.node && &*to.socket == "b"))
            .collect();
        for (reader, height) in readers {
            self.update(&reader.node, |node| Link(height).feed(node, &reader.socket));
        }
    }

    /// A number if the terms are, and otherwise a new Math node.
    fn calculate(&mut self, operation: &str, a: Term, b: Term, fold: fn(f32, f32) -> f32) -> Term {
        if let (Number(a), Number(b)) = (&a, &b) {
            return Number(fold(*a, *b));
        }
        let mut math = Node::new("math").setting("operation", operation);
        a.feed(&mut math, "value");
        b.feed(&mut math, "value_2");
        Link(Address::new(self.add_helper(math), "value"))
    }

    /// Its id is numbered by the count of nodes, so that finding a free one takes no search.
    fn add_helper(&mut self, node: Node) -> Name {
        let mut ids = (self.tree().nodes.len()..).map(|number| format!("{}_{number}", node.kind));
        let id = ids.find(|id| !self.tree().nodes.contains_key(id.as_str())).unwrap_or_default();
        self.add_as(&id, node)
    }

    /// Gives the output that now stands for the height.
    fn convert_musgrave(&mut self, id: &Name) -> Address {
        let mut noise =
            Node { kind: "noise_texture".into(), ..Node::clone(&self.tree().nodes[id]) }.setting("normalize", false);
        for (old, new) in [("musgrave_type", "noise_type"), ("musgrave_dimensions", "noise_dimensions")] {
            let value = noise
                .settings
                .remove(old)
                .map(|value| value.as_text().map_or(value.clone(), |text| text.to_uppercase().as_str().into()));
            noise.settings.extend(value.map(|value| (new.into(), value)));
        }
        let kind = noise.settings().text("noise_type").to_uppercase();
        let [detail, dimension, lacunarity] =
            ["detail", "dimension", "lacunarity"].map(|key| Term::take(&mut noise, key));

        // Blender's own lower limit for a link really is negative.
        let [dimension, lacunarity] = [dimension, lacunarity].map(|term| {
            let least = Number(if matches!(term, Link(_)) { -1e-5 } else { 1e-5 });
            self.calculate("MAXIMUM", term, least, f32::max)
        });
        let exponent = self.calculate("MULTIPLY", dimension, Number(-1.0), |a, b| a * b);
        self.calculate("POWER", lacunarity.clone(), exponent, f32::powf).feed(&mut noise, "roughness");
        lacunarity.feed(&mut noise, "lacunarity");

        let octaves = self.calculate("SUBTRACT", detail.clone(), Number(1.0), |a, b| a - b);
        let mut octaves = self.calculate("MINIMUM", octaves, Number(14.0), |a, b| Scalar(a).clamp(0.0, b).0);
        let mut height = Address::new(id.clone(), "factor");
        if !matches!(detail, Number(1.0..)) {
            if kind == "HETERO_TERRAIN" || kind == "RIDGED_MULTIFRACTAL" {
                let is_low = self.calculate("LESS_THAN", detail.clone(), Number(1.0 + f32::EPSILON), |_, _| 1.0);
                let low = self.calculate("MULTIPLY", is_low, detail, |a, b| a * b);
                octaves = self.calculate("MAXIMUM", octaves, low, f32::max);
            } else {
                // Below one octave, the noise fades to what no octaves would give.
                let mut fade = Node::new("mix").input("a", if kind == "MULTIFRACTAL" { 1.0 } else { 0.0 });
                detail.feed(&mut fade, "factor");
                Link(height).feed(&mut fade, "b");
                height = Address::new(self.add_helper(fade), "result");
            }
        }
        octaves.feed(&mut noise, "detail");
        self.update(id, |node| *node = noise);
        height
    }
}
