//! The registers of a batch of samples.

use std::cell::Cell;

use crate::program::{Function, Slot};

/// Samples that are evaluated in step: one register of AVX-512, two of AVX2, or four of SSE2 or NEON.
pub const LANES: usize = 16;
/// Blocks in a batch: enough to hide the cost of decoding an instruction, few enough to stay in the cache.
/// That is a tile's rows, and one more above and below.
pub const BLOCKS: usize = 66;
/// The next power of two, which an index is cheap to keep below.
const SPAN: usize = BLOCKS.next_power_of_two();
/// The most samples that one run takes.
pub const BATCH: usize = LANES * BLOCKS;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

/// The blocks of one value. A constant has one, which every index maps to.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    blocks: &'a [Cell<Block>; SPAN],
    index_mask: usize,
}

impl<'a> Column<'a> {
    /// The remainder changes nothing, and spares a bounds check in the innermost loops.
    #[inline(always)]
    pub fn at(self, block: usize) -> &'a Cell<Block> {
        &self.blocks[(block & self.index_mask) % SPAN]
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.index_mask == 0
    }

    /// Past its first, a constant's belong to other values.
    #[inline(always)]
    pub fn first(self, blocks: usize) -> &'a [Cell<Block>] {
        &self.blocks[..blocks.min(BLOCKS)]
    }
}

/// The memory as one function sees it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    blocks: &'a [Cell<Block>],
    first_uniform: usize,
    first_register: usize,
    length: usize,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn column(self, slot: Slot) -> Column<'a> {
        let (start, index_mask) = match slot {
            Slot::Literal(index) => (index as usize, 0),
            Slot::Uniform(index) => (self.first_uniform + index as usize, 0),
            Slot::Register(index) => (self.first_register + index as usize * self.length, usize::MAX),
        };
        Column { blocks: self.blocks[start..].first_chunk().expect("the memory is padded"), index_mask }
    }

    /// Where an instruction leaves one result. If nothing reads it, it goes to the padding.
    #[inline(always)]
    pub fn result(self, register: Option<u32>) -> Column<'a> {
        match register {
            Some(register) => self.column(Slot::Register(register)),
            None => Column { blocks: self.blocks.last_chunk().expect("the memory is padded"), index_mask: 0 },
        }
    }
}

/// The literals, then the uniforms, then the registers of each function, and then a column of padding.
pub struct Memory {
    blocks: Vec<Block>,
    first_uniform: usize,
    frames: Vec<usize>,
    /// Blocks in a register.
    length: usize,
}

impl Memory {
    pub fn new(literals: &[u32], uniforms: &[f32], functions: &[Function], length: usize) -> Self {
        let constants = literals.iter().map(|&bits| f32::from_bits(bits)).chain(uniforms.iter().copied());
        let mut blocks: Vec<_> = constants.map(|constant| Block([constant; LANES])).collect();
        let mut frames = Vec::new();
        for function in functions {
            frames.push(blocks.len());
            blocks.resize(blocks.len() + function.register_count as usize * length, Block::default());
        }
        blocks.resize(blocks.len() + SPAN, Block::default());
        Self { blocks, first_uniform: literals.len(), frames, length }
    }

    pub fn frames<const N: usize>(&mut self, functions: [usize; N]) -> [Frame<'_>; N] {
        let first_uniform = self.first_uniform;
        let length = self.length;
        let blocks = Cell::from_mut(self.blocks.as_mut_slice()).as_slice_of_cells();
        functions.map(|function| Frame { blocks, first_uniform, first_register: self.frames[function], length })
    }

    pub fn register_mut(&mut self, function: usize, register: u32) -> &mut [f32] {
        let start = self.frames[function] + register as usize * self.length;
        bytemuck::cast_slice_mut(&mut self.blocks[start..start + self.length])
    }
}
