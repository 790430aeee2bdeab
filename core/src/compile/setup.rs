//! What a graph is compiled for.

use crate::material::Engine;
use crate::surface::{Domain, Footprint, ModelFacts};

/// The surface that a material is put on, and what will show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub domain: Domain,
    /// It means nothing unless the domain is a mesh.
    pub model: ModelFacts,
    /// The maps keep to its channels. Without one, they are all there.
    pub engine: Option<Engine>,
    /// Whether the program is told where the camera is. Otherwise it has to look right from every side.
    pub has_camera: bool,
    /// Whether a lobe that the material lacks gets no outputs. See [`super::Channels::omitted`].
    pub omits_unused: bool,
    /// Whether it will run with these values alone, as in a bake. See [`crate::program::Builder::with_fixed_values`].
    pub fixes_values: bool,
}

impl From<Domain> for Setup {
    fn from(domain: Domain) -> Self {
        Self {
            domain,
            model: ModelFacts::default(),
            engine: None,
            has_camera: false,
            omits_unused: false,
            fixes_values: false,
        }
    }
}

impl From<Footprint> for Setup {
    fn from(footprint: Footprint) -> Self {
        Domain::from(footprint).into()
    }
}
