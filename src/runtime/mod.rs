//! Materials for a program to use as it runs: in memory, and from any number of threads.

mod error;
mod instance;
mod maps;
mod material;
mod sampler;

pub use error::Error;
pub use instance::Instance;
pub use maps::{Image, Maps, Request};
pub use material::{Material, Parameter};
pub use sampler::Sampler;
