//! Binary search for many values at once.

use super::{Reader, spans};
use crate::element::Element;
use crate::layout::walk::Patch;
use crate::operation::Side;
use bytemuck::cast_slice;

/// The searches that go in step, so that their reads from memory overlap.
const TOGETHER: usize = 128;

/// For each value, how many elements come before it in one sorted row of the same dtype. NaN is the largest.
pub fn search_sorted(sorted: &[u8], row: &Patch, values: &mut Reader, side: Side, found: &mut [i32]) {
    let kernel = with_element!(values.dtype(), T => halve::<T>);
    found.fill(0);
    for (start, count) in spans(found.len(), TOGETHER) {
        let (values, mut left) = (values.read(start, count), row.columns);
        while left > 0 {
            let step = (left / 2).max(1);
            kernel(sorted, row, step, values, side, &mut found[start..start + count]);
            left -= step;
        }
    }
}

/// Moves each search `step` elements on, if the last of them comes before its value.
fn halve<T: Element>(sorted: &[u8], row: &Patch, step: usize, values: &[u8], side: Side, found: &mut [i32]) {
    let sorted: &[T] = cast_slice(sorted);
    let less = inlined!(|a: T, b: T| (a < b) | (b.is_nan() & !a.is_nan()));
    for (&value, found) in cast_slice::<u8, T>(values).iter().zip(found) {
        let element = sorted[row.position(0, *found as usize + step - 1)];
        let before = if side == Side::Left { less(element, value) } else { !less(value, element) };
        *found += step as i32 * i32::from(before);
    }
}
