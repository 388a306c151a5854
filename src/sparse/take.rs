//! Selecting by index or by mask, and joining.

use super::entries::cell_count;
use super::{Entries, HostTensor, SparseTensor, columns};
use crate::dense::{FilterPlan, JoinPlan, Operand, Tensor, check_index_dtype};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::{self, MAX_LENGTH};
use crate::operation::Join;
use crate::scalar::Scalar;
use std::ops::Range;

/// Some cells of a run of axes, which stand in the place of those axes in what is selected.
pub struct Selection {
    pub covered: Range<usize>,
    /// The cells, in the order of selection, with their numbers as values.
    pub cells: Entries,
    /// The shape that the cells are arranged in.
    pub arrangement: Vec<usize>,
}

impl Selection {
    /// What `take`, `put` and `scatterAdd` select.
    pub fn by_index(shape: &[usize], indices: &Operand, axis: Option<i64>) -> Result<Selection> {
        let covered = match axis {
            Some(axis) => shape::resolve_axis(axis, shape.len()).map(|axis| axis..axis + 1)?,
            None => 0..shape.len(),
        };
        let lengths = &shape[covered.clone()];
        let arrangement = indices.tensor().map_or(Vec::new(), |indices| indices.shape().to_vec());
        shape::check_rank(shape.len() - lengths.len() + arrangement.len())?;
        let count = shape::element_count(&arrangement)?;
        let coords = match cell_count(lengths) {
            cells if cells <= MAX_LENGTH as f64 => {
                columns::unraveled(indices.positions(cells as usize)?.reshape(&[-1])?, lengths)?
            }
            _ => unravel_large(indices, lengths)?,
        };
        let cells = Entries { shape: lengths.to_vec(), coords, values: columns::numbers(count)?, fill: 0 };
        Ok(Selection { covered, cells, arrangement })
    }

    /// `whole` with the covered axes replaced.
    fn spliced<T: Clone>(&self, whole: &[T], middle: &[T]) -> Vec<T> {
        [&whole[..self.covered.start], middle, &whole[self.covered.end..]].concat()
    }

    pub fn result_shape(&self, shape: &[usize]) -> Vec<usize> {
        self.spliced(shape, &self.arrangement)
    }

    /// The entries of what is selected from a tensor.
    pub fn taken_from(&self, entries: &Entries) -> Result<Entries> {
        let mut entries = entries.clone();
        if self.covered.start > 0 {
            // A scan that drops most entries is quicker than a search for each.
            let keep = entries.coords[self.covered.start].is_in(&Operand::Tensor(self.cells.coords[0].clone()))?;
            entries = entries.filtered(&keep)?;
        }
        let (own, cells) = (&entries.coords[self.covered.clone()], &self.cells);
        let (numbers, picks) = if self.covered.start == 0 {
            columns::matching(&cells.coords, cells.len(), own, entries.len())?
        } else {
            let sorted = cells.clone().sorted()?;
            let (picks, places) = columns::matching(own, entries.len(), &sorted.coords, sorted.len())?;
            (columns::picked(&sorted.values, &places)?, picks)
        };
        let picked = entries.picked(&picks)?;
        let coords = self.spliced(&picked.coords, &columns::unraveled(numbers, &self.arrangement)?);
        Entries { shape: self.result_shape(&entries.shape), coords, ..picked }.sorted()
    }

    /// For entries of what is selected, the number of the cell that each one came from.
    pub fn numbers_of(&self, selected: &Entries) -> Result<Tensor> {
        columns::raveled(
            &selected.coords[self.covered.start..][..self.arrangement.len()],
            &self.arrangement,
            selected.len(),
        )
    }

    /// Entries of what is selected, at their cells in the tensor of that `shape`.
    pub fn put_back(&self, selected: &Entries, shape: &[usize]) -> Result<Entries> {
        let (before, rest) = selected.coords.split_at(self.covered.start);
        let cells = columns::all_picked(&self.cells.coords, &self.numbers_of(selected)?)?;
        let coords = [before, &cells, &rest[self.arrangement.len()..]].concat();
        Ok(Entries { shape: shape.to_vec(), coords, ..selected.clone() })
    }
}

/// The coordinates of flat indices into a shape with more cells than an int32 counts.
fn unravel_large(indices: &Operand, shape: &[usize]) -> Result<Vec<Tensor>> {
    if let Operand::Tensor(indices) = indices {
        check_index_dtype(indices.dtype)?;
    }
    let indices = indices.to_tensor(None)?.reshape(&[-1])?;
    let mut coords = Vec::new();
    for _ in shape {
        coords.push(columns::numbers(indices.size())?);
    }
    for place in 0..indices.size() {
        let index = indices.at(place);
        let unsafe_number = matches!(index, Scalar::Number(number) if number.abs() > (1u64 << 53) as f64);
        let whole = index.to_integer().filter(|_| !matches!(index, Scalar::Bool(_)));
        // A negative index is as many cells from the end as its complement is from the start.
        let from_end = whole.is_some_and(|whole| whole < 0);
        let distance = whole.and_then(|whole| u64::try_from(if from_end { !whole } else { whole }).ok());
        let mut rest = distance.unwrap_or(0);
        for (column, &length) in coords.iter().zip(shape).rev() {
            let step = rest % length as u64;
            column.set_raw(place, if from_end { length as u64 - 1 - step } else { step });
            rest /= length as u64;
        }
        let cells = Scalar::Number(cell_count(shape));
        ensure!(distance.is_some() && rest == 0, Index, "index {index} is not one of the {cells} cells");
        ensure!(!unsafe_number, Limit, "flat index {index} is past 2^53, where numbers are rounded; pass a bigint");
    }
    Ok(coords)
}

impl SparseTensor {
    pub fn take(&self, indices: &Operand, axis: Option<i64>) -> Result<SparseTensor> {
        SparseTensor::new(Selection::by_index(self.shape(), indices, axis)?.taken_from(&self.entries()?)?)
    }

    pub fn filter(&self, mask: &HostTensor, axis: Option<i64>) -> Result<SparseTensor> {
        let covered = FilterPlan::new(self.shape(), mask.dtype(), mask.shape(), axis)?.covered;
        let cells = mask.truth()?.refilled(0)?.numbered()?;
        SparseTensor::new(Selection { covered, arrangement: vec![cells.len()], cells }.taken_from(&self.entries()?)?)
    }

    /// `concat` and `stack`, of tensors among which is this one, whose fill the result has.
    pub(super) fn join(&self, join: Join, tensors: &[HostTensor], axis: i64) -> Result<SparseTensor> {
        let parts: Vec<(DType, &[usize])> = tensors.iter().map(|tensor| (tensor.dtype(), tensor.shape())).collect();
        let plan = JoinPlan::new(join, &parts, axis)?;
        let fill = self.fill().to_raw(plan.dtype)?;
        let (mut lists, mut before) = (crate::buffer::with_capacity(tensors.len())?, 0);
        for tensor in tensors {
            let mut list = tensor.entries_as(plan.dtype, fill)?.refilled(fill)?;
            if join == Join::Stack {
                list.insert_axis(plan.axis)?;
            }
            list.coords[plan.axis] = columns::weighted_sum(&list.coords[plan.axis..], &[1], before, list.len())?;
            before += list.shape[plan.axis];
            lists.push(list);
        }
        SparseTensor::new(Entries { shape: plan.shape, ..Entries::chained(&lists)? }.sorted()?)
    }
}

impl HostTensor {
    /// The entries in another dtype. A dense tensor takes `fill`, and a sparse one keeps its own.
    pub(super) fn entries_as(&self, dtype: DType, fill: u64) -> Result<Entries> {
        match self {
            HostTensor::Dense(tensor) => Entries::from_dense(&tensor.converted(dtype)?, fill),
            HostTensor::Sparse(tensor) => tensor.entries()?.mapped(&|values| values.converted(dtype)),
        }
    }
}
