//! Copies bits between a strided mask and row-major order.

use super::{copy, get, put, set, window};
use crate::layout::walk::{Patch, Walk};

/// Writes the first `count` elements of the walk to the start of `target`.
pub fn gather(source: &[u64], walk: &Walk, count: usize, target: &mut [u64]) {
    for (before, patch) in walk.patches(0, count) {
        if patch.row_stride == 1 && patch.column_stride != 0 && patch.rows.min(64) * patch.columns.min(64) >= 512 {
            transposed(source, patch, target, before);
            continue;
        }
        for row in 0..patch.rows {
            run(
                source,
                patch.position(row, 0),
                patch.column_stride,
                patch.columns,
                target,
                before + row * patch.columns,
            );
        }
    }
}

/// Writes `count` bits from `from` over the elements of the walk.
pub fn scatter(source: &[u64], from: usize, walk: &Walk, count: usize, target: &mut [u64]) {
    for (before, patch) in walk.patches(0, count) {
        for row in 0..patch.rows {
            let from = from + before + row * patch.columns;
            if patch.column_stride == 1 {
                copy(source, from, target, patch.position(row, 0), patch.columns);
            } else {
                (0..patch.columns)
                    .for_each(|column| set(target, patch.position(row, column), get(source, from + column)));
            }
        }
    }
}

fn run(source: &[u64], from: usize, stride: isize, count: usize, target: &mut [u64], to: usize) {
    if stride == 1 {
        return copy(source, from, target, to, count);
    }
    for done in (0..count).step_by(64) {
        let step = (count - done).min(64);
        let at = |index: usize| from.wrapping_add_signed((done + index) as isize * stride);
        let word = match stride {
            0 => u64::from(get(source, from)).wrapping_neg(),
            -1 => window(source, at(step - 1)).reverse_bits() >> (64 - step),
            _ => (0..step).fold(0, |word, index| word | u64::from(get(source, at(index))) << index),
        };
        put(target, to + done, step, word);
    }
}

/// For a patch whose columns are the runs of neighbours: 64 by 64 bits at a time.
fn transposed(source: &[u64], patch: Patch, target: &mut [u64], to: usize) {
    let mut tile = [0; 64];
    for row in (0..patch.rows).step_by(64) {
        for column in (0..patch.columns).step_by(64) {
            let columns = (patch.columns - column).min(64);
            for (index, word) in tile[..columns].iter_mut().enumerate() {
                *word = window(source, patch.position(row, column + index));
            }
            transpose(&mut tile);
            for (index, &word) in tile.iter().take(patch.rows - row).enumerate() {
                put(target, to + (row + index) * patch.columns + column, columns, word);
            }
        }
    }
}

/// Swaps the off-diagonal quarters of the tile, then of each quarter, down to single bits.
fn transpose(tile: &mut [u64; 64]) {
    unroll!(level in 0..6 => {
        let half = 32 >> level;
        let low_halves = u64::MAX / ((1 << half) + 1);
        for pair in 0..32 {
            let upper = (pair / half * 2 * half + pair % half) % 64;
            let lower = (upper + half) % 64;
            let difference = (tile[upper] >> half ^ tile[lower]) & low_halves;
            tile[upper] ^= difference << half;
            tile[lower] ^= difference;
        }
    });
}
