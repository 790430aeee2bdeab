//! All the tests, in one binary so that the library is linked once.

mod baking;
mod blender;
mod command_line;
mod editor;
mod family;
mod files;
mod gpu;
mod groups;
mod materials;
mod maths;
mod noise;
mod program;
mod render;
mod support;
mod tiling;
