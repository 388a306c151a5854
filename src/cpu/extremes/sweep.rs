//! The extreme of lanes that lie side by side: whole rows are swept, and never a column strided down.

use super::{Search, Winners};
use crate::buffer::Buffer;
use crate::condition::Extreme;
use crate::cpu::cast::convert_block;
use crate::cpu::{BLOCK, Reader, tiles};
use crate::dtype::DType;
use crate::element::{Element, raw_at};
use crate::error::Result;
use crate::order;
use crate::simd::Vector;
use bytemuck::cast_slice_mut;

/// Where `row` beats `best`, takes its value and writes `mark`, in a lane of the same width.
type Kernel = fn(row: &[u8], mark: usize, best: &mut [u8], marks: &mut [u8]);

/// So that a tile's best values and marks stay in the first-level cache.
const TILE_BYTES: usize = 8 << 10;

/// The reader gives `rows` rows, each with one element from every lane.
pub fn sweep_rows(reader: &mut Reader, rows: usize, search: Search, mut winners: Winners) -> Result<()> {
    let (dtype, lanes) = (reader.dtype(), reader.size() / rows);
    let width = dtype.width();
    let skips = search.skip_nan && dtype.is_float();
    let kernel: Kernel = match (search.extreme, skips) {
        (Extreme::Max, false) => with_element!(dtype, T => challenge::<T, true, false>),
        (Extreme::Min, false) => with_element!(dtype, T => challenge::<T, false, false>),
        (Extreme::Max, true) => with_float!(dtype, T => challenge::<T, true, true>),
        (Extreme::Min, true) => with_float!(dtype, T => challenge::<T, false, true>),
    };
    // A narrow mark cannot number every row, so marks are added to the indices and cleared before they run out.
    let period = if width < 4 { (1 << (8 * width)) - 1 } else { rows };
    let mut marks = Buffer::new(TILE_BYTES as u64)?;
    for (start, count) in tiles(lanes, BLOCK.min(TILE_BYTES / width)) {
        let best = &mut winners.values[start * width..][..count * width];
        let marks = &mut marks.bytes_mut()[..count * width];
        let mut indices = winners.indices.as_deref_mut().map(|indices| &mut indices[start..start + count]);
        best.copy_from_slice(reader.read(start, count));
        for base in (0..rows).step_by(period) {
            marks.fill(0);
            for mark in 1..=period.min(rows - 1 - base) {
                kernel(reader.read((base + mark) * lanes + start, count), mark, best, marks);
            }
            if let Some(indices) = &mut indices {
                record(dtype, marks, base, indices);
            }
        }
        if let (Some(indices), true) = (indices, skips) {
            let all_nan =
                indices.iter_mut().enumerate().filter(|&(lane, _)| order::is_nan(dtype, raw_at(best, width, lane)));
            all_nan.for_each(|(_, index)| *index = -1);
        }
    }
    Ok(())
}

fn record(dtype: DType, marks: &[u8], base: usize, indices: &mut [i32]) {
    if base == 0 {
        return convert_block(dtype.unsigned(), DType::Int32, marks, cast_slice_mut(indices));
    }
    for (lane, index) in indices.iter_mut().enumerate() {
        let mark = raw_at(marks, dtype.width(), lane) as usize;
        *index = std::hint::select_unpredictable(mark == 0, *index, (base + mark) as i32);
    }
}

fn challenge<T: Element, const MAX: bool, const SKIP_NAN: bool>(
    row: &[u8],
    mark: usize,
    best: &mut [u8],
    marks: &mut [u8],
) {
    let mark = Vector::splat(T::Bits::from_u64(mark as u64));
    let step = inlined!(|next: &[u8; 16], best: &mut [u8; 16], marks: &mut [u8; 16]| {
        let (next, held) = (Vector::load(next, 0), Vector::load(best, 0));
        let (high, low) = if MAX { (next, held) } else { (held, next) };
        let wins = if T::FLOAT {
            // The first test also passes where either is NaN, which the second then settles.
            let must_be_number = if SKIP_NAN { next } else { held };
            !low.ge::<T>(high) & must_be_number.eq::<T>(must_be_number)
        } else {
            high.gt::<T>(low)
        };
        wins.select(next, held).store(best, 0);
        wins.select(mark, Vector::load(marks, 0)).store(marks, 0);
    });
    let slots = best.as_chunks_mut().0.iter_mut().zip(marks.as_chunks_mut().0);
    for (next, (best, marks)) in row.as_chunks().0.iter().zip(slots) {
        step(next, best, marks);
    }
    // An element never beats itself, so the last vector may overlap the one before.
    if let (Some(next), Some(best), Some(marks)) = (row.last_chunk(), best.last_chunk_mut(), marks.last_chunk_mut()) {
        step(next, best, marks);
    }
}
