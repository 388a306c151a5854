//! Selecting by a mask or by index, ranking, and joining, on a device.

use super::place::Place;
use super::{Data, DeviceTensor};
use crate::condition::{End, RangeTest};
use crate::dense::{
    self, JoinPlan, Operand, Predicate, TakePlan, Tensor, along_axis_shape, check_index_dtype, select_dtype,
};
use crate::dtype::DType;
use crate::error::{Code, Error, Result};
use crate::gpu::{Array, BadIndex, Negative};
use crate::layout::shape::{self, resolve_axis};
use crate::layout::view::View;
use crate::operation::Join;
use crate::scalar::Scalar;

/// The place of the first of these that is on a device.
fn common_place<'a>(mut tensors: impl Iterator<Item = &'a DeviceTensor>, otherwise: &DeviceTensor) -> Place {
    tensors.find(|tensor| !matches!(tensor.data, Data::Host(_))).unwrap_or(otherwise).place()
}

/// `where`, with at least one operand on a device.
pub fn select(
    mask: &Operand<DeviceTensor>,
    a: &Operand<DeviceTensor>,
    b: &Operand<DeviceTensor>,
    dtype: Option<DType>,
) -> Result<DeviceTensor> {
    let mask = mask.to_tensor()?;
    match common_place([a, b].into_iter().filter_map(|side| side.split().err()), &mask) {
        Place::Wasm(call) => {
            call.result(dense::select(&call.fetch(&mask)?, &call.operand(a)?, &call.operand(b)?, dtype))
        }
        Place::Gpu(array) => {
            let dtype = dtype.unwrap_or_else(|| select_dtype(a, b, |tensor| tensor.dtype));
            let (mask, a, b) = (array.fetch(&mask)?, array.fetch_as(a, dtype)?, array.fetch_as(b, dtype)?);
            let mask = mask.broadcast_with(a.shape())?.broadcast_with(b.shape())?;
            Ok(mask.select(&RangeTest::non_zero(mask.dtype), &a, &b)?.into())
        }
    }
}

/// The index behind an error of the dense call. One that is out of range is held back; any other error stands.
fn held_back(error: Error, indices: &Operand, length: usize) -> Result<BadIndex> {
    let indices = indices.to_tensor(None)?;
    let first = indices.range_matcher(&BadIndex::test(indices.dtype, length))?.find(End::First);
    let first = first.filter(|_| error.code() == Code::Index).ok_or(error)?;
    let position = indices.layout.position(&shape::unravel(first, indices.shape()));
    Ok(BadIndex::new(indices.dtype, indices.raw(position), length))
}

impl DeviceTensor {
    pub fn replace_where(
        &self,
        predicate: &Predicate<DeviceTensor>,
        replacement: &Operand<DeviceTensor>,
    ) -> Result<DeviceTensor> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => {
                call.result(call.tensor.replace_where(&call.predicate(predicate)?, &call.operand(replacement)?))
            }
            Place::Gpu(array) => {
                let (subject, test) = array.tested(predicate)?;
                let values = match replacement.split() {
                    Ok(host) => array.fetch(&host.written_as(self.dtype)?.into())?,
                    Err(values) => {
                        values.dtype.check_same_kind(self.dtype)?;
                        array.fetch_as(replacement, self.dtype)?
                    }
                };
                Ok(subject.select(&test, &values, &array)?.into())
            }
        }
    }

    /// A call that picks by indices among `length`, with a result of `shape`. A bad index fails the next read.
    fn indexed(
        &self,
        indices: &Operand<DeviceTensor>,
        (length, shape): (usize, &[usize]),
        on_wasm: &dyn Fn(&Tensor, &Operand) -> Result<Tensor>,
        on_gpu: &dyn Fn(&Array, &Array) -> Result<Array>,
    ) -> Result<DeviceTensor> {
        let array = match self.place() {
            Place::Wasm(call) => {
                let indices = call.operand(indices)?;
                return call.result(on_wasm(&call.tensor, &indices).or_else(|error| {
                    call.note(held_back(error, &indices, length)?);
                    Tensor::full(shape, Scalar::Bool(false), self.dtype)
                }));
            }
            Place::Gpu(array) => array,
        };
        let unchecked = match indices.split() {
            Ok(host) => match host.positions(length) {
                Ok(positions) => return Ok(on_gpu(&array, &array.fetch(&positions.into())?)?.into()),
                Err(error) => {
                    held_back(error, &host, length).and_then(|_| array.fetch(&host.to_tensor(None)?.into()))?
                }
            },
            Err(indices) => {
                array.fetch(indices).and_then(|indices| check_index_dtype(indices.dtype).map(|_| indices))?
            }
        };
        let taken = on_gpu(&array, &unchecked)?;
        taken.require_in_range(&unchecked, length)?;
        Ok(taken.into())
    }

    pub fn take(&self, indices: &Operand<DeviceTensor>, axis: Option<i64>) -> Result<DeviceTensor> {
        let plan = TakePlan::new(self.shape(), indices.shape(), axis)?;
        let (length, axes) =
            plan.axis.map_or((self.size(), 0..self.rank()), |axis| (self.shape()[axis], axis..axis + 1));
        self.indexed(
            indices,
            (length, &plan.shape),
            &|tensor, indices| tensor.take(indices, axis),
            &|array, indices| array.take(axes.clone(), indices, Negative::FromEnd),
        )
    }

    pub fn take_along_axis(&self, indices: &Operand<DeviceTensor>, axis: i64) -> Result<DeviceTensor> {
        let (resolved, shape) = along_axis_shape(self.shape(), indices.shape(), axis)?;
        self.indexed(
            indices,
            (self.shape()[resolved], &shape),
            &|tensor, indices| tensor.take_along_axis(indices, axis),
            &|array, indices| array.take_along(resolved, &indices.broadcast_to(&shape)?, Negative::FromEnd),
        )
    }

    pub fn argsort(&self, axis: i64, descending: bool) -> Result<DeviceTensor> {
        match self.place() {
            Place::Wasm(call) => call.result(call.tensor.argsort(axis, descending)),
            Place::Gpu(array) => Ok(array.ranked(resolve_axis(axis, self.rank())?, descending, usize::MAX)?.into()),
        }
    }

    pub fn sort(&self, axis: i64, descending: bool) -> Result<DeviceTensor> {
        match self.place() {
            Place::Wasm(call) => call.result(call.tensor.sort(axis, descending)),
            Place::Gpu(_) => Ok(self.topk(usize::MAX, axis, descending)?.0),
        }
    }

    pub fn topk(&self, k: usize, axis: i64, largest: bool) -> Result<(DeviceTensor, DeviceTensor)> {
        match self.place() {
            Place::Wasm(call) => {
                let (values, indices) = call.tensor.topk(k, axis, largest)?;
                Ok((call.adopt(&values), call.adopt(&indices)))
            }
            Place::Gpu(array) => {
                let axis = resolve_axis(axis, self.rank())?;
                let indices = array.ranked(axis, largest, k)?;
                Ok((array.take_along(axis, &indices, Negative::FromEnd)?.into(), indices.into()))
            }
        }
    }

    /// `concat` and `stack`, with at least one part on a device.
    pub fn join(join: Join, parts: &[DeviceTensor], axis: i64) -> Result<DeviceTensor> {
        let outlines: Vec<_> = parts.iter().map(|part| (part.dtype, part.shape())).collect();
        let plan = JoinPlan::new(join, &outlines, axis)?;
        match common_place(parts.iter(), &parts[0]) {
            Place::Wasm(call) => {
                let mut tensors = Vec::new();
                for part in parts {
                    tensors.push(call.fetch(part)?);
                }
                call.result(Tensor::join(join, &tensors, axis))
            }
            Place::Gpu(array) => {
                let mut arrays = Vec::new();
                for part in parts {
                    let part = array.fetch(part)?.converted(plan.dtype)?;
                    arrays.push(if join == Join::Stack { part.view(&View::ExpandDims(vec![axis]))? } else { part });
                }
                Ok(Array::concat(&arrays, plan.axis, &plan.shape)?.into())
            }
        }
    }
}
