//! Converts a block to another dtype.

use crate::dtype::DType;
use crate::element::Element;
use crate::simd::convert_four;
use bytemuck::{cast_slice, cast_slice_mut};

/// Converts as many elements as the source has.
pub type Cast = fn(&[u8], &mut [u8]);

/// Bool stands for bytes of 0 and 1, and only as the source. `None` where the bits stay as they are.
pub fn kernel(from: DType, to: DType) -> Option<Cast> {
    let (from, to) = (from.unpacked(), to.unpacked());
    if from.is_float() || to.is_float() {
        return (from != to).then(|| match from.is_float() {
            true => with_float!(from, T => with_element!(to, U => convert::<T, U> as Cast)),
            false => with_element!(from, T => with_float!(to, U => convert::<T, U> as Cast)),
        });
    }
    // Between integers the target's sign changes nothing.
    (from.width() != to.width())
        .then(|| with_element!(from, T => with_width!(to.width(), U => convert::<T, U> as Cast)))
}

/// As [`kernel`], copying where nothing changes.
pub fn convert_block(from: DType, to: DType, source: &[u8], target: &mut [u8]) {
    match kernel(from, to) {
        Some(cast) => cast(source, target),
        None => target[..source.len()].copy_from_slice(source),
    }
}

fn convert<T: Element, U: Element>(source: &[u8], target: &mut [u8]) {
    let source: &[T] = cast_slice(source);
    let target = &mut cast_slice_mut::<u8, U>(&mut target[..source.len() * U::WIDTH]);
    let ((fours, rest), (slots, rest_slots)) = (source.as_chunks(), target.as_chunks_mut());
    fours.iter().zip(slots).for_each(|(four, slots)| convert_four(four, slots));
    rest.iter().zip(rest_slots).for_each(|(value, slot)| *slot = value.cast());
}

pub fn widen_float16(halves: &[u16], target: &mut [f32]) {
    target.iter_mut().zip(halves).for_each(|(slot, &bits)| *slot = half::f16::from_bits(bits).to_f32());
}
