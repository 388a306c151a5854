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
    let mut fields = coords.iter().zip(shape).map(|(column, &length)| (&column[entries.clone()], bits(length)));
    match fields.next() {
        Some((column, _)) => append_field::<true>(column, 0, keys),
        None => keys.fill(0),
    }
    fields.for_each(|(column, bits)| append_field::<false>(column, bits, keys));
}

#[inline(never)]
fn append_field<const FIRST: bool>(column: &[i32], bits: u32, keys: &mut [u64]) {
    let ((groups, rest), (slots, last_slots)) = (column.as_chunks::<16>(), keys.as_chunks_mut::<16>());
    for (group, slots) in groups.iter().zip(slots) {
        unroll!(pair in 0..8 => {
            let (four, zero) = (Vector::load(group, pair / 2 * 4), Vector::zero());
            let field = if pair.is_multiple_of(2) { four.zip_low::<i32>(zero) } else { four.zip_high::<i32>(zero) };
            (if FIRST { field } else { Vector::load(slots, 2 * pair).shl::<u64>(bits) | field }).store(slots, 2 * pair);
        });
    }
    for (key, &coordinate) in last_slots.iter_mut().zip(rest) {
        *key = if FIRST { 0 } else { *key << bits } | coordinate as u64;
    }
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
    let ((groups, rest), (slots, last_slots)) = (keys.as_chunks::<16>(), column.as_chunks_mut::<16>());
    for (group, slots) in groups.iter().zip(slots) {
        unroll!(four in 0..4 => {
            let low = Vector::load(group, 4 * four).shr::<u64>(shift);
            let high = Vector::load(group, 4 * four + 2).shr::<u64>(shift);
            let fields = low.zip_low::<i32>(high).zip_low::<i32>(low.zip_high::<i32>(high));
            (fields & Vector::splat(mask)).store(slots, 4 * four);
        });
    }
    last_slots.iter_mut().zip(rest).for_each(|(slot, key)| *slot = (key >> shift) as i32 & mask);
}

/// A matrix's keys with a field of 32 bits for each axis, which take one shuffle to make or to take apart.
#[inline(never)]
pub fn pack_pairs(rows: &[i32], columns: &[i32], keys: &mut [u64]) {
    let groups = rows.as_chunks::<16>().0.iter().zip(columns.as_chunks::<16>().0);
    for ((rows, columns), keys) in groups.zip(keys.as_chunks_mut::<16>().0) {
        unroll!(four in 0..4 => {
            let (rows, columns) = (Vector::load(rows, 4 * four), Vector::load(columns, 4 * four));
            columns.zip_low::<i32>(rows).store(keys, 4 * four);
            columns.zip_high::<i32>(rows).store(keys, 4 * four + 2);
        });
    }
    (rows.len() / 16 * 16..rows.len()).for_each(|i| keys[i] = (rows[i] as u64) << 32 | columns[i] as u64);
}

#[inline(never)]
pub fn unpack_pairs(keys: &[u64], rows: &mut [i32], columns: &mut [i32]) {
    let slots = rows.as_chunks_mut::<16>().0.iter_mut().zip(columns.as_chunks_mut::<16>().0);
    for ((rows, columns), keys) in slots.zip(keys.as_chunks::<16>().0) {
        unroll!(four in 0..4 => {
            let (low, high) = (Vector::load(keys, 4 * four), Vector::load(keys, 4 * four + 2));
            let (even, odd) = (low.zip_low::<i32>(high), low.zip_high::<i32>(high));
            even.zip_low::<i32>(odd).store(columns, 4 * four);
            even.zip_high::<i32>(odd).store(rows, 4 * four);
        });
    }
    (keys.len() / 16 * 16..keys.len()).for_each(|i| (rows[i], columns[i]) = ((keys[i] >> 32) as i32, keys[i] as i32));
}
