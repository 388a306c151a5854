//! Coordinates packed into 64-bit keys, a field of bits for each axis, so that one comparison orders two cells.
//! Only as many axes as fit are packed: a sort takes the others in further rounds, and a merge compares them in turn.

use super::Coords;
use crate::buffer::Buffer;
use crate::simd::Vector;
use std::ops::Range;

/// The top bit stays clear, so that every key is below this one.
pub const PAST_ALL: u64 = u64::MAX;

fn bits(length: usize) -> u32 {
    usize::BITS - length.saturating_sub(1).leading_zeros()
}

pub fn all_bits(shape: &[usize]) -> u32 {
    shape.iter().map(|&length| bits(length)).sum()
}

/// The first of the last axes that fit one key together.
pub fn first_packed(shape: &[usize]) -> usize {
    (0..shape.len()).find(|&axis| all_bits(&shape[axis..]) < u64::BITS).unwrap_or(0)
}

/// The keys of a range of entries.
pub fn pack(coords: &Coords, shape: &[usize], entries: Range<usize>, keys: &mut [u64]) {
    let keys = &mut keys[..entries.len()];
    keys.fill(0);
    for (column, &length) in coords.iter().zip(shape) {
        append_field(&column[entries.clone()], bits(length), keys);
    }
}

#[inline(never)]
fn append_field(column: &[i32], bits: u32, keys: &mut [u64]) {
    let ((groups, rest), (slots, last_slots)) = (column.as_chunks::<4>(), keys.as_chunks_mut::<4>());
    for (group, slots) in groups.iter().zip(slots) {
        let group = Vector::load(group, 0);
        (Vector::load(slots, 0).shl::<u64>(bits) | group.zip_low::<i32>(Vector::zero())).store(slots, 0);
        (Vector::load(slots, 2).shl::<u64>(bits) | group.zip_high::<i32>(Vector::zero())).store(slots, 2);
    }
    last_slots.iter_mut().zip(rest).for_each(|(key, &coordinate)| *key = *key << bits | coordinate as u64);
}

/// Writes the keys' coordinates to an int32 column for each axis, from `start` on.
pub fn unpack(keys: &[u64], shape: &[usize], columns: &mut [Buffer], start: usize) {
    let mut shift = 0;
    for (column, &length) in columns.iter_mut().zip(shape).rev() {
        read_field(keys, shift, bits(length), &mut column.slice_mut()[start..][..keys.len()]);
        shift += bits(length);
    }
}

#[inline(never)]
fn read_field(keys: &[u64], shift: u32, bits: u32, column: &mut [i32]) {
    let mask = ((1u64 << bits) - 1) as i32;
    let ((groups, rest), (slots, last_slots)) = (keys.as_chunks::<4>(), column.as_chunks_mut::<4>());
    for (group, slots) in groups.iter().zip(slots) {
        let (low, high) = (Vector::load(group, 0).shr::<u64>(shift), Vector::load(group, 2).shr::<u64>(shift));
        (low.zip_low::<i32>(high).zip_low::<i32>(low.zip_high::<i32>(high)) & Vector::splat(mask)).store(slots, 0);
    }
    last_slots.iter_mut().zip(rest).for_each(|(slot, key)| *slot = (key >> shift) as i32 & mask);
}
