//! The registers of a batch of samples.

use crate::program::{Function, Slot};

/// Samples that go through a vector instruction together.
pub const LANES: usize = 8;
/// Blocks in a batch: enough to hide the cost of decoding a step, few enough to stay in the cache.
pub const BLOCKS: usize = 64;
/// The most samples that one run takes.
pub const BATCH: usize = LANES * BLOCKS;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Block(pub [f32; LANES]);

/// Where a value's blocks lie. A constant has one, which every index maps to.
#[derive(Clone, Copy, Default)]
pub struct Address {
    start: usize,
    index_mask: usize,
}

impl Address {
    #[inline(always)]
    pub fn of(self, block: usize) -> usize {
        self.start + (block & self.index_mask)
    }
}

/// The literals, then the uniforms, then the registers of each function.
pub struct Memory {
    pub blocks: Vec<Block>,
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
        Self { blocks, first_uniform: literals.len(), frames, length }
    }

    pub fn address(&self, function: usize, slot: Slot) -> Address {
        match slot {
            Slot::Literal(index) => Address { start: index as usize, index_mask: 0 },
            Slot::Uniform(index) => Address { start: self.first_uniform + index as usize, index_mask: 0 },
            Slot::Register(index) => {
                Address { start: self.frames[function] + index as usize * self.length, index_mask: usize::MAX }
            }
        }
    }

    pub fn register_mut(&mut self, function: usize, register: u32) -> &mut [f32] {
        let start = self.address(function, Slot::Register(register)).start;
        bytemuck::cast_slice_mut(&mut self.blocks[start..start + self.length])
    }

    /// Each pair is a block of one value and a block of the other.
    pub fn copy(&mut self, from: Address, to: Address, pairs: impl Iterator<Item = (usize, usize)>) {
        pairs.for_each(|(source, target)| self.blocks[to.of(target)] = self.blocks[from.of(source)]);
    }

    /// Copies out as many of a value's samples as fit.
    pub fn read(&self, from: Address, samples: &mut [f32]) {
        if from.index_mask == 0 {
            samples.fill(self.blocks[from.start].0[0]);
        } else {
            samples.copy_from_slice(&bytemuck::cast_slice(&self.blocks[from.start..])[..samples.len()]);
        }
    }
}
