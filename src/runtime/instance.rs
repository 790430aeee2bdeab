//! A material's values, as one user of it has set them.

use noiseloom_core::compile::{self, Compiled, Target};
use noiseloom_core::graph::Graph;
use noiseloom_core::material::Map;
use noiseloom_core::nodes::Value;
use noiseloom_core::surface::Domain;

use super::Error;

/// A [`crate::Material`] with its own parameters, seed and frame.
///
/// These are values and not code, so changing them reads no file again and compiles no shader again.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(super) graph: Graph,
}

impl Instance {
    /// Sets a [`crate::Parameter`], or else the input or setting that `name` gives as in `noise.scale`.
    /// After an error the instance is as it was.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<&mut Self, Error> {
        if self.graph.parameter(name).is_none() && !name.contains('.') {
            let known = self.graph.parameters().iter().map(|parameter| parameter.key()).collect();
            return Err(Error::UnknownParameter { name: name.to_owned(), known });
        }
        let mut changed = self.graph.clone();
        changed.set(name, value.into()).map_err(|error| Error::BadValue { name: name.to_owned(), reason: error.0 })?;
        self.graph = changed;
        Ok(self)
    }

    /// Varies every pattern. 0 leaves them as in Blender.
    pub fn seed(&mut self, seed: u32) -> &mut Self {
        self.graph.seed = seed;
        self
    }

    /// Sets the frame of the animation, counted from 0.
    pub fn frame(&mut self, frame: i32) -> &mut Self {
        self.graph.frame = frame;
        self
    }

    /// Makes every map wrap in u and v, or not.
    pub fn seamless(&mut self, is_seamless: bool) -> &mut Self {
        self.graph.seamless = is_seamless;
        self
    }

    /// Also gives what the user should know about the nodes.
    pub(super) fn compile(&self, maps: &[Map], domain: Domain) -> Result<(Compiled, Vec<String>), Error> {
        let targets: Vec<_> = maps.iter().copied().map(Target::from).collect();
        let review = compile::review(&self.graph, &targets, domain)?.map_err(Error::Faults)?;
        match maps.iter().zip(&review.compiled.channels).find(|(_, channels)| channels.is_blank) {
            Some((&map, _)) => Err(Error::NothingFor(map)),
            None => Ok((review.compiled, review.notes)),
        }
    }
}
