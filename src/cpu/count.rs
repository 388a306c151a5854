//! Counts and searches along the lanes of a mask.

use super::{BLOCK, Reader, tiles};
use crate::bits;
use crate::condition::End;
use crate::simd::Vector;

/// For a mask that is read one whole lane after another.
pub fn count_lanes(mask: &Reader, length: usize, counts: &mut [i32]) {
    let (words, offset) = mask.bits();
    if (1..=32).contains(&length) {
        // Several short lanes come out of each word.
        for (group, counts) in counts.chunks_mut(64 / length).enumerate() {
            let mut word = bits::window(words, offset + group * (64 / length) * length);
            for count in counts {
                (*count, word) = ((word & bits::lowest(length)).count_ones() as i32, word >> length);
            }
        }
        return;
    }
    for (lane, count) in counts.iter_mut().enumerate() {
        *count = bits::count_range(words, offset + lane * length, length) as i32;
    }
}

/// For a mask that is read one whole lane after another. A lane with no match gets -1.
pub fn find_in_lanes(mask: &Reader, length: usize, end: End, found: &mut [i32]) {
    let (words, offset) = mask.bits();
    for (lane, slot) in found.iter_mut().enumerate() {
        *slot = bits::find(end, words, offset + lane * length, length).map_or(-1, |index| index as i32);
    }
}

/// For a mask that is read in rows of one element from each lane. Rows add up in bytes, 255 at a time.
pub fn count_rows(mask: &Reader, rows: usize, counts: &mut [i32]) {
    let (words, offset) = mask.bits();
    let lanes = counts.len();
    for (start, count) in tiles(lanes, BLOCK) {
        let counts = &mut counts[start..start + count];
        counts.fill(0);
        for first in (0..rows).step_by(255) {
            let mut sums = [0; BLOCK];
            for row in first..rows.min(first + 255) {
                add_row(words, offset + row * lanes + start, &mut sums[..count.next_multiple_of(64)]);
            }
            counts.iter_mut().zip(&sums).for_each(|(total, &sum)| *total += i32::from(sum));
        }
    }
}

#[inline(never)]
fn add_row(words: &[u64], at: usize, sums: &mut [u8]) {
    for (index, group) in sums.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let word = bits::window(words, at + 64 * index);
        unroll!(part in 0..4 => {
            let minus_ones = Vector::from_bits::<u8>((word >> (16 * part)) as u16, 0);
            Vector::load(group, 16 * part).sub::<u8>(minus_ones).store(group, 16 * part);
        });
    }
}
