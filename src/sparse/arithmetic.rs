//! Elementwise arithmetic, sums and means.

use super::lanes::Lanes;
use super::{Entries, HostTensor, SparseOptions, SparseTensor, columns};
use crate::condition::{Condition, RangeTest};
use crate::dense::{Answer, Operand, Question, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape;
use crate::operation::{Binary, Scatter, Total, Unary};
use crate::order;
use crate::scalar::Scalar;

impl SparseTensor {
    /// With `reversed`, `other op self`.
    pub fn binary(&self, operation: Binary, other: &Operand<HostTensor>, reversed: bool) -> Result<HostTensor> {
        if !other.is_dense() || !(operation == Binary::Mul || operation == Binary::Div && !reversed) {
            return self.pairwise(other, &|values, other| values.binary(operation, other, reversed));
        }
        self.check_zero_fill()?;
        let entries = self.entries()?.repeated_to(&shape::broadcast(self.shape(), other.shape())?)?.sorted()?;
        let values = entries.values.binary(operation, &other.at(&entries)?, reversed)?;
        SparseTensor::new(Entries { values, ..entries }.pruned()?).map(HostTensor::Sparse)
    }

    /// For the calls that touch stored entries only.
    pub(super) fn check_zero_fill(&self) -> Result<()> {
        let fill = self.fill();
        ensure!(
            self.raw_fill() == 0,
            Argument,
            "this touches stored entries only, so the fill must be 0, not {fill}; use toDense"
        );
        Ok(())
    }

    pub fn unary(&self, operation: Unary) -> Result<SparseTensor> {
        self.mapped(&|values| values.unary(operation))
    }

    pub fn total(
        &self,
        total: Total,
        along: &Along,
        skip_nan: bool,
        options: SparseOptions,
    ) -> Result<Answer<HostTensor>> {
        if total == Total::Sum && self.dtype == DType::Bool {
            return self.ask(Question::Count, along, options);
        }
        let entries = self.unsorted_entries()?;
        let with_fill = !(options.stored || skip_nan && order::is_nan(self.dtype, entries.fill));
        let entries_suffice = !with_fill || total == Total::Sum && entries.fill == 0;
        if along.gives_value() && entries_suffice {
            return Ok(Answer::Value(whole_total(&entries.values, total, skip_nan)?));
        }
        let (lanes, dtype) = (Lanes::of(&entries, along, options.sparse)?, total.dtype(self.dtype));
        let wide = if dtype.is_float() { DType::Float64 } else { dtype };
        let mut terms = entries.values.converted(wide)?;
        let mut skipped = columns::repeated(DType::Float64, 0, lanes.count)?;
        if skip_nan {
            let is_nan = terms.in_range(&RangeTest::new(wide, Condition::IsNaN, Scalar::Bool(false), 0.0))?;
            skipped = lanes.sums(&is_nan.astype(DType::Float64)?)?;
            terms = terms.copy()?;
            terms.assign(&Operand::Scalar(Scalar::Bool(false)), Some(&is_nan))?;
        }
        let sums = lanes.sums(&terms)?;
        if entries_suffice && total == Total::Sum {
            return lanes.answer(sums.into_dtype(dtype)?);
        }
        let sizes = lanes.sizes()?;
        let fill = columns::raw(&entries.fill_column()?.converted(wide)?, 0);
        if wide != DType::Float64 {
            let length = lanes.within.shape.iter().fold(1u64, |product, &length| product.wrapping_mul(length as u64));
            for (sum, &size) in sums.data.borrow_mut().slice_mut::<u64>().iter_mut().zip(&sizes) {
                *sum = sum.wrapping_add(fill.wrapping_mul(length.wrapping_sub(size.into())));
            }
            return lanes.answer(sums);
        }
        let (sums, skipped) = (sums.elements::<f64>(), skipped.elements::<f64>());
        let totals = lanes.each(&|lane| {
            let size = f64::from(sizes[lane]);
            let gaps = if with_fill { lanes.length - size } else { 0.0 };
            let sum = if gaps > 0.0 { sums[lane] + f64::from_bits(fill) * gaps } else { sums[lane] };
            if total == Total::Mean { sum / (size - skipped[lane] + gaps) } else { sum }
        })?;
        lanes.answer(totals.into_dtype(dtype)?)
    }
}

fn whole_total(values: &Tensor, total: Total, skip_nan: bool) -> Result<Scalar> {
    match values.total(total, &Along::default(), skip_nan)? {
        Answer::Value(value) => Ok(value),
        Answer::Tensor(tensor) => tensor.item(),
    }
}

impl Lanes {
    /// The sum of each lane's terms, which are float64 or 64-bit integers.
    fn sums(&self, terms: &Tensor) -> Result<Tensor> {
        if self.count == 1 {
            return Tensor::full(&[1], whole_total(terms, Total::Sum, false)?, terms.dtype);
        }
        let sums = columns::repeated(terms.dtype, 0, self.count)?;
        columns::scatter(&sums, Scatter::Add, &self.of_entry, terms)?;
        Ok(sums)
    }
}
