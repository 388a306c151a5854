//! Bringing entries into row-major order: sorting, grouping equal cells, and merging two lists.

use super::Entries;
use super::columns::{self, borrowed};
use crate::buffer::Buffer;
use crate::condition::{Condition, Logic};
use crate::cpu::blocks;
use crate::cpu::radix::Sorter;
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
        let (mut unsorted, mut sorted) = (Buffer::of(DType::Uint64, count)?, Buffer::of(DType::Uint64, count)?);
        let coords = borrowed(&self.coords[axes.clone()]);
        blocks(count).for_each(|(start, count)| {
            keys::pack(&coords, shape, start..start + count, &mut unsorted.slice_mut()[start..])
        });
        let sorted = &mut sorted.slice_mut()[..count];
        let mut carried = Buffer::of(source.dtype, count)?;
        let (unsorted, payload) = (unsorted.slice(), source.elements());
        Sorter::default().sort_from::<u64>(
            &mut |visit| blocks(count).for_each(|(at, count)| visit(&unsorted[at..][..count], &payload[at..][..count])),
            sorted,
            &mut carried.slice_mut()[..count],
        )?;
        let carried = Tensor::from_buffer(carried, source.dtype, &[count])?;
        let mut entries =
            self.holding(if carries_values { carried.clone() } else { columns::picked(&self.values, &carried)? });
        for (axis, column) in entries.coords.iter_mut().enumerate() {
            *column = match axes.contains(&axis) {
                true => columns::integers(count, &mut |column| {
                    blocks(count).for_each(|(at, count)| {
                        keys::unpack(&sorted[at..][..count], &self.shape[axis..axes.end], &mut column[at..][..count])
                    });
                })?,
                false => columns::picked(column, &carried)?,
            };
        }
        Ok(entries)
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
        self.merged(updates, true)?.0.pruned()
    }

    /// Both tensors at every cell that either stores: the entries of this one, and the values of the other.
    pub fn aligned(&self, other: &Entries) -> Result<(Entries, Tensor)> {
        self.merged(other, false)
    }

    /// With `overlay`, the other's values are written over this one's, and its own column stays empty.
    fn merged(&self, other: &Entries, overlay: bool) -> Result<(Entries, Tensor)> {
        let (lists, rank, room) = ([self, other], self.shape.len(), self.len() + other.len());
        let values = [self.values.unpacked()?, other.values.unpacked()?];
        let dtypes = |column: usize| column.checked_sub(rank).map_or(DType::Int32, |side| lists[side].dtype());
        let mut targets = Vec::new();
        for column in 0..rank + 2 {
            targets.push(Buffer::of(dtypes(column).unpacked(), if overlay && column > rank { 0 } else { room })?);
        }
        let (a, b) = (borrowed(&self.coords), borrowed(&other.coords));
        let count = merge::union([(&a, self.len()), (&b, other.len())], &self.shape, &mut |start, cells, shares| {
            for (side, share) in shares.iter().enumerate() {
                let mut spread = |column: &Tensor, target: usize, background: Option<u64>| {
                    let width = column.dtype.width();
                    let block = &mut targets[target].bytes_mut()[start * width..][..cells * width];
                    share.spread(&column.elements(), width, background, block);
                };
                lists[side].coords.iter().enumerate().for_each(|(axis, column)| spread(column, axis, None));
                spread(&values[side], if overlay { rank } else { rank + side }, (!overlay).then_some(lists[side].fill));
            }
        });
        columns::entry_count(count as f64)?;
        let mut coords = Vec::new();
        for (column, mut target) in targets.into_iter().enumerate() {
            let (dtype, count) = (dtypes(column), if overlay && column > rank { 0 } else { count });
            target.resize(dtype.unpacked().stored_bytes(count))?;
            target.trim();
            coords.push(Tensor::from_unpacked(target, dtype, &[count])?);
        }
        let (others, values) = (coords.remove(rank + 1), coords.remove(rank));
        Ok((Entries { shape: self.shape.clone(), coords, values, fill: self.fill }, others))
    }
}
