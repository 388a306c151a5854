//! Sorts each lane.

use super::Keys;
use crate::buffer::Buffer;
use crate::cpu::radix::{CACHED, Key, Sorter, Source, part_of};
use crate::cpu::{BLOCK, blocks, spans};
use crate::error::Result;
use crate::simd::Vector;

/// Writes each lane's order to `indices`, and gives the sorted keys of the last lanes. With `indices` empty, it gives
/// those of all lanes. There is at least one element.
pub fn sort_lanes(source: &mut Keys, length: usize, indices: &mut [u32]) -> Result<Buffer> {
    let (dtype, size) = (source.reader.dtype(), source.reader.size());
    let batch = (BLOCK / length).max(1) * length;
    let mut keys = Buffer::of(dtype, if indices.is_empty() { size } else { size.min(batch) })?;
    let kernel = if dtype.width() == 4 { sort_batch::<u32> } else { sort_batch::<u64> };
    let mut sorter = Sorter::default();
    for (start, count) in spans(size, batch) {
        let kept_before = if indices.is_empty() { start } else { 0 };
        let keys = &mut keys.bytes_mut()[kept_before * dtype.width()..][..count * dtype.width()];
        kernel(&mut sorter, source, start, length, keys, part_of(indices, start, count))?;
    }
    Ok(keys)
}

/// Sorts the lanes from element `start` on: several short ones, or one long one.
fn sort_batch<K: Key>(
    sorter: &mut Sorter,
    source: &mut Keys,
    start: usize,
    length: usize,
    keys: &mut [u8],
    indices: &mut [u32],
) -> Result<()> {
    let keys: &mut [K] = bytemuck::cast_slice_mut(keys);
    if length > CACHED {
        let (mut block, mut numbers) = ([K::default(); BLOCK], [0; BLOCK]);
        let lane: Source<K> = &mut |with_numbers, visit| {
            for (done, count) in blocks(length) {
                source.read(start + done, &mut block[..count]);
                count_from(done, &mut numbers[..if with_numbers { count } else { 0 }]);
                visit(&block[..count], &numbers[..count]);
            }
        };
        return sorter.sort_from(lane, keys, indices);
    }
    source.read(start, keys);
    for (lane, keys) in keys.chunks_exact_mut(length).enumerate() {
        let indices = part_of(indices, lane * length, length);
        count_from(0, indices);
        sorter.sort(keys, indices)?;
    }
    Ok(())
}

#[inline(never)]
pub(super) fn count_from(first: usize, numbers: &mut [u32]) {
    let (fours, rest) = numbers.as_chunks_mut::<4>();
    let mut next = Vector::splat(first as u32).add::<u32>(Vector::load(&[0u32, 1, 2, 3], 0));
    for four in fours {
        next.store(four, 0);
        next = next.add::<u32>(Vector::splat(4u32));
    }
    rest.iter_mut().zip(next.first::<u32>()..).for_each(|(slot, number)| *slot = number);
}

/// From sorted keys of `width` bytes and the `order` that sorted them, writes the number of each element's key among
/// the distinct ones. `order` then starts with the first element of each, and `ends` with how many elements are at or
/// below each. Gives how many there are.
pub fn number_distinct(keys: &Buffer, width: usize, order: &mut [u32], numbers: &mut [u32], ends: &mut [u32]) -> usize {
    fn number<K: Key>(keys: &[K], order: &mut [u32], numbers: &mut [u32], ends: &mut [u32]) -> usize {
        let mut number = 0;
        for at in 0..order.len() {
            let (element, is_new) = (order[at], keys[at] != keys[at.saturating_sub(1)]);
            number += usize::from(is_new);
            order[number] = std::hint::select_unpredictable(is_new, element, order[number]);
            (numbers[element as usize], ends[number]) = (number as u32, at as u32 + 1);
        }
        number + 1
    }
    match width {
        4 => number::<u32>(keys.slice(), order, numbers, ends),
        _ => number::<u64>(keys.slice(), order, numbers, ends),
    }
}
