//! The union of two sorted lists of coordinates.

use super::Coords;
use super::order::compare;
use crate::buffer::Buffer;
use crate::element::Element;
use bytemuck::{cast_slice, cast_slice_mut};

/// The bits that say which lists have a cell of the union.
pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;

/// Writes the union's coordinates and a byte of sides for each cell, and gives their number.
/// Each list comes with its length, and the outputs have room for both.
pub fn union(left: (&Coords, usize), right: (&Coords, usize), merged: &mut [Buffer], sides: &mut [u8]) -> usize {
    let ((a, a_count), (b, b_count)) = (left, right);
    let (mut i, mut j, mut count) = (0, 0, 0);
    if let [rows, columns] = merged {
        let (rows, columns) = (rows.slice_mut(), columns.slice_mut());
        while i < a_count && j < b_count {
            let steps = (a_count - i).min(b_count - j).min(crate::cpu::BLOCK);
            let target = [&mut rows[count..], &mut columns[count..]];
            let taken =
                merge_pairs([&a[0][i..], &a[1][i..]], [&b[0][j..], &b[1][j..]], target, &mut sides[count..][..steps]);
            (i, j, count) = (i + taken.0, j + taken.1, count + steps);
        }
    }
    while i < a_count && j < b_count {
        let order = compare(a, i, b, j);
        let (source, at) = if order.is_le() { (a, i) } else { (b, j) };
        merged.iter_mut().zip(source).for_each(|(target, column)| target.slice_mut()[count] = column[at]);
        sides[count] = u8::from(order.is_le()) * LEFT + u8::from(order.is_ge()) * RIGHT;
        (i, j, count) = (i + usize::from(order.is_le()), j + usize::from(order.is_ge()), count + 1);
    }
    let (source, rest, side) = if i < a_count { (a, i..a_count, LEFT) } else { (b, j..b_count, RIGHT) };
    let end = count + rest.len();
    for (target, column) in merged.iter_mut().zip(source) {
        target.slice_mut()[count..end].copy_from_slice(&column[rest.clone()]);
    }
    sides[count..end].fill(side);
    end
}

/// A matrix's merge, without a branch, for as many cells as `sides` has. Says how many it took from each list.
#[inline(never)]
fn merge_pairs(a: [&[i32]; 2], b: [&[i32]; 2], target: [&mut [i32]; 2], sides: &mut [u8]) -> (usize, usize) {
    let steps = sides.len();
    let (a_rows, a_columns, b_rows, b_columns) = (&a[0][..steps], &a[1][..steps], &b[0][..steps], &b[1][..steps]);
    let key = inlined!(|row: i32, column: i32| u64::from(row as u32) << 32 | u64::from(column as u32));
    let [rows, columns] = target;
    let (mut i, mut j) = (0, 0);
    for ((side, row), column) in sides.iter_mut().zip(rows).zip(columns) {
        let (x, y) = (key(a_rows[i], a_columns[i]), key(b_rows[j], b_columns[j]));
        (*row, *column) = ((x.min(y) >> 32) as i32, x.min(y) as i32);
        *side = u8::from(x <= y) * LEFT + u8::from(y <= x) * RIGHT;
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    (i, j)
}

/// Writes the `width`-byte values of one side to its cells of the union, and leaves the other cells alone.
pub fn spread(values: &[u8], width: usize, sides: &[u8], side: u8, target: &mut [u8]) {
    #[inline(never)]
    fn spread_as<T: Element>(values: &[T], sides: &[u8], side: u8, target: &mut [T]) {
        let mut next = 0;
        for (slot, &sides) in target.iter_mut().zip(sides) {
            let Some(value) = values.get(next) else { break };
            let present = sides & side != 0;
            let mask = u64::from(present).wrapping_neg();
            *slot = T::from_raw(value.raw() & mask | slot.raw() & !mask);
            next += usize::from(present);
        }
    }
    with_width!(width, T => spread_as::<T>(cast_slice(values), sides, side, cast_slice_mut(target)))
}
