//! Matrix products in float32, float64, and integers of 32 or 64 bits that wrap.

use super::gather::gather_one;
use super::spans;
use crate::buffer::Buffer;
use crate::dtype::DType;
use crate::element::Element;
use crate::error::Result;
use crate::layout::walk::Patch;
use crate::simd::Vector;
use bytemuck::{cast_slice, cast_slice_mut};

/// The rows that a kernel works on at once. With two vectors across, their sums fill half of x86's registers.
const ROWS: usize = 4;
/// One row of a panel: the two vectors of the right-hand matrix that a step of the kernel reads.
type Line = [u8; 32];
/// The terms that are added up before their sum joins the result, which also keeps the rounding error low.
const DEPTH: usize = 256;
/// The panels packed at once, which stay in the second-level cache while every row passes them.
const PANELS: usize = 32;

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub data: &'a [u8],
    pub patch: Patch,
}

impl<'a> Matrix<'a> {
    /// Columns `start..start + count` of a few rows that are runs of neighbours. Past the last row, it repeats.
    fn rows(&self, width: usize, first: usize, start: usize, count: usize) -> [&'a [u8]; ROWS] {
        let mut rows = [&self.data[..0]; ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            let position = self.patch.position((first + index).min(self.patch.rows - 1), start);
            *row = &self.data[position * width..][..count * width];
        }
        rows
    }
}

macro_rules! with_product_type {
    ($dtype:expr, $T:ident => $body:expr) => {
        match ($dtype.is_float(), $dtype.width()) {
            (true, _) => with_float!($dtype, $T => $body),
            (false, 4) => with_type!($T = u32, $body),
            (false, _) => with_type!($T = u64, $body),
        }
    };
}

/// Adds `left × right` to `target`. The rows of `left` are runs of neighbours.
pub fn matrix_product(dtype: DType, left: &Matrix, right: &Matrix, target: &mut [u8]) -> Result<()> {
    let kernel: fn(&[&[u8]; ROWS], &[Line], &mut [u8], usize, usize) = with_product_type!(dtype, T => add_tiles::<T>);
    let (width, inner, columns) = (dtype.width(), right.patch.rows, right.patch.columns);
    let across = size_of::<Line>() / width;
    let mut packed = Buffer::of(dtype, inner.min(DEPTH) * across * PANELS.min(columns.div_ceil(across)))?;
    for (first_column, count) in spans(columns, PANELS * across) {
        for (start, depth) in spans(inner, DEPTH) {
            let panels = &mut packed.bytes_mut().as_chunks_mut().0[..depth * count.div_ceil(across)];
            for ((column, columns), panel) in spans(count, across).zip(panels.chunks_exact_mut(depth)) {
                let offset = right.patch.position(start, first_column + column);
                pack(right.data, width, &Patch { offset, rows: depth, columns, ..right.patch }, panel);
            }
            for (band, rows) in target.chunks_mut((ROWS * width).saturating_mul(columns)).enumerate() {
                let left = left.rows(width, band * ROWS, start, depth);
                kernel(&left, panels, &mut rows[first_column * width..], columns, count);
            }
        }
    }
    Ok(())
}

/// Copies a patch into lines, each filled up with zeros.
fn pack(source: &[u8], width: usize, patch: &Patch, panel: &mut [Line]) {
    let (used, line) = (patch.columns * width, size_of::<Line>());
    gather_one(source, width, patch, &mut panel.as_flattened_mut()[..patch.rows * used]);
    if used < line {
        let words: &mut [u32] = cast_slice_mut(panel.as_flattened_mut());
        for word in (0..words.len()).rev() {
            let (row, byte) = (4 * word / line, 4 * word % line);
            words[word] = if byte < used { words[(row * used + byte) / 4] } else { 0 };
        }
    }
}

/// Adds the product of a few rows with each panel to the first `columns` of the rows of `target`, `stride` apart.
fn add_tiles<T: Element>(left: &[&[u8]; ROWS], panels: &[Line], target: &mut [u8], stride: usize, columns: usize) {
    let target: &mut [T] = cast_slice_mut(target);
    let left = left.map(cast_slice::<u8, T>);
    for ((column, count), panel) in spans(columns, 2 * T::LANES).zip(panels.chunks_exact(left[0].len())) {
        let mut tile = [[Vector::zero(); 2]; ROWS];
        multiply_panel(&left, panel, &mut tile);
        for (sums, row) in tile.iter().zip(target.chunks_mut(stride)) {
            let slots = &mut row[column..column + count];
            if count == 2 * T::LANES {
                unroll!(half in 0..2 => {
                    Vector::load(slots, half * T::LANES).add::<T>(sums[half]).store(slots, half * T::LANES);
                });
            } else {
                let mut lanes = [T::default(); 8];
                unroll!(half in 0..2 => sums[half].store(&mut lanes, half * T::LANES));
                slots.iter_mut().zip(&lanes).for_each(|(slot, &sum)| *slot = slot.plus(sum));
            }
        }
    }
}

#[inline(never)]
fn multiply_panel<T: Element>(left: &[&[T]; ROWS], panel: &[Line], tile: &mut [[Vector; 2]; ROWS]) {
    let mut sums = [[Vector::zero(); 2]; ROWS];
    let mut step = inlined!(|factors: [T; ROWS], line: &Line| {
        let (low, high) = (Vector::load(line, 0), Vector::load(line, 16));
        unroll!(row in 0..ROWS => {
            let (factor, [left, right]) = (Vector::splat(factors[row]), sums[row]);
            sums[row] = [left.add::<T>(factor.mul::<T>(low)), right.add::<T>(factor.mul::<T>(high))];
        });
    });
    let (pairs, odd) = panel.as_chunks::<2>();
    let row = inlined!(|row: usize| &left[row].as_chunks::<2>().0[..pairs.len()]);
    let (a, b, c, d) = (row(0), row(1), row(2), row(3));
    for (at, lines) in pairs.iter().enumerate() {
        unroll!(n in 0..2 => step([a[at][n], b[at][n], c[at][n], d[at][n]], &lines[n]));
    }
    if let [line] = odd {
        step(left.map(inlined!(|row: &[T]| row[panel.len() - 1])), line);
    }
    *tile = sums;
}

/// Writes `matrix × vector` to `target`. The rows of the matrix are runs of neighbours.
pub fn matrix_times_vector(dtype: DType, matrix: &Matrix, vector: &[u8], target: &mut [u8]) {
    let kernel: fn(&[&[u8]; ROWS], &[u8], &mut [u8]) = with_product_type!(dtype, T => dot_products::<T>);
    let width = dtype.width();
    for (band, products) in target.chunks_mut(ROWS * width).enumerate() {
        kernel(&matrix.rows(width, band * ROWS, 0, matrix.patch.columns), vector, products);
    }
}

/// Several rows at once share each load of the vector, and keep more reads from memory in flight.
fn dot_products<T: Element>(rows: &[&[u8]; ROWS], vector: &[u8], products: &mut [u8]) {
    let (lines, rest) = vector.as_chunks::<32>();
    let mut totals = [Vector::zero(); ROWS];
    for (start, count) in spans(lines.len(), DEPTH) {
        let mut sums = [Vector::zero(); ROWS];
        let row = inlined!(|row: usize| &rows[row].as_chunks::<32>().0[start..][..count]);
        let parts = [row(0), row(1), row(2), row(3)];
        for (at, line) in lines[start..][..count].iter().enumerate() {
            let (low, high) = (Vector::load(line, 0), Vector::load(line, 16));
            unroll!(row in 0..ROWS => {
                let own = &parts[row][at];
                let terms = Vector::load(own, 0).mul::<T>(low).add::<T>(Vector::load(own, 16).mul::<T>(high));
                sums[row] = sums[row].add::<T>(terms);
            });
        }
        unroll!(row in 0..ROWS => totals[row] = totals[row].add::<T>(sums[row]));
    }
    for ((product, total), row) in cast_slice_mut::<u8, T>(products).iter_mut().zip(&totals).zip(rows) {
        let terms = cast_slice::<u8, T>(&row[32 * lines.len()..]).iter().zip(cast_slice::<u8, T>(rest));
        let total = total.fold::<T>(inlined!(|a: Vector, b| a.add::<T>(b))).first::<T>();
        *product = terms.fold(total, |total, (&a, &b)| total.plus(a.times(b)));
    }
}
