//! The union of two sorted lists of coordinates, a block at a time.

use super::order::compare;
use super::{Coords, keys};
use crate::cpu::gather::fill;
use crate::element::Element;
use bytemuck::{cast_slice, cast_slice_mut};
use std::hint::select_unpredictable;

/// The cells of a block. Its keys and places fit the first-level cache.
const CELLS: usize = 511;
/// With a spare slot to read ahead into, and a power of two, so that an index needs no check.
const SLOTS: usize = CELLS + 1;

/// What one list gives to a block: entries from `first` on, each at a place within the block.
pub struct Share<'a> {
    pub first: usize,
    pub places: &'a [u16],
}

/// Is given the first cell of a block, the number of its cells, and each list's share.
pub type Visit<'a> = &'a mut dyn FnMut(usize, usize, [Share; 2]);

/// Visits each block of the union, and gives the number of its cells. Each list comes with its length.
pub fn union(lists: [(&Coords, usize); 2], shape: &[usize], visit: Visit) -> usize {
    let [(a, a_count), (b, b_count)] = lists;
    let (mut keys, mut places) = ([[0; SLOTS]; 2], [[0; SLOTS]; 2]);
    let (mut i, mut j, mut count) = (0, 0, 0);
    while i < a_count || j < b_count {
        let cells = (a_count - i).max(b_count - j).min(CELLS);
        let (mut from_a, mut from_b) = (0, 0);
        if keys::first_packed(shape) == 0 {
            for ((coords, end), (first, keys)) in lists.into_iter().zip([i, j].into_iter().zip(&mut keys)) {
                let packed = cells.min(end - first);
                keys::pack(coords, shape, first..first + packed, keys);
                keys[packed] = keys::PAST_ALL;
            }
            (from_a, from_b) = merge_keys(&keys, cells, &mut places);
        } else {
            for place in 0..cells as u16 {
                let (a_ended, b_ended) = (i + from_a == a_count, j + from_b == b_count);
                let order = a_ended.cmp(&b_ended).then_with(|| compare(a, i + from_a, b, j + from_b));
                (places[0][from_a], places[1][from_b]) = (place, place);
                (from_a, from_b) = (from_a + usize::from(order.is_le()), from_b + usize::from(order.is_ge()));
            }
        }
        let [left, right] = &places;
        visit(
            count,
            cells,
            [Share { first: i, places: &left[..from_a] }, Share { first: j, places: &right[..from_b] }],
        );
        (i, j, count) = (i + from_a, j + from_b, count + cells);
    }
    count
}

/// There is no branch to mispredict, and the next keys are read ahead so that no step waits for a load.
#[inline(never)]
fn merge_keys(keys: &[[u64; SLOTS]; 2], cells: usize, places: &mut [[u16; SLOTS]; 2]) -> (usize, usize) {
    let (mut i, mut j, mut x, mut y) = (0, 0, keys[0][0], keys[1][0]);
    for place in 0..cells {
        let (next_x, next_y) = (keys[0][(i + 1) % SLOTS], keys[1][(j + 1) % SLOTS]);
        (places[0][i % SLOTS], places[1][j % SLOTS]) = (place as u16, place as u16);
        (i, j) = (i + usize::from(x <= y), j + usize::from(y <= x));
        (x, y) = (select_unpredictable(x <= y, next_x, x), select_unpredictable(y <= x, next_y, y));
    }
    (i, j)
}

impl Share<'_> {
    /// Writes this share of a column of `width`-byte elements into a block, over the raw `background` if there is one.
    pub fn spread(&self, column: &[u8], width: usize, background: Option<u64>, block: &mut [u8]) {
        #[inline(never)]
        fn spread_as<T: Element>(column: &[T], places: &[u16], background: Option<u64>, block: &mut [T]) {
            if let Some(raw) = background {
                fill(block, T::from_raw(raw));
            }
            let ((groups, rest), values) = (places.as_chunks::<4>(), &column[..places.len()]);
            for (places, values) in groups.iter().zip(values.as_chunks::<4>().0) {
                unroll!(i in 0..4 => block[usize::from(places[i])] = values[i]);
            }
            rest.iter().zip(&values[4 * groups.len()..]).for_each(|(&place, &value)| block[usize::from(place)] = value);
        }
        let column = &column[self.first * width..];
        with_width!(width, T => spread_as::<T>(cast_slice(column), self.places, background, cast_slice_mut(block)))
    }
}
