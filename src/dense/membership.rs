//! `isIn`.

use super::{Operand, Predicate, Tensor};
use crate::buffer::Buffer;
use crate::condition::{Condition, Logic, RangeTest};
use crate::cpu::membership::KeySet;
use crate::dtype::DType;
use crate::element::raw_at;
use crate::error::Result;

/// Up to this many values, a SIMD pass for each beats a lookup for each element.
const FEW_VALUES: usize = 32;

impl Tensor {
    /// These values as a 1-D tensor, in the dtype in which `isIn` compares them with elements of `dtype`.
    pub fn candidates_for(&self, dtype: DType) -> Result<Tensor> {
        let flat = self.reshape(&[-1])?;
        // Beside a float, 64-bit integers are rounded to float64, so several of them may equal one value.
        if dtype.is_integer() && dtype.width() == 8 && self.dtype.is_float() {
            return flat.into_dtype(DType::Float64);
        }
        // Any other element converts exactly, so a value that its dtype cannot hold matches nothing.
        let converted = flat.converted(dtype)?;
        let unchanged = Predicate { condition: Condition::Eq, operand: Operand::Tensor(flat), eps: 0.0 };
        converted.choose(&unchanged)
    }

    pub fn is_in(&self, values: &Operand) -> Result<Tensor> {
        let Some(values) = values.tensor() else {
            return self.matches(&Predicate { condition: Condition::Eq, operand: values.clone(), eps: 0.0 });
        };
        let values = values.candidates_for(self.dtype)?.unpacked()?;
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
