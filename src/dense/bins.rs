//! Which bin each value falls in, and how many fall in each: `searchsorted` and `bincount`.

use super::{Answer, Operand, Tensor, Wanted};
use crate::condition::{Condition, End, Extreme};
use crate::cpu::bins::count_bins;
use crate::cpu::extremes::Search;
use crate::cpu::search::search_sorted;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape::{MAX_LENGTH, Shown};
use crate::layout::walk::Walk;
use crate::operation::{Scatter, Side};
use crate::scalar::Scalar;

impl Tensor {
    /// Where each value would go in this sorted vector. A scalar compares as it does in a condition.
    pub fn searchsorted(&self, values: &Operand, side: Side) -> Result<Answer> {
        ensure!(self.rank() == 1, Shape, "needs a sorted 1-D tensor, but the shape is {}", Shown(self.shape()));
        let &Operand::Scalar(value) = values else {
            return self.places_of(&values.to_tensor(None)?, side).map(Answer::Tensor);
        };
        // An integer dtype that cannot hold the value has no equal of it, so it goes before the next one up, if any.
        let (value, side) = match value.held_by(self.dtype) {
            Some(_) => (value, side),
            None => {
                let ((least, greatest), number) = (self.dtype.integer_range(), value.to_f64());
                let next =
                    value.to_integer().unwrap_or(if number.is_nan() { i128::MAX } else { number.ceil() as i128 });
                (Scalar::BigInt(next.max(least).min(greatest)), if next > greatest { Side::Right } else { Side::Left })
            }
        };
        self.places_of(&Tensor::full(&[], value, self.dtype)?, side)?.item().map(Answer::Value)
    }

    fn places_of(&self, values: &Tensor, side: Side) -> Result<Tensor> {
        let dtype = self.dtype.promote(values.dtype).unpacked();
        let sorted = self.converted(dtype)?;
        let mut row = Walk::new(&sorted.layout).plane;
        row.columns = sorted.size();
        Tensor::build(DType::Int32, values.shape(), |found| {
            search_sorted(sorted.data.borrow().bytes(), &row, &mut values.reader(dtype)?, side, found);
            Ok(())
        })
    }

    /// How often each whole number from 0 up occurs, or with `weights` of the same shape, their float64 sum for each.
    pub fn bincount(&self, min_length: usize, weights: Option<&Tensor>) -> Result<Tensor> {
        // An empty JavaScript array has no dtype to speak of.
        let counts_integers = !self.dtype.is_float() || self.size() == 0;
        ensure!(counts_integers, DType, "can count only integers, not {}; convert with astype", self.dtype);
        let bins = [min_length.max(self.bins_needed()?)];
        let Some(weights) = weights else {
            return Tensor::build(DType::Int32, &bins, |counts: &mut [i32]| {
                counts.fill(0);
                count_bins(&mut self.reader_of(&self.layout.in_memory_order(), DType::Int32)?, counts)
            });
        };
        let (own, given) = (Shown(self.shape()), Shown(weights.shape()));
        ensure!(weights.shape() == self.shape(), Shape, "weights of shape {given} do not fit {own}");
        let sums = Tensor::full(&bins, Scalar::Number(0.0), DType::Float64)?;
        sums.scatter(
            Scatter::Add,
            &Operand::Tensor(self.converted(DType::Int32)?),
            &Operand::Tensor(weights.clone()),
            None,
        )?;
        Ok(sums)
    }

    fn bins_needed(&self) -> Result<usize> {
        if let Some(index) = self.scalar_matcher(Condition::Lt, Scalar::Number(0.0), 0.0)?.find(End::First) {
            bail!(Argument, "cannot count the negative value {}; filter such values out first", self.at(index));
        }
        if self.size() == 0 {
            return Ok(0);
        }
        let search = Search { extreme: Extreme::Max, skip_nan: false };
        let values = self.with_layout(self.layout.in_memory_order());
        let largest = values.lane_extremes(search, Wanted::Value, &Along::default())?.0.item()?;
        ensure!(largest.to_f64() < MAX_LENGTH as f64, Limit, "the value {largest} needs too many bins; use unique");
        Ok(largest.to_f64() as usize + 1)
    }
}
