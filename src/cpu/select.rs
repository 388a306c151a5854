//! `where`: each element from one of two views, by a mask.

use super::{BlockBits, Matcher, Reader, blocks};
use crate::bits;
use crate::element::Element;
use crate::simd::Vector;
use bytemuck::{cast_slice, cast_slice_mut};

/// All three have one size, and both readers one dtype.
pub fn select(mask: &mut Matcher, set: &mut Reader, clear: &mut Reader, target: &mut [u8]) {
    let width = set.dtype().width();
    let kernel: fn(&[u64], &[u8], &[u8], &mut [u8]) = with_width!(width, T => select_block::<T>);
    let mut words: BlockBits = [0; _];
    for (start, count) in blocks(mask.size()) {
        let target = &mut target[start * width..][..count * width];
        kernel(mask.fill(start, count, &mut words), set.read(start, count), clear.read(start, count), target);
    }
}

fn select_block<T: Element>(words: &[u64], set: &[u8], clear: &[u8], target: &mut [u8]) {
    let (set, clear, target): (&[T], &[T], &mut [T]) = (cast_slice(set), cast_slice(clear), cast_slice_mut(target));
    let groups = set.as_chunks::<16>().0.iter().zip(clear.as_chunks::<16>().0);
    for ((slots, (set, clear)), &mask) in
        target.as_chunks_mut::<16>().0.iter_mut().zip(groups).zip(cast_slice::<u64, u16>(words))
    {
        unroll!(part in 0..T::WIDTH => {
            let at = part * T::LANES;
            Vector::from_bits::<T>(mask, at).select(Vector::load(set, at), Vector::load(clear, at)).store(slots, at);
        });
    }
    for index in target.len() / 16 * 16..target.len() {
        target[index] = if bits::get(words, index) { set[index] } else { clear[index] };
    }
}
