//! Limits well above real use. Input past one is refused at once, with a message that names it.

/// The size of a graph file, an SVG file or a font.
pub const FILE_BYTES: u64 = 64 << 20;
/// Nodes in a file, groups included.
pub const NODES: usize = 100_000;
/// Nodes once every use of a group is counted.
pub const EXPANDED_NODES: usize = 200_000;
/// Groups within groups, and zones within zones.
pub const GROUP_DEPTH: usize = 64;
/// The iterations of one Repeat Zone.
pub const ITERATIONS: u32 = 1024;
/// How far from the canvas's origin a node may lie.
pub const CANVAS_REACH: f32 = 1e7;
/// The width or height of a baked map.
pub const OUTPUT_SIDE: u32 = 65_536;
/// Samples in a texel.
pub const SAMPLES: u32 = 256;
/// The width or height of a rendered picture.
pub const RENDER_SIDE: u32 = 8192;
/// Entries of ramps, curves and noise tables that an exported shader holds as constants.
/// The time that a browser takes to compile them grows with the square of this.
pub const SHADER_TEXELS: usize = 20_480;
/// The texels of an image that is read: 16384 × 8192.
pub const IMAGE_TEXELS: u64 = 1 << 27;
/// The characters of a Text node.
pub const TEXT_LENGTH: usize = 4096;
/// Frames in an animation, or in one bake.
pub const FRAMES: u32 = 10_000;
/// The seeds of one bake.
pub const SEEDS: u32 = 10_000;
/// The tiles along a side of a terrain.
pub const TERRAIN_TILES: u32 = 64;
/// The layers of a splat map.
pub const SPLAT_LAYERS: usize = 16;

/// The size of a model's file.
pub const MESH_BYTES: u64 = 1 << 30;
/// The triangles of a model.
pub const TRIANGLES: usize = 5_000_000;
/// The quads along a side of an exported terrain.
pub const TERRAIN_SIDE: u32 = 2048;
