//! A list of cells and their values: what every sparse call reads and makes.

use super::columns::{self, borrowed};
use crate::buffer::Buffer;
use crate::condition::{Condition, Logic, RangeTest};
use crate::cpu::sparse::{merge, order};
use crate::dense::{Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::{self, Shown};
use crate::operation::Scatter;
use crate::scalar::Scalar;
use std::ops::Range;

/// Entries are canonical when they are in row-major order, with no cell twice and no value equal to the fill.
/// Those of a tensor always are. The columns are never written to, so they may be shared.
#[derive(Clone)]
pub struct Entries {
    pub shape: Vec<usize>,
    /// An int32 column for each axis.
    pub coords: Vec<Tensor>,
    pub values: Tensor,
    /// The raw bits of every other cell.
    pub fill: u64,
}

/// What becomes of entries in one cell. In the order of `DUPLICATES` in `ts/sparse/make.ts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicates {
    Sum,
    Last,
    Error,
}

/// The number of cells in a shape; exact up to 2^53, and never infinite.
pub fn cell_count(shape: &[usize]) -> f64 {
    shape.iter().map(|&length| length as f64).product()
}

/// Passes the values that are stored under a fill. Here NaN equals NaN.
pub fn unlike(dtype: DType, fill: u64) -> RangeTest {
    let key = crate::order::key(dtype, fill);
    match crate::order::is_nan(dtype, fill) {
        true => RangeTest::new(dtype, Condition::IsNaN, Scalar::Bool(false), 0.0).negated(),
        false => RangeTest { dtype, low: key, high: key, outside: true, nan: true },
    }
}

impl Entries {
    pub fn empty(shape: &[usize], dtype: DType, fill: u64) -> Result<Entries> {
        let coords = vec![columns::numbers(0)?; shape.len()];
        Ok(Entries { shape: shape.to_vec(), coords, values: columns::repeated(dtype, 0, 0)?, fill })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.values.size()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.values.dtype
    }

    pub fn fill_value(&self) -> Scalar {
        Scalar::from_raw(self.dtype(), self.fill)
    }

    /// The fill as a column of one, so that a dense call can be made on it as on the values.
    pub fn fill_column(&self) -> Result<Tensor> {
        columns::repeated(self.dtype(), self.fill, 1)
    }

    pub fn is_fill(&self, raw: u64) -> bool {
        crate::order::key(self.dtype(), raw) == crate::order::key(self.dtype(), self.fill)
    }

    pub fn point(&self, entry: usize) -> Vec<i64> {
        self.coords.iter().map(|column| columns::raw(column, entry) as i64).collect()
    }

    /// The same cells with other values.
    pub fn holding(&self, values: Tensor) -> Entries {
        Entries { values, ..self.clone() }
    }

    /// The same cells with their numbers as values.
    pub fn numbered(&self) -> Result<Entries> {
        Ok(Entries { fill: 0, ..self.holding(columns::numbers(self.len())?) })
    }

    #[inline(never)]
    pub fn each_point(&self, visit: &mut dyn FnMut(usize, &[i32]) -> Result<()>) -> Result<()> {
        let (coords, mut point) = (borrowed(&self.coords), vec![0; self.coords.len()]);
        (0..self.len()).try_for_each(|entry| {
            point.iter_mut().zip(&coords).for_each(|(coordinate, column)| *coordinate = column[entry]);
            visit(entry, &point)
        })
    }

    fn with_columns(&self, change: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Entries> {
        let (coords, values) = (columns::each(&self.coords, change)?, change(&self.values)?);
        Ok(Entries { shape: self.shape.clone(), coords, values, fill: self.fill })
    }

    pub fn part(&self, range: Range<usize>) -> Result<Entries> {
        self.with_columns(&|column| Ok(columns::part(column, range.clone())))
    }

    pub fn picked(&self, entries: &Tensor) -> Result<Entries> {
        self.with_columns(&|column| columns::picked(column, entries))
    }

    pub fn filtered(self, keep: &Tensor) -> Result<Entries> {
        if keep.truth_matcher()?.count()? == self.len() {
            return Ok(self);
        }
        self.with_columns(&|column| column.filter(keep, None))
    }

    /// Without the entries that equal the fill.
    pub fn pruned(self) -> Result<Entries> {
        let keep = self.values.in_range(&unlike(self.dtype(), self.fill))?;
        self.filtered(&keep)
    }

    /// Only these axes, in this order. The entries are not sorted again.
    pub fn on_axes(&self, axes: &[usize]) -> Entries {
        let shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        let coords = axes.iter().map(|&axis| self.coords[axis].clone()).collect();
        Entries { shape, coords, values: self.values.clone(), fill: self.fill }
    }

    /// In row-major order; entries in one cell keep their order.
    pub fn sorted(self) -> Result<Entries> {
        let axes = order::unsorted_axes(&borrowed(&self.coords), self.len());
        if axes == 0 {
            return Ok(self);
        }
        let order = Tensor::build(DType::Int32, &[self.len()], |order| {
            order::sort(&borrowed(&self.coords[..axes]), &self.shape, order)
        })?;
        self.picked(&order)
    }

    /// For sorted entries, of which there is one at least: whether each but the first is in a new cell.
    fn changes(&self) -> Result<Tensor> {
        let count = self.len();
        let mut changes = columns::repeated(DType::Bool, 0, count - 1)?;
        for column in &self.coords {
            let operand = Operand::Tensor(columns::part(column, 0..count - 1));
            let differs =
                columns::part(column, 1..count).matches(&Predicate { condition: Condition::Ne, operand, eps: 0.0 })?;
            changes = changes.logic(Logic::Or, &Operand::Tensor(differs))?;
        }
        Ok(changes)
    }

    /// Sorted, with each cell once. Entries that equal the fill stay.
    pub fn unique(self, duplicates: Duplicates) -> Result<Entries> {
        let sorted = self.sorted()?;
        if sorted.len() < 2 {
            return Ok(sorted);
        }
        let (changes, edge) = (sorted.changes()?, columns::repeated(DType::Bool, 1, 1)?);
        // Each is the entry before one that repeats its cell.
        let repeats = changes.not()?.flatnonzero()?;
        if repeats.size() == 0 {
            return Ok(sorted);
        }
        match duplicates {
            Duplicates::Error => {
                let cell = sorted.point(columns::raw(&repeats, 0) as usize);
                bail!(Argument, "cell {} is given more than once; pass duplicates: 'sum' or 'last'", Shown(&cell))
            }
            Duplicates::Last => sorted.filtered(&columns::joined(&[changes, edge])?),
            Duplicates::Sum => {
                let added = columns::picked(&columns::part(&sorted.values, 1..sorted.len()), &repeats)?;
                let count = repeats.size();
                let cells = columns::weighted_sum(&[repeats, columns::numbers(count)?], &[1, -1], 0, count)?;
                let firsts = sorted.filtered(&columns::joined(&[edge, changes])?)?;
                columns::scatter(&firsts.values, Scatter::Add, &cells, &added)?;
                Ok(firsts)
            }
        }
    }

    /// The distinct cells in order, and for each entry the number of its cell among them.
    pub fn grouped(&self) -> Result<(Entries, Tensor)> {
        let sorted = self.numbered()?.sorted()?;
        let coords = borrowed(&sorted.coords);
        let mut firsts = crate::buffer::with_capacity::<i32>(self.len())?;
        let groups = columns::integers(self.len(), &mut |groups| {
            for (place, &entry) in sorted.values.elements::<i32>().iter().enumerate() {
                if place == 0 || order::compare(&coords, place - 1, &coords, place).is_ne() {
                    firsts.push(place as i32);
                }
                groups[entry as usize] = firsts.len() as i32 - 1;
            }
        })?;
        Ok((sorted.picked(&Tensor::from_slice(&firsts, &[firsts.len()])?)?, groups))
    }

    /// One list after another. They agree in rank and dtype; the shape and the fill are the first one's.
    pub fn chained(lists: &[Entries]) -> Result<Entries> {
        columns::entry_count(lists.iter().map(|list| list.len() as f64).sum())?;
        let join = |axis: usize| {
            let parts: Vec<Tensor> =
                lists.iter().map(|list| list.coords.get(axis).unwrap_or(&list.values).clone()).collect();
            columns::joined(&parts)
        };
        let mut all = lists[0].holding(join(usize::MAX)?);
        for (axis, column) in all.coords.iter_mut().enumerate() {
            *column = join(axis)?;
        }
        Ok(all)
    }

    /// These entries, with those of `updates` added or in their place. Both are sorted, with each cell once.
    pub fn overlaid(&self, updates: &Entries) -> Result<Entries> {
        let union = Union::of(self, updates)?;
        let values = union.spread(self, &[(merge::LEFT, &self.values), (merge::RIGHT, &updates.values)])?;
        Entries { shape: self.shape.clone(), coords: union.coords, values, fill: self.fill }.pruned()
    }

    /// Of a matrix: where each row starts, and where the last one ends.
    pub fn row_starts(&self) -> Result<Tensor> {
        let count = shape::stored_count(DType::Int32, &[self.shape[0] + 1])?;
        columns::integers(count, &mut |starts| order::row_starts(&self.coords[0].elements(), starts))
    }

    pub fn to_dense(&self) -> Result<Tensor> {
        let dense = Tensor::full(&self.shape, self.fill_value(), self.dtype())?;
        columns::scatter(
            &dense,
            Scatter::Put,
            &columns::raveled(&self.coords, &self.shape, self.len())?,
            &self.values,
        )?;
        Ok(dense)
    }

    pub fn from_dense(dense: &Tensor, fill: u64) -> Result<Entries> {
        let stored = dense.in_range(&unlike(dense.dtype, fill))?;
        columns::entry_count(stored.truth_matcher()?.count()? as f64)?;
        let coords = columns::unraveled(stored.flatnonzero()?, dense.shape())?;
        Ok(Entries { shape: dense.shape().to_vec(), coords, values: dense.filter(&stored, None)?, fill })
    }
}

/// The cells that either of two sorted lists has.
pub struct Union {
    pub coords: Vec<Tensor>,
    sides: Buffer,
    count: usize,
}

impl Union {
    pub fn of(left: &Entries, right: &Entries) -> Result<Union> {
        let room = left.len() + right.len();
        let (mut merged, mut sides) = (Vec::new(), Buffer::new(room as u64)?);
        for _ in &left.coords {
            merged.push(Buffer::of(DType::Int32, room)?);
        }
        let (a, b) = (borrowed(&left.coords), borrowed(&right.coords));
        let count = merge::union((&a, left.len()), (&b, right.len()), &mut merged, sides.slice_mut());
        columns::entry_count(count as f64)?;
        let mut coords = Vec::new();
        for mut column in merged {
            column.resize(4 * count as u64)?;
            column.trim();
            coords.push(Tensor::from_buffer(column, DType::Int32, &[count])?);
        }
        Ok(Union { coords, sides, count })
    }

    /// A value for each cell: the fill of `base`, and then over it the values of each side in turn.
    pub fn spread(&self, base: &Entries, layers: &[(u8, &Tensor)]) -> Result<Tensor> {
        let all = columns::repeated(base.dtype().unpacked(), base.fill, self.count)?;
        for &(side, values) in layers {
            let (values, sides) = (values.unpacked()?, &self.sides.bytes()[..self.count]);
            merge::spread(&values.elements(), all.dtype.width(), sides, side, all.data.borrow_mut().bytes_mut());
        }
        all.into_dtype(base.dtype())
    }
}
