//! What can be wrong with a model's files, and the limits that they are held to.

use std::path::PathBuf;

use crate::files::Denied;
use crate::limits;
use crate::memory::{self, OutOfMemory};

/// About the most memory that a triangle takes on its way to a bake, unwrapping and ray tracing included.
const BYTES_A_TRIANGLE: u64 = 1200;

/// Why a model cannot be baked onto.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot read it: {0}")]
    Unreadable(String),
    #[error("a model is a .glb, .gltf or .obj file")]
    Kind,
    #[error("it is past the limit of {} MB or {} triangles for a model", limits::MESH_BYTES >> 20, limits::TRIANGLES)]
    TooLarge,
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error("it has no triangles")]
    Empty,
    #[error("it has no {kind} {name:?}; choose from: {}", listed(.choices))]
    Missing { kind: &'static str, name: String, choices: Vec<String> },
    #[error("none of its faces has UVs to keep; leave out --keep-uvs, and it is unwrapped")]
    NoUvs,
    #[error("it cannot be unwrapped: {0}")]
    Unwrapping(String),
}

fn listed(choices: &[String]) -> String {
    if choices.is_empty() { "none".to_owned() } else { choices.join(", ") }
}

pub fn unreadable(error: impl ToString) -> ModelError {
    ModelError::Unreadable(error.to_string())
}

/// Refuses files that are too large together, or of which `copies` would not fit in memory.
pub fn check_files(paths: &[PathBuf], copies: u64) -> Result<(), ModelError> {
    let mut bytes = 0;
    for path in paths {
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(unreadable(format!("{} is not a regular file", path.display())));
        }
        bytes += metadata.len();
    }
    if bytes > limits::MESH_BYTES { Err(ModelError::TooLarge) } else { Ok(memory::reserve(bytes * copies)?) }
}

pub fn check_triangles(triangles: usize) -> Result<(), ModelError> {
    if triangles > limits::TRIANGLES {
        return Err(ModelError::TooLarge);
    }
    Ok(memory::reserve(triangles as u64 * BYTES_A_TRIANGLE)?)
}
