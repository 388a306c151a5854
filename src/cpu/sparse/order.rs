//! Sorting coordinates into row-major order, and searching them once they are.

use super::Coords;
use crate::buffer::Buffer;
use crate::cpu::radix::sort_pairs;
use crate::error::Result;
use std::cmp::Ordering;
use std::ops::Range;

#[inline]
pub fn compare(a: &Coords, i: usize, b: &Coords, j: usize) -> Ordering {
    a.iter().zip(b).map(|(a, b)| a[i].cmp(&b[j])).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// How many leading axes a stable sort must look at: the entries are in order on the others already.
/// So a transposed matrix is sorted on one axis, and sorted input on none.
pub fn unsorted_axes(coords: &Coords, count: usize) -> usize {
    let in_order = |coords: &Coords| (1..count).all(|i| compare(coords, i - 1, coords, i).is_le());
    (0..coords.len()).find(|&axis| in_order(&coords[axis..])).unwrap_or(coords.len())
}

/// Writes the entries' numbers in the order of their coordinates; equal ones keep their order.
/// Each round packs as many axes as fit into a 64-bit key, from the last axis to the first.
pub fn sort(coords: &Coords, shape: &[usize], order: &mut [u32]) -> Result<()> {
    let bits = |axis: usize| usize::BITS - shape[axis].saturating_sub(1).leading_zeros();
    let mut keys = Buffer::new(8 * order.len() as u64)?;
    let keys = &mut keys.slice_mut::<u64>()[..order.len()];
    order.iter_mut().zip(0..).for_each(|(slot, entry)| *slot = entry);
    let mut left = coords.len();
    while left > 0 {
        keys.fill(0);
        let mut used = 0;
        while left > 0 && used + bits(left - 1) < u64::BITS {
            left -= 1;
            pack(&coords[left], order, used, keys);
            used += bits(left);
        }
        sort_pairs(keys, order)?;
    }
    Ok(())
}

#[inline(never)]
fn pack(column: &[i32], order: &[u32], shift: u32, keys: &mut [u64]) {
    keys.iter_mut().zip(order).for_each(|(key, &entry)| *key |= (column[entry as usize] as u64) << shift);
}

/// The sorted entries that lie at `point`. If there are none, the range is empty and starts where they would be.
#[inline(never)]
pub fn find(sorted: &Coords, count: usize, point: &[i32]) -> Range<usize> {
    let mut range = 0..count;
    for (column, &coordinate) in sorted.iter().zip(point) {
        range = narrow(column, range, coordinate);
    }
    range
}

/// The part of a sorted range of `column` that equals `coordinate`.
#[inline(never)]
pub fn narrow(column: &[i32], range: Range<usize>, coordinate: i32) -> Range<usize> {
    let start = range.start + column[range.clone()].partition_point(|&other| other < coordinate);
    // Runs are mostly short, so the end is looked for near the start.
    let rest = &column[start..range.end];
    let mut reach = 1;
    while reach < rest.len() && rest[reach] <= coordinate {
        reach *= 4;
    }
    start..start + rest[..reach.min(rest.len())].partition_point(|&other| other <= coordinate)
}

/// `starts[r]` becomes the number of sorted `rows` that are below `r`.
#[inline(never)]
pub fn row_starts(rows: &[i32], starts: &mut [i32]) {
    starts.fill(0);
    rows.iter().zip(1..).for_each(|(&row, end)| starts[row as usize + 1] = end);
    let mut before = 0;
    for start in starts {
        before = before.max(*start);
        *start = before;
    }
}
