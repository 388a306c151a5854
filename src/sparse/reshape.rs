//! `reshape`, for shapes whose cells no machine word can count.

use super::{Entries, SparseTensor, columns};
use crate::error::Result;
use crate::layout::shape::{self, Shown};

impl SparseTensor {
    /// A read-only copy, so that no write is lost in silence.
    pub fn reshape(&self, lengths: &[i64]) -> Result<SparseTensor> {
        let (target, entries) = (reshaped(self.shape(), lengths)?, self.entries()?);
        let mut coords = Vec::new();
        for _ in &target {
            coords.push(columns::numbers(entries.len())?);
        }
        let mut digits = vec![0; target.len()];
        entries.each_point(&mut |entry, point| {
            // The flat index is built up as a number whose digits are the new coordinates.
            digits.fill(0);
            for (&coordinate, &length) in point.iter().zip(self.shape()) {
                let mut carry = coordinate as u64;
                for (digit, &base) in digits.iter_mut().zip(&target).rev() {
                    let sum = *digit * length as u64 + carry;
                    (carry, *digit) = if sum < base as u64 { (0, sum) } else { (sum / base as u64, sum % base as u64) };
                }
            }
            coords.iter().zip(&digits).for_each(|(column, &digit)| column.set_raw(entry, digit));
            Ok(())
        })?;
        Ok(SparseTensor { read_only: true, ..SparseTensor::new(Entries { shape: target, coords, ..entries })? })
    }
}

/// The shape that `lengths` gives the cells of `shape`, with its one -1 worked out.
fn reshaped(shape: &[usize], lengths: &[i64]) -> Result<Vec<usize>> {
    let product = |shape: &[usize]| shape.iter().fold(1u128, |product, &length| product.saturating_mul(length as u128));
    if product(shape) != u128::MAX {
        return shape::reshaped(product(shape), lengths);
    }
    // What is left of the cells once the known lengths are divided out must fit the one that is not known.
    let known: Vec<i64> = lengths.iter().map(|&length| if length == -1 { 1 } else { length }).collect();
    let (mut left, mut target) = (shape.to_vec(), shape::shape_from(&known)?);
    let mut fits = true;
    for mut length in target.iter().copied() {
        for factor in &mut left {
            let common = greatest_common_divisor(*factor, length);
            (*factor, length) = (*factor / common, length / common);
        }
        fits &= length == 1;
    }
    let open: Vec<i64> = lengths.iter().copied().filter(|&length| length == -1).collect();
    ensure!(
        fits && (!open.is_empty() || product(&left) == 1),
        Shape,
        "shape {} does not fit {}",
        Shown(lengths),
        Shown(shape)
    );
    if let Some(axis) = lengths.iter().position(|&length| length == -1) {
        target[axis] = shape::reshaped(product(&left), &open)?[0];
    }
    Ok(target)
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
