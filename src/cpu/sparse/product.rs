//! Products of a sparse matrix. Integers are multiplied as uint64, whose low bits are right for every width.

use super::order::narrow;
use crate::buffer;
use crate::cpu::{BLOCK, blocks, spans};
use crate::element::Element;
use crate::error::Result;
use crate::simd::Vector;
use std::ops::Range;

/// The entries of a matrix.
#[derive(Clone, Copy)]
pub struct Triplets<'a, T> {
    pub rows: &'a [i32],
    pub columns: &'a [i32],
    pub values: &'a [T],
}

impl<T> Triplets<'_, T> {
    #[inline(always)]
    fn part(&self, start: usize, count: usize) -> Self {
        let range = start..start + count;
        Triplets { rows: &self.rows[range.clone()], columns: &self.columns[range.clone()], values: &self.values[range] }
    }
}

/// `target += matrix × dense`, where both dense matrices have `width` columns. The entries may be in any order.
pub fn times_dense<T: Element>(matrix: Triplets<T>, dense: &[T], width: usize, target: &mut [T]) {
    if width == 1 {
        return blocks(matrix.values.len()).for_each(|(at, count)| times_vector(matrix.part(at, count), dense, target));
    }
    let is_far = size_of_val(dense) > CACHED_BYTES && width * T::WIDTH <= 4 * LINE_BYTES;
    for (start, count) in spans(matrix.values.len(), if is_far { FETCHED_ROWS } else { BLOCK }) {
        if is_far {
            fetch_rows(&matrix.columns[start..][..count], bytemuck::cast_slice(dense), width * T::WIDTH);
        }
        times_matrix(matrix.part(start, count), dense, width, target);
    }
}

const LINE_BYTES: usize = 64;
const CACHED_BYTES: usize = 1 << 20;
const FETCHED_ROWS: usize = 1024;

/// Wasm has no prefetch, so this reads a byte of each cache line. With nothing else to do, the reads wait together.
#[inline(never)]
fn fetch_rows(rows: &[i32], dense: &[u8], row_bytes: usize) {
    let mut seen = 0;
    for &row in rows {
        let row = &dense[row as usize * row_bytes..][..row_bytes];
        let mut at = 0;
        while at < row_bytes {
            seen ^= row[at];
            at += LINE_BYTES;
        }
        seen ^= row.last().unwrap_or(&0);
    }
    std::hint::black_box(seen);
}

/// The terms that are summed in one step, without a branch.
const STEP: usize = 16;
/// From `8 * STEP - n` on, these are a mask of `n` bytes.
static MASKS: [[u8; 8 * STEP]; 2] = [[u8::MAX; _], [0; _]];

/// `target += matrix × vector`, for sorted entries whose row pointers are `starts`. The terms of a block are worked out
/// first, so that a short row's sum is a few masked vectors, and no loop has an end that is hard to predict.
pub fn rows_times_vector<T: Element>(
    matrix: Triplets<T>,
    starts: &[i32],
    vector: &[T],
    target: &mut [T],
) -> Result<()> {
    let mut terms = buffer::filled(T::default(), matrix.values.len().min(BLOCK) + STEP)?;
    for (start, count) in blocks(matrix.values.len()) {
        let block = matrix.part(start, count);
        multiply(block, vector, &mut terms);
        let (first, last) = (block.rows[0] as usize, block.rows[count - 1] as usize);
        sum_rows(&terms, start..start + count, &starts[first + 1..], &mut target[first..=last]);
    }
    Ok(())
}

#[inline(never)]
fn multiply<T: Element>(matrix: Triplets<T>, vector: &[T], terms: &mut [T]) {
    let groups = matrix.columns.as_chunks::<8>().0.iter().zip(matrix.values.as_chunks::<8>().0);
    for ((columns, values), terms) in groups.zip(terms.as_chunks_mut::<8>().0) {
        unroll!(i in 0..8 => terms[i] = values[i].times(vector[columns[i] as usize]));
    }
    for i in matrix.values.len() / 8 * 8..matrix.values.len() {
        terms[i] = matrix.values[i].times(vector[matrix.columns[i] as usize]);
    }
}

#[inline(never)]
fn sum_rows<T: Element>(terms: &[T], entries: Range<usize>, ends: &[i32], target: &mut [T]) {
    let mut at = 0;
    for (slot, &end) in target.iter_mut().zip(ends) {
        let (end, mut sum) = ((end as usize).min(entries.end) - entries.start, Vector::zero());
        loop {
            let count = (end - at).min(STEP);
            let (step, masks) =
                (&terms[at..][..STEP], &MASKS.as_flattened()[8 * STEP - count * T::WIDTH..][..8 * STEP]);
            let masked = inlined!(|i: usize| Vector::load(step, i * T::LANES) & Vector::load(masks, 16 * i));
            unroll!(i in 0..STEP / T::LANES / 2 => sum = sum.add::<T>(masked(2 * i).add::<T>(masked(2 * i + 1))));
            at += count;
            if at == end {
                break;
            }
        }
        *slot = slot.plus(sum.fold::<T>(Vector::add::<T>).first());
    }
}

/// Adding straight into the target spares a loop over each row, whose end the processor cannot predict.
#[inline(never)]
fn times_vector<T: Element>(matrix: Triplets<T>, vector: &[T], target: &mut [T]) {
    let mut add = inlined!(|row: i32, column: i32, value: T| {
        let sum = &mut target[row as usize];
        *sum = sum.plus(value.times(vector[column as usize]));
    });
    let groups = matrix.rows.as_chunks::<4>().0.iter().zip(matrix.columns.as_chunks::<4>().0);
    for ((rows, columns), values) in groups.zip(matrix.values.as_chunks::<4>().0) {
        unroll!(i in 0..4 => add(rows[i], columns[i], values[i]));
    }
    for i in matrix.values.len() / 4 * 4..matrix.values.len() {
        add(matrix.rows[i], matrix.columns[i], matrix.values[i]);
    }
}

/// A run of entries in one row is summed in registers, eight vectors of columns at a time.
#[inline(never)]
fn times_matrix<T: Element>(matrix: Triplets<T>, dense: &[T], width: usize, target: &mut [T]) {
    let mut start = 0;
    while let Some(&row) = matrix.rows.get(start) {
        let run = matrix.part(start, matrix.rows[start..].iter().take_while(|&&other| other == row).count());
        start += run.values.len();
        let sums = &mut target[row as usize * width..][..width];
        let mut done = 0;
        while done + 8 * T::LANES <= width {
            add_tile::<T, 8>(run, &dense[done..], width, &mut sums[done..]);
            done += 8 * T::LANES;
        }
        while done + T::LANES <= width {
            add_tile::<T, 1>(run, &dense[done..], width, &mut sums[done..]);
            done += T::LANES;
        }
        for (sum, at) in sums[done..].iter_mut().zip(done..) {
            let terms = run.columns.iter().zip(run.values);
            *sum =
                terms.fold(*sum, |sum, (&column, &value)| sum.plus(value.times(dense[column as usize * width + at])));
        }
    }
}

#[inline(always)]
fn add_tile<T: Element, const VECTORS: usize>(run: Triplets<T>, dense: &[T], width: usize, target: &mut [T]) {
    let target = &mut target[..VECTORS * T::LANES];
    let mut sums = [Vector::zero(); VECTORS];
    unroll!(i in 0..VECTORS => sums[i % VECTORS] = Vector::load(target, i * T::LANES));
    for (&column, &value) in run.columns.iter().zip(run.values) {
        let (tile, value) = (&dense[column as usize * width..][..VECTORS * T::LANES], Vector::splat(value));
        unroll!(i in 0..VECTORS => {
            sums[i % VECTORS] = sums[i % VECTORS].add::<T>(Vector::load(tile, i * T::LANES).mul::<T>(value));
        });
    }
    unroll!(i in 0..VECTORS => sums[i % VECTORS].store(target, i * T::LANES));
}

/// The cells of a product of two sparse matrices, row by row, and in no order within a row.
#[derive(Default)]
pub struct Product<T> {
    pub rows: Vec<i32>,
    pub columns: Vec<i32>,
    pub values: Vec<T>,
}

/// Gustavson's method. `right` has `width` columns, and `starts` are its row pointers, or empty if it has too many rows.
pub fn times_sparse<T: Element>(
    left: Triplets<T>,
    right: Triplets<T>,
    starts: &[i32],
    width: usize,
) -> Result<Product<T>> {
    let mut product = Product::<T>::default();
    // For each column, one past the place in the product where it was last written.
    let mut places = buffer::filled(0usize, width)?;
    let mut row_start = 0;
    for (entry, ((&row, &inner), &factor)) in left.rows.iter().zip(left.columns).zip(left.values).enumerate() {
        if entry > 0 && left.rows[entry - 1] != row {
            row_start = product.values.len();
        }
        let run = row_of(right.rows, starts, inner);
        let needed = product.values.len() + run.len();
        if needed > product.values.capacity() {
            buffer::reserve(&mut product.rows, needed + needed / 2)?;
            buffer::reserve(&mut product.columns, needed + needed / 2)?;
            buffer::reserve(&mut product.values, needed + needed / 2)?;
        }
        add_row(&mut product, row, row_start, factor, right.part(run.start, run.len()), &mut places);
    }
    Ok(product)
}

fn row_of(rows: &[i32], starts: &[i32], row: i32) -> Range<usize> {
    match starts.get(row as usize..) {
        Some(&[start, end, ..]) => start as usize..end as usize,
        _ => narrow(rows, 0..rows.len(), row),
    }
}

#[inline(never)]
fn add_row<T: Element>(
    product: &mut Product<T>,
    row: i32,
    row_start: usize,
    factor: T,
    run: Triplets<T>,
    places: &mut [usize],
) {
    for (&column, &value) in run.columns.iter().zip(run.values) {
        let place = &mut places[column as usize];
        if *place <= row_start {
            product.rows.push(row);
            product.columns.push(column);
            product.values.push(T::default());
            *place = product.values.len();
        }
        let sum = &mut product.values[*place - 1];
        *sum = sum.plus(factor.times(value));
    }
}
