//! The cells that pass a condition, and where they are.

use super::columns::{self, borrowed};
use super::lanes::{check_whole_number, position};
use super::{Entries, HostTensor, SparseOptions, SparseTensor};
use crate::condition::Condition;
use crate::dense::{Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::{self, MAX_LENGTH, Shown};
use crate::operation::Join;
use crate::scalar::Scalar;

impl Entries {
    /// The cells that pass a condition, in order, with their values, which may be the fill.
    fn chosen(self, predicate: &Predicate<HostTensor>, stored: bool) -> Result<Entries> {
        shape::check_broadcasts_to(predicate.operand.shape(), &self.shape)?;
        if stored || self.fill_fails(predicate) {
            let keep = self.values.matches(&predicate.against(predicate.operand.at(&self)?))?;
            return self.filtered(&keep);
        }
        let mask = self.passing(predicate, false)?;
        if mask.fill == 0 {
            return Ok(Entries { fill: self.fill, ..mask.holding(self.at(&mask)?) });
        }
        // Most cells pass, so the dense tensor is no larger than the result.
        let count = mask.true_count();
        let shown = Scalar::Number(count);
        ensure!(
            count <= MAX_LENGTH as f64,
            Limit,
            "{shown} cells pass, unstored ones among them; {{ stored: true }} leaves those out"
        );
        let (dense, mask) = (self.to_dense()?, mask.to_dense()?);
        let coords = columns::unraveled(mask.flatnonzero()?, &self.shape)?;
        Ok(Entries { coords, values: dense.filter(&mask, None)?, ..self })
    }

    fn fill_fails(&self, predicate: &Predicate<HostTensor>) -> bool {
        predicate.range_test(self.dtype()).is_some_and(|test| !test.passes(self.fill))
    }

    /// The int32 flat indices of sorted entries.
    fn flat_indices(&self) -> Result<Tensor> {
        if let Some(last) = self.len().checked_sub(1) {
            check_whole_number(position(&borrowed(&self.coords), &self.shape, last), false)?;
        }
        columns::owned(columns::raveled(&self.coords, &self.shape, self.len())?)
    }
}

impl SparseTensor {
    pub fn choose(&self, predicate: &Predicate<HostTensor>, stored: bool) -> Result<Tensor> {
        let entries = self.entries()?;
        if predicate.operand.is_scalar() && (stored || entries.fill_fails(predicate)) {
            return entries.values.choose(&predicate.against(predicate.operand.to_dense()?));
        }
        columns::owned(entries.chosen(predicate, stored)?.values)
    }

    pub fn choose_indexed(&self, predicate: &Predicate<HostTensor>, stored: bool) -> Result<(Tensor, Tensor)> {
        let chosen = self.entries()?.chosen(predicate, stored)?;
        let indices = chosen.flat_indices()?;
        Ok((columns::owned(chosen.values)?, indices))
    }

    pub fn choose_entries(&self, predicate: &Predicate<HostTensor>, stored: bool) -> Result<(Tensor, Vec<Tensor>)> {
        let chosen = self.entries()?.chosen(predicate, stored)?;
        Ok((columns::owned(chosen.values)?, columns::all_owned(chosen.coords)?))
    }

    pub fn replace_where(
        &self,
        predicate: &Predicate<HostTensor>,
        replacement: &Operand<HostTensor>,
        options: SparseOptions,
    ) -> Result<HostTensor> {
        ensure!(
            options.sparse || shape::stored_count(self.dtype, self.shape()).is_ok(),
            Limit,
            "shape {} is too large for a dense result; pass {{ sparse: true }}",
            Shown(self.shape())
        );
        shape::check_broadcasts_to(replacement.shape(), self.shape())?;
        let result = if predicate.operand.is_scalar() && replacement.is_scalar() && !options.stored {
            let (predicate, replacement) = (predicate.against(predicate.operand.to_dense()?), replacement.to_dense()?);
            self.mapped(&|values| values.replace_where(&predicate, &replacement))?
        } else {
            let copy = self.copy()?;
            copy.assign_where(replacement, self.entries()?.passing(predicate, options.stored)?)?;
            copy
        };
        Ok(if options.sparse { HostTensor::Sparse(result) } else { HostTensor::Dense(result.to_dense()?) })
    }

    fn non_zero(&self) -> Result<Entries> {
        self.entries()?.chosen(&Predicate::with_zero(Condition::Ne), false)
    }

    pub fn flatnonzero(&self) -> Result<Tensor> {
        self.non_zero()?.flat_indices()
    }

    pub fn nonzero(&self) -> Result<Vec<Tensor>> {
        if self.rank() == 0 { self.to_dense()?.nonzero() } else { columns::all_owned(self.non_zero()?.coords) }
    }

    pub fn argwhere(&self) -> Result<Tensor> {
        match self.non_zero()? {
            cells if self.rank() == 0 => Tensor::full(&[cells.len(), 0], Scalar::Bool(false), DType::Int32),
            cells => Tensor::join(Join::Stack, &cells.coords, 1),
        }
    }
}
