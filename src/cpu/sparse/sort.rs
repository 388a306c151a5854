//! A stable sort of coordinates that fit one key.
//!
//! The top bits of the keys spread the entries over buckets that each fit the cache. What is left of a key then
//! mostly fits 32 bits, which makes the radix sort of each bucket twice as quick.

use super::{Coords, keys};
use crate::buffer::{self, Buffer};
use crate::cpu::radix::{Key, Sorter};
use crate::cpu::spans;
use crate::error::Result;

/// The keys that are packed or unpacked at a time.
const BATCH: usize = 1024;
/// A bucket is meant to have about this many bits' worth of entries, and there are at most as many bits of buckets.
const BUCKET_BITS: u32 = 11;

/// Is given each run of sorted keys in turn, with the place of its first.
pub type Emit<'a> = &'a mut dyn FnMut(usize, &[u64]);

/// Writes each entry's word of `payload` to its sorted place in `carried`.
pub fn sort(coords: &Coords, shape: &[usize], payload: &[u32], carried: &mut [u32], emit: Emit) -> Result<()> {
    let bits = keys::all_bits(shape);
    let top = payload.len().max(1).ilog2().saturating_sub(BUCKET_BITS).min(BUCKET_BITS).min(bits);
    let (shift, mut batch) = (bits - top, buffer::filled(0, BATCH.min(payload.len()))?);
    let mut each_batch = |_with_payload: bool, visit: &mut dyn FnMut(&[u64], &[u32])| {
        for (start, count) in spans(payload.len(), BATCH) {
            keys::pack(coords, shape, start..start + count, &mut batch);
            visit(&batch[..count], &payload[start..]);
        }
    };
    // Each bucket's start, which moves up to its end as it is filled.
    let mut ends = vec![0; 1 << top];
    each_batch(false, &mut |batch, _| tally(batch, shift, &mut ends));
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    if shift <= u32::BITS {
        sort_buckets::<u32>(&mut each_batch, shift, &mut ends, carried, emit)
    } else {
        sort_buckets::<u64>(&mut each_batch, shift, &mut ends, carried, emit)
    }
}

fn sort_buckets<K: Key>(
    batches: crate::cpu::radix::Source<u64>,
    shift: u32,
    ends: &mut [usize],
    carried: &mut [u32],
    emit: Emit,
) -> Result<()> {
    let (mut rests, mut batch) = (Buffer::of(K::DTYPE, carried.len())?, buffer::filled(0, BATCH.min(carried.len()))?);
    let (rests, mut sorter, mut start) = (rests.slice_mut::<K>(), Sorter::default(), 0);
    batches(true, &mut |batch, payload| place(batch, payload, shift, ends, rests, carried));
    for (bucket, &end) in ends.iter().enumerate() {
        sorter.sort(&mut rests[start..end], &mut carried[start..end])?;
        for rests in rests[start..end].chunks(BATCH) {
            restore(rests, (bucket as u64) << shift, &mut batch);
            emit(start, &batch[..rests.len()]);
            start += rests.len();
        }
    }
    Ok(())
}

#[inline(never)]
fn tally(keys: &[u64], shift: u32, counts: &mut [usize]) {
    keys.iter().for_each(|key| counts[(key >> shift) as usize] += 1);
}

/// A rest keeps those of its bucket's bits that fit it, which are the same throughout the bucket.
#[inline(never)]
fn place<K: Key>(keys: &[u64], payload: &[u32], shift: u32, next: &mut [usize], rests: &mut [K], carried: &mut [u32]) {
    for (&key, &word) in keys.iter().zip(payload) {
        let at = &mut next[(key >> shift) as usize];
        (rests[*at], carried[*at]) = (K::from_u64(key), word);
        *at += 1;
    }
}

#[inline(never)]
fn restore<K: Key>(rests: &[K], top: u64, keys: &mut [u64]) {
    keys.iter_mut().zip(rests).for_each(|(key, rest)| *key = top | rest.raw());
}
