//! The materials and the building blocks that are built into the program.

use std::path::Path;

use noiseloom_core::files::LIBRARY_PREFIX;
use noiseloom_core::graph::{Graph, ReadError, advice};

/// Each one's name, and the text of its file.
const MATERIALS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The same for the building blocks.
const BLOCKS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/blocks.rs"));

/// Each one's name, and the picture that `noiseloom library --thumbnails` renders of it.
const THUMBNAILS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/thumbnails.rs"));

/// How many materials lie across the gallery. They follow each other in the order of [`names`].
pub const GALLERY_COLUMNS: u32 = 6;

/// The names of the materials, in alphabetical order.
pub fn names() -> impl ExactSizeIterator<Item = &'static str> {
    MATERIALS.iter().map(|(name, _)| *name)
}

/// The built-in material of this name.
///
/// ```
/// let rust = noiseloom::library::material("rust")?;
/// assert!(rust.faults().is_empty());
/// # Ok::<(), noiseloom::graph::ReadError>(())
/// ```
pub fn material(name: &str) -> Result<Graph, ReadError> {
    let missing = || ReadError::Shape(format!("the library has no {name:?}; {}", advice(name, names())));
    Graph::from_json(MATERIALS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(missing)?.1)
}

/// The building blocks by name, in alphabetical order: grunge, patterns and masks.
///
/// Each is a graph that shows off its last node, a group. [`Part`](crate::graph::Part) adds that to another graph.
pub fn blocks() -> impl ExactSizeIterator<Item = (&'static str, Result<Graph, ReadError>)> {
    BLOCKS.iter().map(|(name, text)| (*name, Graph::from_json(text)))
}

/// A small JPEG of the material of this name. A new one has none until it has been rendered.
pub(crate) fn thumbnail(name: &str) -> Option<&'static [u8]> {
    THUMBNAILS.iter().find(|(known, _)| *known == name).map(|(_, picture)| *picture)
}

/// The name in `library:NAME`, if that is what stands in place of a path.
pub fn name_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(LIBRARY_PREFIX)
}

/// Reads a graph file, or `library:NAME`.
pub fn open(path: &Path) -> Result<Graph, ReadError> {
    name_in(path).map_or_else(|| Graph::load(path), material)
}
