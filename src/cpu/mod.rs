//! SIMD kernels over plain slices, a file for each family.
//!
//! A [`Reader`] turns any view into contiguous blocks, and a kernel, chosen once outside the loop, takes one block a
//! call. That keeps the code for each dtype small, and lets V8 swap in optimised code in the middle of a long job.

pub mod cast;
pub mod compare;
pub mod compress;
pub mod count;
pub mod extremes;
pub mod gather;
pub mod matcher;
pub mod membership;
pub mod reader;
pub mod rows;
pub mod select;

pub use matcher::Matcher;
pub use reader::Reader;

/// The elements in a block: a few blocks fit the first-level cache, and a block's mask is whole words.
pub const BLOCK: usize = 4096;

/// The mask of one block.
pub type BlockBits = [u64; BLOCK / 64];

/// The `(start, count)` of each block of `length` elements.
#[inline]
pub fn blocks(length: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    spans(length, BLOCK)
}

#[inline]
pub fn spans(length: usize, step: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (0..length.div_ceil(step)).map(move |index| (index * step, step.min(length - index * step)))
}

/// As [`spans`], but the last one starts early where it would otherwise be shorter than a vector of bytes.
pub fn tiles(length: usize, step: usize) -> impl Iterator<Item = (usize, usize)> {
    let shortest = crate::layout::reduction::SHORTEST_RUN;
    spans(length, step).map(move |(start, count)| (start.min(length - shortest), count.max(shortest)))
}
