//! Conditions on a device, and the masks that they make.

use super::DeviceTensor;
use super::place::Place;
use crate::condition::{Condition, Logic, PairTest, RangeTest, Relation, Tolerance};
use crate::dense::{Operand, Predicate};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::{Array, Formula, Lookup};
use crate::layout::shape;

/// A distance between two tensors is arithmetic, which a device does in float32 alone.
fn check_distance(own: DType, other: &Operand<DeviceTensor>) -> Result<()> {
    let Some(other) = other.tensor().map(|other| other.dtype) else { return Ok(()) };
    ensure!(
        own == DType::Float32 && other == own,
        DType,
        "a device measures the distance between two tensors only in float32, not {own} and {other}; use astype"
    );
    Ok(())
}

impl Array {
    /// The test between this array and another, both broadcast to `shape`.
    fn pair(&self, test: PairTest, other: &Array, shape: &[usize]) -> Result<Array> {
        shape::check_broadcasts_to(other.shape(), shape)?;
        let own = if test.magnitude { self.magnitude_as(test.dtypes.0)? } else { self.converted(test.dtypes.0)? };
        let (own, other) = (own.broadcast_to(shape)?, other.converted(test.dtypes.1)?);
        match test.relation {
            Relation::Compare(condition) => own.compare(condition, &other),
            Relation::Distance(test) => own.apply(Formula::Distance(test), &other),
            Relation::Close(tolerance) => own.apply(Formula::Close(tolerance), &other),
        }
    }

    /// The mask of a condition, in a shape that this array and the operand broadcast to.
    pub(super) fn matches(&self, predicate: &Predicate<DeviceTensor>, shape: &[usize]) -> Result<Array> {
        match (predicate.range_test(self.dtype), predicate.operand.tensor()) {
            (None, Some(other)) => {
                let test = PairTest::new(self.dtype, predicate.condition, other.dtype, predicate.eps);
                self.pair(test, &self.fetch(&other)?, shape)
            }
            (test, _) => self.in_range(&test.unwrap_or(RangeTest::non_zero(self.dtype))),
        }
    }

    /// A condition as a range test, which kernels apply as they go: on this array if it can be, or else on a mask.
    pub(super) fn tested(&self, predicate: &Predicate<DeviceTensor>) -> Result<(Array, RangeTest)> {
        Ok(match predicate.range_test(self.dtype) {
            Some(test) => (self.clone(), test),
            None => (self.matches(predicate, self.shape())?, RangeTest::non_zero(DType::Bool)),
        })
    }

    fn is_in(&self, values: &DeviceTensor) -> Result<Array> {
        let values = match values.on_host() {
            Some(values) => self.fetch(&values.candidates_for(self.dtype)?.sort(0, false)?.into())?,
            None => self.fetch(&values.reshape(&[-1])?.sort(0, false)?)?,
        };
        if values.dtype == self.dtype {
            return self.look_up(&values, Lookup::Contains);
        }
        let dtypes = PairTest::new(self.dtype, Condition::Eq, values.dtype, 0.0).dtypes;
        self.converted(dtypes.0)?.look_up(&values.converted(dtypes.1)?, Lookup::Contains)
    }
}

impl DeviceTensor {
    /// As [`DeviceTensor::place`], for a call that takes this condition.
    pub(super) fn place_for(&self, predicate: &Predicate<DeviceTensor>) -> Result<Place> {
        if predicate.condition.on_distance().is_some() {
            check_distance(self.dtype, &predicate.operand)?;
        }
        Ok(self.place())
    }

    fn in_range(&self, test: &RangeTest) -> Result<DeviceTensor> {
        match self.place() {
            Place::Wasm(call) => call.result(call.tensor.in_range(test)),
            Place::Gpu(array) => Ok(array.in_range(test)?.into()),
        }
    }

    fn matches_in(&self, predicate: &Predicate<DeviceTensor>, shape: &[usize]) -> Result<DeviceTensor> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => call.result(call.tensor.broadcast_to(shape)?.matches(&call.predicate(predicate)?)),
            Place::Gpu(array) => Ok(array.matches(predicate, shape)?.into()),
        }
    }

    pub fn matches(&self, predicate: &Predicate<DeviceTensor>) -> Result<DeviceTensor> {
        self.matches_in(predicate, self.shape())
    }

    pub fn compare(&self, predicate: &Predicate<DeviceTensor>) -> Result<DeviceTensor> {
        self.matches_in(predicate, &shape::broadcast(self.shape(), predicate.operand.shape())?)
    }

    pub fn between(&self, low: &Operand<DeviceTensor>, high: &Operand<DeviceTensor>) -> Result<DeviceTensor> {
        if let (Operand::Scalar(low), Operand::Scalar(high)) = (low, high) {
            return self.in_range(&RangeTest::between(self.dtype, *low, *high));
        }
        let bound = |condition, operand: &Operand<_>| {
            self.compare(&Predicate { condition, operand: operand.clone(), eps: 0.0 })
        };
        bound(Condition::Ge, low)?.logic(Logic::And, &Operand::Tensor(bound(Condition::Le, high)?))
    }

    pub fn is_close(&self, other: &Operand<DeviceTensor>, tolerance: Tolerance) -> Result<DeviceTensor> {
        check_distance(self.dtype, other)?;
        match (self.place(), other) {
            (_, Operand::Scalar(scalar)) => self.in_range(&RangeTest::close_to(self.dtype, *scalar, tolerance)),
            (Place::Wasm(call), _) => call.result(call.tensor.is_close(&call.operand(other)?, tolerance)),
            (Place::Gpu(array), _) => {
                let (test, shape) = (
                    PairTest::close(self.dtype, self.dtype, tolerance),
                    shape::broadcast(self.shape(), other.shape())?,
                );
                Ok(array.pair(test, &array.fetch_as(other, self.dtype)?, &shape)?.into())
            }
        }
    }

    pub fn is_in(&self, values: &Operand<DeviceTensor>) -> Result<DeviceTensor> {
        match (self.place(), values.tensor()) {
            (_, None) => self.matches(&Predicate { condition: Condition::Eq, operand: values.clone(), eps: 0.0 }),
            (Place::Wasm(call), _) => call.result(call.tensor.is_in(&call.operand(values)?)),
            (Place::Gpu(array), Some(values)) => Ok(array.is_in(&values)?.into()),
        }
    }

    pub fn logic(&self, logic: Logic, other: &Operand<DeviceTensor>) -> Result<DeviceTensor> {
        match self.place() {
            Place::Wasm(call) => call.result(call.tensor.logic(logic, &call.operand(other)?)),
            Place::Gpu(array) => {
                let own = array.converted(DType::Bool)?.broadcast_with(other.shape())?;
                Ok(own.logic(logic, &array.fetch(&other.to_tensor()?)?.converted(DType::Bool)?)?.into())
            }
        }
    }

    pub fn not(&self) -> Result<DeviceTensor> {
        self.in_range(&RangeTest::non_zero(self.dtype).negated())
    }
}
