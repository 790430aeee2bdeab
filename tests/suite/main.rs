//! All the tests, in one binary so that the library is linked once.

mod baking;
mod blender;
mod command_line;
mod editor;
mod export;
mod family;
mod files;
mod filters;
mod gpu;
mod groups;
mod library;
mod limits;
mod materials;
mod maths;
mod mesh;
mod noise;
mod parameters;
mod patterns;
mod production;
mod program;
mod random;
mod release;
mod render;
mod support;
mod tiling;
