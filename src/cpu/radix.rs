//! A stable radix sort of unsigned keys, each with a 32-bit payload. No order of the keys makes it more than linear.
//!
//! Digits are taken from a key's distance to the least one, so bits that do not vary cost nothing. Keys too many for
//! the cache are first spread by their top digit. Fewer are sorted by their top two digits, which leaves few ties, and
//! each run of ties is then sorted by itself in the same way.

use super::{BLOCK, blocks};
use crate::buffer::Buffer;
use crate::element::Element;
use crate::error::Result;
use crate::simd::Vector;

/// Up to this many keys are ranked by comparing each with every other.
const FEW: usize = 64;
/// This many pairs and a copy of them fit the second-level cache.
pub const CACHED: usize = 16 * BLOCK;
const DIGIT_BITS: u32 = 11;

type Counts = [u32; 1 << DIGIT_BITS];

pub trait Key: Element + Ord {
    /// The distance above `least`, without its lowest `shift` bits.
    fn above(self, least: Self, shift: u32) -> usize;
}

impl Key for u32 {
    #[inline(always)]
    fn above(self, least: u32, shift: u32) -> usize {
        (self.wrapping_sub(least) >> shift) as usize
    }
}

impl Key for u64 {
    #[inline(always)]
    fn above(self, least: u64, shift: u32) -> usize {
        (self.wrapping_sub(least) >> shift) as usize
    }
}

/// Sorts the keys, and moves the payload with them. The payload is as long as the keys, or else empty.
pub fn sort_pairs<K: Key>(keys: &mut [K], payload: &mut [u32]) -> Result<()> {
    Sorter::default().sort(keys, payload)
}

/// Hands each block of keys and its payload to a visitor, in order. It may be asked several times.
pub type Source<'a, K> = &'a mut dyn FnMut(&mut dyn FnMut(&[K], &[u32]));

/// Working memory that one sort after another can use.
#[derive(Default)]
pub struct Sorter {
    keys: Buffer,
    payload: Buffer,
    counts: Buffer,
}

/// A part of a payload, which is empty if the payload is.
#[inline(always)]
pub fn part_of(payload: &mut [u32], start: usize, count: usize) -> &mut [u32] {
    payload.get_mut(start..start + count).unwrap_or_default()
}

/// At least `count` elements of working memory, with arbitrary contents.
fn room<T: Element>(buffer: &mut Buffer, count: usize) -> Result<&mut [T]> {
    if buffer.slice::<T>().len() < count {
        *buffer = Buffer::of(T::DTYPE, count)?;
    }
    Ok(&mut buffer.slice_mut()[..count])
}

fn counts_in(buffer: &mut Buffer) -> Result<&mut Counts> {
    Ok(&mut room(buffer, 1 << DIGIT_BITS)?.as_chunks_mut().0[0])
}

impl Sorter {
    /// As [`sort_pairs`].
    #[inline(never)]
    pub fn sort<K: Key>(&mut self, keys: &mut [K], payload: &mut [u32]) -> Result<()> {
        let count = keys.len();
        if count <= FEW {
            sort_few(keys, payload);
            return Ok(());
        }
        if keys.is_sorted() {
            return Ok(());
        }
        if count > CACHED {
            let (old_keys, mut old_payload) = (Buffer::from_slice(keys)?, Buffer::from_slice(payload)?);
            let old_payload = &mut old_payload.slice_mut()[..payload.len()];
            let source: Source<K> = &mut |visit| {
                for (start, count) in blocks(count) {
                    visit(&old_keys.slice()[start..start + count], part_of(old_payload, start, count));
                }
            };
            return self.sort_from(source, keys, payload);
        }
        let (least, greatest) = span(keys, (K::HIGHEST, K::LOWEST));
        let (bits, widest) = (bits_between(least, greatest), count.ilog2().min(DIGIT_BITS));
        let high = Digit::top(least, bits, widest.min(if bits <= widest { bits } else { bits.div_ceil(2) }));
        let low = Digit::top(least, high.shift, widest);
        let (spare_keys, spare_payload) = (room(&mut self.keys, count)?, room(&mut self.payload, payload.len())?);
        let counts = counts_in(&mut self.counts)?;
        if high.shift == 0 {
            spare_keys.copy_from_slice(keys);
            spare_payload.copy_from_slice(payload);
        } else {
            low.pass(&mut |visit| visit(keys, payload), counts, spare_keys, spare_payload);
        }
        high.pass(&mut |visit| visit(spare_keys, spare_payload), counts, keys, payload);
        self.sort_ties(low, keys, payload)
    }

    /// Writes what the source gives to `keys` and `payload` in order, with no copy of the whole in between.
    pub fn sort_from<K: Key>(&mut self, source: Source<K>, keys: &mut [K], payload: &mut [u32]) -> Result<()> {
        let mut range = (K::HIGHEST, K::LOWEST);
        source(&mut |block, _| range = span(block, range));
        let digit = Digit::top(range.0, bits_between(range.0, range.1), DIGIT_BITS);
        digit.pass(source, counts_in(&mut self.counts)?, keys, payload);
        self.sort_ties(digit, keys, payload)
    }

    /// The keys are in order as far down as this digit. Sorts each run that it leaves undecided.
    fn sort_ties<K: Key>(&mut self, digit: Digit<K>, keys: &mut [K], payload: &mut [u32]) -> Result<()> {
        let prefix = inlined!(|key: K| key.above(digit.least, digit.shift));
        let mut start = 0;
        while digit.shift > 0
            && let Some(skipped) = keys[start..].windows(2).position(|pair| prefix(pair[0]) == prefix(pair[1]))
        {
            start += skipped;
            let rest = &keys[start..];
            let tied = inlined!(|key: &K| prefix(*key) == prefix(rest[0]));
            let count = rest.iter().take(8).position(|key| !tied(key)).unwrap_or_else(|| rest.partition_point(tied));
            self.sort(&mut keys[start..start + count], part_of(payload, start, count))?;
            start += count;
        }
        Ok(())
    }
}

fn bits_between<K: Key>(least: K, greatest: K) -> u32 {
    u64::BITS - (greatest.raw() - least.raw()).leading_zeros()
}

/// Widens a range of keys to hold these too.
#[inline(never)]
fn span<K: Key>(keys: &[K], (least, greatest): (K, K)) -> (K, K) {
    let (mut low, mut high) = (Vector::splat(least), Vector::splat(greatest));
    let (groups, rest) = keys.as_chunks::<8>();
    for group in groups {
        unroll!(part in 0..4 / K::LANES => {
            let (a, b) = (Vector::load(group, part * K::LANES), Vector::load(group, 4 + part * K::LANES));
            (low, high) = (low.min::<K>(a.min::<K>(b)), high.max::<K>(a.max::<K>(b)));
        });
    }
    let (low, high) = (low.fold::<K>(Vector::min::<K>).first::<K>(), high.fold::<K>(Vector::max::<K>).first::<K>());
    rest.iter().fold((low, high), |(low, high), &key| (low.min(key), high.max(key)))
}

#[derive(Clone, Copy)]
struct Digit<K> {
    least: K,
    shift: u32,
    mask: usize,
}

impl<K: Key> Digit<K> {
    /// The highest of the lowest `bits`, up to `widest` of them.
    fn top(least: K, bits: u32, widest: u32) -> Digit<K> {
        Digit { least, shift: bits.saturating_sub(widest), mask: (1 << bits.min(widest)) - 1 }
    }

    #[inline(always)]
    fn of(self, key: K) -> usize {
        key.above(self.least, self.shift) & (self.mask % (1 << DIGIT_BITS))
    }

    /// A stable counting sort by this digit.
    #[inline(never)]
    fn pass(self, source: Source<K>, counts: &mut Counts, keys: &mut [K], payload: &mut [u32]) {
        counts[..=self.mask].fill(0);
        source(&mut |block, _| self.tally(block, counts));
        let mut start = 0;
        for count in &mut counts[..=self.mask] {
            (*count, start) = (start, start + *count);
        }
        source(&mut |block, carried| self.place(block, carried, counts, keys, payload));
    }

    #[inline(never)]
    fn tally(self, keys: &[K], counts: &mut Counts) {
        let (groups, rest) = keys.as_chunks::<4>();
        for group in groups {
            unroll!(at in 0..4 => counts[self.of(group[at])] += 1);
        }
        rest.iter().for_each(|&key| counts[self.of(key)] += 1);
    }

    #[inline(never)]
    fn place(self, block: &[K], carried: &[u32], next: &mut Counts, keys: &mut [K], payload: &mut [u32]) {
        let mut place = inlined!(|key: K| {
            let slot = &mut next[self.of(key)];
            let at = *slot as usize;
            *slot += 1;
            keys[at] = key;
            at
        });
        if payload.is_empty() {
            block.iter().for_each(|&key| _ = place(key));
        } else {
            block.iter().zip(carried).for_each(|(&key, &item)| payload[place(key)] = item);
        }
    }
}

/// Counting the keys below each key gives its place with no branch to mispredict. Equal keys then queue up there.
#[inline(never)]
fn sort_few<K: Key>(keys: &mut [K], payload: &mut [u32]) {
    let count = keys.len();
    if count < 2 {
        return;
    }
    let (mut own_keys, mut own_payload) = ([K::default(); FEW], [0; FEW]);
    let (mut not_below, mut queued) = ([K::default(); FEW], [0u8; FEW]);
    super::rows::copy_run(bytemuck::cast_slice(keys), bytemuck::cast_slice_mut(&mut own_keys));
    super::rows::copy_run(bytemuck::cast_slice(payload), bytemuck::cast_slice_mut(&mut own_payload));
    for first in (0..count).step_by(4 * K::LANES) {
        let (mut subjects, mut counts) = ([Vector::zero(); 4], [Vector::zero(); 4]);
        unroll!(part in 0..4 => subjects[part] = Vector::load(&own_keys, first + part * K::LANES));
        for &key in keys.iter() {
            unroll!(part in 0..4 => counts[part] = counts[part].sub::<K>(Vector::splat(key).ge::<K>(subjects[part])));
        }
        unroll!(part in 0..4 => counts[part].store(&mut not_below, first + part * K::LANES));
    }
    for index in 0..count.min(FEW) {
        let below = (count - not_below[index].raw() as usize) % FEW;
        let at = below + usize::from(queued[below]);
        queued[below] += 1;
        keys[at] = own_keys[index];
        if let Some(slot) = payload.get_mut(at) {
            *slot = own_payload[index];
        }
    }
}
