//! Questions and extremes on a device.

use super::place::Place;
use super::{DeviceTensor, Later, Outcome};
use crate::condition::{Condition, End, RangeTest};
use crate::cpu::extremes::Search;
use crate::dense::{Operand, Predicate, Question, Wanted};
use crate::error::Result;
use crate::gpu::{Array, Fold};
use crate::layout::reduction::Along;
use crate::layout::shape;
use crate::scalar::Scalar;

impl Array {
    pub(super) fn extreme(&self, search: Search, wanted: Wanted, along: &Along) -> Result<Array> {
        let reduction = along.resolve(self.shape())?;
        reduction.check_not_empty(self.shape())?;
        let indices = self.fold(Fold::Best(search.extreme, search.skip_nan), &reduction)?;
        if wanted == Wanted::Index { Ok(indices) } else { self.winners(&indices, &reduction) }
    }
}

impl DeviceTensor {
    pub fn ask(&self, question: Question, along: &Along) -> Result<Outcome> {
        let array = match self.place() {
            Place::Wasm(call) => return call.outcome(call.tensor.ask(question, along)),
            Place::Gpu(array) => array,
        };
        let reduction = along.resolve(self.shape())?;
        let counts = array.fold(Fold::Count(RangeTest::non_zero(self.dtype)), &reduction)?;
        match question.test_on_count(reduction.lane_length(self.shape())) {
            Some(test) => Outcome::of(counts.in_range(&test)?, along),
            None => Outcome::of(counts, along),
        }
    }

    pub fn count_where(&self, predicate: &Predicate<DeviceTensor>, along: &Along) -> Result<Outcome> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => call.outcome(call.tensor.count_where(&call.predicate(predicate)?, along)),
            Place::Gpu(array) => {
                let (subject, test) = array.tested(predicate)?;
                Outcome::of(subject.fold(Fold::Count(test), &along.resolve(self.shape())?)?, along)
            }
        }
    }

    pub fn find_where(&self, end: End, predicate: &Predicate<DeviceTensor>, along: &Along) -> Result<Outcome> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => call.outcome(call.tensor.find_where(end, &call.predicate(predicate)?, along)),
            Place::Gpu(array) => {
                let (reduction, (subject, test)) = (along.resolve(self.shape())?, array.tested(predicate)?);
                Outcome::of(subject.fold(Fold::Find(end, test), &reduction)?, along)
            }
        }
    }

    pub fn equals(&self, other: &Operand<DeviceTensor>) -> Result<Later<bool>> {
        let array = match self.place() {
            Place::Wasm(call) => return Ok(call.later(call.tensor.equals(&call.operand(other)?)?)),
            Place::Gpu(array) => array,
        };
        if other.shape() != self.shape() {
            let other = other.split().map_or_else(|other| array.fetch(other), |_| Ok(array.clone()))?;
            return Ok(Later::after(crate::gpu::Reading::start(&[], &[&array, &other])?, false));
        }
        let (subject, test) =
            array.tested(&Predicate { condition: Condition::Ne, operand: other.clone(), eps: 0.0 })?;
        let differences = subject.fold(Fold::Count(test), &Along::default().resolve(self.shape())?)?;
        Later::read(&[&differences], |count| Ok(count[0].raw(0) == 0))
    }

    pub fn extreme(&self, search: Search, wanted: Wanted, along: &Along) -> Result<Outcome> {
        match self.place() {
            Place::Wasm(call) => call.outcome(call.tensor.extreme(search, wanted, along)),
            Place::Gpu(array) => Outcome::of(array.extreme(search, wanted, along)?, along),
        }
    }

    pub fn extreme_coords(&self, search: Search) -> Result<Later<Vec<i64>>> {
        match self.place() {
            Place::Wasm(call) => Ok(call.later(call.tensor.extreme_coords(search)?)),
            Place::Gpu(array) => {
                let (index, layout) = (array.extreme(search, Wanted::Index, &Along::default())?, self.layout.clone());
                let index = DeviceTensor::from(index).item()?;
                Ok(index.map(move |index: Scalar| Ok(shape::point_or_none(index.to_f64() as i32, layout.shape()))))
            }
        }
    }
}
