//! Sums and running sums. Floats add up in float64, and integers in 64 bits that wrap.

use super::cast::convert_block;
use super::{BLOCK, Reader, STRETCH, blocks, gather, spans};
use crate::buffer::{self, Buffer};
use crate::dtype::{DType, Kind};
use crate::element::Element;
use crate::error::Result;
use crate::simd::Vector;
use bytemuck::{cast_slice, cast_slice_mut};

/// How many sums a sweep works on at once, so that they stay in the first-level cache.
const TILE: usize = 2048;

/// Adds each lane, read one after another, to its sum: the raw bits of a float64 or an int64.
pub fn sum_lanes(reader: &mut Reader, length: usize, skip_nan: bool, sums: &mut [u64]) {
    let dtype = reader.dtype();
    let kernel: fn(&[u8], usize, bool, &mut [u64]) = match (dtype.is_float(), skip_nan) {
        (true, false) => with_float!(dtype, T => float_lanes::<T, false>),
        (true, true) => with_float!(dtype, T => float_lanes::<T, true>),
        (false, _) => with_width!(dtype.width(), T => integer_lanes::<T>),
    };
    for (first, lanes) in spans(sums.len(), (BLOCK / length).max(1)) {
        for (start, count) in spans(length, if reader.is_direct() { STRETCH } else { BLOCK }) {
            let block = reader.read(first * length + start, lanes * count);
            kernel(block, count, dtype.kind() == Kind::Signed, &mut sums[first..first + lanes]);
        }
    }
}

/// As [`sum_lanes`], for a reader of floats or of 64-bit integers that gives rows of one element from every lane.
pub fn sum_rows(reader: &mut Reader, skip_nan: bool, sums: &mut [u64]) -> Result<()> {
    let (dtype, size, lanes) = (reader.dtype(), reader.size(), sums.len());
    type AddRow = fn(&[u8], &mut [u64]);
    let (add, add_partial): (AddRow, AddRow) = match (dtype.is_float(), skip_nan) {
        (true, false) => (with_float!(dtype, T => add_row::<T, f64, false>), add_row::<f64, f64, false>),
        (true, true) => (with_float!(dtype, T => add_row::<T, f64, true>), add_row::<f64, f64, false>),
        (false, _) => (add_row::<u64, u64, false>, add_row::<u64, u64, false>),
    };
    if lanes > TILE / 8 {
        for (start, count) in spans(lanes, TILE) {
            (start..size).step_by(lanes).for_each(|row| add(reader.read(row, count), &mut sums[start..start + count]));
        }
        return Ok(());
    }
    // Narrow rows are added several at a time, as one wide row, whose parts are added up at the end.
    let mut partial = buffer::filled(0, size.min(TILE / 2 / lanes * lanes))?;
    spans(size, partial.len()).for_each(|(start, count)| add(reader.read(start, count), &mut partial[..count]));
    partial.chunks_exact(lanes).for_each(|row| add_partial(cast_slice(row), sums));
    Ok(())
}

/// Two elements, float32s as float64s.
#[inline(always)]
fn load_pair<T: Element, const SKIP_NAN: bool>(values: &[T], at: usize) -> Vector {
    let pair = match T::WIDTH {
        4 => Vector::widen(bytemuck::pod_read_unaligned(cast_slice(&values[at..at + 2]))),
        _ => Vector::load(values, at),
    };
    if SKIP_NAN { pair & pair.eq::<f64>(pair) } else { pair }
}

#[inline(always)]
fn term<T: Element, Sum: Element, const SKIP_NAN: bool>(value: T) -> Sum {
    if SKIP_NAN && value.is_nan() { Sum::default() } else { value.cast() }
}

fn float_lanes<T: Element, const SKIP_NAN: bool>(block: &[u8], length: usize, _signed: bool, sums: &mut [u64]) {
    for (lane, sum) in cast_slice::<u8, T>(block).chunks_exact(length).zip(cast_slice_mut::<u64, f64>(sums)) {
        // Each quarter of the lane has its own sum, and memory serves four streams faster than one.
        let groups = lane.as_chunks::<8>().0;
        let quarter = groups.len() / 4;
        let (quarters, rest) = ([0, quarter, 2 * quarter, 3 * quarter], &lane[32 * quarter..]);
        let stream = inlined!(|part: usize| &groups[quarters[part]..][..quarter]);
        let (streams, mut parts) = ([stream(0), stream(1), stream(2), stream(3)], Vector::zeros());
        #[allow(clippy::needless_range_loop, reason = "it indexes each of the four streams")]
        for at in 0..quarter {
            unroll!(part in 0..4 => {
                let pair = inlined!(|pair: usize| load_pair::<T, SKIP_NAN>(&streams[part][at], 2 * pair));
                parts[part] = parts[part].add::<f64>(pair(0).add::<f64>(pair(1)).add::<f64>(pair(2).add::<f64>(pair(3))));
            });
        }
        let mut total = parts[0].add::<f64>(parts[1]).add::<f64>(parts[2].add::<f64>(parts[3]));
        let (pairs, odd) = rest.as_chunks::<2>();
        for pair in pairs {
            total = total.add::<f64>(load_pair::<T, SKIP_NAN>(pair, 0));
        }
        let odd = odd.first().map_or(0.0, |&value| term::<T, f64, SKIP_NAN>(value));
        *sum += total.add::<f64>(total.swap_groups(8)).first::<f64>() + odd;
    }
}

/// Signed elements are raised to unsigned ones by flipping their top bit, and the sum is lowered again.
fn integer_lanes<T: Element>(block: &[u8], length: usize, signed: bool, sums: &mut [u64]) {
    #[inline(always)]
    fn add_halves<Wide: Element>(vector: Vector) -> Vector {
        let bits = 4 * Wide::WIDTH as u32;
        (vector & Vector::splat(Wide::from_u64((1 << bits) - 1))).add::<Wide>(vector.shr::<Wide>(bits))
    }
    let raise = u64::from(signed) << (8 * T::WIDTH - 1);
    for (lane, sum) in block.chunks_exact(length * T::WIDTH).zip(sums) {
        let (vectors, rest) = lane.as_chunks::<16>();
        let mut total = Vector::zero();
        for vector in vectors {
            let vector = Vector::load(vector, 0) ^ Vector::splat(T::from_u64(raise));
            let vector = if T::WIDTH <= 1 { add_halves::<u16>(vector) } else { vector };
            let vector = if T::WIDTH <= 2 { add_halves::<u32>(vector) } else { vector };
            total = total.add::<u64>(if T::WIDTH <= 4 { add_halves::<u64>(vector) } else { vector });
        }
        let total = total.add::<u64>(total.swap_groups(8)).first::<u64>();
        let total =
            cast_slice::<u8, T>(rest).iter().fold(total, |total, value| total.wrapping_add(value.raw() ^ raise));
        *sum = sum.wrapping_add(total).wrapping_sub(raise.wrapping_mul(length as u64));
    }
}

#[inline(never)]
fn add_row<T: Element, Sum: Element, const SKIP_NAN: bool>(row: &[u8], sums: &mut [u64]) {
    let (groups, rest) = cast_slice::<u8, T>(row).as_chunks::<8>();
    let (sum_groups, rest_sums) = cast_slice_mut::<u64, Sum>(sums).as_chunks_mut::<8>();
    for (group, sums) in groups.iter().zip(sum_groups) {
        unroll!(pair in 0..4 => {
            Vector::load(sums, 2 * pair).add::<Sum>(load_pair::<T, SKIP_NAN>(group, 2 * pair)).store(sums, 2 * pair);
        });
    }
    for (&value, sum) in rest.iter().zip(rest_sums) {
        *sum = sum.plus(term::<T, Sum, SKIP_NAN>(value));
    }
}

/// Running sums down the middle axis of `[any, length, columns]`, from a reader of float64 or int64, as `dtype`.
/// They are added in order, so that sums of terms that are not negative never fall.
pub fn running_sums(reader: &mut Reader, length: usize, columns: usize, dtype: DType, target: &mut [u8]) -> Result<()> {
    let (working, size) = (reader.dtype(), reader.size());
    let kernel = if working.is_float() { accumulate::<f64> } else { accumulate::<u64> };
    let (mut carried, mut sums) = (Buffer::of(working, columns)?, Buffer::of(working, size.min(BLOCK))?);
    for (start, count) in blocks(size) {
        let sums = &mut sums.bytes_mut()[..8 * count];
        kernel(reader.read(start, count), start, length * columns, &mut carried.bytes_mut()[..8 * columns], sums);
        convert_block(working, dtype, sums, &mut target[start * dtype.width()..]);
    }
    Ok(())
}

/// The block starts at element `start`, and the sums start afresh at each multiple of `slab`.
fn accumulate<T: Element>(block: &[u8], start: usize, slab: usize, carried: &mut [u8], sums: &mut [u8]) {
    let (mut values, mut sums): (&[T], &mut [T]) = (cast_slice(block), cast_slice_mut(sums));
    let carried: &mut [T] = cast_slice_mut(carried);
    let (mut done, mut column) = (start % slab, start % carried.len());
    while !values.is_empty() {
        if done == 0 {
            // Only -0 leaves every first term as it is.
            gather::fill(carried, T::from_f64(-0.0));
        }
        let count = values.len().min(slab - done);
        let terms = values[..count].iter().zip(&mut sums[..count]);
        if let [total] = carried {
            *total = terms.fold(*total, |total, (&value, sum)| {
                *sum = total.plus(value);
                *sum
            });
        } else {
            for (&value, sum) in terms {
                *sum = carried[column].plus(value);
                carried[column] = *sum;
                column = if column + 1 == carried.len() { 0 } else { column + 1 };
            }
        }
        (values, sums, done) = (&values[count..], &mut sums[count..], 0);
    }
}
