//! Counts how often each small whole number occurs.

use super::{Reader, blocks};
use crate::buffer;
use crate::error::Result;
use bytemuck::cast_slice;

/// With few bins, neighbours count in separate copies of them, so that a run of one value need not wait on one counter.
const COPIES: usize = 4;
const FEW_BINS: usize = 2048;

/// Adds to `counts` from a reader of int32, all of which are bins.
pub fn count_bins(bins: &mut Reader, counts: &mut [i32]) -> Result<()> {
    let copied = counts.len() <= FEW_BINS && bins.size() > COPIES * counts.len();
    let mut copies = buffer::filled(0, if copied { COPIES * counts.len() } else { 0 })?;
    let (table, apart) = if copied { (&mut copies[..], counts.len()) } else { (&mut *counts, 0) };
    blocks(bins.size()).for_each(|(start, count)| tally(cast_slice(bins.read(start, count)), apart, table));
    for copy in copies.chunks(counts.len().max(1)) {
        counts.iter_mut().zip(copy).for_each(|(count, &more)| *count += more);
    }
    Ok(())
}

#[inline(never)]
fn tally(bins: &[u32], apart: usize, table: &mut [i32]) {
    let (groups, rest) = bins.as_chunks::<COPIES>();
    for group in groups {
        unroll!(copy in 0..COPIES => table[copy * apart + group[copy] as usize] += 1);
    }
    rest.iter().for_each(|&bin| table[bin as usize] += 1);
}
