//! Bringing entries into row-major order: sorting, grouping equal cells, and merging two lists.

use super::Entries;
use super::columns::{self, borrowed};
use crate::buffer::Buffer;
use crate::condition::{Condition, Logic};
use crate::cpu::sparse::sort::sort;
use crate::cpu::sparse::{keys, merge, order};
use crate::dense::{Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::Shown;
use crate::operation::Scatter;
use std::ops::Range;

/// What becomes of entries in one cell. In the order of `DUPLICATES` in `ts/sparse/make.ts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duplicates {
    Sum,
    Last,
    Error,
}

impl Entries {
    /// In row-major order; entries in one cell keep their order.
    pub fn sorted(mut self) -> Result<Entries> {
        let mut end = order::unsorted_axes(&borrowed(&self.coords), self.len());
        if end > 0 && keys::first_packed(&self.shape) == 0 {
            // An axis costs less inside the keys than gathered after them.
            end = self.shape.len();
        }
        while end > 0 {
            let first = keys::first_packed(&self.shape[..end]);
            (self, end) = (self.sorted_on(first..end)?, first);
        }
        Ok(self)
    }

    /// A stable sort on axes that fit one key. Values of 4 bytes travel with the keys; other columns are gathered.
    fn sorted_on(&self, axes: Range<usize>) -> Result<Entries> {
        let (count, shape) = (self.len(), &self.shape[axes.clone()]);
        let carries_values = axes.len() == self.shape.len() && self.dtype().width() == 4;
        let source = if carries_values { self.values.clone() } else { columns::numbers(count)? };
        let (mut unpacked, mut carried) = (room_for(axes.len(), count)?, Buffer::of(source.dtype, count)?);
        let emit = &mut |start, keys: &[u64]| keys::unpack(keys, shape, &mut unpacked, start);
        sort(
            &borrowed(&self.coords[axes.clone()]),
            shape,
            &source.elements(),
            &mut carried.slice_mut()[..count],
            emit,
        )?;
        let carried = Tensor::from_buffer(carried, source.dtype, &[count])?;
        let mut coords = columns::all_picked(&self.coords[..axes.start], &carried)?;
        for column in unpacked {
            coords.push(finished(column, DType::Int32, count)?);
        }
        coords.append(&mut columns::all_picked(&self.coords[axes.end..], &carried)?);
        let values = if carries_values { carried } else { columns::picked(&self.values, &carried)? };
        Ok(Entries { shape: self.shape.clone(), coords, values, fill: self.fill })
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

    /// These entries, with those of `updates` added or in their place. Both are sorted, with each cell once.
    pub fn overlaid(&self, updates: &Entries) -> Result<Entries> {
        let mut values = [Buffer::of(self.dtype().unpacked(), self.len() + updates.len())?];
        self.merged(updates, &mut values)?.pruned()
    }

    /// Both tensors at every cell that either stores: the entries of this one, and the values of the other.
    pub fn aligned(&self, other: &Entries) -> Result<(Entries, Tensor)> {
        let room = |list: &Entries| Buffer::of(list.dtype().unpacked(), self.len() + other.len());
        let mut values = [room(self)?, room(other)?];
        let own = self.merged(other, &mut values)?;
        let ([_, others], count) = (values, own.len());
        Ok((own, finished(others, other.dtype(), count)?))
    }

    /// The cells of either list, with the first of `targets` as their values. Of two targets, each takes one list's
    /// values over its fill. A single one takes the other's values over these.
    fn merged(&self, other: &Entries, targets: &mut [Buffer]) -> Result<Entries> {
        let sides = [(self.values.unpacked()?, self.fill), (other.values.unpacked()?, other.fill)];
        let (a, b) = (borrowed(&self.coords), borrowed(&other.coords));
        let mut merged = room_for(self.shape.len(), self.len() + other.len())?;
        let count =
            merge::union([(&a, self.len()), (&b, other.len())], &self.shape, &mut merged, &mut |cells, shares| {
                for (side, (share, (values, fill))) in shares.iter().zip(&sides).enumerate() {
                    let (width, background) = (values.dtype.width(), (targets.len() == 2).then_some(*fill));
                    let block = &mut targets[side % targets.len()].bytes_mut()[cells.start * width..cells.end * width];
                    share.spread(&values.elements(), width, background, block);
                }
            });
        columns::entry_count(count as f64)?;
        let mut coords = Vec::new();
        for column in merged {
            coords.push(finished(column, DType::Int32, count)?);
        }
        let values = finished(std::mem::take(&mut targets[0]), self.dtype(), count)?;
        Ok(Entries { shape: self.shape.clone(), coords, values, fill: self.fill })
    }
}

/// Room for the coordinates of `count` entries.
fn room_for(axes: usize, count: usize) -> Result<Vec<Buffer>> {
    let mut columns = Vec::new();
    for _ in 0..axes {
        columns.push(Buffer::of(DType::Int32, count)?);
    }
    Ok(columns)
}

/// A column of the first `count` unpacked elements, without the room that was left over.
fn finished(mut column: Buffer, dtype: DType, count: usize) -> Result<Tensor> {
    column.resize(dtype.unpacked().stored_bytes(count))?;
    column.trim();
    Tensor::from_unpacked(column, dtype, &[count])
}
