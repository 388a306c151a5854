//! Writes lines of numbers that read back to the last bit.

use crate::cpu::blocks;
use crate::dense::Tensor;
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::formats::Bytes;
use bytemuck::cast_slice;

/// The most bytes that a number and the space after it take.
const WIDEST_FIELD: usize = 32;

/// The 64-bit dtype that holds every value of `dtype`, and so the one that its text is read back as.
pub fn widened(dtype: DType) -> DType {
    match dtype.kind() {
        Kind::Float => DType::Float64,
        _ if dtype == DType::Uint64 => dtype,
        _ => DType::Int64,
    }
}

/// Appends a line for each value, in row-major order, after its coordinates counted from 1.
pub fn print_lines(file: &mut Bytes, coords: &[Tensor], values: &Tensor) -> Result<()> {
    let dtype = widened(values.dtype);
    let mut reader = values.reader(dtype)?;
    for (start, count) in blocks(values.size()) {
        print_block(file, coords, start, dtype, cast_slice(reader.read(start, count)))?;
    }
    Ok(())
}

#[inline(never)]
fn print_block(file: &mut Bytes, coords: &[Tensor], start: usize, dtype: DType, values: &[u64]) -> Result<()> {
    for (entry, &raw) in (start..).zip(values) {
        let line = file.room(WIDEST_FIELD * (coords.len() + 1))?;
        let mut end = 0;
        for axis in coords {
            end += print_digits(axis.elements::<u32>()[entry] as u64 + 1, &mut line[end..]);
            line[end] = b' ';
            end += 1;
        }
        if dtype == DType::Float64 {
            end += print_float(f64::from_bits(raw), &mut line[end..]);
        } else {
            let negative = dtype == DType::Int64 && (raw as i64) < 0;
            line[end] = b'-';
            end += usize::from(negative);
            end += print_digits(if negative { raw.wrapping_neg() } else { raw }, &mut line[end..]);
        }
        line[end] = b'\n';
        file.advance(end + 1);
    }
    Ok(())
}

fn print_digits(mut value: u64, target: &mut [u8]) -> usize {
    let count = value.max(1).ilog10() as usize + 1;
    for slot in target[..count].iter_mut().rev() {
        *slot = b'0' + (value % 10) as u8;
        value /= 10;
    }
    count
}

/// The fewest digits that read back as the same float.
fn print_float(value: f64, target: &mut [u8]) -> usize {
    let mut digits = ryu::Buffer::new();
    let text = if value.is_nan() { "nan" } else { digits.format(value) };
    target[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

/// Appends `start`, and then the numbers with spaces between them, as one line.
pub fn print_counts(file: &mut Bytes, start: &str, counts: &[usize]) -> Result<()> {
    file.push(start.as_bytes())?;
    for (position, count) in counts.iter().enumerate() {
        file.push(format!("{count}{}", if position + 1 == counts.len() { "\n" } else { " " }).as_bytes())?;
    }
    Ok(())
}
