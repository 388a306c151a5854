//! `isIn`.

use super::{Operand, Predicate, Tensor};
use crate::buffer::Buffer;
use crate::condition::{Condition, Logic, RangeTest};
use crate::cpu::membership::KeySet;
use crate::dtype::DType;
use crate::element::raw_at;
use crate::error::Result;
use crate::scalar::Scalar;

/// Up to this many values, a SIMD pass for each beats a lookup for each element.
const FEW_VALUES: usize = 8;

impl Tensor {
    /// These values as a 1-D tensor, in the dtype in which `isIn` compares them with elements of `dtype`.
    pub fn candidates_for(&self, dtype: DType) -> Result<Tensor> {
        let flat = self.reshape(&[-1])?;
        if dtype.is_float() || self.dtype.is_float() {
            return flat.unpacked_as(dtype.promote(self.dtype));
        }
        // Integers compare exactly, so a value that the dtype cannot hold matches nothing.
        let (least, greatest) = dtype.integer_range();
        let held = flat.in_range(&RangeTest::between(self.dtype, Scalar::BigInt(least), Scalar::BigInt(greatest)))?;
        flat.filter(&held, None)?.unpacked_as(dtype.unpacked())
    }

    pub fn is_in(&self, values: &Operand) -> Result<Tensor> {
        let Some(values) = values.tensor() else {
            return self.matches(&Predicate { condition: Condition::Eq, operand: values.clone(), eps: 0.0 });
        };
        let values = values.candidates_for(self.dtype)?;
        let dtype = values.dtype;
        if (1..=FEW_VALUES).contains(&values.size()) && dtype == self.dtype {
            let equal_to = |index| self.in_range(&RangeTest::new(dtype, Condition::Eq, values.at(index), 0.0));
            return (1..values.size())
                .try_fold(equal_to(0)?, |found, index| found.logic(Logic::Or, &Operand::Tensor(equal_to(index)?)));
        }
        let mut set = KeySet::new(dtype, values.size())?;
        let elements = values.elements::<u8>();
        (0..values.size()).for_each(|index| set.insert(raw_at(&elements, dtype.width(), index)));
        let mut mask = Buffer::of(DType::Bool, self.size())?;
        set.test(&mut self.reader(dtype)?, mask.slice_mut());
        Tensor::from_buffer(mask, DType::Bool, self.shape())
    }
}
