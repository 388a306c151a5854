//! Whether each element is among a set of values.

use super::{Reader, blocks};
use crate::buffer;
use crate::dtype::DType;
use crate::element::Element;
use crate::error::Result;
use crate::order;
use bytemuck::cast_slice;

/// An open-addressed set of order keys, at most a quarter full.
pub struct KeySet {
    dtype: DType,
    slots: Vec<u64>,
    shift: u32,
    /// Key 0 marks a free slot, so it is kept here.
    has_zero: bool,
}

impl KeySet {
    /// With room for `count` values.
    pub fn new(dtype: DType, count: usize) -> Result<KeySet> {
        let distinct = (count as u64).min(order::last_key(dtype)).max(4);
        let bits = (4 * distinct).next_power_of_two().ilog2();
        let slots = buffer::filled(0, usize::try_from(1u64 << bits).unwrap_or(usize::MAX))?;
        Ok(KeySet { dtype, slots, shift: 64 - bits, has_zero: false })
    }

    /// The slot that has the key, or the free one where it belongs.
    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mut slot = ((key ^ key >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize;
        while self.slots[slot] != key && self.slots[slot] != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// NaN equals nothing, and so is left out.
    pub fn insert(&mut self, raw: u64) {
        match order::key(self.dtype, raw) {
            _ if order::is_nan(self.dtype, raw) => {}
            0 => self.has_zero = true,
            key => {
                let slot = self.slot(key);
                self.slots[slot] = key;
            }
        }
    }

    /// Writes a bit for each element of the reader, which has this set's dtype.
    pub fn test(&self, reader: &mut Reader, words: &mut [u64]) {
        let kernel: fn(&KeySet, &[u8], &mut [u64]) = with_width!(self.dtype.width(), T => KeySet::test_block::<T>);
        blocks(reader.size())
            .for_each(|(start, count)| kernel(self, reader.read(start, count), &mut words[start / 64..]));
    }

    fn test_block<T: Element>(&self, block: &[u8], words: &mut [u64]) {
        for (group, word) in cast_slice::<u8, T>(block).chunks(64).zip(words) {
            *word = group.iter().rev().fold(0, |word, value| {
                let key = order::key(self.dtype, value.raw());
                word << 1 | u64::from(if key == 0 { self.has_zero } else { self.slots[self.slot(key)] == key })
            });
        }
    }
}
