//! How many cells pass, whether any do, and where the first or last one is.

use super::columns::borrowed;
use super::lanes::{Lanes, check_whole_numbers};
use super::{Entries, HostTensor, SparseOptions, SparseTensor};
use crate::buffer;
use crate::condition::{Condition, End, RangeTest};
use crate::dense::{Answer, Operand, Predicate, Question, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape;
use crate::operation::{Binary, Total};
use crate::scalar::Scalar;

impl SparseTensor {
    pub fn ask(&self, question: Question, along: &Along, options: SparseOptions) -> Result<Answer<HostTensor>> {
        let condition = if question == Question::All { Condition::Eq } else { Condition::Ne };
        let (lanes, counts) = self.counts(&Predicate::with_zero(condition), along, options)?;
        let some = RangeTest::non_zero(DType::Float64);
        match question {
            Question::Count => lanes.whole_numbers(counts),
            Question::Any => lanes.answer(counts.in_range(&some)?),
            Question::All | Question::None => lanes.answer(counts.in_range(&some.negated())?),
        }
    }

    pub fn count_where(
        &self,
        predicate: &Predicate<HostTensor>,
        along: &Along,
        options: SparseOptions,
    ) -> Result<Answer<HostTensor>> {
        if predicate.operand.is_dense() && !options.stored && !options.sparse {
            return self.count_against_dense(predicate, along);
        }
        let (lanes, counts) = self.counts(predicate, along, options)?;
        lanes.whole_numbers(counts)
    }

    /// Counts as if no cell were stored, which takes the operand's cells alone, and then corrects for the entries.
    fn count_against_dense(&self, predicate: &Predicate<HostTensor>, along: &Along) -> Result<Answer<HostTensor>> {
        shape::check_broadcasts_to(predicate.operand.shape(), self.shape())?;
        let (entries, reduction) = (self.entries()?, along.resolve(self.shape())?);
        let unstored = entries.fill_passing(predicate)?;
        let own = entries.values.matches(&predicate.against(predicate.operand.at(&entries)?))?;
        let gains = own.combine(Binary::Sub, &entries.read_from(&unstored)?, DType::Float64)?;
        let gains = SparseTensor::new(Entries { values: gains, fill: 0, ..entries }.pruned()?)?;
        let by_lane = Along { keepdims: true, ..along.clone() };

        let lengths = [&vec![1; self.rank() - unstored.rank()], unstored.shape()].concat();
        let repeated = reduction.folded.iter().filter(|&&axis| lengths[axis] == 1);
        let repeats = Scalar::Number(repeated.map(|&axis| self.shape()[axis] as f64).product());
        let counts = unstored.with_shape(&lengths)?.ask(Question::Count, &by_lane)?.into_tensor()?;
        let counts = counts.astype(DType::Float64)?.binary(Binary::Mul, &Operand::Scalar(repeats), false)?;
        // Past 2^53 that product was rounded, whatever the entries take off it.
        check_whole_numbers(&counts, true)?;
        let counts = match gains.total(Total::Sum, &by_lane, false, SparseOptions::default())? {
            Answer::Tensor(gains) => gains.to_dense()?.combine(Binary::Add, &counts, DType::Float64)?,
            Answer::Value(_) => counts,
        };
        check_whole_numbers(&counts, along.gives_value())?;
        Ok(match along.gives_value() {
            true => Answer::Value(counts.item()?),
            false => Answer::Tensor(HostTensor::Dense(counts.astype(DType::Int32)?.with_shape(&reduction.shape)?)),
        })
    }

    /// How many cells of each lane pass, as float64.
    fn counts(
        &self,
        predicate: &Predicate<HostTensor>,
        along: &Along,
        options: SparseOptions,
    ) -> Result<(Lanes, Tensor)> {
        let is_scalar = predicate.operand.is_scalar();
        let mut entries = if is_scalar { self.unsorted_entries()? } else { self.entries()? };
        if is_scalar && along.gives_value() {
            // A count of the whole needs no coordinates, so none are filtered.
            entries = entries.on_axes(&[]);
        }
        let mask = entries.passing(predicate, options.stored)?;
        let mut lanes = Lanes::of(&mask, along, options.sparse)?;
        if along.gives_value() {
            lanes.length = super::entries::cell_count(self.shape());
        }
        let sizes = lanes.sizes()?;
        let counts =
            lanes.each(&|lane| if mask.fill == 0 { sizes[lane].into() } else { lanes.all_but(sizes[lane]) })?;
        Ok((lanes, counts))
    }

    /// `firstIndex` and `lastIndex`.
    pub fn find_where(
        &self,
        end: End,
        predicate: &Predicate<HostTensor>,
        along: &Along,
        options: SparseOptions,
    ) -> Result<Answer<HostTensor>> {
        let mask = self.entries()?.passing(predicate, options.stored)?;
        let lanes = Lanes::of(&mask, along, options.sparse)?;
        if mask.fill != 0 {
            let failing = lanes.leading_entries(end)?;
            return lanes.whole_numbers(lanes.each(&|lane| match end {
                _ if f64::from(failing[lane]) == lanes.length => -1.0,
                End::First => failing[lane].into(),
                End::Last => lanes.all_but(failing[lane] + 1),
            })?);
        }
        let mut found = buffer::filled(usize::MAX, lanes.count)?;
        for (entry, &lane) in lanes.of_entry.elements::<i32>().iter().enumerate() {
            let found = &mut found[lane as usize];
            *found = if end == End::First { entry.min(*found) } else { entry };
        }
        let coords = borrowed(&lanes.within.coords);
        let position =
            |lane: usize| if found[lane] == usize::MAX { -1.0 } else { lanes.position(&coords, found[lane]) };
        lanes.whole_numbers(lanes.each(&position)?)
    }
}
