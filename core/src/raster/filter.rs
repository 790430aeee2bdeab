//! What a filter has to do. The filters themselves lie beside their nodes.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use glam::Vec2;

use super::{Places, Plane};

/// How finely the UV square is sampled for a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resolution {
    pub size: [u32; 2],
    pub samples_across: u32,
    /// Whether the picture is only a first impression, for which speed matters more than the exact values.
    pub is_draft: bool,
}

impl Resolution {
    pub fn texels(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

/// Gives the values that a filter's planes were sampled from, at any points of UV space, one plane after another.
pub type Source<'a> = &'a (dyn Fn(&[Vec2]) -> Vec<f32> + Sync);

/// What a filter can ask for while it runs.
#[derive(Clone, Copy)]
pub struct FilterRun<'a> {
    pub source: Source<'a>,
    /// Once this says so, the results are thrown away, and a slow filter may give any.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// An operation on whole planes of the UV square. It runs on the CPU, whichever back end has filled them.
///
/// Results are cached by the filter's `Debug` text, so that has to show all of its settings, as a derived one does.
pub trait Filter: Debug + Send + Sync {
    fn apply(&self, planes: Vec<Plane>, run: FilterRun<'_>) -> Vec<Plane>;

    /// How to sample the input, for a result at this resolution. The size may be a whole multiple of the result's, and
    /// then what the filter gives is shrunk.
    fn input_resolution(&self, result: Resolution) -> Resolution {
        result
    }
}

/// A filter that also works along the surface of a model, and across its seams.
pub trait SurfaceFilter: Filter {
    /// The planes are laid out as `places` is.
    fn apply_on_model(&self, planes: Vec<Plane>, places: &Places) -> Vec<Plane>;
}

macro_rules! known_by_debug_text {
    ($($filter:ty),*) => {$(
        impl PartialEq for $filter {
            fn eq(&self, other: &Self) -> bool {
                format!("{self:?}") == format!("{other:?}")
            }
        }

        impl Eq for $filter {}

        impl Hash for $filter {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                format!("{self:?}").hash(hasher);
            }
        }
    )*};
}

known_by_debug_text!(dyn Filter, dyn SurfaceFilter);
