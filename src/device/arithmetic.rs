//! Arithmetic on a device, which is float32 alone.

use super::place::Place;
use super::{DeviceTensor, Outcome};
use crate::dense::{MatmulPlan, Operand};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::{Fold, Formula};
use crate::layout::reduction::Along;
use crate::layout::shape::resolve_axis;
use crate::operation::{Binary, Total, Unary};

/// One side must be float32. The other may also be a dtype that promotes to it, such as a mask.
pub fn check_float32(own: DType, other: Option<DType>) -> Result<()> {
    let other = other.unwrap_or(own);
    let culprit = if own == DType::Float32 { other } else { own };
    ensure!(
        own.promote(other) == DType::Float32,
        DType,
        "a device does arithmetic only in float32, not {culprit}; convert with astype('float32'), or pass a Float32Array"
    );
    Ok(())
}

impl DeviceTensor {
    fn float32_place(&self, other: Option<DType>) -> Result<Place> {
        check_float32(self.dtype, other)?;
        Ok(self.place())
    }

    pub fn binary(&self, operation: Binary, other: &Operand<DeviceTensor>, reversed: bool) -> Result<DeviceTensor> {
        match self.float32_place(other.tensor().map(|other| other.dtype))? {
            Place::Wasm(call) => call.result(call.tensor.binary(operation, &call.operand(other)?, reversed)),
            Place::Gpu(array) => {
                let (own, other) = (array.converted(DType::Float32)?, array.fetch_as(other, DType::Float32)?);
                let (left, right) = if reversed { (other, own) } else { (own, other) };
                Ok(left.broadcast_with(right.shape())?.apply(Formula::Binary(operation), &right)?.into())
            }
        }
    }

    pub fn unary(&self, operation: Unary) -> Result<DeviceTensor> {
        match self.float32_place(None)? {
            Place::Wasm(call) => call.result(call.tensor.unary(operation)),
            Place::Gpu(array) => Ok(array.apply(Formula::Unary(operation), &array)?.into()),
        }
    }

    pub fn clip(
        &self,
        low: Option<&Operand<DeviceTensor>>,
        high: Option<&Operand<DeviceTensor>>,
    ) -> Result<DeviceTensor> {
        match (low, high) {
            (Some(low), Some(high)) => self.binary(Binary::Maximum, low, false)?.binary(Binary::Minimum, high, false),
            (Some(low), None) => self.binary(Binary::Maximum, low, false),
            (None, Some(high)) => self.binary(Binary::Minimum, high, false),
            (None, None) => self.float32_place(None).and_then(|_| self.copy()),
        }
    }

    pub fn total(&self, total: Total, along: &Along, skip_nan: bool) -> Result<Outcome> {
        match self.float32_place(None)? {
            Place::Wasm(call) => call.outcome(call.tensor.total(total, along, skip_nan)),
            Place::Gpu(array) => {
                let reduction = along.resolve(self.shape())?;
                match total {
                    Total::Sum => Outcome::of(array.fold(Fold::Sum(skip_nan), &reduction)?, along),
                    Total::Mean => Outcome::of(array.mean(&reduction, skip_nan)?, along),
                }
            }
        }
    }

    pub fn cumsum(&self, axis: Option<i64>) -> Result<DeviceTensor> {
        match self.float32_place(None)? {
            Place::Wasm(call) => call.result(call.tensor.cumsum(axis)),
            Place::Gpu(array) => {
                Ok(array.cumsum(axis.map(|axis| resolve_axis(axis, self.rank())).transpose()?)?.into())
            }
        }
    }

    pub fn softmax(&self, axis: i64) -> Result<DeviceTensor> {
        match self.float32_place(None)? {
            Place::Wasm(call) => call.result(call.tensor.softmax(axis)),
            Place::Gpu(array) => Ok(array.softmax(resolve_axis(axis, self.rank())?)?.into()),
        }
    }

    pub fn matmul(&self, other: &DeviceTensor) -> Result<DeviceTensor> {
        match self.float32_place(Some(other.dtype))? {
            Place::Wasm(call) => call.result(call.tensor.matmul(&call.fetch(other)?)),
            Place::Gpu(array) => {
                let other = array.fetch(other)?.converted(DType::Float32)?;
                let MatmulPlan { rows, inner, columns, shape } = MatmulPlan::new(self.shape(), other.shape())?;
                Ok(array.converted(DType::Float32)?.matmul(&other, [rows, inner, columns], &shape)?.into())
            }
        }
    }
}
