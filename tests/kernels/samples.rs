//! Seeded tensors that are rich in ties and awkward values, and a slow, plain way to read them.

use ndsift::dense::Tensor;
use ndsift::dtype::DType;
use ndsift::element::set_raw_at;
use ndsift::scalar::{Scalar, integer_raw};
use std::cmp::Ordering;

pub const LONGEST: usize = 300;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// `rarity` is how many ordinary values there are to an awkward one.
    fn raw(&mut self, dtype: DType, rarity: usize) -> u64 {
        let small = self.below(41) as i128 - 20;
        let awkward = self.below(rarity) == 0;
        if dtype.is_float() {
            let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 1e-42, -1e-42][self.below(6)];
            return Scalar::Number(if awkward { special } else { small as f64 / 2.0 }).to_raw(dtype).unwrap();
        }
        let (least, greatest) = dtype.integer_range();
        let extreme = [least, least + 1, greatest - 1, greatest][self.below(4)];
        integer_raw(dtype, if awkward { extreme } else { small.clamp(least, greatest) })
    }

    pub fn tensor(&mut self, dtype: DType, shape: &[usize]) -> Tensor {
        let rarity = [3, 50, 1000][self.below(3)];
        Tensor::build(dtype, shape, |bytes: &mut [u8]| {
            (0..bytes.len() / dtype.width())
                .for_each(|at| set_raw_at(bytes, dtype.width(), at, self.raw(dtype, rarity)));
            Ok(())
        })
        .unwrap()
    }

    /// A mask that is anything from empty to full.
    pub fn mask(&mut self, length: usize) -> Tensor {
        let share = [0, 1, 10, 50, 90, 100][self.below(6)];
        Tensor::build(DType::Bool, &[length], |bytes: &mut [u8]| {
            bytes.fill_with(|| (self.below(100) < share).into());
            Ok(())
        })
        .unwrap()
    }
}

/// Calls `check` with a 1-D tensor of every dtype and every length up to [`LONGEST`].
pub fn each_sample(mut check: impl FnMut(&Tensor, &mut Random)) {
    let mut random = Random(1);
    for &dtype in DType::ALL {
        (0..=LONGEST).for_each(|length| check(&random.tensor(dtype, &[length]), &mut random));
    }
}

/// The raw bits of each element of a contiguous tensor.
pub fn raws(tensor: &Tensor) -> Vec<u64> {
    assert!(tensor.layout.is_contiguous());
    (0..tensor.size()).map(|index| tensor.raw(tensor.layout.offset() + index)).collect()
}

pub fn values(tensor: &Tensor) -> Vec<Scalar> {
    raws(tensor).into_iter().map(|raw| Scalar::from_raw(tensor.dtype, raw)).collect()
}

pub fn truths(mask: &Tensor) -> Vec<bool> {
    raws(mask).into_iter().map(|raw| raw != 0).collect()
}

/// Of two values of one dtype.
pub fn order(a: Scalar, b: Scalar) -> Option<Ordering> {
    match (a, b) {
        (Scalar::BigInt(a), Scalar::BigInt(b)) => Some(a.cmp(&b)),
        _ => a.to_f64().partial_cmp(&b.to_f64()),
    }
}

pub fn label(tensor: &Tensor) -> String {
    format!("{} {:?}", tensor.dtype, tensor.shape())
}
