//! `sum`, `mean`, `cumsum` and `softmax`.

use super::{Answer, Operand, Predicate, Question, Tensor, Wanted};
use crate::buffer::Buffer;
use crate::condition::{Condition, Extreme};
use crate::cpu::elementwise::Kernel;
use crate::cpu::extremes::Search;
use crate::cpu::{softmax, sum};
use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::layout::reduction::{Along, Reduction};
use crate::layout::shape;
use crate::operation::{Binary, Total};
use crate::scalar::Scalar;

impl Tensor {
    pub fn total(&self, total: Total, along: &Along, skip_nan: bool) -> Result<Answer> {
        let reduction = along.resolve(self.shape())?;
        let skip_nan = skip_nan && self.dtype.is_float();
        let mut result = match self.dtype {
            DType::Bool => self.ask(Question::Count, along)?.into_tensor()?,
            // A mean does not wrap.
            DType::Int64 | DType::Uint64 if total == Total::Mean => self.sums(DType::Float64, &reduction, false)?,
            dtype => self.sums(dtype, &reduction, skip_nan)?,
        };
        if total == Total::Mean {
            let mut counts = Operand::Scalar(Scalar::Number(reduction.lane_length(self.shape()) as f64));
            if skip_nan {
                let numbers =
                    Predicate { condition: Condition::AbsGe, operand: Operand::Scalar(Scalar::Number(0.0)), eps: 0.0 };
                counts = Operand::Tensor(self.count_where(&numbers, along)?.into_tensor()?);
            }
            result = result.binary(Binary::Div, &counts, false)?;
        }
        Answer::of(result.into_dtype(total.dtype(self.dtype))?, along)
    }

    /// The sum of each lane, read as `dtype`, in the 64-bit dtype of that kind.
    fn sums(&self, dtype: DType, reduction: &Reduction, skip_nan: bool) -> Result<Tensor> {
        let wide = DType::of(dtype.kind(), 8).unwrap_or(DType::Int64);
        let lanes = shape::stored_count(wide, &reduction.shape)?;
        let mut buffer = Buffer::zeroed(wide, lanes)?;
        let sums = &mut buffer.slice_mut()[..lanes];
        if self.size() == 0 {
        } else if lanes == 1 {
            sum::sum_lanes(&mut self.reader_of(&self.layout.in_memory_order(), dtype)?, self.size(), skip_nan, sums);
        } else if self.layout.closest_axis().is_some_and(|axis| reduction.kept.contains(&axis)) {
            let dtype = if dtype.is_float() { dtype } else { wide };
            sum::sum_rows(&mut self.reader_of(&reduction.by_row(&self.layout), dtype)?, skip_nan, sums)?;
        } else {
            let mut reader = self.reader_of(&reduction.by_lane(&self.layout), dtype)?;
            sum::sum_lanes(&mut reader, self.size() / lanes, skip_nan, sums);
        }
        Tensor::from_buffer(buffer, wide, &reduction.shape)
    }

    /// With no axis, over all elements in row-major order.
    pub fn cumsum(&self, axis: Option<i64>) -> Result<Tensor> {
        let flat = [self.size()];
        let (shape, axis) = match axis {
            Some(axis) => (self.shape(), shape::resolve_axis(axis, self.rank())?),
            None => (&flat[..], 0),
        };
        let dtype = Total::Sum.dtype(self.dtype);
        Tensor::build(dtype, shape, |target: &mut [u8]| {
            if target.is_empty() {
                return Ok(());
            }
            let mut reader = self.reader(if dtype.kind() == Kind::Float { DType::Float64 } else { DType::Int64 })?;
            sum::running_sums(&mut reader, shape[axis], shape[axis + 1..].iter().product(), dtype, target)
        })
    }

    pub fn softmax(&self, axis: i64) -> Result<Tensor> {
        let (dtype, along) = (self.dtype.floating(), Along { axes: Some(vec![axis]), keepdims: true });
        let reduction = along.resolve(self.shape())?;
        if self.size() == 0 {
            return self.astype(dtype);
        }
        // A NaN spoils its lane by way of the sum, so the search for the peak need not stop for one.
        let peaks = self.lane_extremes(Search { extreme: Extreme::Max, skip_nan: true }, Wanted::Value, &along)?.0;
        let (length, is_last) = (self.size() / peaks.size(), reduction.folded == [self.rank() - 1]);
        if self.dtype == DType::Float32 && is_last && length >= softmax::SHORTEST_LANE {
            return Tensor::build(dtype, self.shape(), |target: &mut [f32]| {
                let lanes = self.unpacked()?;
                for (number, &peak) in peaks.elements::<f32>().iter().enumerate() {
                    let lane = number * length..(number + 1) * length;
                    softmax::normalise(&lanes.elements()[lane.clone()], peak, &mut target[lane]);
                }
                Ok(())
            });
        }
        let kernel: Kernel = with_float!(dtype, T => softmax::terms::<T>);
        let terms = self.mapped(dtype, (kernel, Some(&peaks)), None)?;
        let scales =
            terms.sums(dtype, &reduction, false)?.binary(Binary::Div, &Operand::Scalar(Scalar::Number(1.0)), true)?;
        terms.combine(Binary::Mul, &scales.into_dtype(dtype)?, dtype)
    }
}

impl Answer {
    /// A count that came as a JavaScript number becomes a 0-d tensor.
    pub fn into_tensor(self) -> Result<Tensor> {
        match self {
            Answer::Value(count) => Tensor::full(&[], count, DType::Int32),
            Answer::Tensor(tensor) => Ok(tensor),
        }
    }
}
